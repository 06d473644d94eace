#include <cmath>
#include <random>

#include "diacritics/fixtures.h"
#include "textmill/diacritics_score.h"

namespace textmill::diacritics {
namespace {

using testing::HasSubstr;

template <class T = int64_t>
std::string Restored(std::string_view line, const std::vector<T>& values, const Numbers& shape,
                     const RestoreOptions& options = {}, std::string_view json = "{}") {
  const absl::StatusOr<Batch> batch =
      Must(TryEncoder(json)).Restore(Strings{Arabic(line)}, {Tensor(values, shape)}, options);
  return batch.ok() ? TextsOf(*batch)[0] : ErrorOf(batch);
}

TEST(DiacriticsRestoreTest, MarksArabicLettersAndKeepsEveryOtherByte) {
  EXPECT_EQ(Restored("\uFEFFk_t:  (x7)\th`\uFEFBA\u0654\r", Numbers(30, 9), {1, 6, 5}),
            Arabic("\uFEFFk~a_t~a:  (x7)\th~a`\uFEFB~aA\u0654~a\r"));
}

TEST(DiacriticsRestoreTest, ReplacesOrKeepsTheMarksOfTheInput) {
  EXPECT_EQ(Restored("u kutb", {1, 1, 0}, {1, 1, 3}), Arabic(" katab"));
  EXPECT_EQ(Restored("u kutb", {1, 1, 0}, {1, 1, 3}, {.keep_marks = true}), Arabic("u kutab"));
}

TEST(DiacriticsRestoreTest, TheCaseEndingIsOnTheLastArabicLetter) {
  const RestoreOptions bare_endings{.case_endings = false};
  EXPECT_EQ(Restored("'ktb' ktb2", Numbers(10, 1), {1, 2, 5}, bare_endings),
            Arabic("'katab' katab2"));
  EXPECT_EQ(Restored("ktbt1234", Numbers(9, 1), {1, 3, 3}, bare_endings, R"({"max_letters": 3})"),
            Arabic("katabat1234"));
}

TEST(DiacriticsRestoreTest, MarksOnlyTheChosenLetters) {
  EXPECT_EQ(Restored("ktb", {1, -100, 1}, {1, 1, 3}), Arabic("katba"));
  EXPECT_EQ(Restored("ktb", {1, 1, 1}, {1, 1, 3}, {.case_endings = false}), Arabic("katab"));
  const Numbers classes = {1, 1, 1};
  const std::vector<uint8_t> mask = {0, 1, 0};
  const Numbers shape = {1, 1, 3};
  const Predictions masked{Tensor(classes, shape), Tensor(mask, shape)};
  EXPECT_EQ(TextsOf(Must(Must(TryEncoder("{}")).Restore(Strings{Arabic("ktb")}, masked)))[0],
            Arabic("ktab"));
}

TEST(DiacriticsRestoreTest, VotesOnWholeClassesAndTheEarliestWindowBreaksATie) {
  const auto last_word = [](int64_t first, int64_t second, int64_t third, std::string_view more) {
    return Restored("b b b", {0, 0, first, 0, second, 0, third, 0, 0}, {3, 3, 1}, {},
                    R"({"max_words": 3, "stride": 1)" + std::string(more) + "}");
  };
  EXPECT_EQ(last_word(2, 9, 14, ""), Arabic("b b bF"));
  EXPECT_EQ(last_word(2, 14, 14, ""), Arabic("b b b~N"));
  EXPECT_EQ(last_word(2, 9, 14, R"(, "vote": "heads")"), Arabic("b b b~F"));
}

TEST(DiacriticsRestoreTest, TakesLogitsAndHeads) {
  std::vector<float> logits(30, -INFINITY);
  logits[3] = logits[15 + 7] = -2;
  EXPECT_EQ(Restored("kt", logits, {1, 1, 2, 15}), Arabic("kito"));
  EXPECT_EQ(Restored("kt", {3, 1, 1, 4, 1, 1}, {1, 1, 2, 3}), Arabic("k~Nto"));
  logits[20] = NAN;
  EXPECT_THAT(Restored("kt", logits, {1, 1, 2, 15}),
              HasSubstr("[0, 0, 1] has a logit that is not"));
}

TEST(DiacriticsRestoreTest, RefusesPredictionsThatDoNotFit) {
  EXPECT_THAT(Restored("kt", {1, 1}, {2, 1, 1}), HasSubstr("make 1 rows"));
  EXPECT_THAT(Restored("kt", {1}, {1, 1, 1}), HasSubstr("need [1, 1, 2]"));
  EXPECT_THAT(Restored("kt", {1}, {}), HasSubstr("the shape [1]"));
  EXPECT_THAT(Restored("kt", {1}, {1, 1, 2}), HasSubstr("1 values do not make"));
  EXPECT_THAT(Restored("kt", {1, 15}, {1, 1, 2}), HasSubstr("row 0: predictions[0, 0, 1] is 15"));
  EXPECT_THAT(Restored("k", {5, 0, 0}, {1, 1, 1, 3}), HasSubstr("not a vowel"));
  EXPECT_THAT(Restored<float>("kt", {1, 1}, {1, 1, 2}), HasSubstr("for the 15 classes"));
}

// Marks stand where restoring puts them. The line without them comes second.
std::pair<std::string, std::string> RandomLine(std::mt19937& random) {
  static const Strings kLetters = {"k",      "t",      "b",      "b",      "A",       "\u067E",
                                   "\uFEFB", "\uFE90", "\uFDFA", "\u0671", "A\u0654", "\uFEF7"};
  static const Strings kMarks = {"", "a", "F", "i", "K", "u", "N", "o", "~", "~a", "~K", "~u"};
  static const Strings kOthers = {" ",      " ",      " ",      "  ",         "\t",
                                  "\u00A0", "_",      "`",      "\u200C",     "\u200F",
                                  ".",      ": (",    "x",      "e\u0301",    "7",
                                  "\u0663", "\u06DA", "\uFC60", "\U0001F600", std::string(1, '\0')};
  const auto draw = [&](const Strings& items) { return Arabic(items[random() % items.size()]); };
  std::string marked, bare;
  for (size_t left = random() % 80; left != 0; --left) {
    const bool is_letter = random() % 4 != 0;
    const std::string piece = draw(is_letter ? kLetters : kOthers);
    bare += piece;
    marked += piece + (is_letter ? draw(kMarks) : "");
  }
  return {marked, bare};
}

TEST(DiacriticsRestoreTest, TrueLabelsRestoreRandomText) {
  std::mt19937 random(1);
  Strings marked, bare;
  while (marked.size() < 500) {
    std::tie(marked.emplace_back(), bare.emplace_back()) = RandomLine(random);
  }
  ASSERT_EQ(TextsOf(Must(Strip(marked))), bare);
  for (const char* json :
       {"{}", R"({"max_letters": 3, "max_words": 4, "stride": 1, "min_words": 3, "threads": 3})",
        R"({"max_tokens": 5, "stride": 2, "padding": "longest", "narrow": true})",
        R"({"layout": "flat", "max_characters": 9, "stride": 1})",
        R"({"layout": "flat", "max_tokens": 9, "padding": "longest"})"}) {
    const Encoder encoder = Must(TryEncoder(json));
    const Batch batch = Must(encoder.EncodeBatch(marked));
    for (const char* field : {"labels", "head_labels"}) {
      const Strings restored =
          TextsOf(Must(encoder.Restore(bare, {Tensor::Of(*batch.Find(field))})));
      for (size_t row = 0; row < bare.size(); ++row) ASSERT_EQ(restored[row], marked[row]) << json;
    }
  }
}

TEST(DiacriticsParserTest, ReadsRandomMarksAlikeWithAndWithoutSimd) {
  std::mt19937 random(2);
  std::string line;
  while (line.size() < 50000) {
    const char32_t choices[] = {0x0620, 0x0620, 0x0640, 0x064B, 0x064B, 0x064B, ' ', 0x0651};
    const char32_t first = choices[random() % std::size(choices)];
    AppendUtf8(first + random() % (first == 0x0620 ? 52 : first == 0x064B ? 8 : 1), line);
  }
  const GuardedText guarded(line + Arabic(" kab"));
  const std::vector<std::string_view> lines = {guarded.view()};
  for (const char* json : {"{}", R"({"spelling": "literal"})"}) {
    const Encoder encoder = Must(TryEncoder(json));
    std::vector<std::tuple<Numbers, Numbers, int64_t, Strings>> results;
    ForEachSimdTarget([&] {
      const Batch batch = Must(encoder.EncodeBatch(lines));
      results.emplace_back(
          All(batch, "char_ids"), All(batch, "subword_ids"), batch.counter("marks_repaired"),
          TextsOf(Must(encoder.Restore(lines, {Tensor::Of(*batch.Find("labels"))}))));
    });
    for (const auto& result : results) EXPECT_TRUE(result == results.back()) << json;
  }
}

Scores ScoreOf(std::string_view gold, std::string_view predicted,
               const ScoreOptions& options = {}) {
  return Must(Score(Strings{Arabic(gold)}, Strings{Arabic(predicted)}, options));
}

std::vector<double> Percents(const Scores::Variants& rates) {
  return {rates[0].percent(), rates[1].percent(), rates[2].percent(), rates[3].percent()};
}

TEST(DiacriticsScoreTest, GivesFourVariantsAndAConfusionTable) {
  const Scores scores = ScoreOf("kataba bAbu", "katabu baAbu");
  EXPECT_THAT(Percents(scores.der), testing::ElementsAre(33.33, 25, 25, 0));
  EXPECT_THAT(Percents(scores.wer), testing::ElementsAre(100, 50, 50, 0));
  EXPECT_THAT(Percents(scores.ser), testing::ElementsAre(100, 100, 100, 0));
  EXPECT_EQ(scores.confusion[1][1], 2);
  EXPECT_EQ(scores.confusion[1][5], 1);
  EXPECT_EQ(ScoreOf("ba.", "bu.", {.style = Style::kZitouni}).der[1].percent(), 100);
}

TEST(DiacriticsScoreTest, CountsClashingMarksAsWrongAndKeepsAWordWhole) {
  EXPECT_EQ(ScoreOf("ba", "bau").confusion[1][kClasses], 1);
  EXPECT_EQ(ScoreOf("bo", "b~o").der[0].wrong, 1);
  EXPECT_EQ(ScoreOf("bau", "bau").der[0].wrong, 0);
  EXPECT_EQ(ScoreOf("bau", "ba").malformed_gold, 1);
  EXPECT_EQ(ScoreOf("ha`b", "hu`b").wer[1].percent(), 100);
}

TEST(DiacriticsScoreTest, CanUnifyFathatan) {
  EXPECT_EQ(ScoreOf("bAb~FA", "bAb~AF").der[0].wrong, 2);
  EXPECT_EQ(ScoreOf("bAb~FA", "bAb~AF", {.unify_fathatan = true}).der[0].wrong, 0);
  const Scores missed = ScoreOf("bAbAF", "bAbaA", {.unify_fathatan = true});
  EXPECT_EQ(missed.der[0].wrong, 1);
  EXPECT_EQ(missed.der[1].wrong, 0);
}

TEST(DiacriticsScoreTest, RefusesOtherLettersAndNamesThePlace) {
  const auto refusal = [](std::string_view predicted) {
    return ErrorOf(Score(Strings{"", Arabic("ba kataba")}, Strings{"", Arabic(predicted)}));
  };
  EXPECT_EQ(refusal("b kmb"), "line 2: the letters differ: the gold has " + Arabic("\"t\"") +
                                  " of " + Arabic("\"ktb\"") +
                                  " at character 6, and the prediction has " + Arabic("\"m\"") +
                                  " of " + Arabic("\"kmb\"") + " at character 4");
  EXPECT_THAT(refusal("b kt"), HasSubstr("the prediction has nothing more"));
  EXPECT_THAT(refusal("bktb"), HasSubstr("line 2: the words are split differently"));
  EXPECT_THAT(ErrorOf(Score(Strings{""}, {})), HasSubstr("1 gold lines but 0"));
}

}  // namespace
}  // namespace textmill::diacritics
