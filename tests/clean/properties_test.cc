#include <re2/re2.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <random>
#include <string>
#include <vector>

#include "clean/plain_cleaner.h"
#include "support/testing.h"
#include "textmill/cleaner.h"
#include "unicode/utf8_codec.h"

namespace textmill {
namespace {

using Reference = std::function<std::string(const std::string&)>;

Strings RandomRows(uint32_t seed, size_t count) {
  std::mt19937 random(seed);
  Strings rows;
  while (rows.size() < count) rows.push_back(RandomMarkup(random, rows.size() % 4 == 0 ? 120 : 12));
  return rows;
}

// Each character that both ICU and Unicode 15 have, but for private use, set between `around`.
Strings RowsOfEveryCharacter(std::string_view around) {
  Strings rows(1);
  for (UChar32 c = 0; c <= 0x10FFFF; ++c) {
    const int8_t category = u_charType(c);
    if (category == U_UNASSIGNED || category == U_SURROGATE || category == U_PRIVATE_USE_CHAR)
      continue;
    UVersionInfo age;
    u_charAge(c, age);
    if (age[0] > 15 || (age[0] == 15 && age[1] > 0)) continue;
    if (rows.back().size() > 500) rows.emplace_back();
    AppendUtf8(c, rows.back());
    rows.back() += around;
  }
  return rows;
}

void ExpectSameAs(const Reference& reference, const Cleaner& cleaner, const Strings& rows) {
  Strings expected;
  for (const std::string& row : rows) expected.push_back(reference(row));
  ForEachSimdTarget([&] {
    const Batch batch = Must(cleaner.CleanBatch(rows));
    for (size_t row = 0; row < rows.size(); ++row) {
      ASSERT_EQ(batch.Texts()[row], expected[row]) << rows[row];
    }
  });
}

CleanOptions RandomOptions(std::mt19937& random) {
  CleanOptions options{.preset = static_cast<CleanPreset>(random() % 3)};
  for (std::optional<bool>* step :
       {&options.html, &options.strip_tags, &options.strip_controls, &options.strip_accents,
        &options.strip_backslashes, &options.lowercase, &options.stopwords,
        &options.strip_punctuation, &options.ascii_only, &options.collapse_whitespace}) {
    if (random() % 3 == 0) *step = random() % 2 == 0;
  }
  for (std::optional<CleanAction>* step : {&options.links, &options.emails, &options.numbers}) {
    if (random() % 3 == 0) *step = static_cast<CleanAction>(random() % 3);
  }
  options.normalize = static_cast<NormalForm>(random() % 3);
  options.link_rule = static_cast<LinkRule>(random() % 3);
  if (random() % 4 == 0) options.replacements = {{"[ai]*", "<\\0>"}, {"é|\\.", ""}};
  if (random() % 4 == 0) options.extra_stopwords = {"a mill", "(", "И"};
  return options;
}

TEST(CleanPropertyTest, AsciiEqualsItsRegularExpressions) {
  const Cleaner cleaner = Must(Cleaner::Create({.preset = CleanPreset::kAscii}));
  const Reference reference = [&](const std::string& row) {
    return PlainAscii(row, *cleaner.options().stopword_list);
  };
  ExpectSameAs(reference, cleaner, RandomRows(1, 2000));
  const Cleaner one_word =
      Must(Cleaner::Create({.preset = CleanPreset::kAscii, .stopword_list = Strings{"a"}}));
  ExpectSameAs([](const std::string& row) { return PlainAscii(row, {"a"}); }, one_word,
               RowsOfEveryCharacter("a "));
}

TEST(CleanPropertyTest, CharacterStepsEqualPlainOnesInEveryCombination) {
  const Strings rows = RandomRows(2, 400);
  for (int bits = 0; bits < 16; ++bits) {
    const CleanOptions options{.preset = CleanPreset::kNone,
                               .lowercase = (bits & 1) != 0,
                               .strip_punctuation = (bits & 2) != 0,
                               .ascii_only = (bits & 4) != 0,
                               .collapse_whitespace = (bits & 8) != 0};
    SCOPED_TRACE(OptionsToJson(options));
    ExpectSameAs([&](const std::string& row) { return PlainCharacterSteps(row, options); },
                 Must(Cleaner::Create(options)), rows);
  }
}

TEST(CleanPropertyTest, UnicodeTreatsEveryCharacterAsIcuDoes) {
  const Cleaner cleaner = Must(Cleaner::Create());
  ExpectSameAs([&](const std::string& row) { return PlainCharacterSteps(row, cleaner.options()); },
               cleaner, RowsOfEveryCharacter("x"));
}

TEST(CleanPropertyTest, NormalFormsEqualIcusOnWholeRows) {
  UErrorCode error = U_ZERO_ERROR;
  for (const auto& [form, icu] :
       {std::pair{NormalForm::kNfc, icu::Normalizer2::getNFCInstance(error)},
        std::pair{NormalForm::kNfkc, icu::Normalizer2::getNFKCInstance(error)}}) {
    const Reference reference = [&, normalizer = icu](const std::string& row) {
      std::string normal;
      return normalizer->normalize(icu::UnicodeString::fromUTF8(row), error).toUTF8String(normal);
    };
    const Cleaner cleaner =
        Must(Cleaner::Create({.preset = CleanPreset::kNone, .normalize = form}));
    ExpectSameAs(reference, cleaner, RandomRows(3, 500));
    ExpectSameAs(reference, cleaner, RowsOfEveryCharacter("\u0301e"));
  }
}

TEST(CleanPropertyTest, ReplacementsEqualRe2sGlobalReplace) {
  for (const auto& replacement : StringPairs{{"a*", "-"},
                                             {"(\\w)(\\w)", "\\2\\1"},
                                             {"^.|.$", "\\\\"},
                                             {"\\b", "|"},
                                             {"(x)|é", "\\1"},
                                             {"(?i)zeb|[@#]\\w", "!"},
                                             {"(?i)k|s", "!"},
                                             {"<.*;|(&)?", "!"},
                                             {"[<&].*(;|\\d)", "!"}}) {
    const RE2 pattern(replacement.first);
    const Reference reference = [&](std::string row) {
      RE2::GlobalReplace(&row, pattern, replacement.second);
      return row;
    };
    ExpectSameAs(
        reference,
        Must(Cleaner::Create({.preset = CleanPreset::kNone, .replacements = {replacement}})),
        RandomRows(4, 200));
  }
}

TEST(CleanPropertyTest, FusedStopwordsEqualThePhraseMatcher) {
  Strings list = {
      "и", "οδος", "İ", "é", "7", "достопримечательность", "supercalifragilisticexpialidocious"};
  for (int word = 0; word < 5000; ++word) list.push_back("x" + std::to_string(word));
  for (const CleanPreset preset : {CleanPreset::kUnicode, CleanPreset::kAscii}) {
    for (const Strings& extra : {Strings(), list}) {
      CleanOptions options{.preset = preset, .stopwords = true, .extra_stopwords = extra};
      const Cleaner fused = Must(Cleaner::Create(options));
      options.extra_stopwords.emplace_back("absent phrase");
      const Cleaner matcher = Must(Cleaner::Create(options));
      ExpectSameAs([&](const std::string& row) { return Must(matcher.Clean(row)); }, fused,
                   RandomRows(5, 1000));
    }
  }
}

TEST(CleanPropertyTest, IndexedStopwordsEqualThoseMatchedTokenByToken) {
  std::mt19937 random(9);
  for (uint32_t round = 0; round < 24; ++round) {
    CleanOptions options = RandomOptions(random);
    options.stopwords = true;
    options.extra_stopwords = {"a mill", "k", "mill's"};
    options.keep_words = {"the a"};
    if (!Must(Cleaner::Create(options)).options().ascii_only.value()) {
      options.extra_stopwords.insert(options.extra_stopwords.end(), {"и", "οδος", "İ"});
    }
    const Cleaner indexed = Must(Cleaner::Create(options));
    options.extra_stopwords.emplace_back("\u2603 starts with no word");
    const Cleaner plain = Must(Cleaner::Create(options));
    SCOPED_TRACE(OptionsToJson(options));
    ExpectSameAs([&](const std::string& row) { return Must(plain.Clean(row)); }, indexed,
                 RandomRows(round, 200));
  }
}

TEST(CleanPropertyTest, RowsOfAnySizeAndNumberEqualPlainOnes) {
  Strings rows(600, "É ");
  for (const size_t size : {12'286, 12'287, 16'383, 16'384, 70'000}) {
    std::string row;
    for (const std::string& piece : RandomRows(size, 1000)) {
      if (row.size() + piece.size() <= size) row += piece;
    }
    row.resize(size, ' ');
    rows.insert(rows.end(), {row, "", " "});
  }
  for (const bool collapse : {false, true}) {
    const CleanOptions options{.preset = CleanPreset::kNone,
                               .lowercase = true,
                               .strip_punctuation = true,
                               .ascii_only = false,
                               .collapse_whitespace = collapse};
    ExpectSameAs([&](const std::string& row) { return PlainCharacterSteps(row, options); },
                 Must(Cleaner::Create(options)), rows);
  }
}

TEST(CleanPropertyTest, AnErrorNamesTheFirstRowThatFailsInAnyStep) {
  const Cleaner cleaner = Must(Cleaner::Create({.replacements = {{"x\\C", ""}}}));
  EXPECT_THAT(
      std::string(cleaner.CleanBatch(Strings{"a", "xé", "\xC3", "\xA9"}).status().message()),
      testing::StartsWith("row 1: the pattern"));
  EXPECT_THAT(std::string(cleaner.CleanBatch(Strings{"a", "b\xC3", "\xA9"}).status().message()),
              testing::StartsWith("row 1: invalid UTF-8 at byte 1 "));
}

TEST(CleanPropertyTest, ReadsNothingPastTheEndOfARow) {
  const Cleaner cleaner = Must(Cleaner::Create({.stopwords = true}));
  const Strings rows = RandomRows(6, 300);
  ForEachSimdTarget([&] {
    for (const std::string& row : rows) {
      ASSERT_EQ(Must(cleaner.Clean(GuardedText(row).view())), Must(cleaner.Clean(row)));
    }
  });
}

void ExpectSoundAlignment(std::string_view raw, std::string_view cleaned, Alignment alignment) {
  const auto is_boundary = [&](size_t at) {
    return at == raw.size() || (at < raw.size() && !IsContinuationByte(raw[at]));
  };
  ByteRange last;
  for (size_t at = 0; at < cleaned.size(); ++at) {
    const ByteRange range = alignment.ToRaw({at, at + 1});
    ASSERT_TRUE(is_boundary(range.begin) && is_boundary(range.end) && range.begin <= range.end &&
                last.begin <= range.begin && last.end <= range.end)
        << "byte " << at << " of " << cleaned << " from " << raw;
    // No step makes or removes a z but by changing its case.
    if (cleaned[at] == 'z') {
      ASSERT_THAT(raw.substr(range.begin, range.end - range.begin), testing::HasSubstr("Z"));
    }
    last = range;
  }
}

TEST(CleanPropertyTest, AnyOptionsAlignAndSurviveJson) {
  std::mt19937 random(7);
  for (uint32_t round = 0; round < 150; ++round) {
    const Cleaner plain = Must(Cleaner::Create(RandomOptions(random)));
    const std::string json = OptionsToJson(plain.options());
    SCOPED_TRACE(json);
    CleanOptions copy = Must(OptionsFromJson<CleanOptions>(json));
    copy.preset = static_cast<CleanPreset>(random() % 3);
    copy.alignment = true;
    const Strings rows = RandomRows(round, 40);
    const Batch aligned = Must(Must(Cleaner::Create(copy)).CleanBatch(rows));
    ASSERT_EQ(aligned.Values<int32_t>("raw_ends").size(), aligned.Values<char>("text").size());
    for (size_t row = 0; row < rows.size(); ++row) {
      const std::string_view cleaned = aligned.Texts()[row];
      ASSERT_EQ(cleaned, Must(plain.Clean(rows[row])));
      ASSERT_TRUE(IsValidUtf8(cleaned)) << rows[row];
      ExpectSoundAlignment(rows[row], cleaned, Alignment(aligned, row));
    }
  }
}

TEST(CleanPropertyTest, ThreadsDoNotChangeTheResult) {
  const Strings rows = RandomRows(8, 5000);
  const Cleaner cleaner = Must(Cleaner::Create({.alignment = true}));
  const Batch one = Must(cleaner.CleanBatch(rows));
  const Batch many = Must(cleaner.WithThreads(3).CleanBatch(rows));
  EXPECT_EQ(ToVector(one.Values<char>("text")), ToVector(many.Values<char>("text")));
  EXPECT_EQ(ToVector(one.Values<int64_t>("text_splits")),
            ToVector(many.Values<int64_t>("text_splits")));
  EXPECT_EQ(ToVector(one.Values<int32_t>("raw_ends")), ToVector(many.Values<int32_t>("raw_ends")));
  EXPECT_EQ(one.counter("rows_emptied"), many.counter("rows_emptied"));
}

}  // namespace
}  // namespace textmill
