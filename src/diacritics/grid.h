#ifndef TEXTMILL_SRC_DIACRITICS_GRID_H_
#define TEXTMILL_SRC_DIACRITICS_GRID_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "diacritics/arrays.h"

namespace textmill::diacritics {

// Where the units of a window go in its row. The flat layout is one word, whose units include the
// spaces. Listing the places lets each array be written by a loop with no branch on a word's
// length.
class Grid {
 public:
  Grid(const Settings& settings, const RowSizes& sizes)
      : settings_(settings), width_(settings.flat ? sizes.characters : sizes.letters) {}

  // `window` must outlast the calls that follow.
  void Place(const Window& window);

  size_t width() const { return width_; }  // Of a word.

  // One of each for the units that fit.
  std::span<const uint32_t> places() const { return places_; }
  std::span<const char32_t> bases() const { return bases_; }
  std::span<const uint8_t> labels() const { return labels_; }

  // For each word but the last, its last class that is not 0.
  std::span<const Class> Endings();

 private:
  void CopyUnits();

  const Settings& settings_;
  const size_t width_;
  const Window* window_ = nullptr;
  std::span<const Slot> slots_;  // Those that fit.
  std::span<const char32_t> bases_;
  std::span<const uint8_t> labels_;
  Buffer<uint32_t> places_;
  Buffer<char32_t> copied_bases_;
  Buffer<uint8_t> copied_labels_;
  Buffer<Class> endings_;
};

}  // namespace textmill::diacritics

#endif  // TEXTMILL_SRC_DIACRITICS_GRID_H_
