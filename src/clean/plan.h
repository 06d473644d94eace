#ifndef TEXTMILL_SRC_CLEAN_PLAN_H_
#define TEXTMILL_SRC_CLEAN_PLAN_H_

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "clean/char_set.h"
#include "clean/character_steps.h"
#include "clean/fused_steps.h"
#include "clean/replacement.h"
#include "clean/stopwords.h"
#include "clean/word_set.h"
#include "textmill/cleaner.h"

namespace textmill::clean {

// `options` with each unset step filled in from the preset.
CleanOptions Resolve(CleanOptions options);

// What is built from a cleaner's options.
struct Plan {
  // `options` are resolved.
  static absl::StatusOr<Plan> Create(const CleanOptions& options);

  CharacterSteps character_steps;
  std::vector<Replacement> replacements;
  CharSet digits;
  bool strip_backslashes = false;  // False too where the fused steps have the same effect.
  // At most one of these two is set.
  std::optional<WordSet> fused_stopwords;
  std::optional<Stopwords> stopwords;
  CharacterMap map;
  bool has_markers = false;
};

}  // namespace textmill::clean

#endif  // TEXTMILL_SRC_CLEAN_PLAN_H_
