// Which words go in which row. Encoding and restoring both start from this.
#ifndef TEXTMILL_SRC_DIACRITICS_PLAN_H_
#define TEXTMILL_SRC_DIACRITICS_PLAN_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "diacritics/settings.h"
#include "tokenize/sequences.h"

namespace textmill::diacritics {

// A word, as far as the arrays care.
struct Slot {
  uint32_t units;
  uint32_t tokens : 31;
  uint32_t after_space : 1;
};

// One row before padding. With Overflow::kCut it may hold more than fits.
struct Window {
  // Its length in the flat layout.
  size_t characters() const {
    size_t count = bases.size();
    for (size_t word = 1; word < slots.size(); ++word) count += slots[word].after_space;
    return count;
  }

  std::span<const Slot> slots;
  std::span<const char32_t> bases;
  std::span<const uint8_t> labels;
  std::span<const int32_t> tokens;
  int64_t source_row;
  int64_t first_word;
};

// The windows of a run of lines, and what they point to.
struct PlanPart {
  size_t first_line = 0;
  ParsedText text;
  Buffer<Slot> slots;  // One for each of text.words.
  tokenize::Sequences tokens;
  Buffer<Window> windows;
  // Where each line's words and windows start, and where the last one's end.
  Buffer<size_t> line_words;
  Buffer<size_t> line_windows;
  Batch counters;
};

struct PlanInput {
  int64_t NumberOf(size_t line) const {
    return row_numbers.empty() ? static_cast<int64_t>(line) : row_numbers[line];
  }

  TextColumn lines;
  std::span<const int64_t> row_numbers;
  // If so, only what the windows point to is kept. If not, words are tokenized only if the windows
  // depend on it.
  bool for_arrays = true;
};

// At least one part.
absl::StatusOr<std::vector<PlanPart>> MakePlan(const Settings& settings, const PlanInput& input,
                                               const Monitor& monitor);

}  // namespace textmill::diacritics

#endif  // TEXTMILL_SRC_DIACRITICS_PLAN_H_
