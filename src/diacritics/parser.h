// Reads lines into words, and words into units: a base character and the class of its marks.
#ifndef TEXTMILL_SRC_DIACRITICS_PARSER_H_
#define TEXTMILL_SRC_DIACRITICS_PARSER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/status/status.h"
#include "diacritics/marks.h"
#include "textmill/batch.h"
#include "textmill/diacritics_options.h"

namespace textmill::diacritics {

// A label is a unit's class with these flags.
inline constexpr uint8_t kClassBits = 15;
inline constexpr uint8_t kClashing = 16;  // It had two vowels, or shadda and sukun.
inline constexpr uint8_t kNoPlace = 32;   // Part of a ligature whose marks are another letter's.

struct Word {
  uint32_t first_unit, end_unit;
  uint32_t first_byte, end_byte;  // In ParsedText::letters.
  uint32_t begin, end;            // In its line.
  uint32_t number;                // Likewise. The parts of a long word share theirs.
  bool after_space;

  size_t units() const { return end_unit - first_unit; }
};

struct Repairs {
  int64_t marks_repaired = 0;
  int64_t stray_marks = 0;
  int64_t letters_folded = 0;
  int64_t signs_skipped = 0;

  void CountIn(Batch& batch) const;
};

// Any number of lines, end to end.
struct ParsedText {
  std::string_view LettersOf(const Word& word) const {
    return {letters.data() + word.first_byte, word.end_byte - word.first_byte};
  }
  void clear();

  Buffer<Word> words;
  Buffer<char> letters;  // What a tokenizer gets.
  // One of each for a unit.
  Buffer<char32_t> bases;
  Buffer<uint32_t> offsets;  // In its line.
  Buffer<uint8_t> labels;
  Repairs repairs;
};

struct ParseRules {
  Spelling spelling = Spelling::kRepaired;
  bool join_punctuation = true;  // Whether ": (" is one word.
  BadMarks bad_marks = BadMarks::kRepair;
};

// InvalidArgument if a line is too long or not UTF-8.
absl::Status CheckLine(std::string_view line);

// Checks a line and appends it to `out`.
absl::Status ParseLine(std::string_view line, const ParseRules& rules, ParsedText& out);

}  // namespace textmill::diacritics

#endif  // TEXTMILL_SRC_DIACRITICS_PARSER_H_
