#ifndef TEXTMILL_TESTS_FUZZ_TARGET_H_
#define TEXTMILL_TESTS_FUZZ_TARGET_H_

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "textmill/loader.h"

namespace textmill {

// A job that may refuse any input, but must not crash, and throws if it finds a wrong result.
struct FuzzTarget {
  // The first byte of `input` chooses among the variants, such as sets of options, and its size
  // among the SIMD targets.
  void Run(std::string_view input) const;

  std::string_view name;
  size_t variants;
  Strings (*seeds)();  // Each starts with its variant.
  Strings words;       // Of the format, for mutations to insert.
  void (*job)(size_t variant, std::string_view data);
};

std::vector<FuzzTarget> FuzzTargets();

std::vector<FuzzTarget> TableTargets();
std::vector<FuzzTarget> TokenizerTargets();
std::vector<FuzzTarget> StoredTargets();
std::vector<FuzzTarget> OptionTargets();
std::vector<FuzzTarget> CharlmTargets();
std::vector<FuzzTarget> TextTargets();

// What the targets share.

inline void Require(bool holds, const std::string& what) {
  if (!holds) throw std::logic_error(what);
}

inline std::string Seed(size_t variant, std::string_view data) {
  return static_cast<char>(variant) + std::string(data);
}

Strings InEachVariant(size_t variants, const Strings& samples);

// The words between the spaces of `text`.
Strings WordList(std::string_view text);

// `more`, and JSON's values at their limits.
Strings JsonWords(std::string_view more);

// A file of the repository.
std::string Sample(std::string_view path);

const Tokenizer& ToyBert();

// Takes the first few dozen batches.
void Drain(const absl::StatusOr<std::unique_ptr<Epoch>>& epoch);

// Holds the engine against `plain`, which is from Uncut().
void RequireSameAsUncut(const Tokenizer& quick, const Tokenizer& plain, const Strings& rows);

}  // namespace textmill

#endif  // TEXTMILL_TESTS_FUZZ_TARGET_H_
