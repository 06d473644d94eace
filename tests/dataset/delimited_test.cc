#include <random>

#include "dataset/reading.h"

namespace textmill {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

Strings ReadCsv(std::string_view content, const ReadOptions& options = {}) {
  return ReadBytes("a.csv", content, Each({"text", "label"}), options);
}

TEST(DelimitedTest, ReadsFilesAsPeopleSaveThem) {
  const struct {
    std::string_view why, content;
  } cases[] = {
      {"clean", "text,label\n\"a, b\",1\nc,0\n"},
      {"no last line end", "text,label\n\"a, b\",1\nc,0"},
      {"a byte-order mark", "\xEF\xBB\xBFtext,label\n\"a, b\",1\nc,0\n"},
      {"CRLF", "text,label\r\n\"a, b\",1\r\nc,0\r\n"},
      {"CR", "text,label\r\"a, b\",1\rc,0\r"},
      {"CR CR LF", "text,label\r\r\n\"a, b\",1\r\r\nc,0\r\r\n"},
      {"mixed line ends", "text,label\n\"a, b\",1\rc,0\r\n"},
      {"CR after an LF header", "text,label\n\"a, b\",1\rc,0\r"},
      {"semicolons", "text;label\na, b;1\nc;0\n"},
      {"tabs", "text\tlabel\na, b\t1\nc\t0\n"},
      {"bars", "text|label\na, b|1\nc|0\n"},
      {"a comma in a name between semicolons", "text;label;x, y\na, b;1;\nc;0;\n"},
      {"a sep= line", "sep=:\ntext:label\na, b:1\nc:0\n"},
      {"a space after the delimiter", "label, text\n1, \"a, b\"\n0, c\n"},
      {"every field quoted", "\"text\",\"label\"\n\"a, b\",\"1\"\n\"\",\"\"\n\"c\",\"0\"\n"},
      {"blank rows", "\n,\ntext,label\n\n\"a, b\",1\n , \nc,0\n\n"},
      {"trailing delimiters", "text,label,\n\"a, b\",1,\nc,0,\n"},
      {"trailing delimiters below the header", "text,label\n\"a, b\",1,\nc,0,,\n"},
      {"untidy names", " Text ,LABEL\u00A0\n\"a, b\",1\nc,0\n"},
      {"an unnamed index", ",text,label\n0,\"a, b\",1\n1,c,0\n"},
  };
  for (const auto& [why, content] : cases) {
    EXPECT_THAT(ReadCsv(content), ElementsAre("a, b|1", "c|0")) << why;
  }
}

TEST(DelimitedTest, ReadsFilesWithNoHeader) {
  const struct {
    std::string_view why, name, content;
    Strings rows;
  } cases[] = {
      {"empty", "a.csv", "", {}},
      {"a stray quote is text", "a.csv", "5\" disk,1\n", {"5\" disk|1"}},
      {"semicolons", "a.csv", "a, b;1\nc;0\n", {"a, b|1", "c|0"}},
      {"a semicolon in the text", "a.csv", "a; b,1\nc,0\n", {"a; b|1", "c|0"}},
      {"spaces before bare fields", "a.csv", "a, 1,\"x\"\n", {"a|1"}},
      {"CR ends rows and LF is in a cell", "a.csv", "a,1\r\"b\nc\",0\r", {"a|1", "b\nc|0"}},
      {"CR CR LF", "a.csv", "a,1\r\r\nb,0\r\r\n", {"a|1", "b|0"}},
      {"a lone CR in an LF file", "a.tsv", "a\rx\tb\ry\nc\td\n", {"a\rx|b\ry", "c|d"}},
      {"spaces between tabs", "a.tsv", " a \t b \n", {" a | b "}},
      {"empty cells", "a.tsv", "\t\t1\n", {"|"}},
  };
  for (const auto& [why, name, content, rows] : cases) {
    EXPECT_EQ(ReadBytes(std::string(name), content, Each({"1", "2"}), {.header = false}), rows)
        << why;
  }
}

TEST(DelimitedTest, TellsQuotedTsvFromTsvWithQuoteMarksInItsText) {
  const struct {
    std::string_view why, body;
    Strings rows;
  } cases[] = {
      {"speech", "\"No,\" he said\t1\n\"Yes\"\t0\n", {"\"No,\" he said|1", "\"Yes\"|0"}},
      {"a quote never closed", "\"No\t1\nyes\t0\n", {"\"No|1", "yes|0"}},
      {"a quote closed a row later", "\"No\t1\nyes\"\t0\n", {"\"No|1", "yes\"|0"}},
      {"a whole sentence in quotes", "\"No\"\t1\nyes\t0\n", {"\"No\"|1", "yes|0"}},
      {"the same, in the last row", "a, b\t1\n\"c, d\"\t0\n", {"a, b|1", "\"c, d\"|0"}},
      {"pandas doubles quotes", "a\t1\n\"\"\"b\"\" c\"\t0\n", {"a|1", "\"b\" c|0"}},
      {"pandas quotes a line break", "\"a\nb\"\t1\n", {"a\nb|1"}},
      {"pandas quotes a tab", "\"a\tb\"\t1\n", {"a\tb|1"}},
      {"Excel quotes a comma", "a\t1\n\"b, c\"\t0\n", {"a|1", "b, c|0"}},
      {"or a semicolon", "a, b\t1\n\"c; d\"\t0\n", {"a, b|1", "c; d|0"}},
      {"a column that is always quoted", "\"a\"\t1\n\"b\"\t0\n", {"a|1", "b|0"}},
  };
  for (const auto& [why, body, rows] : cases) {
    EXPECT_EQ(ReadBytes("a.tsv", "text\tlabel\n" + std::string(body), Each({"1", "2"})), rows)
        << why;
  }
}

TEST(DelimitedTest, OptionsSettleTheLayout) {
  EXPECT_THAT(ReadCsv("text\tlabel\nx\t0\n\"a\"\t1\n", {.quoting = true}),
              ElementsAre("x|0", "a|1"));
  EXPECT_THAT(ReadCsv("text,label\n\"a\",1\n", {.quoting = false}), ElementsAre("\"a\"|1"));
  EXPECT_THAT(ReadCsv("text label\na 1\n", {.delimiter = " "}), ElementsAre("a|1"));
  EXPECT_THAT(ReadCsv("A \"title\n\ntext;label\na;1\n", {.skip_lines = 1}), ElementsAre("a|1"));
  EXPECT_THAT(ReadCsv("", {.delimiter = "::"}), ElementsAre(StartsWith("error: delimiter:")));
}

TEST(DelimitedTest, ListsABadRowAndGoesOn) {
  const struct {
    std::string_view row, cause;
  } cases[] = {
      {"a,b,1", "too many fields: 3 where the header has 2"},
      {"\"a,1", "unclosed quote"},
      {"\"a\" b,1", "unclosed quote"},
      {"caf\xE9,1", "invalid UTF-8 (0xE9 at byte 4 of the line)"},
      {"a", "column \"label\" is not in this row"},
      {"text,label", "the row repeats the header"},
  };
  for (const auto& [row, cause] : cases) {
    for (const std::string_view last : {"z,0\n", "\"z\",0\n"}) {
      EXPECT_THAT(
          ReadCsv("text,label\n\"x\ny\",1\n\n" + std::string(row) + "\n" + std::string(last)),
          ElementsAre("x\ny|1", StartsWith("bad: a.csv:5: " + std::string(cause)), "z|0"));
    }
  }
  EXPECT_THAT(ReadCsv("text,label,\na,b,1,\n"), ElementsAre(HasSubstr("too many fields")));
}

TEST(DelimitedTest, TakesALoneShortRowWithNoLineEndForACut) {
  std::string rows;
  for (int row = 0; row < 10; ++row) rows += "a,1\n";
  const auto last = [](const std::string& body) {
    return ReadBytes("a.csv", "text,label\n" + body, Each({"text"})).back();
  };
  EXPECT_THAT(last(rows + "b"), StartsWith("bad: a.csv:12: the file seems truncated"));
  EXPECT_EQ(last(rows + "b\n"), "b");
  EXPECT_EQ(last(rows + "b,"), "b");
  EXPECT_EQ(last("short\n" + rows + "b"), "b");
  EXPECT_EQ(last("a,1\nb"), "b");
}

TEST(DelimitedTest, AdvisesNoQuotingWhereThatIsOff) {
  EXPECT_THAT(ReadCsv("text,label\na,b,1\n", {.quoting = false}),
              ElementsAre(HasSubstr("with quoting off, no field can hold the delimiter")));
}

TEST(DelimitedTest, NamesWhatMakesAFileUnreadable) {
  EXPECT_THAT(ReadCsv("\n"), ElementsAre(StartsWith("error: a.csv: the file is empty")));
  EXPECT_THAT(ReadCsv("\"text,label\n"), ElementsAre(StartsWith("error: a.csv:1: unclosed quote")));
  EXPECT_THAT(ReadCsv("Report\ntext,label\n"),
              ElementsAre(AllOf(HasSubstr("the columns are \"Report\""), HasSubstr("skip_lines"))));
  EXPECT_THAT(ReadBytes("a.csv", "Report,\n,\ntext,label\n", Each({"1"})),
              ElementsAre(AllOf(StartsWith("error: a.csv:1:"), HasSubstr("skip_lines"))));
  EXPECT_THAT(ReadBytes("a.csv", "1;a,b\n0;c,d\n", Each({"1"}), {.header = false}),
              ElementsAre(HasSubstr("set delimiter")));
  EXPECT_THAT(ReadCsv("text,label\na,1\n\"b,0\n" + std::string(100, '\n'), {.max_row_bytes = 50}),
              ElementsAre("a|1", StartsWith("error: a.csv:3: unclosed quote, or a row longer")));
  EXPECT_THAT(ReadCsv("text,label\n" + std::string(1 << 20, ',') + "\n"),
              ElementsAre(StartsWith("error: a.csv:2: too many fields: the limit")));
}

TEST(DelimitedTest, ReadsBackWhatIsWrittenWithMinimalQuotingAcrossTables) {
  const Strings pieces = {"word", " ",  ",",    ";",  "\t",
                          "\"",   "\n", "\r\n", "界", std::string(300, 'x')};
  for (const std::string delimiter : {",", "\t"}) {
    std::mt19937 random(3);
    std::string content = "n" + delimiter + "text\n";
    Strings rows;
    while (content.size() < (3 << 20)) {
      std::string text;
      std::string doubled;
      for (size_t count = random() % 12; count != 0; --count) {
        const std::string& piece = pieces[random() % pieces.size()];
        text += piece;
        doubled += piece == "\"" ? "\"\"" : piece;
      }
      const bool quoted = text.find_first_of(delimiter + "\"\n") != std::string::npos;
      content.append("1").append(delimiter).append(quoted ? '"' + doubled + '"' : text) += '\n';
      rows.push_back(text);
    }
    EXPECT_TRUE(ReadBytes("a.csv", content, Each({"text"})) == rows) << delimiter;
  }
}

}  // namespace
}  // namespace textmill
