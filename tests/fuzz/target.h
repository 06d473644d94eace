#ifndef TEXTMILL_TESTS_FUZZ_TARGET_H_
#define TEXTMILL_TESTS_FUZZ_TARGET_H_

#include <cstddef>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "textmill/options.h"

namespace textmill {

// A job that may refuse any input, but must not crash, and throws if it finds a wrong result.
struct FuzzTarget {
  // The first byte of `input` chooses among the variants, such as sets of options.
  void Run(std::string_view input) const {
    if (!input.empty()) job(static_cast<uint8_t>(input[0]) % variants, input.substr(1));
  }

  // Each sample as an input of each variant.
  Strings Seeds() const {
    Strings seeds;
    for (const std::string& sample : samples()) {
      for (size_t variant = 0; variant < variants; ++variant) {
        seeds.push_back(static_cast<char>(variant) + sample);
      }
    }
    return seeds;
  }

  std::string_view name;
  size_t variants;
  Strings (*samples)();
  void (*job)(size_t variant, std::string_view data);
};

inline void Require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

std::vector<FuzzTarget> FileTargets();
std::vector<FuzzTarget> TextTargets();

inline std::vector<FuzzTarget> FuzzTargets() {
  std::vector<FuzzTarget> targets = FileTargets();
  for (const FuzzTarget& target : TextTargets()) targets.push_back(target);
  return targets;
}

}  // namespace textmill

#endif  // TEXTMILL_TESTS_FUZZ_TARGET_H_
