// Holds the command's reports against the expected ones.
#include <algorithm>
#include <cmath>
#include <filesystem>

#include "core/json_reader.h"
#include "support/programs.h"
#include "textmill/options.h"

namespace textmill {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kExpectedSuffix = ".expected.json";

// `magnitude` is that of the column, once the walk is inside its statistics.
void ExpectSameReport(Json got, Json want, const std::string& path, double magnitude = 0) {
  if (want.is_object() && got.is_object()) {
    const simdjson::dom::object wanted = want.get_object();
    if (wanted["percentiles"].is_object()) {
      magnitude = std::max(std::abs(double(wanted["min"])), std::abs(double(wanted["max"])));
    }
    const bool ordered = path.ends_with("/column_info") || path.ends_with("/fields");
    Strings keys[2];
    for (const auto [key, value] : got.get_object()) keys[0].emplace_back(key);
    for (const auto [key, value] : wanted) keys[1].emplace_back(key);
    // A report that two files share names neither.
    if (wanted["column_info"].is_object() && !wanted["filenames"].is_array()) {
      std::erase(keys[0], "filenames");
    }
    for (Strings& each : keys) {
      if (!ordered) std::ranges::sort(each);
    }
    ASSERT_EQ(keys[0], keys[1]) << path;
    for (const auto [key, value] : wanted) {
      ExpectSameReport(got[key].value(), value, Concat(path, '/', key), magnitude);
    }
  } else if (want.is_double() && got.is_double()) {
    const bool exact = path.ends_with("/min") || path.ends_with("/max");
    const bool spread = path.ends_with("/stdev") || path.ends_with("/variance");
    EXPECT_NEAR(double(got), double(want), exact ? 0 : 1e-12 * (spread ? double(want) : magnitude))
        << path;
  } else {
    EXPECT_EQ(simdjson::minify(got), simdjson::minify(want)) << path;
  }
}

void ExpectReportOf(const std::string& input, const std::string& expected,
                    std::string_view flags = "") {
  const Outcome outcome =
      RunScript(TempDir(), Concat("textmill profile --json '", input, "' ", flags));
  simdjson::dom::parser parsers[2];
  const Json want = Must(ParseJsonObject(parsers[0], ReadWholeFile(expected)));
  if (want["error"].is_object()) {
    EXPECT_THAT(outcome.err, testing::HasSubstr(
                                 Concat(':', int64_t(want["error"]["line"]), ": too many fields")));
    return;
  }
  ASSERT_EQ(outcome.status, 0) << input << ": " << outcome.err;
  ExpectSameReport(Must(ParseJsonObject(parsers[1], outcome.out)), want, input);
}

TEST(ProfileReferenceTest, EveryFileGivesItsExpectedReport) {
  int reports = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(DataPath("profile"))) {
    const std::string expected = entry.path();
    if (!expected.ends_with(kExpectedSuffix)) continue;
    ++reports;
    const std::string input = expected.substr(0, expected.size() - kExpectedSuffix.size());
    if (fs::exists(input)) {
      ExpectReportOf(fs::is_directory(input) ? input + "/*" : input, expected);
    } else {
      for (const char* form : {".stream", ".arrow_file"}) {
        ExpectReportOf(input + form, expected, "--format arrow");
      }
    }
  }
  EXPECT_GT(reports, 100);
}

}  // namespace
}  // namespace textmill
