#ifndef TEXTMILL_DIACRITICS_SCORE_H_
#define TEXTMILL_DIACRITICS_SCORE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "textmill/diacritics_options.h"
#include "textmill/export.h"
#include "textmill/monitor.h"
#include "textmill/text_column.h"

namespace textmill::diacritics {

inline constexpr size_t kClasses = 15;

// The standard classes, and then marks that make no class.
inline constexpr std::array<std::string_view, kClasses + 1> kClassNames = {"none",
                                                                           "fatha",
                                                                           "fathatan",
                                                                           "kasra",
                                                                           "kasratan",
                                                                           "damma",
                                                                           "dammatan",
                                                                           "sukun",
                                                                           "shadda",
                                                                           "shadda fatha",
                                                                           "shadda fathatan",
                                                                           "shadda kasra",
                                                                           "shadda kasratan",
                                                                           "shadda damma",
                                                                           "shadda dammatan",
                                                                           "malformed"};

struct ErrorRate {
  int64_t wrong = 0;
  int64_t total = 0;

  // Rounded to two decimals.
  TEXTMILL_API double percent() const;
};

struct TEXTMILL_API Scores {
  // All letters; no case endings; only letters with a mark in the gold; those, no case endings.
  using Variants = std::array<ErrorRate, 4>;

  Variants der;                                                         // Of letters.
  Variants wer;                                                         // Of words.
  Variants ser;                                                         // Of lines.
  std::array<std::array<int64_t, kClasses + 1>, kClasses> confusion{};  // [gold][predicted]
  int64_t malformed_gold = 0;  // Letters of the gold whose marks clash.

  // Scores more lines. InvalidArgument, naming the line (from 1, over all calls) and the place, if
  // their letters or words differ. The lines before that one have then been added.
  absl::Status Add(TextColumn gold, TextColumn predicted, const ScoreOptions& options = {},
                   const Monitor& monitor = {});

  // "der", "wer" and "ser" in per cent; "counts", with [wrong, total] for each of those; "classes",
  // "confusion" and "malformed_gold".
  std::string ToJson() const;
};

inline absl::StatusOr<Scores> Score(TextColumn gold, TextColumn predicted,
                                    const ScoreOptions& options = {}, const Monitor& monitor = {}) {
  Scores scores;
  if (absl::Status status = scores.Add(gold, predicted, options, monitor); !status.ok()) {
    return status;
  }
  return scores;
}

}  // namespace textmill::diacritics

#endif  // TEXTMILL_DIACRITICS_SCORE_H_
