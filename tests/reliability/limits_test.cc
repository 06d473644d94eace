#include <zlib.h>
#include <zstd.h>

#include "cli/sample_folder.h"
#include "core/status.h"
#include "tokenize/toy_tokenizers.h"

namespace textmill {
namespace {

std::string Times(std::string_view unit, size_t count) {
  std::string text;
  while (count-- > 0) text += unit;
  return text;
}

std::string ZstdFrame(std::string_view text) {
  std::string frame(ZSTD_compressBound(text.size()), '\0');
  frame.resize(ZSTD_compress(frame.data(), frame.size(), text.data(), text.size(), 1));
  return frame;
}

// `head`, and then `unit` over and over.
std::string ZstdBomb(std::string_view head, std::string_view unit, size_t megabytes = 10'000) {
  return ZstdFrame(head) + Times(ZstdFrame(Times(unit, 1'000'000 / unit.size())), megabytes);
}

class LimitsTest : public SampleFolderTest {
 protected:
  // Under caps on memory and processor time. A sanitizer reserves more than any such cap.
  void ExpectRefusal(std::string_view command, std::string_view message,
                     int megabytes = 600) const {
    const std::string memory = TEXTMILL_SANITIZED ? "" : Concat("ulimit -v ", megabytes, "000; ");
    const Outcome outcome = Run(Concat(memory, "ulimit -t 20; textmill ", command));
    EXPECT_THAT(outcome.status, testing::AnyOf(1, 2)) << command;
    EXPECT_THAT(outcome.err, testing::HasSubstr(message)) << command;
  }
};

TEST_F(LimitsTest, ACompressedFileWithAnEndlessRow) {
  Output("head -c 1000000 /dev/zero | tr '\\0' a | gzip > member.gz");
  folder_.Write("a.txt.gz", Times(ReadWholeFile(folder_.Path("member.gz")), 10'000));
  folder_.Write("a.txt.zst", ZstdBomb("a", "a"));
  folder_.Write("quote.csv.zst", ZstdBomb("text\n\"", "a\n"));
  folder_.Write("string.json.zst", ZstdBomb(R"([{"text": ")", "a"));
  folder_.Write("space.json.zst", ZstdBomb("[", " "));
  for (const char* command :
       {"clean a.txt.gz", "profile quote.csv.zst", "profile string.json.zst",
        "profile space.json.zst", "prepare a.txt.zst --tokenizer vocab.txt",
        "chunk a.txt.zst --tokenizer vocab.txt --max-length 9", "diacritics strip a.txt.zst",
        "ner validate a.txt.zst", "ner vocab --vocab a.txt.zst", "train a.txt.zst",
        "score quote.csv.zst --label 1 --prediction 1"}) {
    ExpectRefusal(command, "33554432 bytes");
  }
  folder_.Write("wide.csv.zst", ZstdBomb("a", ",a"));
  ExpectRefusal("profile wide.csv.zst", "limit");
}

TEST_F(LimitsTest, ACompressedFileThatWouldBeHeldInMemory) {
  folder_.Write("numbers.json.zst", ZstdBomb("{\n\"text\": [", "0,", 1000));
  folder_.Write("string.json.zst", ZstdBomb("{\n\"text\": [\"", "a", 1000));
  folder_.Write("tagged.zst", ZstdBomb("", Times("a", 300) + " O\n", 1000));
  folder_.Write("vectors.zst", ZstdBomb("", Times("a", 300) + " 1\n", 1000));
  for (const char* command :
       {"profile numbers.json.zst", "clean string.json.zst", "ner validate tagged.zst",
        "ner vocab --vocab vectors.zst", "train tagged.zst --format text"}) {
    ExpectRefusal(command, "200 times its stored size");
  }
}

TEST_F(LimitsTest, ScoreTakesARareClassThatPacksWellButNoBomb) {
#ifndef NDEBUG
  GTEST_SKIP() << "An unoptimized build takes minutes for so many rows.";
#endif
  folder_.Write("rare.csv.zst", ZstdBomb("label,prediction\n1,1\n", "0,0\n", 40));
  EXPECT_THAT(Output("textmill score rare.csv.zst"), testing::HasSubstr("10000001"));
  folder_.Write("bomb.csv.zst", ZstdBomb("label,prediction\n", "1,1\n", 1000));
  ExpectRefusal("score bomb.csv.zst", "bomb.csv.zst: the input is held in memory", 1500);
}

TEST_F(LimitsTest, AJsonObjectIsRefusedBeforeItsValuesTakeMemory) {
  folder_.Write("a.json", "{\n\"a\": [" + Times(Times("0,", 1000), 70'000));
  ExpectRefusal("profile a.json", "67108864 values");
}

TEST_F(LimitsTest, ALongKeyOverManyFields) {
  const std::string key = Times("k", 1'000'000);
  folder_.Write("a.jsonl", Concat("{\"", key, "\":{", Times("\"a\":1,", 100'000), "\"a\":1}}"));
  ExpectRefusal("clean a.jsonl", "67108864 bytes in all");
}

TEST_F(LimitsTest, RowsThatEndWithCrUnderAHeaderThatEndsWithLf) {
  folder_.Write("a.csv", "text,label\n" + Times("a,1\r", 200'000));
  EXPECT_EQ(Output("ulimit -t 20; textmill clean a.csv | wc -l"), "200000\n");
}

TEST_F(LimitsTest, ListsInListsCountAsColumns) {
  std::string row = "{";
  for (int key = 0; key < 20'000; ++key) {
    row += Concat('"', key, "\":", Times("[", 190), Times("]", 190), ',');
  }
  folder_.Write("a.jsonl", row + "\"last\":0}");
  ExpectRefusal("profile a.jsonl", "at most 250000 columns");
}

TEST_F(LimitsTest, AZipEntryThatIsCompressedIsNotUnpacked) {
  std::string model = ReadWholeFile(SourcePath("tests/charlm/data/zip.pt"));
  constexpr size_t kMethodInListing = 10;
  model[model.find("PK\1\2") + kMethodInListing] = Z_DEFLATED;
  folder_.Write("model.pt", model);
  ExpectRefusal("ner vocab --vocab model.pt", "data.pkl is compressed");
}

#ifdef TEXTMILL_HAS_ARROW
TEST_F(LimitsTest, ParquetAndArrowFilesThatUnpackToGigabytes) {
  for (const char* name : {"bomb.parquet", "bomb.arrow"}) {
    folder_.Write(name, ReadWholeFile(SourcePath(Concat("tests/arrow/data/bombs/", name))));
    ExpectRefusal(Concat("clean ", name), "unpacks to more than the limit");
  }
}
#endif

TEST_F(LimitsTest, DeepJson) {
  const std::string deep = Times("[", 200'000) + Times("]", 200'000);
  folder_.Write("a.jsonl", Concat("{\"text\":", deep, "}\n"));
  folder_.Write("a.json", Concat("[{\"text\":", deep, "}]"));
  folder_.Write("ner.json", Concat("[[{\"text\":", deep, "}]]"));
  folder_.Write("set/manifest.json", Concat("{\"format\":", deep, "}"));
  for (const char* command : {"clean a.jsonl", "profile a.json", "ner validate ner.json"}) {
    ExpectRefusal(command, "nested deeper than the limit of 200");
  }
  for (const char* command : {"encode --tokenizer set/manifest.json", "batches set",
                              "ner vocab --vocab set/manifest.json"}) {
    ExpectRefusal(command, "too deep");
  }
}

TEST_F(LimitsTest, OptionsOfTwoBillion) {
  for (const char* command :
       {"encode --max-length", "chunk --max-length", "profile news.csv --max-length",
        "prepare news.csv --max-length", "batches news.csv --max-length",
        "batches news.csv --batch-size", "batches news.csv --pad-to-multiple-of",
        "batches news.csv --world-size", "batches news.csv --prefetch",
        "batches news.csv --threads", "diacritics encode --max-words",
        "ner batches news.csv --batch-size"}) {
    ExpectRefusal(Concat(command, " 2000000000 --tokenizer vocab.txt"), "must be");
  }
}

TEST_F(LimitsTest, ATokenizerThatMultipliesItsText) {
  const auto steps = [](std::string_view key, std::string_view step) {
    return Concat(R"({"type":"Sequence",")", key, "\":[", Times(Concat(step, ','), 60), step, "]}");
  };
  constexpr char kDoubling[] = R"({"type":"Replace","pattern":{"String":"a"},"content":"aa"})";
  folder_.Write("in.json", ToyJson{ToyWordPieceModel(), steps("normalizers", kDoubling)}.Text());
  folder_.Write(
      "out.json",
      ToyJson{.model = ToyWordPieceModel(), .decoder = steps("decoders", kDoubling)}.Text());
  ExpectRefusal("encode --tokenizer in.json", "over 4096 times as long");
  ExpectRefusal("decode --tokenizer out.json", "over 4096 times as long");

  constexpr char kSpelling[] = R"({"type":"Replace","pattern":{"String":"1"},"content":"one"})";
  folder_.Write("sound.json", ToyJson{ToyWordPieceModel(), steps("normalizers", kSpelling)}.Text());
  EXPECT_EQ(Output("echo 1 | textmill encode --tokenizer sound.json"),
            Output("echo one | textmill encode --tokenizer sound.json"));
}

TEST_F(LimitsTest, ATokenizerWhoseStepsWouldFillMemory) {
  const std::string model = ToyWordPieceModel();
  const auto sequence = [](const std::string& steps) {
    return Concat(R"({"type":"Sequence","normalizers":[)", steps, R"({"type":"Nmt"}]})");
  };
  const std::string ligature = R"({"type":"Replace","pattern":{"String":"لى"},"content":"ﷺ"},)";
  const std::string item = R"({"SpecialToken":{"id":"s","type_id":0}},)";
  const std::pair<ToyJson, const char*> cases[] = {
      {{model, sequence(Times(R"({"type":"Precompiled"},)", 10'000))}, "over 1024 steps"},
      {{model, sequence(Times(ligature + R"({"type":"NFKC"},)", 20))}, "4096 times as long"},
      {{model, Concat(R"({"type":"Prepend","prepend":")", Times("a", 5000), "\"}")}, "4096 times"},
      {{model,
        sequence(Times(Concat(R"({"type":"Prepend","prepend":")", Times("a", 99), "\"},"), 50))},
       "4096 times"},
      {{model, "null", "null",
        Concat(R"({"type":"TemplateProcessing","single":[{"Sequence":{"id":"A","type_id":0}},)",
               item.substr(0, item.size() - 1), R"(],"special_tokens":{"s":{"ids":[)",
               Times("1,", 2000), "1]}}}")},
       "over 1024 parts"},
      {{model, "null", R"({"type":"Metaspace","replacement":"  "})"}, "not one character"},
      {{model, "null", "null",
        Concat(R"({"type":"TemplateProcessing","single":[)", Times(item, 99), R"({}],)",
               R"("special_tokens":{"s":{"ids":[)", Times("1,", 99), "1]}}}")},
       "over 1024 parts"}};
  for (const auto& [file, message] : cases) {
    folder_.Write("t.json", file.Text());
    ExpectRefusal("encode --tokenizer t.json", message);
  }
}

TEST_F(LimitsTest, ATokenThatWouldMakeMatchingQuadratic) {
  folder_.Write("long.txt", ToyVocabulary() + "\n##" + std::string(5000, 'a') + "b\n");
  ExpectRefusal("encode --tokenizer long.txt", "longer than the limit of 4096 bytes");
}

TEST_F(LimitsTest, AFileWithNoEnd) {
  ExpectRefusal("clean /dev/zero", "33554432 bytes");
  ExpectRefusal("profile --merge /dev/zero", "not a saved profile");
  Output("truncate -s 10G large.txt");
  ExpectRefusal("encode --tokenizer large.txt", "limit of 268435456 bytes");
}

}  // namespace
}  // namespace textmill
