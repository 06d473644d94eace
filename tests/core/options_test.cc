#include "textmill/options.h"

#include "support/testing.h"

namespace textmill {
namespace {

using ::testing::HasSubstr;

enum class Shade { kDark, kNone };

struct Sample {
  bool flag = true;
  std::optional<int64_t> count;
  double share = 0.5;
  Shade shade = Shade::kDark;
  Strings names;
  StringPairs pairs;
  int64_t threads = 1;
  int64_t inner_threads = 1;

  void Describe(OptionSet& set) {
    set.Add("flag", &flag, "A flag.");
    set.AddRange("count", &count, 1, 9, "A count.");
    set.Add("share", &share, "A share.");
    set.AddChoice("shade", &shade, {"dark", "none"}, "A shade.");
    set.Add("names", &names, "Names.");
    set.Add("pairs", &pairs, "Pairs.");
    DescribeThreads(set, &threads);
    DescribeThreads(set, &inner_threads);
  }
};

TEST(OptionsTest, JsonSurvivesARoundTrip) {
  const std::string json = R"({"flag":false,"count":3,"share":0.25,"shade":"none",)"
                           R"("names":["a\"\n","é"],"pairs":[["x","y"]],"threads":2})";
  const Sample sample = Must(OptionsFromJson<Sample>(json));
  EXPECT_EQ(sample.count, 3);
  EXPECT_EQ(sample.shade, Shade::kNone);
  EXPECT_EQ(sample.inner_threads, 2) << "members under one name are set together";
  EXPECT_EQ(OptionsToJson(sample), json);
}

TEST(OptionsTest, TakesTheShortForms) {
  const Sample sample =
      Must(OptionsFromJson<Sample>(R"({"names":2,"shade":null,"count":null,"share":1})"));
  EXPECT_EQ(sample.names, Strings{"2"});
  EXPECT_EQ(sample.shade, Shade::kNone);
  EXPECT_EQ(sample.count, std::nullopt);
  EXPECT_EQ(sample.share, 1.0);
}

TEST(OptionsTest, RefusalsNameTheOptionAndWhatItTakes) {
  const struct {
    std::string_view json, message;
  } cases[] = {
      {R"({"flga":true})", R"(unknown option "flga"; the options are "flag", "count")"},
      {R"({"flag":1})", R"(option "flag" must be true or false, not 1)"},
      {R"({"flag":null})", R"(option "flag" must be true or false, not null)"},
      {R"({"count":10})", "must be a whole number from 1 to 9, not 10"},
      {R"({"count":1.5})", "must be a whole number from 1 to 9, not 1.5"},
      {R"({"shade":"pale"})", R"(must be one of "dark", "none", not "pale")"},
      {R"({"pairs":[["x"]]})", "must be a list of pairs of strings"},
      {"[1]", "options: not a JSON object"},
      {"{", "options: not valid JSON"},
  };
  for (const auto& [json, message] : cases) {
    EXPECT_THAT(ErrorOf(OptionsFromJson<Sample>(json)), HasSubstr(message));
  }
}

TEST(OptionsTest, ValidatesWhatCppCodeFilledIn) {
  EXPECT_TRUE(ValidateOptions(Sample{}).ok());
  EXPECT_THAT(ErrorOf(ValidateOptions(Sample{.count = 0})), HasSubstr("\"count\""));
  EXPECT_THAT(ErrorOf(ValidateOptions(Sample{.inner_threads = -1})), HasSubstr("\"threads\""));
}

}  // namespace
}  // namespace textmill
