#include <map>

#include "findings/reports.h"

namespace textmill {
namespace {

std::map<std::string, int64_t> CountsIn(const render::ReportNode& counts) {
  std::map<std::string, int64_t> map;
  for (const auto& count : counts.items) map[count.key] = count.count();
  return map;
}

TEST(FindingsReferenceTest, Banking77HasItsLabelsRepeatsAndLeakedRows) {
  const auto split = [](std::string_view name) {
    return Must(Dataset::FromPaths({DataPath(Concat("profile/real/banking77_", name, ".csv"))}));
  };
  const render::ReportNode file = Must(render::ParseReport(Concat(
      R"({"findings":)", ReadWholeFile(DataPath("profile/real/banking77.findings.json")), "}")));
  const auto& expected = file["findings"];
  const auto train = FindingsOf({split("train"), split("test")});
  const auto test = FindingsOf({split("test")});

  EXPECT_EQ(train["leakage"]["count"].count(), 7);
  EXPECT_EQ(CountsIn(train["imbalance"]["counts"]), CountsIn(expected["train_label_counts"]));
  EXPECT_EQ(CountsIn(test["imbalance"]["counts"]), CountsIn(expected["test_label_counts"]));
  for (const auto& [prefix, key] :
       {std::pair("exact_", "exact"), {"", "lowercased_whitespace_collapsed"}}) {
    const std::string duplicates = Concat(prefix, "duplicates");
    EXPECT_EQ(train[duplicates]["count"].text, expected[key]["train_repeated_rows"].text);
    EXPECT_EQ(test[duplicates]["count"].text, expected[key]["test_repeated_rows"].text);
    std::vector<int64_t> leaked;
    for (const auto& row : expected[key]["test_rows_in_train"].items) leaked.push_back(row.count());
    EXPECT_EQ(ExampleRows(train[Concat(prefix, "leakage")]), leaked);
  }
}

}  // namespace
}  // namespace textmill
