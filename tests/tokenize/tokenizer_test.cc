#include "textmill/tokenizer.h"

#include "absl/strings/str_replace.h"
#include "support/testing.h"
#include "tokenize/toy_tokenizers.h"

namespace textmill {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Strings TokensOf(const Tokenizer& tokenizer, std::string_view text) {
  Strings tokens;
  for (const int32_t id : Must(Must(Encoder::Create(tokenizer)).Encode(text))) {
    tokens.emplace_back(*tokenizer.IdToToken(id));
  }
  return tokens;
}

TEST(TokenizerTest, AVocabularyWithCapitalsIsCased) {
  const std::string uncased = "[UNK]\ncafe\n";
  EXPECT_THAT(TokensOf(Must(Tokenizer::FromBytes(uncased)), "Café"), ElementsAre("cafe"));
  EXPECT_THAT(TokensOf(Must(Tokenizer::FromBytes(uncased + "Café\n")), "Café"),
              ElementsAre("Café"));
  EXPECT_THAT(TokensOf(Must(Tokenizer::FromBytes(uncased, {.lowercase = false})), "Café"),
              ElementsAre("[UNK]"));
}

TEST(TokenizerTest, AStrayCapitalDoesNotMakeAVocabularyCased) {
  std::string vocabulary = "[UNK]\ncafe\nÜber\n";
  for (int number = 0; number < 200; ++number) vocabulary += std::to_string(number) + "\n";
  EXPECT_THAT(TokensOf(Must(Tokenizer::FromBytes(vocabulary)), "Café"), ElementsAre("cafe"));
}

TEST(TokenizerTest, AVocabularySavedOnWindowsIsTheSame) {
  const std::string saved = "\xEF\xBB\xBF" + absl::StrReplaceAll(ToyVocabulary(), {{"\n", "\r\n"}});
  const Tokenizer tokenizer = Must(Tokenizer::FromBytes(saved));
  EXPECT_EQ(tokenizer.info().pad_id, 0);
  EXPECT_THAT(TokensOf(tokenizer, "milling"), ElementsAre("[CLS]", "mill", "##ing", "[SEP]"));
}

TEST(TokenizerTest, AFolderSerializesWithItsSettings) {
  const TempDir folder;
  folder.Write("vocab.txt", ToyVocabulary());
  folder.Write("added_tokens.json", R"({"Textmill": 78})");
  folder.Write("tokenizer_config.json",
               R"({"do_lower_case": false, "tokenizer_class": "DistilBertTokenizer"})");
  const Tokenizer loaded = Must(Tokenizer::Load(folder.path(), {.added_tokens = {"x+y"}}));
  const Tokenizer copy = Must(Tokenizer::FromBytes(loaded.Serialize()));
  EXPECT_THAT(TokensOf(copy, "The Textmill ax+y"),
              ElementsAre("[CLS]", "[UNK]", "Textmill", "a", "x+y", "[SEP]"));
  EXPECT_EQ(copy.TokenToId("Textmill"), 78);
  EXPECT_FALSE(copy.info().token_type_ids);
  EXPECT_EQ(copy.Fingerprint(), loaded.Fingerprint());
  EXPECT_NE(copy.Fingerprint(), Must(Tokenizer::FromBytes(ToyVocabulary())).Fingerprint());
}

TEST(TokenizerTest, TheFilesBesideAVocabularyAreFollowedOrRefused) {
  const struct {
    std::string_view name, content, message;
  } cases[] = {
      {"tokenizer_config.json", R"({"model_max_length": 1000000000000000019884624838656})",
       "no error"},
      {"tokenizer_config.json", R"({"model_max_length": Infinity, "never_split": null})",
       "no error"},
      {"tokenizer_config.json", R"({"tokenizer_class": "EsmTokenizer"})", "\"EsmTokenizer\""},
      {"tokenizer_config.json", R"({"never_split": ["a.b"]})", "never_split"},
      {"special_tokens_map.json", R"({"cls_token": "<cls>"})", "lacks the cls_token"},
      {"added_tokens.json", R"({"zz": 90})", "said to have id 90"},
  };
  for (const auto& [name, content, message] : cases) {
    const TempDir folder;
    folder.Write("vocab.txt", ToyVocabulary());
    folder.Write(name, content);
    EXPECT_THAT(ErrorOf(Tokenizer::Load(folder.path())), HasSubstr(std::string(message)));
  }
}

TEST(TokenizerTest, ATransformersFolderNeedsMoreThanItsModelFile) {
  const TempDir folder;
  const std::string file = folder.Write("spiece.model", ToySentencePieceFile(1, false, true));
  EXPECT_EQ(ErrorOf(Tokenizer::Load(folder.path())), "no error");
  folder.Write("tokenizer_config.json", "{}");
  EXPECT_THAT(ErrorOf(Tokenizer::Load(folder.path())), HasSubstr("Save a tokenizer.json"));
  EXPECT_EQ(ErrorOf(Tokenizer::Load(file)), "no error");
}

TEST(TokenizerTest, EachTextOfAPairGetsItsEos) {
  const std::string file = ToySentencePieceFile(1, false, true);
  const Tokenizer tokenizer = Must(Tokenizer::FromBytes(file, {.add_eos = true}));
  Ids parts;
  for (const RowPart& part : tokenizer.info().pair) parts.push_back(part.id);
  EXPECT_THAT(parts, ElementsAre(RowPart::kFirstText, 2, RowPart::kSecondText, 2));
}

TEST(TokenizerTest, APairWithoutEosKeepsItsSeparator) {
  const Tokenizer tokenizer = Must(Tokenizer::FromBytes(ToyVocabulary(), {.add_eos = false}));
  Ids parts;
  for (const RowPart& part : tokenizer.info().pair) parts.push_back(part.id);
  EXPECT_THAT(parts, ElementsAre(2, RowPart::kFirstText, 3, RowPart::kSecondText));
}

TEST(TokenizerTest, ATokenThatIsAddedToAModelFileIsFoundInsideAWord) {
  for (const int type : {1, 2}) {
    const Tokenizer tokenizer = Must(
        Tokenizer::FromBytes(ToySentencePieceFile(type, false, true), {.added_tokens = {"<x>"}}));
    EXPECT_THAT(TokensOf(tokenizer, "a<x>a <x> a"),
                ElementsAre("▁a", "<x>", "a", "▁", "<x>", "▁a"));
  }
}

TEST(TokenizerTest, TheFingerprintCoversHowAnAddedTokenIsFound) {
  const auto fingerprint = [](const std::string& normalized) {
    const TempDir folder;
    folder.Write("vocab.txt", ToyVocabulary());
    folder.Write("tokenizer_config.json",
                 R"({"added_tokens_decoder": {"78": {"content": "<x>", "normalized": )" +
                     normalized + "}}}");
    return Must(Tokenizer::Load(folder.path())).Fingerprint();
  };
  EXPECT_NE(fingerprint("true"), fingerprint("false"));
  // As prepared folders of format version 1 store it.
  EXPECT_EQ(fingerprint("true"), "6c002bc3e8be28fc7e5d635e16e4b5b8");
}

TEST(TokenizerTest, TheFirstSerializedFormatOpens) {
  const auto part = [](const std::string& text) {
    return static_cast<char>(text.size()) + std::string(7, '\0') + text;
  };
  const std::string parts =
      part(R"({"lowercase":false})") + part("[UNK]\na\n") + part("") + part("") + part("");
  const std::string magic = "\x89textmill tokenizer\n";
  EXPECT_THAT(TokensOf(Must(Tokenizer::FromBytes(magic + "\1" + parts)), "a A"),
              ElementsAre("a", "[UNK]"));
  EXPECT_THAT(ErrorOf(Tokenizer::FromBytes(magic + "\2" + parts)), HasSubstr("newer"));
  EXPECT_THAT(ErrorOf(Tokenizer::FromBytes(magic + "\1" + parts.substr(0, 30))),
              HasSubstr("damaged"));
}

TEST(TokenizerTest, AddsBosAndEosOnRequest) {
  const std::string file = ToySentencePieceFile(2, false, true);
  EXPECT_THAT(TokensOf(Must(Tokenizer::FromBytes(file)), "a"), ElementsAre("▁a"));
  EXPECT_THAT(TokensOf(Must(Tokenizer::FromBytes(file, {.add_bos = true, .add_eos = true})), "a"),
              ElementsAre("<s>", "▁a", "</s>"));
  EXPECT_THAT(ErrorOf(Tokenizer::FromBytes("[UNK]\n", {.add_bos = true})),
              HasSubstr("no such token"));
}

TEST(TokenizerTest, RefusesByName) {
  const std::string model = ToyUnigramModel();
  const auto split = [&](const std::string& regex) {
    return ToyJson{model, "null", R"({"type":"Split","pattern":{"Regex":")" + regex + R"("}})"}
        .Text();
  };
  const struct {
    std::string file, message;
  } cases[] = {
      {"", "no line \"[UNK]\""},
      {"[UNK]\na\n\xFF\n", "line 3 is not UTF-8"},
      {"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
      {R"({"do_lower_case": true})", "model is missing"},
      {ToyJson{model}.Text().substr(0, 200), "not valid JSON"},
      {ToyJson{R"({"type":"WordLevel","vocab":{}})"}.Text(), "\"WordLevel\" is not supported"},
      {ToyJson{model, R"({"type":"Rot13"})"}.Text(), "normalizer: the type \"Rot13\""},
      {ToyJson{model, "null", R"({"type":"UnicodeScripts"})"}.Text(), "\"UnicodeScripts\""},
      {split("a(?=b)"), "RE2 has no equal of \"(?=b)\""},
      {split("a*"), "matches empty text"},
      {ToyJson{R"({"type":"BPE","vocab":{"a":0},"merges":["a b"]})"}.Text(), "needs \"b\""},
      {ToyJson{R"({"type":"BPE","vocab":{"a":2000000000},"merges":[]})"}.Text(), "2000000000"},
      {ToySentencePieceFile(3, false, true), "textmill::sentencepiece"},
  };
  for (const auto& [file, message] : cases) {
    EXPECT_THAT(ErrorOf(Tokenizer::FromBytes(file)), HasSubstr(message));
  }
  EXPECT_THAT(ErrorOf(Tokenizer::Load(TempDir().path())),
              HasSubstr("has none of \"tokenizer.json\""));
}

TEST(TokenizerTest, NoPartOfAModelFileLoads) {
  const std::string file = ToySentencePieceFile(1, false, true);
  for (size_t size = 0; size < file.size(); ++size) {
    EXPECT_FALSE(Tokenizer::FromBytes(file.substr(0, size)).ok()) << size;
  }
}

TEST(DecodeTest, JoinsPiecesAndSkipsSpecialTokens) {
  const Tokenizer tokenizer = Must(Tokenizer::FromBytes(ToyVocabulary()));
  const Ids ids = Must(Must(Encoder::Create(tokenizer)).Encode("The milling, a"));
  EXPECT_EQ(Must(tokenizer.Decode(ids)), "the milling, a");
  EXPECT_EQ(Must(tokenizer.Decode(ids, {.skip_special_tokens = false})),
            "[CLS] the milling, a [SEP]");
  EXPECT_THAT(ErrorOf(tokenizer.Decode(Ids{5, -100})), HasSubstr("id -100 at position 1"));
}

TEST(DecodeTest, AStreamGivesWholeCharactersAndLosesNothing) {
  const std::string byte_level = R"({"type":"ByteLevel","add_prefix_space":false})";
  const ToyJson file{ToyByteLevelModel(), "null", byte_level, "null", byte_level};
  const Tokenizer tokenizer = Must(Tokenizer::FromBytes(file.Text()));
  const Encoder encoder = Must(Encoder::Create(tokenizer));
  DecodeStream stream(tokenizer);
  std::mt19937 random(5);
  for (int round = 0; round < 100; ++round) {
    const std::string text = RandomText(random, 20);
    std::string decoded;
    for (const int32_t id : Must(encoder.Encode(text))) decoded += Must(stream.Push({&id, 1}));
    EXPECT_EQ(decoded + stream.Finish(), text);
  }
  EXPECT_EQ(Must(stream.Push(Ids{'a', 0xE4, 0xB8})), "a");
  EXPECT_EQ(stream.Finish(), "\uFFFD");
}

}  // namespace
}  // namespace textmill
