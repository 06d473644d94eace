#include <simdjson.h>

#include <random>

#include "dataset/scanning.h"

namespace textmill {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

TEST(JsonTest, ReadsEveryShapeAsRows) {
  const Strings both = {"{a:1,b:'x'}", "{a:2.0f,b:null}"};
  const struct {
    std::string_view content;
    Strings rows;
  } cases[] = {
      {R"([{"a":1,"b":"x"},{"a":2.0,"b":null}])", both},
      {"\uFEFF\r\n[\r\n {\r\n \"a\": 1, \"b\": \"x\" } ,\r\n {\"a\":2.0,\"b\":NaN}\r\n]\r\n", both},
      {R"({"a":[1,2.0],"b":["x",null]})", both},
      {R"({"a":{"p":1,"q":2.0},"b":{"q":null,"p":"x"}})", both},
      {"{\"a\":1,\"b\":\"x\"}\n\n{\"a\":2.0,\"b\":null}\n", both},
      {"{\n\"a\":1,\"b\":\"x\"\n}\n{\n\"a\":2.0,\"b\":null\n}\n", both},
      {"{\"a\":[\n{\"k\":1}\n]}", {"{a:{k:1}}"}},
      {R"({"a":{"p":1},"b":{"q":[2]}})", {"{a:1}", "{b:[2]}"}},
      {R"([[1,["x"]],[]])", {"{0:1,1:['x']}", "{}"}},
      {R"(["x", 1])", {"{0:'x'}", "{0:1}"}},
      {R"({"a":"x","b":[1]})", {"{a:'x',b:[1]}"}},
      {R"({"2020":{"FR":1},"2021":{"FR":2}})", {"{2020:1,2021:2}"}},
      {R"({"0":{"0":"x"}})", {"{0:'x'}"}},
      {" [ ] ", {}},
  };
  for (const auto& [content, rows] : cases)
    EXPECT_EQ(ScanBytes("a.json", content), rows) << content;
}

TEST(JsonTest, GivesTablesOfEveryShape) {
  for (const char* content : {R"([{"m":{"k":"x"}}, {"n":1,"m":{"k":"y"}}])",
                              R"({"m":[{"k":"x"},{"k":"y"}],"n":[null,1]})"}) {
    EXPECT_THAT(ReadBytes("a.JSON", content, Each({"m.k", "n"}, ColumnType::kAnyText)),
                ElementsAre("x|", "y|1"));
  }
  EXPECT_THAT(ReadBytes("a.json", R"([["x",1]])", Each({"2", "1"}), {.header = false}),
              ElementsAre("1|x"));
}

TEST(JsonTest, NamesThePlaceOfAFault) {
  const struct {
    std::string_view content, last;
  } cases[] = {
      {"", "error: a.json: the file is empty"},
      {"a,b", "error: a.json:1: not a JSON list or object"},
      {"[{},\n{} {}]", "error: a.json:2: not valid JSON: expected a comma"},
      {"[{},\n{\"a\":\n'x'}]", "error: a.json:3: not valid JSON: expected a value"},
      {"[{},\n]", "error: a.json:2: not valid JSON: expected a value"},
      {"[{}]\n[{}]", "error: a.json:2: not valid JSON: there is more after the list"},
      {"[{},\n\n1]", "bad: a.json:3: the row is another kind"},
      {"[{},\n{\"a\":\n\"\xFF\"}]", "bad: a.json:3: invalid UTF-8"},
      {R"({"a":[1],"b":[]})", R"(error: a.json:1: the columns "a" and "b" differ in length)"},
      {R"({"columns":["a"],"data":[[1]]})", "error: a.json:1: the names are apart"},
      {R"({"0":{"text":"a"},"1":{"text":"b"}})",
       "error: a.json:1: the object's keys seem to number"},
  };
  for (const auto& [content, last] : cases) {
    EXPECT_THAT(ScanBytes("a.json", content).back(), StartsWith(last)) << content;
  }
  EXPECT_THAT(ScanBytes("a.json", R"([{}, {"a":"0123456789"}])", {.max_row_bytes = 9}),
              ElementsAre("{}", HasSubstr("max_row_bytes")));
}

TEST(JsonTest, RefusesAFileThatIsCutAnywhere) {
  for (const std::string_view whole : {R"([{"a": "\ud83d\ude00"}, {"a": -1.5e3} ])", "[12, 34]",
                                       R"({"a": [true], "b": [null]})"}) {
    for (size_t size = 0; size < whole.size(); ++size) {
      EXPECT_THAT(ScanBytes("a.json", whole.substr(0, size)).back(), StartsWith("error: a.json"));
    }
  }
}

TEST(JsonTest, RepairsInvalidTextOnRequest) {
  for (const char* content : {"[{\"a\":\"x\"},{\"a\":\"\xFF\"},{\"a\":\"\\udc00\"}]",
                              "{\"a\":[\"x\",\"\xFF\",\"\\udc00\"]}"}) {
    EXPECT_THAT(ScanBytes("a.json", content, {.invalid_utf8 = InvalidUtf8::kReplace}),
                ElementsAre("{a:'x'}", "{a:'\uFFFD'}", "{a:'\uFFFD'}"));
  }
}

// As Shown(), for values without floats.
std::string ShownBySimdjson(simdjson::dom::element value) {
  if (value.is_string()) return "'" + std::string(std::string_view(value)) + "'";
  std::string shown;
  if (value.is_object()) {
    for (const auto [key, field] : simdjson::dom::object(value)) {
      shown += (shown.empty() ? "" : ",") + std::string(key) + ":" + ShownBySimdjson(field);
    }
    return "{" + shown + "}";
  }
  if (!value.is_array()) return simdjson::minify(value);
  for (const auto item : value) shown += (shown.empty() ? "" : ",") + ShownBySimdjson(item);
  return "[" + shown + "]";
}

std::string RandomJson(std::mt19937& random, int depth) {
  const std::string_view scalars[] = {"0", "-12", "true", "false", "null"};
  const std::string_view pieces[] = {
      "a",         "é",   R"(\n)",   R"(\\)",           R"(\")",
      R"(\u00e9)", "{,]", R"(\/\b)", R"(\ud83d\ude00)", "a run of plain words "};
  const auto text = [&] {
    std::string out = "\"";
    for (size_t count = random() % 6; count != 0; --count) out += pieces[random() % 10];
    return out + '"';
  };
  const size_t kind = depth == 0 ? 3 : random() % (depth < 3 ? 4 : 2);
  if (kind < 2) return kind == 0 ? std::string(scalars[random() % 5]) : text();
  std::string inner;
  for (size_t count = random() % 4; count != 0; --count) {
    inner += (inner.empty() ? "" : ", ") + (kind == 3 ? text() + " :\t" : "");
    inner += RandomJson(random, depth + 1);
  }
  return kind == 3 ? "{" + inner + "}" : "[" + inner + " ]";
}

TEST(JsonTest, AgreesWithSimdjson) {
  std::mt19937 random(7);
  simdjson::dom::parser parser;
  std::string lines;
  std::string list;
  Strings line_rows;
  Strings list_rows;
  for (int row = 1; row <= 8000; ++row) {
    std::string json = RandomJson(random, 0);
    if (row % 4 == 0) json[random() % json.size()] = "\"\\,:{}[]x \x01"[random() % 11];
    lines += json + (row % 2 == 0 ? "\n" : "\r\n");
    simdjson::dom::element value;
    const bool sound = !parser.parse(json).get(value) && value.is_object();
    line_rows.push_back(sound ? ShownBySimdjson(value) : "bad: a:" + std::to_string(row) + ":");
    if (!sound) continue;
    list += (list.empty() ? "[" : ",\n") + json;
    list_rows.push_back(line_rows.back());
  }
  ForEachSimdTarget([&] {
    EXPECT_TRUE(ScanBytes("a.json", list + "]") == list_rows);
    const Strings rows = ScanBytes("a", lines, {.format = Format::kJsonLines});
    ASSERT_EQ(rows.size(), line_rows.size());
    for (size_t i = 0; i < rows.size(); ++i) ASSERT_THAT(rows[i], StartsWith(line_rows[i]));
  });
}

}  // namespace
}  // namespace textmill
