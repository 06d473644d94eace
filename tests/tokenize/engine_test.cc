// Cutting and caching must never show: the engine is held against the pipeline on whole rows.
#include "core/status.h"
#include "support/testing.h"
#include "tokenize/tokenizer_impl.h"
#include "tokenize/toy_tokenizers.h"

namespace textmill {
namespace {

struct ToyModel {
  std::string name;
  std::string file;
};

std::vector<ToyModel> ToyModels() {
  const std::string added = R"([{"content":"[SEP]","special":true},
      {"content":"<mask>","special":true,"lstrip":true}])";
  const std::string byte_level = R"({"type":"ByteLevel","add_prefix_space":false})";
  const std::string trim = R"({"type":"ByteLevel","trim_offsets":true,"add_prefix_space":true})";
  const auto metaspace = [](const char* more) {
    return Concat(R"({"type":"Metaspace","replacement":"▁")", more, "}");
  };
  const auto steps = [](const char* key, const auto&... parts) {
    return Concat(R"({"type":"Sequence",")", key, R"(":[)", parts..., "]}");
  };
  const auto json = [&](const char* name, ToyJson file) {
    file.added_tokens = added;
    return ToyModel{name, file.Text()};
  };
  return {
      {"Bert", ToyVocabulary()},
      {"SentencePieceUnigram", ToySentencePieceFile(1, false, true)},
      {"SentencePieceUnigramBytes", ToySentencePieceFile(1, true, false)},
      {"SentencePieceBpe", ToySentencePieceFile(2, false, true)},
      {"SentencePieceBpeBytes", ToySentencePieceFile(2, true, false)},
      json("Whitespace", {ToyWordPieceModel(), R"({"type":"NFKC"})", R"({"type":"Whitespace"})"}),
      json("Albert",
           {ToyUnigramModel(),
            steps("normalizers", R"({"type":"Replace","pattern":{"String":"``"},"content":"'"},
                {"type":"NFKD"},{"type":"StripAccents"},{"type":"Lowercase"})"),
            steps("pretokenizers", R"({"type":"WhitespaceSplit"},)", metaspace(""))}),
      json("Deberta",
           {ToyUnigramModel(),
            steps("normalizers", R"({"type":"Strip","strip_left":true,"strip_right":true},
                {"type":"Nmt"},{"type":"Replace","pattern":{"Regex":" {2,}"},"content":" "})"),
            metaspace("")}),
      json("Mistral",
           {ToyBpeModel(), "null", metaspace(R"(,"prepend_scheme":"first","split":false)")}),
      json("Llama2", {ToyBpeModel(), steps("normalizers", R"({"type":"Prepend","prepend":"▁"},
                {"type":"Replace","pattern":{"String":" "},"content":"▁"})")}),
      json("Gpt2", {ToyByteLevelModel(), "null", byte_level, trim}),
      json("PrefixSpace", {ToyByteLevelModel(), "null", R"({"type":"ByteLevel"})", trim}),
      json("Digits",
           {ToyByteLevelModel(), "null",
            steps("pretokenizers", R"({"type":"Digits","individual_digits":true},)", byte_level)}),
      json("Qwen",
           {ToyByteLevelModel(), R"({"type":"NFC"})",
            steps("pretokenizers", R"({"type":"Split","behavior":"Isolated","pattern":{"Regex":)",
                  R"j("(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\\r\\n\\p{L}\\p{N}]?\\p{L}+|\\p{N})j",
                  R"j(| ?[^\\s\\p{L}\\p{N}]+[\\r\\n]*|\\s*[\\r\\n]+|\\s+(?!\\S)|\\s+"}},)j",
                  R"({"type":"ByteLevel","add_prefix_space":false,"use_regex":false})")}),
  };
}

// The same tokenizer with no cuts, so that each row goes through the pipeline whole.
Tokenizer Uncut(const std::string& file) {
  Tokenizer tokenizer = Must(Tokenizer::FromBytes(file));
  const_cast<Tokenizer::Impl&>(tokenizer.impl()).scanner = tokenize::CutScanner();
  return tokenizer;
}

class EngineTest : public testing::TestWithParam<ToyModel> {
 protected:
  EngineTest() {
    std::mt19937 random(7);
    for (int row = 0; row < 1500; ++row) rows_.push_back(RandomText(random, row % 300 ? 12 : 9000));
  }

  void ExpectSameAsUncut(EncodeOptions options) {
    options.padding = Padding::kNone;
    const Batch expected = EncodeRows(Uncut(GetParam().file), options, rows_);
    ForEachSimdTarget([&] {
      const Tokenizer tokenizer = Must(Tokenizer::FromBytes(GetParam().file));
      ASSERT_TRUE(tokenizer.impl().scanner.rules.cuts.Has(' '));
      for (const int64_t threads : {1, 3}) {
        options.threads = threads;
        const Batch got = EncodeRows(tokenizer, options, rows_);
        EXPECT_EQ(got.counter("rows_cut"), expected.counter("rows_cut"));
        for (const Field& field : expected.fields()) {
          for (size_t row = 0; !field.splits.empty() && row < rows_.size(); ++row) {
            ASSERT_TRUE(std::ranges::equal(got.Row<int64_t>(field.name, row),
                                           expected.Row<int64_t>(field.name, row)))
                << field.name << " of " << testing::PrintToString(rows_[row].substr(0, 300));
          }
        }
      }
    });
  }

  Strings rows_;
};

TEST_P(EngineTest, GivesThePipelinesIds) { ExpectSameAsUncut({}); }

TEST_P(EngineTest, GivesThePipelinesOffsets) { ExpectSameAsUncut({.offsets = true}); }

TEST_P(EngineTest, StopsEarlyWithTheSameTokens) { ExpectSameAsUncut({.max_length = 40}); }

TEST_P(EngineTest, ReadsNothingPastAText) {
  const Encoder encoder = Must(Encoder::Create(Must(Tokenizer::FromBytes(GetParam().file))));
  for (size_t row = 0; row < 150; ++row) {
    EXPECT_EQ(Must(encoder.Encode(GuardedText(rows_[row]).view())),
              Must(encoder.Encode(rows_[row])));
  }
}

INSTANTIATE_TEST_SUITE_P(, EngineTest, testing::ValuesIn(ToyModels()),
                         [](const auto& test) { return test.param.name; });

TEST(ChunkCacheTest, GivesTheSameIdsAfterItHasOverflowed) {
  std::mt19937 random(3);
  Strings rows(3000);
  for (std::string& row : rows) {
    while (row.size() < 1500)
      row += random() % 12 == 0 ? ' ' : static_cast<char>('a' + random() % 26);
  }
  const EncodeOptions options{.padding = Padding::kNone};
  const Batch got = EncodeRows(Must(Tokenizer::FromBytes(ToyVocabulary())), options, rows);
  const Batch expected = EncodeRows(Uncut(ToyVocabulary()), options, rows);
  EXPECT_TRUE(
      std::ranges::equal(got.Values<int64_t>("input_ids"), expected.Values<int64_t>("input_ids")));
}

}  // namespace
}  // namespace textmill
