#include <simdjson.h>

#include <filesystem>

#include "dataset/reading.h"
#include "support/hex.h"

namespace textmill {
namespace {

using Json = simdjson::dom::element;

Dataset Data(std::string_view relative) { return Must(Dataset::FromPaths({DataPath(relative)})); }

Strings LinesOf(std::string_view relative) {
  return ReadAll(Data(relative), {{}}, {.format = Format::kText});
}

// The values of `keys` between "|", as ReadAll() gives a row.
std::string RowOf(Json object, const Strings& keys) {
  std::string row;
  for (const std::string& key : keys) {
    const Json value = object[key];
    row += value.is_string() ? std::string(std::string_view(value)) : simdjson::minify(value);
    row += '|';
  }
  row.pop_back();
  return row;
}

TEST(DatasetReferenceTest, ReadsAgNewsAsPublished) {
  const Strings rows = ReadAll(Data("classify/agnews-test.csv.gz"),
                               {{{"2", "3"}}, {{"1"}, ColumnType::kInt64}}, {.header = false});
  ASSERT_EQ(rows.size(), 7600);
  const Strings expected = LinesOf("classify/expected-agnews.jsonl.gz");
  ASSERT_EQ(expected.size(), 1000);
  simdjson::dom::parser parser;
  for (size_t row = 0; row < expected.size(); ++row) {
    ASSERT_EQ(rows[row], RowOf(parser.parse(expected[row]), {"text", "label"}));
  }
}

TEST(DatasetReferenceTest, ReadsTheCsvSpectrum) {
  int files = 0;
  simdjson::dom::parser parser;
  for (const auto& entry : std::filesystem::directory_iterator(DataPath("profile/formats/csv"))) {
    if (entry.path().extension() != ".csv") continue;
    ++files;
    const Dataset dataset = Must(Dataset::FromPaths({entry.path()}));
    const Strings names = Must(dataset.ColumnNames());
    Strings expected;
    for (const Json row :
         parser.load(std::filesystem::path(entry).replace_extension(".rows.json").string())) {
      expected.push_back(RowOf(row, names));
    }
    EXPECT_EQ(ReadAll(dataset, Each(names)), expected) << entry.path();
  }
  EXPECT_EQ(files, 11);
}

TEST(DatasetReferenceTest, ReadsTheBareQuotesOfMrpcAsText) {
  const Strings keys = {"sentence1", "sentence2", "label"};
  Strings expected;
  simdjson::dom::parser parser;
  for (const std::string& line : LinesOf("profile/glue/mrpc_validation.jsonl")) {
    expected.push_back(RowOf(parser.parse(line), keys));
  }
  ASSERT_EQ(expected.size(), 408);
  EXPECT_EQ(ReadAll(Data("profile/glue/mrpc_dev.tsv"), Each({"#1 String", "#2 String", "quality"})),
            expected);
  EXPECT_EQ(ReadAll(Data("profile/glue/mrpc_validation.jsonl"), Each(keys)), expected);
}

TEST(DatasetReferenceTest, ReadsSentencePairs) {
  const Requests requests = {{{"1"}}, {{"2"}}, {{"3"}, ColumnType::kInt64}};
  const Strings cases = LinesOf("pairs/expected-loading.jsonl");
  ASSERT_EQ(cases.size(), 24);
  simdjson::dom::parser parser;
  for (const std::string& line : cases) {
    const Json test = parser.parse(line);
    const std::string name(std::string_view{test["name"]});
    // Whether a weight is acceptable is not the reader's to say.
    if (name == "NaN weight" || name == "bad weight") continue;
    const std::string content = BytesOfHex(test["hex"].get_c_str().value());
    const Strings rows = ReadBytes("a.tsv", content, requests, {.header = false});
    if (test["right"].is_object()) {
      const std::string place = "bad: a.tsv:" + RowOf(test["right"], {"error_line"}) + ":";
      EXPECT_THAT(rows, testing::Contains(testing::StartsWith(place))) << name;
      continue;
    }
    Strings expected;
    for (const Json row : test["right"])
      expected.push_back(RowOf(row, {"text1", "text2", "label"}));
    EXPECT_EQ(rows, expected) << name;
  }
}

}  // namespace
}  // namespace textmill
