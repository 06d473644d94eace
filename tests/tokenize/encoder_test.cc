#include "textmill/encoder.h"

#include "support/testing.h"
#include "textmill/cleaner.h"
#include "tokenize/toy_tokenizers.h"

namespace textmill {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Rows = std::vector<std::vector<int64_t>>;

constexpr int64_t kCls = 2;
constexpr int64_t kSep = 3;
constexpr int64_t A = 5, B = 6, C = 7, D = 8, E = 9;

const Tokenizer& Bert() {
  static const Tokenizer tokenizer = Must(Tokenizer::FromBytes(ToyVocabulary()));
  return tokenizer;
}

absl::StatusOr<Batch> EncodePairs(const EncodeOptions& options, const Strings& texts,
                                  const Strings& pairs) {
  return Must(Encoder::Create(Bert(), options)).EncodeBatch({.texts = texts, .pairs = pairs});
}

TEST(EncoderTest, PadsAndCutsAsAsked) {
  const struct {
    std::string_view why;
    EncodeOptions options;
    Rows ids;
  } cases[] = {
      {"to the longest", {}, {{kCls, A, B, C, kSep}, {kCls, kSep, 0, 0, 0}}},
      {"cut, keeping SEP", {.max_length = 3}, {{kCls, A, kSep}, {kCls, kSep, 0}}},
      {"cut on the left",
       {.max_length = 3, .truncation_side = Side::kLeft},
       {{kCls, C, kSep}, {kCls, kSep, 0}}},
      {"fixed width, padded on the left",
       {.max_length = 6, .padding = Padding::kMaxLength, .pad_id = 4, .padding_side = Side::kLeft},
       {{4, kCls, A, B, C, kSep}, {4, 4, 4, 4, kCls, kSep}}},
      {"to a multiple",
       {.pad_to_multiple_of = 4, .add_special_tokens = false},
       {{A, B, C, 0}, {0, 0, 0, 0}}},
      {"unpadded", {.padding = Padding::kNone}, {{kCls, A, B, C, kSep}, {kCls, kSep}}},
  };
  for (const auto& [why, options, ids] : cases) {
    EXPECT_EQ(RowsOf(EncodeRows(Bert(), options, {"a b c", ""}), "input_ids"), ids) << why;
  }
}

TEST(EncoderTest, MasksAndCounts) {
  const Batch batch = EncodeRows(Bert(), {.max_length = 5}, {"🦉 b c 🦉", "🦉"});
  EXPECT_EQ(RowsOf(batch, "attention_mask"), (Rows{{1, 1, 1, 1, 1}, {1, 1, 1, 0, 0}}));
  EXPECT_EQ(batch.counter("tokens"), 8);
  EXPECT_EQ(batch.counter("unknown_tokens"), 2);
  EXPECT_EQ(batch.counter("rows_cut"), 1);
}

TEST(EncoderTest, NoRowsGiveAnEmptyBatch) {
  const Batch batch = EncodeRows(Bert(), {}, {});
  EXPECT_EQ(batch.rows(), 0);
  EXPECT_EQ(batch.Find("input_ids")->size(), 0);
}

TEST(EncoderTest, PairsGetTypeIdsAndSides) {
  const Batch batch = Must(EncodePairs({.offsets = true}, {"a"}, {"b c"}));
  EXPECT_EQ(RowsOf(batch, "input_ids"), (Rows{{kCls, A, kSep, B, C, kSep}}));
  EXPECT_EQ(RowsOf(batch, "token_type_ids"), (Rows{{0, 0, 0, 1, 1, 1}}));
  EXPECT_EQ(RowsOf(batch, "sequence_ids"), (Rows{{-1, 0, -1, 1, 1, -1}}));
  EXPECT_EQ(RowsOf(batch, "word_ids"), (Rows{{-1, 0, -1, 0, 1, -1}}));
}

TEST(EncoderTest, TheLongerTextOfAPairKeepsTheOddToken) {
  std::string long_a;
  std::string longer_b = "b ";
  for (int i = 0; i < 5000; ++i) long_a += "a ", longer_b += "b ";
  const Batch batch = Must(EncodePairs({.max_length = 6}, {long_a, longer_b, long_a, ""},
                                       {longer_b, long_a, long_a, longer_b}));
  EXPECT_EQ(RowsOf(batch, "input_ids"), (Rows{{kCls, A, kSep, B, B, kSep},
                                              {kCls, B, B, kSep, A, kSep},
                                              {kCls, A, kSep, A, A, kSep},
                                              {kCls, kSep, B, B, B, kSep}}));
}

TEST(EncoderTest, AStrideKeepsEveryToken) {
  const Batch batch = EncodeRows(Bert(), {.max_length = 5, .stride = 1}, {"e", "a b c d"});
  EXPECT_EQ(RowsOf(batch, "input_ids"),
            (Rows{{kCls, E, kSep, 0, 0}, {kCls, A, B, C, kSep}, {kCls, C, D, kSep, 0}}));
  EXPECT_THAT(batch.Values<int64_t>("source_rows"), ElementsAre(0, 1, 1));
  EXPECT_EQ(batch.counter("rows_cut"), 0);
}

TEST(EncoderTest, OffsetsSliceTheCallersText) {
  EncodeOptions options{.padding = Padding::kNone,
                        .add_special_tokens = false,
                        .offsets = true,
                        .invalid_utf8 = InvalidUtf8::kReplace};
  const Strings rows = {"Café 中", "\xFF\xFF é"};
  EXPECT_EQ(RowsOf(EncodeRows(Bert(), options, rows), "offset_mapping"),
            (Rows{{0, 5, 6, 9}, {3, 5}}));
  options.offset_unit = OffsetUnit::kCharacters;
  EXPECT_EQ(RowsOf(EncodeRows(Bert(), options, rows), "offset_mapping"),
            (Rows{{0, 4, 5, 6}, {3, 4}}));
}

TEST(EncoderTest, OffsetsLeadThroughACleaner) {
  const Encoder plain =
      Must(Encoder::Create(Bert(), {.add_special_tokens = false, .offsets = true}));
  const Encoder encoder = Must(plain.WithCleaner(Must(Cleaner::Create())));
  const Batch batch = Must(encoder.EncodeBatch(TextColumn(Strings{"<b>A</b> &amp; mill"})));
  EXPECT_EQ(RowsOf(batch, "offset_mapping"), (Rows{{3, 4, 15, 19}}));
  EXPECT_EQ(Must(encoder.Encode("<i>b</i>")), Ids{B});
}

TEST(EncoderTest, TakesInputThatIsSplitIntoWords) {
  const Strings words = {"a.", "b", "c"};
  const std::vector<int64_t> splits = {0, 2, 2, 3};
  const Encoder encoder =
      Must(Encoder::Create(Bert(), {.padding = Padding::kNone, .offsets = true}));
  const Batch batch = Must(encoder.EncodeBatch({.texts = words, .word_splits = splits}));
  EXPECT_EQ(RowsOf(batch, "word_ids"), (Rows{{-1, 0, 0, 1, -1}, {-1, -1}, {-1, 0, -1}}));
  const Batch counts = Must(encoder.CountTokens({.texts = words, .word_splits = splits}));
  EXPECT_THAT(counts.Values<int64_t>("lengths"), ElementsAre(5, 2, 3));
}

TEST(EncoderTest, SpecialStringsCanBePlainText) {
  const auto encode = [](bool split) {
    return Must(Must(Encoder::Create(Bert(), {.split_special_tokens = split})).Encode("a[SEP]b"));
  };
  EXPECT_THAT(encode(false), ElementsAre(kCls, A, kSep, B, kSep));
  EXPECT_EQ(std::ranges::count(encode(true), kSep), 1);
}

TEST(EncoderTest, EncodeIntoSaysHowMuchRoomItNeeds) {
  const Encoder encoder = Must(Encoder::Create(Bert()));
  Ids ids = {-1, -1, -1};
  EXPECT_EQ(Must(encoder.EncodeInto("a b", ids)), 4);
  EXPECT_THAT(ids, ElementsAre(-1, -1, -1));
  EXPECT_EQ(Must(encoder.EncodeInto("a", ids)), 3);
  EXPECT_THAT(ids, ElementsAre(kCls, A, kSep));
}

TEST(EncoderTest, ErrorsNameTheCause) {
  const auto create = [](const EncodeOptions& options) {
    return ErrorOf(Encoder::Create(Bert(), options));
  };
  EXPECT_THAT(create({.max_length = 1}), HasSubstr("less than the 2 special tokens"));
  EXPECT_THAT(create({.max_length = 6, .stride = 4}), HasSubstr("stride 4 must be less than 4"));
  EXPECT_THAT(create({.padding = Padding::kMaxLength}), HasSubstr("needs max_length"));
  EXPECT_THAT(create({.sampling = 0.1}), HasSubstr("Unigram or BPE"));
  EXPECT_THAT(ErrorOf(EncodePairs({}, {"a"}, {})), HasSubstr("1 texts but 0 pairs"));
  EXPECT_THAT(ErrorOf(EncodePairs({}, {"a", "a"}, {"b", "ab\xFF"})),
              testing::AllOf(HasSubstr("row 1 of the pairs"), HasSubstr("byte 2")));
  EXPECT_THAT(ErrorOf(EncodePairs({.max_length = 5, .truncation = Truncation::kOnlySecond}, {"a b"},
                                  {"c"})),
              HasSubstr("row 0: the first text may not be cut"));
}

TEST(EncoderTest, InvalidBytesPastTheMaximumLengthAreStillRefused) {
  const Encoder encoder = Must(Encoder::Create(Bert(), {.max_length = 4}));
  EXPECT_THAT(ErrorOf(encoder.Encode("a b c d" + std::string(20000, ' ') + "\xC3")),
              HasSubstr("byte 20007"));
}

TEST(EncoderTest, SamplingDependsOnSeedEpochAndRowAlone) {
  for (const int type : {1, 2}) {
    const Tokenizer tokenizer = Must(Tokenizer::FromBytes(ToySentencePieceFile(type, false, true)));
    const Strings rows(4000, "the mill");
    const auto draw = [&](int64_t threads, int64_t epoch) {
      const EncodeOptions options{.padding = Padding::kNone, .sampling = 0.3, .threads = threads};
      const Encoder encoder = Must(Encoder::Create(tokenizer, options));
      return RowsOf(Must(encoder.EncodeBatch({.texts = rows, .epoch = epoch})), "input_ids");
    };
    const Rows drawn = draw(1, 0);
    EXPECT_EQ(drawn, draw(4, 0));
    EXPECT_NE(drawn, draw(1, 1));
    for (const std::vector<int64_t>& ids : std::span(drawn).first(50)) {
      EXPECT_EQ(Must(tokenizer.Decode(Ids(ids.begin(), ids.end()))), "the mill");
    }
  }
}

}  // namespace
}  // namespace textmill
