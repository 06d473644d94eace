#include "textmill/chunker.h"

#include "core/status.h"
#include "support/chunk_properties.h"
#include "support/testing.h"
#include "tokenize/toy_tokenizers.h"

namespace textmill {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Tokenizer Toy(const std::string& file) { return Must(Tokenizer::FromBytes(file)); }

// Every character but white space is one token, so that a budget can be read off the text.
Tokenizer ByCharacter() {
  return Toy(ToyJson{.model = R"({"type":"BPE","unk_token":"?","vocab":{"?":0},"merges":[]})",
                     .pre_tokenizer = R"({"type":"WhitespaceSplit"})"}
                 .Text());
}

Batch Chunks(const Tokenizer& tokenizer, const ChunkOptions& options, const Strings& documents) {
  return Must(Must(Chunker::Create(tokenizer, options)).ChunkBatch(documents));
}

Strings TextsOf(const Batch& chunks) {
  Strings texts;
  for (size_t row = 0; row < chunks.rows(); ++row) texts.emplace_back(chunks.Texts()[row]);
  return texts;
}

struct Case {
  std::string why;
  ChunkOptions options;
  std::string document;
  Strings chunks;
};

void ExpectChunks(std::initializer_list<Case> cases) {
  const Tokenizer tokenizer = ByCharacter();
  for (const auto& [why, options, document, chunks] : cases) {
    EXPECT_EQ(TextsOf(ExpectGoodChunks(tokenizer, options, document)), chunks) << why;
  }
}

TEST(ChunkerTest, CutsAtTheLargestBoundary) {
  ExpectChunks({
      {"what fits stays whole", {9}, " aa.\n\nbb cc. \n", {"aa.\n\nbb cc."}},
      {"a paragraph", {9}, "aa.\n\nbb. cc. dd.", {"aa.", "bb. cc. dd."}},
      {"with CRLF", {9}, "aa.\r\n \r\nbb. cc. dd.", {"aa.", "bb. cc. dd."}},
      {"one CRLF is no paragraph", {9}, "aa.\r\nbb. cc. dd.", {"aa.\r\nbb. cc.", "dd."}},
      {"a sentence before a line", {9}, "aa. bb\ncc dd.", {"aa.", "bb\ncc dd."}},
      {"a line before a word", {7}, "aa bb\ncc dd", {"aa bb", "cc dd"}},
      {"a word", {5}, "aa bb cc dd e", {"aa bb", "cc dd e"}},
      {"a word that fits is whole", {5}, "a bbbbb", {"a", "bbbbb"}},
      {"a word over the budget", {5}, "a bbbbbbb", {"a bbbb", "bbb"}},
      {"a heading joins a long paragraph",
       {9},
       "a\n\nbb. cc. dd. ee.",
       {"a\n\nbb. cc.", "dd. ee."}},
      {"half a chunk does not", {9}, "aaaaa\n\nbb. cc. dd. ee.", {"aaaaa", "bb. cc. dd.", "ee."}},
      {"nor does a sentence stand alone",
       {9},
       "aaaaa\n\nB! Cccc dddd.",
       {"aaaaa\n\nB!", "Cccc dddd."}},
      {"sentences on request",
       {9, 0, ChunkBoundary::kSentence},
       "aa.\n\nbb. cc. dd.",
       {"aa.\n\nbb. cc.", "dd."}},
      {"words on request", {6, 0, ChunkBoundary::kWord}, "aa. bb cc.", {"aa. bb", "cc."}},
      {"a mark stays with its letter", {3}, "e\u0301e\u0301", {"e\u0301", "e\u0301"}},
      {"a flag stays whole", {3}, "🇫🇷🇩🇪", {"🇫🇷", "🇩🇪"}},
      {"a cluster over the budget", {1}, "e\u0301", {"e", "\u0301"}},
  });
}

TEST(ChunkerTest, FindsTheEndsOfSentences) {
  ExpectChunks({
      {"Chinese", {8}, "你好。今天，下雨。", {"你好。", "今天，下雨。"}},
      {"Chinese clauses", {5}, "今天，要下雨", {"今天，", "要下雨"}},
      {"Chinese with ASCII marks", {6}, "你好?今天，下雨", {"你好?", "今天，下雨"}},
      {"Japanese quotation", {8}, "「はい！」と、言った。", {"「はい！」", "と、言った。"}},
      {"a wide decimal point", {5}, "あ、１．５い", {"あ、", "１．５い"}},
      {"Arabic", {7}, "لم؟ هو هنا", {"لم؟", "هو هنا"}},
      {"Hindi", {6}, "चल। अब घर", {"चल।", "अब घर"}},
      {"a closing quote", {9}, "\"Go!\" He ran", {"\"Go!\"", "He ran"}},
      {"a quote that goes on", {9}, "\"Go!\" he ran", {"\"Go!\" he", "ran"}},
      {"a title", {7}, "Dr. Who ran", {"Dr. Who", "ran"}},
      {"an abbreviation", {7}, "e.g. he ran", {"e.g. he", "ran"}},
      {"a list's number", {6}, "12. go on", {"12. go", "on"}},
      {"a number that ends one", {8}, "in 12. go on", {"in 12.", "go on"}},
  });
}

TEST(ChunkerTest, RepeatsWholeWordsOfTheChunkBefore) {
  ExpectChunks({
      {"as many as fit", {6, 4}, "aa bb cc dd ee", {"aa bb cc", "bb cc dd", "cc dd ee"}},
      {"no part of one", {6, 3}, "aa bb cc dd ee", {"aa bb cc", "cc dd ee"}},
      {"fewer before a long word", {6, 4}, "aa bb cc dddd", {"aa bb cc", "cc dddd"}},
      {"characters where there are no spaces",
       {5, 2},
       "今天下雨。你好",
       {"今天下雨。", "雨。你好"}},
      {"characters of a word that is cut", {4, 1}, "abcdefg", {"abcd", "defg"}},
  });
}

TEST(ChunkerTest, GivesRangesRowsAndLengths) {
  const Strings documents = {" café mill", " \n", "", "the"};
  const Tokenizer bert = Toy(ToyVocabulary());
  const Batch bytes = Chunks(bert, {.max_length = 3}, documents);
  EXPECT_THAT(TextsOf(bytes), ElementsAre("café", "mill", "the"));
  EXPECT_THAT(ToVector(bytes.Values<int64_t>("ranges")), ElementsAre(1, 6, 7, 11, 0, 3));
  EXPECT_THAT(ToVector(bytes.Values<int64_t>("source_rows")), ElementsAre(0, 0, 3));
  EXPECT_THAT(ToVector(bytes.Values<int64_t>("lengths")), ElementsAre(3, 3, 3));
  EXPECT_EQ(bytes.counter("tokens"), 9);
  EXPECT_EQ(bytes.counter("rows_blank"), 2);

  const ChunkOptions options{
      .max_length = 1, .add_special_tokens = false, .offset_unit = OffsetUnit::kCharacters};
  EXPECT_THAT(ToVector(Chunks(bert, options, documents).Values<int64_t>("ranges")),
              ElementsAre(1, 5, 6, 10, 0, 3));
  EXPECT_EQ(Chunks(bert, {}, {}).rows(), 0);
}

TEST(ChunkerTest, NamesThePlaceOfAnError) {
  EXPECT_THAT(ErrorOf(Chunker::Create(Toy(ToyVocabulary()), {.max_length = 6, .overlap = 4})),
              HasSubstr("max_length 6 leaves no room for new text after 2 special tokens"));
  const Chunker chunker =
      Must(Chunker::Create(Toy(ToyJson{.model = ToyBpeModel()}.Text()), {.max_length = 3}));
  EXPECT_EQ(ErrorOf(chunker.ChunkBatch(Strings{"a", "a 🦉"})),
            "row 1: at byte 2, \"🦉\" alone has 4 tokens, but max_length leaves room for 3");
  const int64_t numbers[] = {70};
  EXPECT_EQ(ErrorOf(chunker.ChunkBatch(Strings{"ab\xFF"}, {}, numbers)),
            "row 70: invalid UTF-8 at byte 2");
  EXPECT_THAT(ErrorOf(chunker.ChunkBatch(Strings(2), {}, numbers)), HasSubstr("1 row_numbers"));
}

std::vector<Tokenizer> EveryKind() {
  const std::string metaspace = R"({"type":"Metaspace","replacement":"▁"})";
  const std::string bytes = R"({"type":"ByteLevel","add_prefix_space":false})";
  const std::string added = R"([{"content":"<mask>","special":true,"lstrip":true}])";
  return {Toy(ToyVocabulary()),
          Toy(ToyJson{.model = ToyUnigramModel(), .pre_tokenizer = metaspace}.Text()),
          Toy(ToyJson{.model = ToyByteLevelModel(), .pre_tokenizer = bytes, .added_tokens = added}
                  .Text()),
          Toy(ToySentencePieceFile(1, false, true)), Toy(ToySentencePieceFile(2, true, false))};
}

TEST(ChunkerTest, KeepsItsPromisesOnRandomText) {
  std::mt19937 random(7);
  for (const Tokenizer& tokenizer : EveryKind()) {
    for (int round = 0; round < 300 && !HasFailure(); ++round) {
      ChunkOptions options{.max_length = 9 + static_cast<int64_t>(random() % 40)};
      options.overlap =
          random() % 2 ? static_cast<int64_t>(random() % (options.max_length - 2)) : 0;
      options.boundary = static_cast<ChunkBoundary>(random() % 3);
      options.split_special_tokens = random() % 2;
      ExpectGoodChunks(tokenizer, options, RandomText(random, 150));
    }
  }
}

TEST(ChunkerTest, GivesTheSameOnAnyNumberOfThreads) {
  std::mt19937 random(8);
  Strings documents(200);
  for (std::string& document : documents) document = RandomText(random, 300);
  const Tokenizer bert = Toy(ToyVocabulary());
  const Batch one = Chunks(bert, {.max_length = 30, .overlap = 5}, documents);
  const Batch many = Chunks(bert, {.max_length = 30, .overlap = 5, .threads = 3}, documents);
  EXPECT_EQ(TextsOf(many), TextsOf(one));
  EXPECT_EQ(RowsOf(many, "source_rows"), RowsOf(one, "source_rows"));
}

}  // namespace
}  // namespace textmill
