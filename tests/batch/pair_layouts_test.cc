#include <random>

#include "batch/pair_fixtures.h"

namespace textmill {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view kConcatenated = R"("pair_layout": "concatenated", "padding": "none")";

// Letters() with XLNet's template: the special tokens come last, and [CLS] has type 2.
Tokenizer WithSpecialTokensLast() {
  return Must(Tokenizer::FromBytes(R"({"pre_tokenizer": {"type": "WhitespaceSplit"},
    "model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
      "max_input_chars_per_word": 100, "vocab": {"[PAD]": 0, "[UNK]": 1, "[CLS]": 2, "[SEP]": 3,
      "a": 4, "b": 5, "c": 6, "d": 7, "e": 8, "f": 9}},
    "post_processor": {"type": "TemplateProcessing",
      "single": [{"Sequence": {"id": "A", "type_id": 0}}, {"SpecialToken": {"id": "[SEP]",
        "type_id": 0}}, {"SpecialToken": {"id": "[CLS]", "type_id": 2}}],
      "pair": [{"Sequence": {"id": "A", "type_id": 0}}, {"SpecialToken": {"id": "[SEP]",
        "type_id": 0}}, {"Sequence": {"id": "B", "type_id": 1}}, {"SpecialToken": {"id": "[SEP]",
        "type_id": 1}}, {"SpecialToken": {"id": "[CLS]", "type_id": 2}}],
      "special_tokens": {"[SEP]": {"id": "[SEP]", "ids": [3], "tokens": ["[SEP]"]},
        "[CLS]": {"id": "[CLS]", "ids": [2], "tokens": ["[CLS]"]}}}})"));
}

struct RandomPairs {
  RandomPairs() {
    std::mt19937 random(1);
    for (int row = 0; row < 200; ++row) {
      for (Strings* side : {&first, &second}) {
        std::string& text = side->emplace_back();
        for (size_t words = random() % (row % 4 == 0 ? 400 : 12); words > 0; --words) {
          text += {static_cast<char>('a' + random() % 7), ' '};
        }
      }
      tsv += Concat(first.back(), '\t', second.back(), '\t', row, '\n');
    }
  }

  Strings first, second;
  std::string tsv;
};

Numbers IdsOf(const Tokenizer& tokenizer, std::string tsv, std::string_view options) {
  return All(LoadWith(tokenizer, Tsv(std::move(tsv)), TwoColumns(options)), "input_ids");
}

TEST(PairLayoutTest, TheTemplateKeepsTheSeparatorOfAnEmptyText) {
  const std::vector<Batch> batches =
      Load(Tsv("a\tb c\n\tb b b b b b\n"), TwoColumns(R"("max_length": 6)"));
  EXPECT_THAT(All(batches, "input_ids"), ElementsAre(2, 4, 3, 5, 6, 3, 2, 3, 5, 5, 5, 3));
  EXPECT_THAT(All(batches, "token_type_ids"), ElementsAre(0, 0, 0, 1, 1, 1, 0, 0, 1, 1, 1, 1));
  EXPECT_EQ(Total(batches, "rows_cut"), 1);
  EXPECT_EQ(batches[0].fields().size(), 4U);
}

TEST(PairLayoutTest, TheTemplateIsTheEncodersFromADatasetAndFromAFolderThatIsCutAgain) {
  const RandomPairs pairs;
  const TempDir folder;
  for (const Tokenizer& tokenizer : {Letters(), WithSpecialTokensLast()}) {
    for (const std::string_view more :
         {R"("truncation_side": "right")", R"("truncation_side": "left")",
          R"("add_special_tokens": false)"}) {
      for (const int stored : {13, 14}) {
        const std::string prepare = TwoColumns(Concat(more, R"(, "max_length": )", stored));
        Must(Prepare(Tsv(pairs.tsv), tokenizer, {}, folder.path(),
                     Must(OptionsFromJson<PrepareOptions>(prepare))));
        for (int length = 3; length <= 13; ++length) {
          const std::string shared = Concat(more, R"(, "max_length": )", length);
          SCOPED_TRACE(shared);
          const auto encode = Must(OptionsFromJson<EncodeOptions>(Concat('{', shared, '}')));
          const Batch expected = Must(
              Must(Encoder::Create(tokenizer, encode)).EncodeBatch({pairs.first, pairs.second}));
          const std::vector<Batch> batches =
              LoadWith(tokenizer, Tsv(pairs.tsv), TwoColumns(shared + R"(, "batch_size": 200)"));
          for (const char* field : {"input_ids", "attention_mask", "token_type_ids"}) {
            ASSERT_EQ(All(batches, field), All({expected}, field)) << field;
          }
          ASSERT_EQ(Total(batches, "rows_cut"), expected.counter("rows_cut"));
          const std::string cut = Concat(R"({"batch_size": 200, "max_length": )", length, '}');
          ASSERT_TRUE(Dump(LoadWith({}, AtPath(folder.path()), cut)) == Dump(batches));
        }
      }
    }
  }
}

TEST(PairLayoutTest, NamesTheRowWhoseUncutTextLeavesNoRoom) {
  const std::string options = TwoColumns(R"("max_length": 6, "truncation": "only_second")");
  EXPECT_THAT(All(Load(Tsv("a a\tb c d\n"), options), "input_ids"), ElementsAre(2, 4, 4, 3, 5, 3));
  const std::unique_ptr<Epoch> epoch =
      Must(Must(MakeLoader(Tsv("a\tb\na a a\tb\n"), options)).Start());
  EXPECT_THAT(ErrorOf(epoch->Next()), HasSubstr("row 1: the first text may not be cut"));
  EXPECT_THAT(ErrorOf(epoch->Next()), HasSubstr("row 1: "));
}

TEST(PairLayoutTest, ATupleKeepsBosAndEosAndTellsPaddingFromUnknownTokens) {
  const std::vector<Batch> batches =
      LoadWith(Pieces(), Tsv("a a a\tb b b\n\ta?\n"),
               TwoColumns(R"("pair_layout": "tuple", "max_length": 4, "pad_id": -1)"));
  EXPECT_THAT(All(batches, "input_ids"), ElementsAre(1, 4, 4, 2, 1, 2, -1, -1));
  EXPECT_THAT(All(batches, "attention_mask"), ElementsAre(1, 1, 1, 1, 1, 1, 0, 0));
  EXPECT_THAT(All(batches, "pair_input_ids"), ElementsAre(1, 5, 5, 2, 1, 4, 0, 2));
  EXPECT_THAT(All(batches, "pair_attention_mask"), ElementsAre(1, 1, 1, 1, 1, 1, 1, 1));
  EXPECT_EQ(Total(batches, "rows_cut"), 1);
  EXPECT_EQ(Total(batches, "tokens"), 14);
}

TEST(PairLayoutTest, ConcatenatesTheStringsAndCutsTheLongestFirst) {
  const struct {
    std::string_view why, tsv, more;
    Numbers ids;
  } cases[] = {
      {"the target starts no word", "a\tb b", "", {1, 4, 3, 7, 5, 2}},
      {"the target and EOS stay", "a a a a a\tb", R"(, "max_length": 6)", {1, 4, 4, 3, 7, 2}},
      {"a separator within a text is one", "a[SEP]a\tb", "", {1, 4, 3, 6, 3, 7, 2}},
      {"but not the true one", "a[SEP]a a\tb", R"(, "max_length": 5)", {1, 4, 3, 7, 2}},
      {"or is plain text on request",
       "a[SEP]\tb[SEP]",
       R"(, "split_special_tokens": true)",
       {1, 4, 9, 10, 3, 7, 9, 10, 2}},
      {"it is no special token to leave out",
       "a\tb",
       R"(, "add_special_tokens": false)",
       {4, 3, 7}},
      {"it may have spaces", "a\tb", R"(, "pair_separator": "[SEP] ")", {1, 4, 3, 5, 2}},
      {"the original's cut",
       "a a a a a\tb",
       R"(, "max_length": 4, "cut_special_tokens": true)",
       {1, 4, 4, 4}},
  };
  for (const auto& [why, tsv, more, ids] : cases) {
    EXPECT_EQ(IdsOf(Pieces(), std::string(tsv), Concat(kConcatenated, more)), ids) << why;
  }
}

TEST(PairLayoutTest, TreatsAddedTokensInTheTextsAsPlainOnRequest) {
  for (const std::string_view layout : {kConcatenated, std::string_view(R"("padding": "none")")}) {
    const Numbers ids =
        IdsOf(Letters(), "a[SEP]\tb", Concat(layout, R"(, "split_special_tokens": true)"));
    EXPECT_THAT(ids, ElementsAre(2, 4, 1, 1, 1, 3, 5, 3));
  }
}

TEST(PairLayoutTest, RefusesWhatWouldGiveWrongBatches) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {R"("pair_layout": "tuple")", "no padding token"},
      {R"("pair_layout": "concatenated", "pad_id": 0, "max_length": 2)", "the 3 special tokens"},
      {R"("pair_layout": "concatenated", "pair_separator": "")", "not a token"},
      {R"("pair_layout": "concatenated", "pair_separator": "<sep>")", "not a token"},
      {R"("pair_layout": "concatenated", "pair_separator": "</s>")", "not a token"},
      {R"("pair_layout": "tuple", "pair_separator": "|")", "needs a \"pair_layout\""},
      {R"("pair_layout": "template", "cut_special_tokens": true)", "needs a \"pair_layout\""},
      {R"("pair_layout": "tuple", "pad_id": 0, "truncation": "only_first")", "share a row"},
  };
  for (const auto& [options, message] : cases) {
    EXPECT_THAT(ErrorOf(LoaderWith(Pieces(), Tsv("a\tb\n"), TwoColumns(options))),
                HasSubstr(message));
  }
  EXPECT_THAT(ErrorOf(LoaderWith(Pieces({}), Tsv("a\tb\n"), TwoColumns(R"("pad_id": 0)"))),
              HasSubstr("puts nothing between"));
  EXPECT_THAT(ErrorOf(MakeLoader(Tsv("a\tb\n"), TwoColumns(R"("max_length": 2)"))),
              HasSubstr("the 3 special tokens"));
  EXPECT_THAT(ErrorOf(Tokenizer::FromBytes(R"({"model": {"type": "Unigram", "unk_id": 0,
                                               "vocab": [["?", 0]]}})",
                                           {.add_bos = true})),
              HasSubstr("no such token"));
}

TEST(PairLayoutTest, APreparedFolderGivesTheBatchesOfItsDataset) {
  const RandomPairs pairs;
  const TempDir folder;
  for (const std::string_view layout : {"template", "tuple", "concatenated"}) {
    for (const std::string_view more : {R"("preset": "bicleaner")", R"("threads": 2)"}) {
      for (const std::string_view shuffle : {"false", "true"}) {
        const std::string options = TwoColumns(
            Concat(R"("weight": 3, "keep_text": true, "max_length": 9, "pair_layout": ")", layout,
                   R"(", "shuffle": )", shuffle, ", ", more));
        SCOPED_TRACE(options);
        const PrepareSummary summary = Must(RunPrepare(Tsv(pairs.tsv), folder.path(), options));
        const std::vector<Batch> batches = Load(Tsv(pairs.tsv), options);
        EXPECT_TRUE(Dump(LoadWith({}, AtPath(folder.path()), R"({"keep_text": true})")) ==
                    Dump(batches));
        EXPECT_EQ(summary.tokens, Total(batches, "tokens"));
        EXPECT_EQ(summary.rows_cut, Total(batches, "rows_cut"));
        EXPECT_EQ(summary.unknown_tokens, Total(batches, "unknown_tokens"));
      }
    }
  }
}

// Written from "a b\tc\t1\t0.5\nd\te f\t0\t2\n" with Letters(), the label 3 and the weight 4.
TEST(PairLayoutTest, OpensVersionOneAndNamesDamage) {
  const TempDir folder;
  for (const auto& [name, content] : FilesIn(SourcePath("tests/batch/prepared_v1_pairs"))) {
    if (name != "all") folder.Write(name, content);
  }
  const std::vector<Batch> batches = LoadWith({}, AtPath(folder.path()), "");
  EXPECT_THAT(All(batches, "input_ids"), ElementsAre(2, 4, 5, 3, 6, 3, 2, 7, 3, 8, 9, 3));
  EXPECT_THAT(All(batches, "token_type_ids"), ElementsAre(0, 0, 0, 0, 1, 1, 0, 0, 0, 1, 1, 1));
  EXPECT_THAT(All<double>(batches, "weights"), ElementsAre(0.5, 2));

  std::string lengths = ReadWholeFile(folder.Path("all/first_lengths.npy"));
  lengths[128] = 4;
  folder.Write("all/first_lengths.npy", lengths);
  EXPECT_THAT(ErrorOf(TryEpoch(LoaderWith({}, AtPath(folder.path()), ""))),
              HasSubstr("\"first_lengths\" has a wrong value"));
}

}  // namespace
}  // namespace textmill
