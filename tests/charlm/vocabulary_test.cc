#include <random>

#include "charlm/corpora.h"

namespace textmill::charlm {
namespace {

using namespace std::string_literals;

std::string Sample(const std::string& name) {
  return ReadWholeFile(SourcePath("tests/charlm/data/" + name));
}

Strings Entries(Strings units) { return {units.begin() + kReservedIds, units.end()}; }

// PyTorch's older container around the opcodes of an object.
std::string Legacy(const std::string& opcodes) {
  return "\x80\x02\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19.\x80\x02M\xE9\x03.\x80\x02}."
         "\x80\x02" +
         opcodes + ".\x80\x02].";
}

std::string Pickled(const std::string& text) {
  const auto size = static_cast<uint32_t>(text.size());
  return "X" + std::string(reinterpret_cast<const char*>(&size), 4) + text;
}

std::string Repeated(const std::string& text, size_t times) {
  std::string all;
  for (size_t at = 0; at < times; ++at) all += text;
  return all;
}

TEST(NerVocabularyTest, OpensVersionOneAndRefusesALaterOne) {
  std::string json = Sample("version-1.json");
  const Vocabulary vocabulary = Must(Vocabulary::FromBytes(json));
  EXPECT_EQ(vocabulary.ToJson() + '\n', json);
  const Batch batch = FirstBatch(Tagged("S-X O O", "A b zz"), "", {vocabulary});
  EXPECT_EQ(Ints(batch, "tags"), (Numbers{5, 4, 4}));
  EXPECT_EQ(Ints(batch, "delta_ids"), (Numbers{4, 0, 2}));
  json.replace(json.find(":1,"), 3, ":2,");
  EXPECT_THAT(ErrorOf(Vocabulary::FromBytes(json)), HasSubstr("format version 2"));
}

TEST(NerVocabularyTest, SavingReplacesOnlyAVocabulary) {
  const TempDir folder;
  const Vocabulary vocabulary = Must(TryBatcher(Tagged("O B-X", "é\" b"))).vocabulary();
  for (int time = 0; time < 2; ++time) Must(vocabulary.Save(folder.Path("v.json")));
  EXPECT_EQ(Entries(Must(Vocabulary::Load(folder.Path("v.json"))).delta()), (Strings{"é\"", "b"}));
  EXPECT_EQ(vocabulary.Save(folder.Write("train.json", "[[]]")).code(),
            absl::StatusCode::kAlreadyExists);
}

TEST(NerVocabularyTest, ReadsBothOfPyTorchsContainers) {
  for (const std::string name : {"legacy.pt", "zip.pt", "one_layer.pt"}) {
    SCOPED_TRACE(name);
    const Vocabulary vocabulary = Must(Vocabulary::Load(SourcePath("tests/charlm/data/" + name)));
    EXPECT_EQ(Entries(vocabulary.characters()), (Strings{"a", "é", " ", "\n"}));
    const Corpus corpus = Must(Read("É\tB-X\nB c\tO\nZZ\tO\n"));
    const Batch batch = FirstBatch(corpus, "", {vocabulary});
    EXPECT_EQ(Ints(batch, "chars")[1], 5);
    EXPECT_EQ(Ints(batch, "word_ids"), (Numbers{1, 6, 1}));
    EXPECT_EQ(Ints(batch, "delta_ids"), (Numbers{1, 0, 2}));
    EXPECT_EQ(Ints(batch, "tags"),
              name == "one_layer.pt" ? Numbers({5, 4, 4}) : Numbers({5, 2, 4, 2, 4, 2}));
  }
}

TEST(NerVocabularyTest, ATruncatedFileIsAnErrorThatNamesTheByte) {
  for (const char* name : {"legacy.pt", "zip.pt"}) {
    const std::string whole = Sample(name);
    for (size_t size = 4; size < whole.size(); ++size) {
      ASSERT_THAT(ErrorOf(Vocabulary::FromBytes(whole.substr(0, size))), HasSubstr("byte "))
          << size;
    }
  }
}

TEST(NerVocabularyTest, AChangedFileIsRefusedOrStillServes) {
  std::mt19937 random(3);
  int refused = 0;
  for (const char* name : {"legacy.pt", "zip.pt", "version-1.json"}) {
    const std::string whole = Sample(name);
    for (int round = 0; round < 1500; ++round) {
      std::string changed = whole;
      changed[random() % whole.size()] = static_cast<char>(random());
      const absl::StatusOr<Vocabulary> vocabulary = Vocabulary::FromBytes(changed);
      refused += !vocabulary.ok();
      if (!vocabulary.ok()) continue;
      const auto batcher =
          Batcher::Create(Tagged("O"), {.unknown_tags = UnknownTags::kUnk}, {*vocabulary});
      if (!batcher.ok()) continue;
      EXPECT_EQ(EpochOf(*batcher).size(), 1);
    }
  }
  EXPECT_GT(refused, 1500);
}

TEST(NerVocabularyTest, RefusesAnEntryThatIsNotText) {
  const auto with = [](const std::string& unit) {
    return Vocabulary::FromBytes(Legacy("}" + Pickled("vocab") + "}" + Pickled("_id2unit") + "](" +
                                        Pickled("<PAD>") + Pickled("<UNK>") + Pickled("<EMPTY>") +
                                        Pickled("<ROOT>") + Pickled(unit) + "ess"));
  };
  EXPECT_THAT(ErrorOf(with("\xC3")), HasSubstr("vocab/_id2unit: entry 4 is not valid UTF-8"));
  EXPECT_EQ(Must(with("\xED\xA0\x80")).characters().size(), 5);  // A lone surrogate.
}

TEST(NerVocabularyTest, RefusesWhatAVocabularyHasNoNeedOf) {
  const std::string reserved =
      Pickled("<PAD>") + Pickled("<UNK>") + Pickled("<EMPTY>") + Pickled("<ROOT>");
  const auto with_units = [](const std::string& units) {
    return "}" + Pickled("vocab") + "}" + Pickled("_id2unit") + "](" + units + "ess";
  };
  EXPECT_EQ(
      Entries(
          Must(Vocabulary::FromBytes(Legacy(with_units(reserved + Pickled("a"))))).characters()),
      Strings{"a"});
  const std::pair<std::string, std::string> cases[] = {
      {"cbuiltins\nprint\n)R", "byte 27: the file names \"builtins.print\""},
      {Pickled("builtins") + Pickled("print") + "\x93", "the file names \"builtins.print\""},
      {"(ibuiltins\nprint\n", "byte 28: the pickle has the unexpected opcode 0x69"},
      {Pickled("a") + "Q", "other than a tensor's storage"},
      {Pickled("a") + ")R", "malformed"},
      {"Nr\xFF\xFF\xFF\x7F", "malformed"},
      {"j\xFF\xFF\xFF\x7F", "malformed"},
      {"X\xFF\xFF\xFF\x7F", "limit of 536870912 bytes"},
      {std::string(100, '('), "limit of 64 levels of nesting"},
      {"N" + std::string(100, '\x85'), "limit of 64 levels of nesting"},
      {std::string((1 << 24) + 1, 'N'), "limit of 16777216 values"},
      {with_units(reserved + Pickled(std::string(9000, 'a')) + "q\0"s + Repeated("h\0"s, 9000)),
       "references expand"},
      {with_units(Pickled("a")), "vocab/_id2unit: id 0 must be <PAD>"},
      {"]q\0h\0a"s, "no \"vocab\""},
  };
  for (const auto& [opcodes, error] : cases) {
    EXPECT_THAT(ErrorOf(Vocabulary::FromBytes(Legacy(opcodes))), HasSubstr(error));
  }
}

TEST(NerVocabularyTest, TakesTheWordsOfTextVectors) {
  const auto words = [](const std::string& content, std::optional<int64_t> most = {}) {
    const absl::StatusOr<Vocabulary> vocabulary = Vocabulary::FromBytes(content, {most});
    return vocabulary.ok() ? Entries(vocabulary->words()) : Strings{ErrorOf(vocabulary)};
  };
  const std::string lines = "a b 1 2\n<unk> 0 0\n\n{\t1\t-2e3 \r\n\xFF 1 2\n7 1 2";
  EXPECT_EQ(words(lines), (Strings{"a\u00A0b", "{", "7"}));
  EXPECT_EQ(words("\uFEFF5 2\n" + lines), words(lines));
  EXPECT_EQ(words(lines, 5), Strings{"a\u00A0b"});
  EXPECT_THAT(words("6 2\n" + lines)[0], HasSubstr("5 of the 6 vectors"));
  EXPECT_THAT(words("a 1 2\nb 1")[0], HasSubstr(":2: the line is not a word and 2 numbers"));
  EXPECT_THAT(words("a O\n")[0], HasSubstr("not a saved vocabulary"));
  EXPECT_THAT(words("")[0], HasSubstr("not a saved vocabulary"));
}

}  // namespace
}  // namespace textmill::charlm
