#include <algorithm>
#include <numeric>
#include <random>

#include "findings/reports.h"

namespace textmill {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// Each "a" is one token, and a row has two special ones.
Tokenizer OneWordTokenizer() {
  return Must(Tokenizer::FromBytes("[PAD]\n[UNK]\n[CLS]\n[SEP]\na\n"));
}

Dataset RowsOfLengths(const std::vector<int64_t>& lengths) {
  Strings texts;
  for (const int64_t length : lengths) {
    std::string& text = texts.emplace_back();
    for (int64_t token = 2; token < length; ++token) text += "a ";
  }
  return TextsOf(texts);
}

TEST(TokenFindingsTest, MeasuresLengthsCutsAndPadding) {
  const auto found =
      FindingsOf({.dataset = RowsOfLengths({3, 10, 4, 6, 12}), .tokenizer = OneWordTokenizer()},
                 {.max_length = 8, .batch_size = 2, .examples = 3});
  const auto& lengths = found["token_lengths"];
  EXPECT_EQ(lengths["tokens"].count(), 35);
  EXPECT_EQ(lengths["mean"].number(), 7);
  EXPECT_EQ(lengths["percentiles"]["50.0"].number(), 6);
  EXPECT_EQ(lengths["percentiles"]["90.0"].number(), 11.2);
  EXPECT_EQ(lengths["percentiles"]["0.1"].number(), 3.004);
  EXPECT_EQ(Listed(lengths["histogram"]["counts"]), "1 1 0 1 0 0 0 1 0 1");
  EXPECT_THAT(ExampleRows(lengths), ElementsAre(4, 1, 3));
  EXPECT_THAT(ExampleRows(found["truncated_rows"], "tokens"), ElementsAre(10, 12));
  EXPECT_EQ(found["truncated_tokens"]["count"].count(), 6);
  EXPECT_THAT(ExampleRows(found["truncated_tokens"]), ElementsAre(4, 1));
  // The batches are 3 8, 4 6 and 8; when sorted, 3 4, 6 8 and 8.
  EXPECT_EQ(found["padding"]["count"].count(), 7);
  EXPECT_EQ(found["padding"]["total"].count(), 36);
  EXPECT_DOUBLE_EQ(found["padding"]["share_if_sorted"].number(), 3.0 / 32);
  EXPECT_DOUBLE_EQ(found["padding"]["share_at_max_length"].number(), 11.0 / 40);
  EXPECT_THAT(ExampleRows(found["padding"]), ElementsAre(1));
}

TEST(TokenFindingsTest, PaddingIsThatOfPlainBatches) {
  std::mt19937 random(3);
  for (int64_t batch_size = 1; batch_size < 20; ++batch_size) {
    std::vector<int64_t> lengths(1 + random() % 50);
    for (int64_t& length : lengths) length = random() % 20 == 0 ? 5000 : 2 + random() % 6;
    const auto found =
        FindingsOf({.dataset = RowsOfLengths(lengths), .tokenizer = OneWordTokenizer()},
                   {.batch_size = batch_size});
    for (const char* key : {"share", "share_if_sorted"}) {
      double cells = 0;
      for (auto begin = lengths.begin(); begin != lengths.end();) {
        const auto end = begin + std::min(batch_size, lengths.end() - begin);
        cells += static_cast<double>(*std::max_element(begin, end) * (end - begin));
        begin = end;
      }
      const double tokens = std::accumulate(lengths.begin(), lengths.end(), 0.0);
      EXPECT_DOUBLE_EQ(found["padding"][key].number(), (cells - tokens) / cells) << key;
      std::ranges::sort(lengths);
    }
  }
}

TEST(TokenFindingsTest, NamesTheWordsBehindUnknownTokens) {
  const auto found = FindingsOf(
      {.dataset = CsvOf("q,r\na,a\nÉté a zz,a\na,zz\n"), .tokenizer = OneWordTokenizer()},
      {.text = {"q"}, .pair = {"r"}});
  const auto& unknown = found["unknown_tokens"];
  EXPECT_EQ(found["token_lengths"]["tokens"].count(), 8 + 3 * 3);
  EXPECT_DOUBLE_EQ(unknown["share"].number(), 3.0 / 8);
  EXPECT_EQ(unknown["rows"].count(), 2);
  EXPECT_EQ(Listed(unknown["counts"]), "zz:2 Été:1");
  EXPECT_THAT(ExampleRows(unknown), ElementsAre(1, 2));
}

TEST(TokenFindingsTest, TakesNoRowsAndRefusesALengthWithNoRoom) {
  const FindingsInput input{.dataset = CsvOf("text,label\n"), .tokenizer = OneWordTokenizer()};
  EXPECT_EQ(FindingsOf(input, {.max_length = 4})["truncated_rows"]["share"].text, "0");
  EXPECT_THAT(ErrorOf(ComputeFindings(input, {.max_length = 1})), HasSubstr("2 special tokens"));
}

}  // namespace
}  // namespace textmill
