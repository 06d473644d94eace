#include "cli/sample_folder.h"
#include "textmill/options.h"

namespace textmill {
namespace {

using testing::HasSubstr;

class ChunkTest : public SampleFolderTest {
 protected:
  static std::string Chunk(const std::string& arguments) {
    return "textmill chunk --tokenizer vocab.txt --max-length 5 " + arguments;
  }
};

TEST_F(ChunkTest, TakesATextFileAsOneDocument) {
  folder_.Write("a.txt", "\xEF\xBB\xBFthe\r\nwin\r\n\r\nthe win\r\n");
  EXPECT_EQ(Output("echo win | gzip >b.md.gz; " + Chunk("a.txt b.md.gz")),
            R"({"file":"a.txt","source_row":0,"start":0,"end":8,"tokens":4,"text":"the\u000d\nwin"}
{"file":"a.txt","source_row":0,"start":12,"end":19,"tokens":4,"text":"the win"}
{"file":"b.md.gz","source_row":1,"start":0,"end":3,"tokens":3,"text":"win"}
)");
}

TEST_F(ChunkTest, TakesEachRowOrLineAsOne) {
  const std::string expected = R"({"source_row":1,"start":1,"end":4,"tokens":3,"text":"win"})"
                               "\n";
  folder_.Write("a.jsonl", "{\"text\":\"\"}\n{\"text\":\" win\"}\n");
  EXPECT_EQ(Output(Chunk("a.jsonl")), expected);
  EXPECT_EQ(Output(R"(printf '\n win\n' | )" + Chunk("--lines")), expected);
}

TEST_F(ChunkTest, RefusesWhatItCannotRead) {
  folder_.Write("bad.txt", "the \xFF");
  const StringPairs cases = {{"bad.txt", "bad.txt: invalid UTF-8 at byte 4"},
                             {"vocab.txt --max-row-bytes 10", "raise --max-row-bytes"},
                             {"vocab.txt --skip-lines 1", "need --lines"},
                             {"vocab.txt news.csv", "separate runs"},
                             {"vocab.txt --overlap 3", "leaves no room"}};
  for (const auto& [arguments, message] : cases) {
    const Outcome outcome = Run(Chunk(arguments));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace textmill
