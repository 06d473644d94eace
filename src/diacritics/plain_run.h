// The fast way through most of a text: basic letters with well-formed marks.
#ifndef TEXTMILL_SRC_DIACRITICS_PLAIN_RUN_H_
#define TEXTMILL_SRC_DIACRITICS_PLAIN_RUN_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace textmill::diacritics {

// Where the next unit goes. Each array needs room for kPlainRunSlack more than the text can fill.
struct UnitCursor {
  char32_t* bases;
  uint32_t* offsets;
  uint8_t* labels;
  char* letters;
};
inline constexpr size_t kPlainRunSlack = 16;

struct PlainRun {
  uint32_t end;    // In the line.
  uint32_t units;  // With those of the runs before it.
};

// Takes runs of such letters between single spaces, from line[begin], until `runs` is full. Returns
// how many. Without SIMD it takes none.
size_t ReadPlainRuns(std::string_view line, size_t begin, const UnitCursor& out,
                     std::span<PlainRun> runs);

}  // namespace textmill::diacritics

#endif  // TEXTMILL_SRC_DIACRITICS_PLAIN_RUN_H_
