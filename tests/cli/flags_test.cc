#include "cli/flags.h"

#include "cli/help.h"
#include "cli/parser.h"
#include "support/testing.h"

namespace textmill::cli {
namespace {

using testing::HasSubstr;

struct Sample {
  bool header = true;
  std::optional<int64_t> max_length;
  double share = 0.5;
  std::string name = "x";
  Strings words = {"default"};
  StringPairs swaps;
  InvalidUtf8 invalid_utf8 = InvalidUtf8::kError;

  void Describe(OptionSet& set) {
    set.Add("header", &header, "Has a header.");
    set.AddRange("max_length", &max_length, -5, 9, "The longest.");
    set.Add("share", &share, "A share.");
    set.Add("name", &name, "A name.");
    set.Add("words", &words, "Words.");
    set.Add("swaps", &swaps, "Swaps.");
    DescribeInvalidUtf8(set, &invalid_utf8);
  }
};

// The options and then the inputs, or the error.
std::string Parsed(const Strings& arguments) {
  Sample sample;
  Strings paths;
  Flags flags{.inputs = {&paths}};
  flags.Add("All", OptionSet(&sample));
  const absl::StatusOr<Request> request = Parse(flags, arguments);
  return request.ok() ? OptionsToJson(sample) + testing::PrintToString(paths) : ErrorOf(request);
}

TEST(FlagsTest, SetOptionsOfEachType) {
  const struct {
    Strings arguments;
    std::string_view expected;
  } cases[] = {
      {{"--no-header"}, R"("header":false)"},
      {{"--no-header", "--header"}, R"("header":true)"},
      {{"--header=false"}, R"("header":false)"},
      {{"--max-length", "3", "--max-length=7"}, R"("max_length":7)"},
      {{"--max-length", "-1"}, R"("max_length":-1)"},
      {{"--share", "0.25"}, R"("share":0.25)"},
      {{"--name", "[a,b]"}, R"("name":"[a,b]")"},
      {{"--name", ""}, R"("name":"")"},
      {{"--name=", "in.csv"}, R"("name":"")"},
      {{"--words", "a,b", "--words", "[C]"}, R"("words":["a","b","[C]"])"},
      {{"--words", R"(\@a\,b,c\\,\d)"}, R"("words":["@a,b","c\\","\\d"])"},
      {{"--words", ""}, R"("words":[])"},
      {{"--swaps", "a,b", "", "--swaps", "[c]", "-"}, R"("swaps":[["a,b",""],["[c]","-"]])"},
      {{"--invalid-utf8", "replace"}, R"("invalid_utf8":"replace")"},
      {{"a", "--words", "w", "b", "--swaps", "c", "d", "-"}, R"({ "a", "b", "-" })"},
      {{"--", "--header"}, R"({ "--header" })"},
  };
  for (const auto& [arguments, expected] : cases) {
    EXPECT_THAT(Parsed(arguments), HasSubstr(expected)) << testing::PrintToString(arguments);
  }
}

TEST(FlagsTest, RefuseBadValuesByName) {
  EXPECT_THAT(Parsed({"--max-length", "10"}), HasSubstr("--max-length: option"));
  EXPECT_THAT(Parsed({"--max-length", "3x"}), HasSubstr("from -5 to 9, not \"3x\""));
  EXPECT_THAT(Parsed({"--share", "half"}), HasSubstr("must be a number"));
  EXPECT_THAT(Parsed({"--header=maybe"}), HasSubstr("must be true or false"));
  EXPECT_THAT(Parsed({"--invalid-utf8", "drop"}), HasSubstr(R"("error", "replace")"));
  EXPECT_THAT(Parsed({"--swaps", "a"}), HasSubstr("--swaps"));
  EXPECT_THAT(Parsed({"--name"}), HasSubstr("--name"));
  EXPECT_THAT(Parsed({"--colour\x1B"}), HasSubstr("--colour\\u001B"));
}

TEST(FlagsTest, ReadListsFromFilesAsPeopleSaveThem) {
  const TempDir folder;
  const std::string path = folder.Write("words", "\xEF\xBB\xBFone, two \r\n\r\nthree");
  EXPECT_THAT(Parsed({"--words", "@" + path, "--words=four"}),
              HasSubstr(R"("words":["one, two","three","four"])"));
  EXPECT_THAT(Parsed({"--words=@" + folder.Path("absent")}), HasSubstr("absent"));
}

TEST(FlagsTest, ShareAFlagUnlessRenamed) {
  Sample first, second;
  Flags flags;
  flags.Add("First", OptionSet(&first));
  flags.Add("Second", OptionSet(&second), {{"name", "other_name"}});
  Must(Parse(flags, Strings{"--max-length", "4", "--other-name", "y"}));
  EXPECT_EQ(first.max_length, 4);
  EXPECT_EQ(second.max_length, 4);
  EXPECT_EQ(first.name, "x");
  EXPECT_EQ(second.name, "y");
}

TEST(FlagsTest, HelpShowsEachFlagWithItsDefault) {
  Sample sample;
  Flags flags;
  flags.Add("All", OptionSet(&sample));
  flags.Require("name");
  EXPECT_EQ(Must(Parse(flags, Strings{"--help"})), Request::kHelp);
  EXPECT_THAT(ErrorOf(Parse(flags, {})), HasSubstr("--name is required"));
  const std::string help = Help("textmill sample", "Does it.", flags);
  EXPECT_THAT(help, testing::ContainsRegex(R"(--\[no-\]header +Has a header. Default: true.)"));
  EXPECT_THAT(help, testing::ContainsRegex("--name TEXT +A name. Required."));
  EXPECT_THAT(help, HasSubstr("--invalid-utf8 error|replace"));
}

}  // namespace
}  // namespace textmill::cli
