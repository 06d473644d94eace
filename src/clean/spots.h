// Finds the spots in a run of rows where a step may have work, so that it looks at no other byte.
// Each `run` is followed by kSlack spaces.
#ifndef TEXTMILL_SRC_CLEAN_SPOTS_H_
#define TEXTMILL_SRC_CLEAN_SPOTS_H_

#include <cstdint>
#include <string_view>

#include "clean/char_set.h"
#include "clean/scratch.h"

namespace textmill::clean {

void SpotEveryByte(std::string_view run, Bitmap& spots);

// Those from `low` to `high`.
void SpotBytes(std::string_view run, uint8_t low, uint8_t high, Bitmap& spots);

// The first bytes of the characters in `set`. `run` is UTF-8, but for markers.
void SpotCharacters(std::string_view run, const CharSet& set, Bitmap& spots);

// Where "http" or "www." may start, in any letter case.
void SpotLinks(std::string_view run, Bitmap& spots);

}  // namespace textmill::clean

#endif  // TEXTMILL_SRC_CLEAN_SPOTS_H_
