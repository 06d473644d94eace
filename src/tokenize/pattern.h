// What the Split and Replace steps of a tokenizer.json look for.
#ifndef TEXTMILL_SRC_TOKENIZE_PATTERN_H_
#define TEXTMILL_SRC_TOKENIZE_PATTERN_H_

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "tokenize/characters.h"
#include "tokenize/cut_rules.h"

namespace textmill::tokenize {

struct Match {
  size_t begin;
  size_t end;
};

class Pattern {
 public:
  virtual ~Pattern() = default;

  // The first match at or after `from`, or an empty one at the end of the text.
  virtual Match Find(std::string_view text, size_t from) const = 0;

  // The cuts that no match reaches across or looks across.
  virtual Cuts safe_cuts() const { return {}; }
  // Those of them at which a match, or the gap between two, always starts.
  virtual Cuts starting_cuts() const { return {}; }
  // Whether a seam cut at most parts a match in two.
  virtual bool bears_seam_cuts() const { return false; }
  // The bytes that matches are made of, if they are few.
  virtual std::string_view alphabet() const { return {}; }
  // Text with none of these traits has no match.
  virtual Traits trigger() const { return kAnyCharacter; }
};

using PatternPtr = std::unique_ptr<const Pattern>;

// `text` must not be empty.
PatternPtr LiteralPattern(std::string text);

// Any one character with one of `traits`.
PatternPtr CharacterPattern(Traits traits);

// A run of word characters, or of others that are not white space.
PatternPtr WordOrSymbolsPattern();

// The words of GPT-2.
PatternPtr Gpt2Pattern();

// A scanner if `regex` is one of the common split patterns, else null.
PatternPtr KnownPattern(std::string_view regex);

// `regex` is in Oniguruma's syntax. Unimplemented if RE2 cannot be made to mean the same.
absl::StatusOr<PatternPtr> RegexPattern(std::string_view regex);

// Where a run of white space ends under the alternatives \s+(?!\S)|\s+.
size_t LeaveSpaceForNextWord(std::string_view text, Match run);

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_PATTERN_H_
