#include "batch/fixtures.h"
#include "batch/label_list.h"
#include "core/status.h"

namespace textmill {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsNan;

Dataset WithLabels(const Strings& cells) {
  std::string csv = "text,y\n";
  for (const std::string& cell : cells) csv += "a," + cell + "\n";
  return Csv(csv);
}

TEST(LabelsTest, LearnsTheSortedDistinctLabels) {
  const struct {
    std::string_view why;
    Strings cells, classes;
    Numbers ids;
  } cases[] = {
      {"words go by their bytes",
       {"pos", "Neg", "neu", "pos"},
       {"Neg", "neu", "pos"},
       {2, 0, 1, 2}},
      {"numbers go by value", {"10", "9", "-1", "2.5"}, {"-1", "2.5", "9", "10"}, {3, 2, 0, 1}},
      {"one word makes all words", {"10", "9", "x"}, {"10", "9", "x"}, {0, 1, 2}},
      {"spaces and .0 do not count", {"1", " 1 ", "1.0", "0"}, {"0", "1"}, {1, 1, 1, 0}},
      {"codes stay apart", {"1.10", "1.1", "01", "1"}, {"01", "1", "1.1", "1.10"}, {3, 2, 0, 1}},
  };
  for (const auto& [why, cells, classes, ids] : cases) {
    SCOPED_TRACE(why);
    const Loader loader = Must(MakeLoader(WithLabels(cells), R"({"label": "y"})"));
    EXPECT_EQ(loader.classes(), classes);
    EXPECT_EQ(All(Must(TryEpoch(loader)), "labels"), ids);

    const TempDir dir;
    EXPECT_EQ(Must(RunPrepare(WithLabels(cells), dir.Path("out"), R"({"label": "y"})")).classes,
              classes);
    EXPECT_EQ(All(Load(AtPath(dir.Path("out"))), "labels"), ids);
  }
}

TEST(LabelsTest, AppliesAGivenMap) {
  EXPECT_THAT(
      All(Load(WithLabels({"x", "z"}), R"({"label": "y", "classes": ["z", "y", "x"]})"), "labels"),
      ElementsAre(2, 0));
}

TEST(LabelsTest, ServesNumbersAsTheyAre) {
  EXPECT_THAT(
      All(Load(WithLabels({"4", "-7"}), R"({"label": "y", "label_type": "int"})"), "labels"),
      ElementsAre(4, -7));
  EXPECT_THAT(All<float>(Load(WithLabels({"0.5", "3"}), R"({"label": "y", "label_type": "float"})"),
                         "labels"),
              ElementsAre(0.5, 3));
}

TEST(LabelsTest, ServesListsOfClassesAsMultiHotRows) {
  const Dataset dataset = Dataset::FromBytes(R"({"text": "a", "y": ["z", "x", "z"]}
{"text": "a", "y": []}
{"text": "a", "y": ["y"]})",
                                             "rows.jsonl");
  constexpr char kOptions[] = R"({"label": "y", "label_type": "class_list"})";
  const std::vector<Batch> batches = Load(dataset, kOptions);
  EXPECT_THAT(batches[0].Find("labels")->shape, ElementsAre(3, 3, 0, 0));
  EXPECT_THAT(All<float>(batches, "labels"), ElementsAre(1, 0, 1, 0, 0, 0, 0, 1, 0));

  const TempDir dir;
  EXPECT_THAT(Must(RunPrepare(dataset, dir.Path("out"), kOptions)).rows_by_class,
              ElementsAre(1, 1, 1));
  EXPECT_EQ(Dump(Load(AtPath(dir.Path("out")))), Dump(batches));
}

TEST(LabelsTest, ADecimalCommaLeavesAListOfClassesAlone) {
  const std::vector<Batch> batches =
      Load(Csv("text;y;n\na;1,2;0,5\nb;2\n"),
           R"({"label": "y", "label_type": "class_list", "decimal_comma": true, "keep": "n"})");
  EXPECT_THAT(All<float>(batches, "labels"), ElementsAre(1, 1, 0, 1));
  EXPECT_THAT(All<double>(batches, "n"), ElementsAre(0.5, IsNan()));
}

TEST(LabelsTest, ServesListsOfFloatsAndNanForAFlaggedOne) {
  const std::vector<Batch> batches =
      Load(WithLabels({"x", "[1 2]", "[3]"}),
           R"({"label": "y", "label_type": "float_list", "bad_rows": "flag", "batch_size": 1})");
  EXPECT_THAT(All<float>(batches, "labels"), ElementsAre(IsNan(), IsNan(), 1, 2, IsNan(), IsNan()));
}

TEST(LabelsTest, ReadsListsAsToolsWriteThem) {
  const std::pair<std::string_view, Strings> cases[] = {
      {R"(["a, b","\u00e9\""])", {"a, b", "é\""}},
      {R"(['a', "it's"])", {"a", "it's"}},
      {R"(['a\xa0b', '"\'', '\U000e0001'])", {"a\u00A0b", "\"'", "\U000E0001"}},
      {"('a', 'b')", {"a", "b"}},
      {"(1,)", {"1"}},
      {"{'a'}", {"a"}},
      {"(none)|(other)", {"(none)", "(other)"}},
      {"['a' 'b']", {"a", "b"}},
      {"[ 1  20]", {"1", "20"}},
      {"[1, 2.5]", {"1", "2.5"}},
      {"[new york, rome]", {"new york", "rome"}},
      {" a | b c|", {"a", "b c"}},
      {"(1)", {"(1)"}},
      {"{1}", {"1"}},
      {"[]", {}},
      {"()", {}},
      {"set()", {}},
      {"", {}},
  };
  for (const auto& [cell, items] : cases) EXPECT_EQ(Must(ParseLabelList(cell, "|")), items) << cell;
  for (const std::string_view cell :
       {"[", "[1", "[[1]]", "['a]", "[1,,2]", "[null]", "{'a': 1}", R"(["\q"])"}) {
    EXPECT_THAT(ErrorOf(ParseLabelList(cell, ",")), HasSubstr("is not a flat list")) << cell;
  }
}

TEST(LabelsTest, NamesTheLineOfABadLabel) {
  const struct {
    std::string_view options;
    Strings cells;
    std::string_view message;
  } cases[] = {
      {R"("classes": ["x", "y"])",
       {"x", "z"},
       R"(the label "z" is not one of the classes "x", "y")"},
      {R"("label_type": "class")", {"x", ""}, "the label is empty"},
      {R"("label_type": "float")", {"1", ""}, "the label is empty or NaN"},
      {R"("label_type": "float")", {"1", "1e300"}, "too large for float32"},
      {R"("label_type": "float")", {"1", "high"}, "high"},
      {R"("label_type": "int")", {"1", "1.5"}, "1.5"},
      {R"("label_type": "class_list")", {"x", "['']"}, "lists an empty class"},
      {R"("label_type": "float_list")", {"[1 2]", "[1]"}, "lists 1 numbers, and those before it 2"},
  };
  for (const auto& [options, cells, message] : cases) {
    const std::string error = ErrorOf(
        TryEpoch(MakeLoader(WithLabels(cells), Concat(R"({"label": "y", )", options, '}'))));
    EXPECT_THAT(error, ::testing::AllOf(HasSubstr("rows.csv:3"), HasSubstr(message)));
  }
}

TEST(LabelsTest, RefusesTwoSpellingsOfAClassUnlessBothAreListed) {
  for (const char* twin : {"Caf\u00E9", "cafe\u0301", "caf\u00E9.", "\uFF43af\u00E9"}) {
    const Dataset dataset = WithLabels({"caf\u00E9", "tea", twin});
    for (const char* type : {"class", "class_list"}) {
      const std::string json =
          Concat(R"({"label": "y", "bad_rows": "skip", "label_type": ")", type, "\"}");
      EXPECT_THAT(ErrorOf(MakeLoader(dataset, json)),
                  HasSubstr(Concat("rows.csv:4: \"caf\u00E9\" and \"", twin, "\" look like one")));
    }
    const std::string listed =
        Concat(R"({"label": "y", "classes": ["tea", "caf\u00E9", ")", twin, "\"]}");
    EXPECT_THAT(All(Load(dataset, listed), "labels"), ElementsAre(1, 0, 2));
  }
}

TEST(LabelsTest, RefusesClassesThatCannotBeAMap) {
  const Dataset dataset = WithLabels({"1"});
  EXPECT_THAT(ErrorOf(MakeLoader(dataset, R"({"label": "y", "classes": ["1", "1.0"]})")),
              HasSubstr("listed twice"));
  EXPECT_THAT(ErrorOf(MakeLoader(dataset, R"({"classes": ["1"]})")),
              HasSubstr("needs a \"label\""));
}

TEST(LabelsTest, StopsLearningAtTheLimitEvenWhenSkipping) {
  Strings cells;
  for (char c = 'a'; c <= 'q'; ++c) cells.emplace_back(1 << 20, c);
  EXPECT_THAT(ErrorOf(MakeLoader(WithLabels(cells), R"({"label": "y", "bad_rows": "skip"})")),
              HasSubstr("rows.csv:18: the distinct labels are past the limit"));
}

}  // namespace
}  // namespace textmill
