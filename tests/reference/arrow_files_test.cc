#ifdef TEXTMILL_HAS_ARROW

#include "dataset/reading.h"
#include "textmill/arrow.h"

namespace textmill {
namespace {

Strings EveryCell(const std::string& path) {
  const Dataset dataset = Must(arrow::FromPaths({DataPath("profile/" + path)}));
  Strings positions;
  for (size_t i = 1, count = Must(dataset.ColumnNames()).size(); i <= count; ++i) {
    positions.push_back(std::to_string(i));
  }
  return ReadAll(dataset, Each(positions));
}

TEST(ArrowFilesReferenceTest, ReadsTheValuesThatApacheLists) {
  for (const std::string name :
       {"binary_packed", "byte_array", "encoding_optional_column", "encoding_required_column"}) {
    const Strings expected = EveryCell("formats/parquet/delta_" + name + "_expect.csv");
    ASSERT_GE(expected.size(), 100);
    EXPECT_EQ(EveryCell("formats/parquet/delta_" + name + ".parquet"), expected) << name;
  }
}

TEST(ArrowFilesReferenceTest, ReadsWhatTheFilesWereConvertedFrom) {
  const Strings expected = EveryCell("real/banking77_test.csv");
  ASSERT_EQ(expected.size(), 3080);
  EXPECT_EQ(EveryCell("real/banking77_test.parquet"), expected);
  for (const std::string extension : {"parquet", "arrow"}) {
    const auto tasks = [](const std::string& kind) {
      return ReadAll(Must(arrow::FromPaths({DataPath("profile/real/seed_tasks." + kind)})),
                     Each({"instruction", "is_classification"}));
    };
    EXPECT_EQ(tasks(extension), tasks("jsonl"));
  }
}

}  // namespace
}  // namespace textmill

#endif
