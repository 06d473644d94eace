#include "textmill/cleaner.h"

#include <string>

#include "support/testing.h"

namespace textmill {
namespace {

using testing::HasSubstr;

std::string Repeat(std::string_view piece, size_t count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

TEST(CleanerTest, GivesARaggedFieldAndCountsEmptiedRows) {
  const Cleaner cleaner = Must(Cleaner::Create());
  const Batch batch = Must(cleaner.CleanBatch(Strings{"A b", "", "?!", "C"}));
  EXPECT_EQ(ToVector(batch.Values<int64_t>("text_splits")), (std::vector<int64_t>{0, 3, 3, 3, 4}));
  EXPECT_EQ(batch.Texts()[3], "c");
  EXPECT_EQ(batch.counter("rows_emptied"), 1);
  EXPECT_EQ(batch.Find("raw_begins"), nullptr);
  EXPECT_EQ(Must(cleaner.CleanBatch({})).Texts().size(), 0);
}

TEST(CleanerTest, TakesARowWithNoPointer) {
  const Cleaner cleaner =
      Must(Cleaner::Create({.preset = CleanPreset::kNone, .replacements = {{"^$", "none"}}}));
  EXPECT_EQ(Must(cleaner.Clean({})), "none");
}

TEST(CleanerTest, RefusesOrRepairsInvalidUtf8) {
  const Strings rows = {"fine", "ab\xF8z\xC3"};
  EXPECT_THAT(ErrorOf(Must(Cleaner::Create()).CleanBatch(rows)),
              HasSubstr("row 1: invalid UTF-8 at byte 2"));
  const Batch batch = Must(Must(Cleaner::Create({.preset = CleanPreset::kNone,
                                                 .alignment = true,
                                                 .invalid_utf8 = InvalidUtf8::kReplace}))
                               .CleanBatch(rows));
  EXPECT_EQ(batch.Texts()[1], "ab\uFFFDz\uFFFD");
  EXPECT_EQ(batch.counter("rows_repaired"), 1);
  EXPECT_EQ(Alignment(batch, 1).ToRaw({2, 6}), (ByteRange{2, 4}));
}

TEST(CleanerTest, NamesTheOptionThatIsWrong) {
  const struct {
    CleanOptions options;
    std::string_view message;
  } cases[] = {
      {{.replacements = {{"(", ""}}}, "replacements: the pattern \"(\""},
      {{.replacements = {{"a", "\\1"}}}, "cannot replace \"a\""},
      {{.replacements = {{"a", "\xFF"}}}, "not UTF-8"},
      {{.link_placeholder = "\xFF"}, "link_placeholder"},
      {{.number_placeholder = ""}, "number_placeholder is empty"},
      {{.extra_stopwords = {"\xFF"}}, "extra_stopwords"},
      {{.stopword_list = Strings{Repeat("a ", 200)}}, "more than 256 bytes"},
      {{.threads = -1}, "threads"},
  };
  for (const auto& [options, message] : cases) {
    EXPECT_THAT(ErrorOf(Cleaner::Create(options)), HasSubstr(std::string(message)));
  }
}

TEST(CleanerTest, RefusesAMatchThatSplitsACharacter) {
  const Cleaner cleaner = Must(Cleaner::Create({.replacements = {{"^\\C", ""}}}));
  EXPECT_THAT(ErrorOf(cleaner.Clean("é")), HasSubstr("part of a character"));
}

TEST(CleanerTest, StopsWhenItsMonitorSaysSo) {
  const Strings rows(8, std::string(1 << 20, 'a'));
  EXPECT_FALSE(
      Must(Cleaner::Create()).CleanBatch(rows, [](const Progress&) { return false; }).ok());
}

TEST(CleanerTest, AlignsEachCleanedWordWithItsRawText) {
  const std::string raw = "The <b>Caf&eacute;</b>, İz  at http://x.example ﬁne";
  const Cleaner cleaner = Must(Cleaner::Create({.normalize = NormalForm::kNfkc,
                                                .links = CleanAction::kReplace,
                                                .stopwords = true,
                                                .alignment = true}));
  const Batch batch = Must(cleaner.CleanBatch(Strings{"?", raw}));
  const std::string_view cleaned = batch.Texts()[1];
  ASSERT_EQ(cleaned, "café i\u0307z [URL] fine");
  const Alignment alignment(batch, 1);
  const auto raw_of = [&](std::string_view part) {
    const ByteRange range = alignment.ToRaw({cleaned.find(part), cleaned.find(part) + part.size()});
    return raw.substr(range.begin, range.end - range.begin);
  };
  EXPECT_EQ(raw_of("café"), "Caf&eacute;");
  EXPECT_EQ(raw_of("\u0307"), "İ");
  EXPECT_EQ(raw_of("URL"), "http://x.example");
  EXPECT_EQ(raw_of("ine"), "ﬁne");
  EXPECT_EQ(alignment.ToRaw({0, 0}), (ByteRange{7, 7}));
  EXPECT_EQ(alignment.ToRaw({99, 100}), (ByteRange{raw.size(), raw.size()}));
  EXPECT_EQ(Alignment(batch, 0).ToRaw({0, 1}), ByteRange());
}

// A step that took quadratic time would not finish these.
TEST(CleanerTest, LeavesLongRunsOfNearMatchesAlone) {
  const Cleaner cleaner = Must(Cleaner::Create({.preset = CleanPreset::kNone,
                                                .html = true,
                                                .links = CleanAction::kDrop,
                                                .emails = CleanAction::kDrop,
                                                .numbers = CleanAction::kDrop}));
  for (const std::string_view piece : {"<", "&", ";", "a;", "http", "<a ", "<a b=\"", "<a b='\"",
                                       "<!--", "<?xml", "@", "a@", "a.", "a1"}) {
    const std::string text = Repeat(piece, 500'000);
    EXPECT_TRUE(Must(cleaner.Clean(text)) == text) << piece;
  }
  EXPECT_EQ(Must(cleaner.Clean(Repeat("<script>", 500'000))).find('<'), std::string::npos);
  const std::string marks = Repeat("\u0301\u0323", 500'000);
  EXPECT_EQ(Must(Must(Cleaner::Create({.normalize = NormalForm::kNfc})).Clean(marks)).size(),
            marks.size());
}

}  // namespace
}  // namespace textmill
