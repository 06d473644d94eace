// The ids here: alef 10, b 11, t 13, s 22, k 32, l 33, m 34, h 36.
#include <algorithm>
#include <random>

#include "diacritics/fixtures.h"
#include "textmill/diacritics_loader.h"

namespace textmill::diacritics {
namespace {

using testing::HasSubstr;
constexpr int64_t kPad = -100;

TEST(DiacriticsEncoderTest, GivesEachArray) {
  const Batch batch = Encoded(Arabic("kat~ub bK"), R"({"max_words": 3, "max_letters": 3})");
  EXPECT_EQ(All(batch, "subword_ids"), Numbers({2, 4, 5, 6, 7, 3}));
  EXPECT_EQ(All(batch, "subword_lengths"), Numbers({3, 1, 0}));
  EXPECT_EQ(All(batch, "char_ids"), Numbers({32, 13, 11, 11, 0, 0, 0, 0, 0}));
  EXPECT_EQ(All(batch, "labels"), Numbers({1, 13, 0, 4, kPad, kPad, kPad, kPad, kPad}));
  Numbers heads = {1, 0, 0, 3, 0, 1, 0, 0, 0, 2, 1, 0};
  heads.resize(27, kPad);
  EXPECT_EQ(All(batch, "head_labels"), heads);
  // The start, "a", "~u"; then the first word's ending "~u", and "K".
  Numbers codes(72);
  for (const int one : {5, 8 + 1, 16 + 3, 16 + 7, 24 + 3, 24 + 7, 32 + 2, 32 + 6}) codes[one] = 1;
  EXPECT_EQ(All(batch, "decoder_input"), codes);
  EXPECT_THAT(batch.Find("decoder_input")->shape, testing::ElementsAre(1, 3, 3, 8));
}

TEST(DiacriticsEncoderTest, GivesChosenNarrowOutputs) {
  const Batch batch =
      Encoded(Arabic("kata b"),
              R"({"outputs": ["labels", "char_ids"], "narrow": true, "padding": "longest"})");
  EXPECT_EQ(batch.fields().size(), 4);
  EXPECT_THAT(batch.Values<int8_t>("labels"), testing::ElementsAre(1, 1, 0, kPad));
  EXPECT_THAT(batch.Values<int16_t>("char_ids"), testing::ElementsAre(32, 13, 11, 0));
}

TEST(DiacriticsEncoderTest, ReadsEachSpellingAsOneWord) {
  const struct {
    std::string_view why, text;
    Numbers ids, labels;
    std::string_view counter;
  } cases[] = {
      {"a doubled fatha", "baa", {11}, {1}, "marks_repaired"},
      {"the first vowel stays", "bau", {11}, {1}, "marks_repaired"},
      {"so does a true shadda", "bu~a", {11}, {13}, "marks_repaired"},
      {"sukun is a vowel", "bao", {11}, {1}, "marks_repaired"},
      {"shadda and sukun", "b~o", {11}, {7}, "marks_repaired"},
      {"sukun and shadda", "bo~", {11}, {7}, "marks_repaired"},
      {"a mark with no letter", "u ba", {11}, {1}, "stray_marks"},
      {"a mark on a digit", "b7a", {11, 2}, {0, 0}, "stray_marks"},
      {"tatweel", "k_ab", {32, 11}, {1, 0}, "signs_skipped"},
      {"dagger alef", "h`ab", {36, 11}, {1, 0}, "signs_skipped"},
      {"a Quranic sign", "mi\u06E1b", {34, 11}, {3, 0}, "signs_skipped"},
      {"a non-joiner", "k\u200Cb", {32, 11}, {0, 0}, "signs_skipped"},
      {"a direction mark", "\u200F kb\u00A0", {32, 11}, {0, 0}, "signs_skipped"},
      {"hamza", "sA\u0654l", {22, 6, 33}, {0, 0, 0}, "letters_folded"},
      {"hamza after a vowel, as in NFD", "Aa\u0654", {6}, {1}, "letters_folded"},
      {"madda", "A\u0653", {5}, {0}, "letters_folded"},
      {"lam-alef", "s\uFEFBm", {22, 33, 10, 34}, {0, 0, 0, 0}, "letters_folded"},
      {"its vowel is the lam's", "\uFEFBa", {33, 10}, {1, 0}, "letters_folded"},
      {"unless the alef has hamza", "\uFEF7a", {33, 6}, {0, 1}, "letters_folded"},
      {"an initial form", "\uFEDBa", {32}, {1}, "letters_folded"},
      {"alef wasla", "\u0671lo", {10, 33}, {0, 7}, "letters_folded"},
      {"an Arabic-Indic digit", "\u0663", {2}, {0}, "letters_folded"},
  };
  for (const auto& [why, text, ids, labels, counter] : cases) {
    SCOPED_TRACE(why);
    const Batch batch = Encoded(Arabic(text));
    EXPECT_EQ(batch.counter("words"), 1);
    EXPECT_EQ(All(batch, "char_ids"), ids);
    EXPECT_EQ(All(batch, "labels"), labels);
    EXPECT_EQ(batch.counter(counter), 1);
  }
}

TEST(DiacriticsEncoderTest, KeepsSignsFromTheTokenizer) {
  EXPECT_EQ(All(Encoded(Arabic("ka__t`\uFE90")), "subword_ids"), Numbers({2, 4, 5, 6, 3}));
}

TEST(DiacriticsEncoderTest, SplitsWordsWithTheirPlaces) {
  const Strings lines = {"", Arabic("k_a\u00A0\uFEFB : ( e\u0301")};
  const Batch words = Must(SplitWords(lines));
  EXPECT_EQ(TextsOf(words), Strings({Arabic("k_a"), "\uFEFB", ":(", "e\u0301"}));
  EXPECT_EQ(TextsOf(words, "letters"), Strings({Arabic("k"), Arabic("lA"), ":(", "e\u0301"}));
  EXPECT_EQ(All(words, "ranges"), Numbers({0, 6, 8, 11, 12, 15, 16, 19}));
  EXPECT_EQ(All(words, "source_rows"), Numbers(4, 1));
  EXPECT_EQ(All(Must(SplitWords(lines, {.offset_unit = OffsetUnit::kCharacters})), "ranges"),
            Numbers({0, 3, 4, 5, 6, 9, 10, 12}));
}

TEST(DiacriticsEncoderTest, LosesNoLabelOfALongLine) {
  std::string line;
  for (int word = 0; word < 200; ++word) line += Arabic("kataba ");
  const Batch batch = Encoded(line, "{}");
  EXPECT_EQ(std::ranges::count(All(batch, "labels"), 1), 600);
  EXPECT_EQ(All(batch, "first_words"), Numbers({0, 20, 40, 60, 80, 100, 120, 140, 160, 180}));
  const Batch cut = Encoded(line, R"({"preset": "d2"})");
  EXPECT_EQ(cut.counter("words_cut"), 180);
  EXPECT_EQ(cut.counter("tokens_cut"), 600 - 62);
}

TEST(DiacriticsEncoderTest, EndsAllArraysAtOneWordAndKeepsTheEndId) {
  const Batch batch = Encoded(Arabic("ktb b kt"), R"({"max_tokens": 7, "max_words": 3})");
  EXPECT_EQ(All(batch, "subword_ids"), Numbers({2, 4, 5, 6, 7, 3, 0, 2, 4, 5, 3, 0, 0, 0}));
  EXPECT_EQ(All(batch, "subword_lengths"), Numbers({3, 1, 0, 2, 0, 0}));
  EXPECT_EQ(All(batch, "first_words"), Numbers({0, 2}));
}

TEST(DiacriticsEncoderTest, SplitsWordsThatDoNotFit) {
  const Batch by_letters = Encoded(Arabic("ktbbk b"), R"({"max_letters": 3, "max_words": 1})");
  EXPECT_EQ(All(by_letters, "char_ids"), Numbers({32, 13, 11, 11, 32, 0, 11, 0, 0}));
  EXPECT_EQ(All(by_letters, "first_words"), Numbers({0, 0, 1}));
  EXPECT_EQ(by_letters.counter("word_splits"), 1);
  EXPECT_EQ(All(Encoded(Arabic("ktbk"), R"({"max_tokens": 4})"), "subword_ids"),
            Numbers({2, 4, 5, 3, 2, 7, 8, 3}));
}

TEST(DiacriticsEncoderTest, LeavesOutShortWindowsOnlyIfTheyAddNothing) {
  const std::string line = Arabic("b b b b b");
  EXPECT_EQ(All(Encoded(line, R"({"max_words": 3, "stride": 2})"), "first_words"),
            Numbers({0, 2, 4}));
  EXPECT_EQ(All(Encoded(line, R"({"max_words": 3, "stride": 2, "min_words": 2})"), "first_words"),
            Numbers({0, 2}));
  EXPECT_EQ(All(Encoded(line, R"({"max_words": 2, "stride": 9, "min_words": 2})"), "first_words"),
            Numbers({0, 2, 4}));
}

TEST(DiacriticsEncoderTest, TakesZeroAsAnIdAndKeepsEveryPiece) {
  const Tokenizer adds_nothing = Must(Tokenizer::FromBytes(R"({
      "pre_tokenizer": {"type": "Whitespace"},
      "added_tokens": [{"id": 0, "content": "<|endoftext|>", "special": true, "single_word": false,
                        "lstrip": false, "rstrip": false, "normalized": false}],
      "model": {"type": "BPE", "merges": [],
                "vocab": {"<|endoftext|>": 0, "\u0643": 1, "\u062A": 2}}})"));
  const Encoder encoder = Must(Encoder::Create(adds_nothing));
  EXPECT_EQ(All(Must(encoder.EncodeBatch(Strings{Arabic("kat")})), "subword_ids"),
            Numbers({0, 1, 2, 0}));
}

TEST(DiacriticsEncoderTest, GivesEachWordThePiecesThatItHasAlone) {
  std::mt19937 random(3);
  Strings words(3000);
  std::string line;
  for (std::string& word : words) {
    for (size_t left = 1 + random() % 20; left != 0; --left)
      word += Arabic({&"kkkbbtm"[random() % 7], 1});
    line += word + ' ';
  }
  const Batch alone =
      Must(Must(textmill::Encoder::Create(LetterTokenizer(), {.padding = textmill::Padding::kNone,
                                                              .add_special_tokens = false}))
               .EncodeBatch(words));
  const Batch batch = Encoded(line, R"({"max_words": 1, "max_letters": 20})");
  for (size_t row = 0; row < words.size(); ++row) {
    ASSERT_EQ(ToVector(batch.Row<int64_t>("subword_ids", row)
                           .subspan(1, batch.Row<int64_t>("subword_lengths", row)[0])),
              ToVector(alone.Row<int64_t>("input_ids", row)));
  }
}

TEST(DiacriticsEncoderTest, GivesABlankLineARowOfPadding) {
  const Batch batch = Encoded(" \t", R"({"max_words": 1, "max_letters": 3, "max_tokens": 3})");
  EXPECT_EQ(All(batch, "subword_ids"), Numbers({2, 3, 0}));
  EXPECT_EQ(All(batch, "labels"), Numbers(3, kPad));
  EXPECT_EQ(All(batch, "decoder_input"), Numbers(24, 0));
  EXPECT_EQ(Must(Must(TryEncoder("{}")).EncodeBatch({})).rows(), 0);
}

TEST(DiacriticsEncoderTest, TakesAnEndingFromTheWholeWord) {
  const Numbers codes = All(Encoded(Arabic("katabu b"), R"({"max_letters": 3})"), "decoder_input");
  EXPECT_EQ(Numbers(&codes[24], &codes[32]), Numbers({0, 0, 0, 1, 0, 0, 0, 0}));
}

TEST(DiacriticsEncoderTest, GivesEachCallItsOwnMemory) {
  const Encoder encoder = Must(TryEncoder("{}"));
  const Strings line = {Arabic("ba")};
  const Batch first = Must(encoder.EncodeBatch(line));
  *static_cast<int64_t*>(first.Find("labels")->data.get()) = 9;
  EXPECT_EQ(All(Must(encoder.EncodeBatch(line)), "labels")[0], 1);
}

TEST(DiacriticsEncoderTest, LaysCharactersFlatWithoutATokenizer) {
  const Encoder encoder =
      Must(Encoder::Create(std::nullopt, {.layout = Layout::kFlat, .max_characters = 6}));
  const Batch batch = Must(encoder.EncodeBatch(Strings{Arabic(" kat:  ( bu")}));
  EXPECT_EQ(All(batch, "char_ids"), Numbers({32, 13, 3, 40, 3, 0, 11, 0, 0, 0, 0, 0}));
  EXPECT_EQ(All(batch, "labels"), Numbers({1, 0, 0, 0, 0, kPad, 5, kPad, kPad, kPad, kPad, kPad}));
  EXPECT_EQ(batch.Find("subword_ids"), nullptr);
}

TEST(DiacriticsEncoderTest, TakesOtherTables) {
  const Encoder encoder =
      Must(Encoder::Create(std::nullopt, {.padding = Padding::kLongest,
                                          .letters = {Arabic("kt"), "", "\u4E2D"},
                                          .unknown_letter_id = 7,
                                          .classes = {"<pad>", Arabic("a~"), ""},
                                          .pad_label = 0}));
  const Strings line = {Arabic("k~atbu\u4E2D")};
  const Batch batch = Must(encoder.EncodeBatch(line));
  EXPECT_EQ(All(batch, "char_ids"), Numbers({0, 0, 7, 2}));
  EXPECT_EQ(All(batch, "labels"), Numbers({1, 2, 0, 2}));
  EXPECT_EQ(batch.counter("labels_unlisted"), 1);
  EXPECT_EQ(TextsOf(Must(encoder.Restore(line, {Tensor::Of(*batch.Find("labels"))})))[0],
            Arabic("k~atb\u4E2D"));
}

TEST(DiacriticsEncoderTest, ALoaderServesTheWindowsThatHaveWords) {
  const Encoder encoder = Must(TryEncoder(R"({"max_words": 2, "max_letters": 3})"));
  const Dataset corpus = Dataset::FromBytes(Arabic("ka ti buu\n\nktbo\n"), "corpus.txt");
  const Loader loader = Must(CreateLoader(
      corpus, encoder, {.batching = {.max_batch_tokens = 2, .token_limit = TokenLimit::kSum}}));
  const std::unique_ptr<Epoch> epoch = Must(loader.Start(0));
  const Batch first = Must(epoch->Next()).value();
  EXPECT_EQ(All(first, "labels"), Numbers({1, kPad, kPad, 3, kPad, kPad}));
  EXPECT_EQ(first.counter("marks_repaired"), 1);
  const Batch second = Must(epoch->Next()).value();
  EXPECT_EQ(All(second, "subword_ids"), Numbers({2, 7, 3, 0, 0, 2, 4, 5, 6, 3}));
  EXPECT_EQ(All(second, "source_rows"), Numbers({0, 2}));
  EXPECT_EQ(All(second, "first_words"), Numbers({2, 0}));
  EXPECT_FALSE(Must(epoch->Next()).has_value());
}

TEST(DiacriticsEncoderTest, ALoadersTokenLimitCountsThePadding) {
  const auto first_rows = [](std::string_view json) {
    const Dataset corpus = Dataset::FromBytes(Arabic("kt\nkt\nkt\nkt\nkt\n"), "corpus.txt");
    const Loader loader =
        Must(CreateLoader(corpus, Must(TryEncoder(json)), {.batching = {.max_batch_tokens = 8}}));
    return Must(Must(loader.Start(0))->Next()).value().rows();
  };
  EXPECT_EQ(first_rows(R"({"max_words": 4})"), 2);
  EXPECT_EQ(first_rows(R"({"max_words": 4, "padding": "longest"})"), 5);
  EXPECT_EQ(first_rows(R"({"layout": "flat", "max_characters": 8})"), 1);
  EXPECT_EQ(first_rows(R"({"layout": "flat", "max_characters": 8, "padding": "longest"})"), 4);
}

TEST(DiacriticsEncoderTest, RefusesBadOptionsAndText) {
  const StringPairs cases = {{R"({"max_letters": 2})", "max_letters"},
                             {R"({"outputs": ["label"]})", "no array \"label\""},
                             {R"({"max_characters": 9})", "needs the layout"},
                             {R"({"layout": "flat", "overflow": "cut"})", "needs the overflow"},
                             {R"({"letters": ["<pad>", "<unk>"]})", "share a character"},
                             {R"({"classes": ["", "\u064E\u064F"]})", "one letter can have"},
                             {R"({"classes": ["\u064E"]})", "no mark"}};
  for (const auto& [json, message] : cases)
    EXPECT_THAT(ErrorOf(TryEncoder(json)), HasSubstr(message));
  EXPECT_THAT(ErrorOf(Encoder::Create(std::nullopt, {.max_tokens = 9})), HasSubstr("tokenizer"));
  const Encoder strict = Must(TryEncoder(R"({"bad_marks": "error"})"));
  EXPECT_THAT(ErrorOf(strict.EncodeBatch(Strings{"", Arabic("bau")})),
              HasSubstr("row 1: the mark at byte 4"));
  EXPECT_EQ(ErrorOf(strict.EncodeBatch(Strings{"a\xD9"})), "row 0: invalid UTF-8 at byte 1");
}

}  // namespace
}  // namespace textmill::diacritics
