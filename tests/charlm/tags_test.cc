#include <random>

#include "charlm/corpora.h"

namespace textmill::charlm {
namespace {

std::string Converted(const std::string& tags, std::string_view options) {
  const absl::StatusOr<Corpus> corpus = Convert(Tagged(tags), From<TagOptions>(options));
  return corpus.ok() ? Shown(*corpus) : ErrorOf(corpus);
}

Scores ScoresOf(const std::string& gold, const std::string& predicted,
                std::string_view options = "") {
  return Must(Score(Tagged(gold), Tagged(predicted), From<ScoreOptions>(options)));
}

TEST(NerTagsTest, EverySchemeConvertsToEveryOther) {
  const std::string in_scheme[] = {
      "", "I-X I-X I-X B-X I-Y O I-X / I-X", "B-X I-X I-X B-X B-Y O B-X / B-X",
      "B-X I-X E-X S-X S-Y O S-X / S-X", "B-X I-X L-X U-X U-Y O U-X / U-X"};
  for (int from = 1; from < 5; ++from) {
    for (int to = 1; to < 5; ++to) {
      EXPECT_EQ(Shown(Must(Convert(Tagged(in_scheme[from]), {Scheme{to}}))), in_scheme[to]);
    }
    const Corpus plain = Must(Convert(Tagged(in_scheme[from]), {Scheme::kPlain}));
    EXPECT_EQ(Shown(plain), "X X X X Y O X / X");
    EXPECT_THAT(plain.InfoJson(), HasSubstr("\"entities_joined\":1"));
  }
}

TEST(NerTagsTest, ReadsBmesAsBioes) {
  EXPECT_EQ(Converted("B-X M-X M-X E-X O S-Y", "{}"), "B-X I-X I-X E-X O S-Y");
  EXPECT_EQ(SpansOf(Tagged("B M E S")), (Strings{"0:0-2 ", "0:3-3 "}));
  EXPECT_EQ(SpansOf(Tagged("M M F")), (Strings{"0:0-1 M", "0:2-2 F"}));
}

TEST(NerTagsTest, ConvertsWhatStanzaGetsWrong) {
  constexpr std::string_view kBio = R"({"scheme": "bio"})", kBioes = R"({"scheme": "bioes"})";
  EXPECT_EQ(Converted("INST INST O X", kBio), "B-INST I-INST O B-X");  // Fault 7.
  EXPECT_THAT(Converted("B-X I-X / S-Y", kBioes),
              HasSubstr("sentence 1, token 0: the tag \"S-Y\""));  // 8.
  EXPECT_THAT(Converted("B-X I-X o", R"({"repair": true})"),
              HasSubstr("token 2: \"o\" is not a tag"));
  EXPECT_EQ(Converted("U-X O", kBioes), "S-X O");
  EXPECT_EQ(Converted("B I I O B", kBioes), "B I E O S");  // Fault 9.
  EXPECT_EQ(SpansOf(Tagged("B I I O B")), (Strings{"0:0-2 ", "0:4-4 "}));
  EXPECT_EQ(Converted("B-X E-X", kBio), "B-X I-X");  // Fault 10.
  EXPECT_EQ(Converted("B_X I_X", kBio), "B-X I-X");
  EXPECT_EQ(Converted("B-X _ I-X", kBioes), "S-X _ S-X");
  const Corpus nulls = Must(Read(  // Fault 11.
      R"([[{"text": "a", "ner": "B-X"}, {"text": "b", "ner": null}, {"text": "c", "ner": "I-X"}]])"));
  EXPECT_EQ(Shown(Must(Convert(nulls, {Scheme::kBioes}))), "S-X _ S-X");
  EXPECT_EQ(Shown(Must(Convert(nulls, {.scheme = Scheme::kBioes, .stanza_conversion = true}))),
            "S-X _ S-X");
}

TEST(NerTagsTest, ListsProblemsByLineAndRepairsOnRequest) {
  const Corpus corpus = Must(Read("a B-X\nb I-Y\n\nc B-X\nd PER\n\ne B-Y\nf O\ng I-X\n"));
  const Validation result = Must(Validate(corpus, {.max_problems = 2}));
  EXPECT_EQ(result.problem_count, 3);
  ASSERT_EQ(result.problems.size(), 2);
  EXPECT_EQ(result.problems[0].place + " " + result.problems[0].cause,
            "f:2 the tag \"I-Y\" is out of place: bio needs \"B-Y\" here");
  EXPECT_EQ(result.problems[1].place, "f:5");
  EXPECT_EQ(Converted("B-X I-Y O B-X", R"({"repair": true})"), "B-X B-Y O B-X");
}

TEST(NerTagsTest, OtherNotationsDoNotPassForPlainTags) {
  for (const char* tags : {"O 0 1", "O b-x i-x", "X o", "O X-B X-I", "O X_B X_I"}) {
    EXPECT_THAT(ErrorOf(Convert(Tagged(tags), {})), HasSubstr("token 1: ")) << tags;
    EXPECT_THAT(ErrorOf(Spans(Tagged(tags), {})), HasSubstr("set input_scheme to plain")) << tags;
  }
  EXPECT_EQ(SpansOf(Tagged("7 7 O"), R"({"input_scheme": "plain"})"), Strings{"0:0-1 7"});
  EXPECT_EQ(SpansOf(Tagged("e-mail O")), Strings{"0:0-0 e-mail"});
}

TEST(NerTagsTest, AnyRepairIsWellFormedAndKeepsTheEntities) {
  std::mt19937 random(7);
  const Strings choices = {"O", "_", "B-X", "I-X", "E-X", "S-X", "L-X", "U-Y", "B-Y", "I-Y", "/ O"};
  for (int round = 0; round < 300; ++round) {
    std::string tags = "O";
    for (int token = 0; token < 12; ++token) tags += " " + choices[random() % choices.size()];
    const auto scheme = static_cast<Scheme>(1 + round % 4);
    const Corpus repaired = Must(Convert(Tagged(tags), {.scheme = scheme, .repair = true}));
    EXPECT_EQ(Must(Validate(repaired, {scheme})).problem_count, 0) << tags;
    EXPECT_EQ(SpansOf(repaired, R"({"rules": "strict"})"), SpansOf(Tagged(tags))) << tags;
  }
}

TEST(NerTagsTest, SpansEndAtAnotherTypeOrABlank) {
  EXPECT_EQ(SpansOf(Tagged("B-X I-Y E-Z")),
            (Strings{"0:0-0 X", "0:1-1 Y", "0:2-2 Z"}));  // Fault 21.
  EXPECT_EQ(SpansOf(Tagged("B-X <EMPTY> E-X")), (Strings{"0:0-0 X", "0:2-2 X"}));
  EXPECT_EQ(SpansOf(Tagged("B-X I-Y E-Z"), R"({"rules": "stanza"})"), Strings{"0:0-2 Z"});
  EXPECT_EQ(SpansOf(Tagged("B-creative-work I-creative-work")), Strings{"0:0-1 creative-work"});
  EXPECT_EQ(SpansOf(Tagged("B-X E-X B-Y I-Y O S-X"), R"({"rules": "strict"})"),
            (Strings{"0:0-1 X", "0:5-5 X"}));
}

TEST(NerTagsTest, MergesEntitiesThatDoNotOverlap) {
  const Corpus sides[] = {Tagged("S-X O O O"), Tagged("B-Y I-Y O B-Y"), Tagged("O U-Z O U-Z")};
  const Corpus merged = Must(Merge(sides));
  EXPECT_EQ(Shown(merged), "S-X S-Z O S-Y");
  EXPECT_THAT(merged.InfoJson(), HasSubstr("\"entities_overlapping\":2"));
  const Corpus flawed[] = {sides[0], Tagged("S-Y S-Y B-Y O")};
  EXPECT_THAT(ErrorOf(Merge(flawed)), HasSubstr("token 2"));
}

TEST(NerScoreTest, CountsEntitiesAndTokensAcrossSchemes) {
  const Scores scores = ScoresOf("B-X I-X O B-Y / B-X I-X", "B-X E-X S-Y S-Y / S-X O");
  EXPECT_DOUBLE_EQ(scores.entities.all.precision(), 2.0 / 4);
  EXPECT_DOUBLE_EQ(scores.entities.all.recall(), 2.0 / 3);
  EXPECT_DOUBLE_EQ(scores.entities.types.at("Y").f1(), 2.0 / 3);
  EXPECT_DOUBLE_EQ(scores.tokens.all.f1(), 4.0 / 5);
  EXPECT_EQ(ScoresOf("B-X O", "B-X B-Y", R"({"ignore": "Y"})").tokens.all.f1(), 1);
  EXPECT_EQ(ScoresOf("B-X I-X", "I-X I-X").entities.all.f1(), 1);
  EXPECT_EQ(ScoresOf("B-X I-X", "I-X I-X", R"({"rules": "strict"})").entities.all.predicted, 0);
}

TEST(NerScoreTest, LeavesOutUnlabelledTokensAndRefusesOtherSentences) {  // Fault 22.
  const Scores scores = ScoresOf("S-X <EMPTY>", "S-X S-X");
  EXPECT_EQ(scores.entities.all.precision(), 1);
  EXPECT_EQ(scores.unlabelled_tokens, 1);
  const Corpus gold = Must(Read("a O\n\nb O\na O\n"));
  const auto error = [&](const char* content) { return ErrorOf(Score(gold, Must(Read(content)))); };
  EXPECT_THAT(error("a O\n\nb O\n"), HasSubstr("sentence 1 has 2 tokens at f:3"));
  EXPECT_THAT(error("a O\n"), HasSubstr("2 sentences and the other 1"));
  EXPECT_THAT(error("a O\n\nc O\na O\n"), HasSubstr("f:3: \"c\" is \"b\""));
  EXPECT_THAT(error("a O\n\nb O\nb O\n"), HasSubstr("f:4: \"b\" is \"a\""));
}

// Fault 23: quadratic work on so many entities would never end.
TEST(NerScoreTest, TakesOneVeryLongSentence) {
  constexpr int64_t kTokens = 400000;
  const Strings words(kTokens, "w"), tags(kTokens, "S-X");
  const Corpus corpus = Must(Corpus::FromSentences({words, tags, Numbers{0, kTokens}}));
  EXPECT_EQ(Must(Score(corpus, corpus)).entities.all.right, kTokens);
  EXPECT_EQ(Ints(FirstBatch(corpus), "charoffsets")[kTokens], 2 * kTokens);
}

}  // namespace
}  // namespace textmill::charlm
