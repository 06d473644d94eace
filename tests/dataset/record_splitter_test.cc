#include "dataset/record_splitter.h"

#include <optional>
#include <random>

#include "support/testing.h"
#include "textmill/options.h"

namespace textmill {
namespace {

struct Outcome {
  Strings fields;  // None if the record is flawed.
  size_t size = 0;
  int64_t inner_lines = 0;

  bool operator==(const Outcome&) const = default;
};

size_t LineEndSize(std::string_view text, size_t at, const Dialect& dialect) {
  const std::string_view rest = text.substr(at);
  if (rest.starts_with("\r\n")) return 2;
  return rest.starts_with('\n') || rest == "\r" ||
         (dialect.cr_ends_lines && rest.starts_with('\r'));
}

// The first record of `text`, a byte at a time.
Outcome PlainSplit(std::string_view text, const Dialect& dialect) {
  const auto is = [&](size_t at, char c) { return at < text.size() && text[at] == c; };
  const auto ends_line = [&](size_t at) {
    return at == text.size() || LineEndSize(text, at, dialect) != 0;
  };
  Outcome outcome;
  for (size_t at = 0;; ++at) {
    while (dialect.skip_spaces && at != 0 && is(at, ' ')) ++at;
    std::string field;
    if (dialect.quoting && is(at, '"')) {
      size_t opening = at++;
      int64_t lines = 0;
      for (; at < text.size() && (!is(at, '"') || is(at + 1, '"')); ++at) {
        lines += LineEndSize(text, at, dialect) == 1;
        field += text[at];
        at += is(at, '"');
      }
      const bool closed = at < text.size();
      at += closed;
      while (is(at, ' ')) ++at;
      if (!closed || !(is(at, dialect.delimiter) || ends_line(at))) {
        while (!ends_line(opening)) ++opening;
        return {{}, opening + LineEndSize(text, opening, dialect), outcome.inner_lines};
      }
      outcome.inner_lines += lines;
    } else {
      while (!is(at, dialect.delimiter) && !ends_line(at)) field += text[at++];
    }
    outcome.fields.push_back(field);
    if (!ends_line(at)) continue;
    outcome.size = at + LineEndSize(text, at, dialect);
    return outcome;
  }
}

std::optional<Outcome> Split(std::string_view text, bool last, const Dialect& dialect) {
  const GuardedText padded(std::string(text) + std::string(RecordSplitter::kPadding, '\n'));
  RecordSplitter splitter;
  splitter.Reset(padded.view().data() + text.size(), last);
  Record record;
  if (!splitter.Split(&padded.view().front(), dialect, record)) return std::nullopt;
  Outcome outcome{{}, record.size, record.inner_lines};
  if (record.flaw != Record::kNone) return outcome;
  for (const RecordField& field : record.fields) outcome.fields.emplace_back(field.text);
  return outcome;
}

TEST(RecordSplitterTest, AgreesWithAPlainSplitterWhereverTheTextIsCutOff) {
  const Strings pieces = {",",
                          ",",
                          "\"",
                          "\"",
                          "\",\"",
                          "\"\"",
                          "\n",
                          "\r",
                          "\r\n",
                          " ",
                          "é",
                          std::string(61, 'x'),
                          std::string(1400, 'y')};
  ForEachSimdTarget([&] {
    std::mt19937 random(7);
    for (int round = 0; round < 4000; ++round) {
      std::string text;
      for (size_t count = 1 + random() % 14; count != 0; --count) {
        text += pieces[random() % pieces.size()];
      }
      const Dialect dialect{',', random() % 4 != 0, random() % 2 == 0, random() % 2 == 0};
      const Outcome expected = PlainSplit(text, dialect);
      ASSERT_EQ(Split(text, /*last=*/true, dialect), expected) << text;
      const std::string_view prefix = std::string_view(text).substr(0, 1 + random() % text.size());
      ASSERT_EQ(Split(prefix, /*last=*/false, dialect).value_or(expected), expected) << text;
    }
  });
}

}  // namespace
}  // namespace textmill
