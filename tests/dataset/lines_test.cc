#include "dataset/reading.h"

namespace textmill {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

TEST(TextLinesTest, MakesEveryLineARow) {
  const struct {
    std::string_view content;
    Strings rows;
  } cases[] = {
      {"", {}},
      {"\n", {""}},
      {"a\n\n \"b\",\t\nc", {"a", "", " \"b\",\t", "c"}},
      {"a\r\nb\nc\r\n", {"a", "b", "c"}},
      {"a\r\rb\r", {"a", "", "b"}},
      {"a\rb\nc\u2028d\n", {"a\rb", "c\u2028d"}},
  };
  for (const auto& [content, rows] : cases) EXPECT_EQ(ReadBytes("a.txt", content, {{}}), rows);
}

TEST(TextLinesTest, HoldsRowsToTheLimit) {
  const std::string longest(300'000, 'x');
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    const Strings rows =
        ReadBytes("a.txt", std::string(longest).append(end).append(longest) += "x" + end, {{}},
                  {.max_row_bytes = 300'000});
    ASSERT_EQ(rows.size(), 2);
    EXPECT_TRUE(rows[0] == longest);
    EXPECT_THAT(rows[1], StartsWith("error: a.txt:2: the row is longer than the limit of 300000"));
  }
}

TEST(JsonLinesTest, KeepsValuesAsTheyAreWritten) {
  const struct {
    std::string_view json, cell;
  } cases[] = {
      {R"("a\n\u00e9\ud83d\ude00")", "a\né😀"},
      {"1.50 ", "1.50"},
      {"123456789012345678901234567890", "123456789012345678901234567890"},
      {"true", "true"},
      {"null", ""},
      {"NaN", ""},
      {R"([1, ["a"], {"b": 2}] )", R"([1, ["a"], {"b": 2}])"},
  };
  for (const auto& [json, cell] : cases) {
    EXPECT_THAT(ReadBytes("a.jsonl", R"({"v": 0, "v": )" + std::string(json) + "}",
                          Each({"v"}, ColumnType::kAnyText)),
                ElementsAre(cell));
  }
}

TEST(JsonLinesTest, FindsNestedAndLateFields) {
  constexpr std::string_view kFile =
      "\n{\"Text\": \"a\", \"m\": {\"k\": {\"n\": 1}}}\r\n \n{\"late\": 2, \"Text\": \"b\"}\r";
  const Requests requests = {
      {}, {{"m.k.n"}, ColumnType::kFloat64}, {{"late"}, ColumnType::kAnyText}};
  EXPECT_THAT(ReadBytes("a.jsonl", kFile, requests), ElementsAre("a|1|", "b|nan|2"));
  EXPECT_THAT(
      ReadBytes("a.jsonl", kFile, Each({"m"})),
      ElementsAre(R"(error: a.jsonl: no column "m"; the columns are "Text", "m.k.n", "late")"));
  EXPECT_THAT(ReadBytes("a.jsonl", "\n", requests), IsEmpty());
}

TEST(JsonLinesTest, ListsABadRowAndLosesNoOther) {
  const struct {
    std::string line, cause;
  } cases[] = {
      {R"({"text": "a")", "not valid JSON"},
      {R"({"text": "a", "b": {"c": 1})", "not valid JSON"},
      {R"({"text": "a"} {"text": "b"})", "more on the line"},
      {R"({"text": "a", "unread": [tru]})", "not valid JSON"},
      {R"({"text": "a", "unread": 01})", "not valid JSON"},
      {R"({"text": "a", "unread": "\x"})", "not valid JSON"},
      {R"({"text": "a",})", "not valid JSON"},
      {R"(["a"])", "not a JSON object"},
      {R"({"txt": "a"})", "column \"text\" is not in this row"},
      {R"({"text": ["a"]})", "holds a list"},
      {R"({"text": {}})", "holds an object"},
      {R"({"text": "\ud83d"})", "half of a surrogate pair"},
      {"{\"text\": \"\xFF\"}", "invalid UTF-8"},
      {R"({"text": )" + std::string(9999, '[') + std::string(9999, ']') + "}", "nested deeper"},
  };
  for (const auto& [line, cause] : cases) {
    EXPECT_THAT(ReadBytes("a.jsonl", "\n" + line + "\n{\"text\": \"z\"}\n", Each({"text"})),
                ElementsAre(AllOf(StartsWith("bad: a.jsonl:2: "), HasSubstr(cause)), "z"));
  }
  EXPECT_THAT(ReadBytes("a.jsonl", "[\n 1\n]\n", {{}}),
              ElementsAre(StartsWith("error: a.jsonl:1: not a JSON object")));
}

TEST(JsonLinesTest, ReplacesInvalidTextOnRequest) {
  EXPECT_THAT(ReadBytes("a.jsonl", "{\"text\": \"\xFF \\ud83d \\\\ud83d \\ud83d\\ude00\"}", {{}},
                        {.invalid_utf8 = InvalidUtf8::kReplace}),
              ElementsAre("\uFFFD \uFFFD \\ud83d 😀"));
}

}  // namespace
}  // namespace textmill
