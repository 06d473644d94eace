#include "diacritics/grid.h"

#include <algorithm>

namespace textmill::diacritics {

void Grid::Place(const Window& window) {
  window_ = &window;
  slots_ = window.slots.first(std::min(window.slots.size(), settings_.max_words));
  bases_ = window.bases;
  labels_ = window.labels;
  places_.clear();
  if (settings_.flat) {
    AddPlaces(0, window.characters());
  } else {
    for (size_t word = 0; word < slots_.size(); ++word) {
      AddPlaces(word * width_, std::min<size_t>(slots_[word].units, width_));
    }
  }
  if (places_.size() != bases_.size()) CopyUnits();
}

// In blocks, of which most words need one.
inline void Grid::AddPlaces(size_t first, size_t count) {
  constexpr uint32_t kBlock = 16;
  const size_t before = places_.size();
  places_.reserve(before + count + kBlock);
  places_.resize(before + count);
  uint32_t* out = places_.data() + before;
  for (uint32_t place = first; place < first + count; place += kBlock, out += kBlock) {
    for (uint32_t i = 0; i < kBlock; ++i) out[i] = place + i;
  }
}

// With the spaces of the flat layout, and without what is cut.
void Grid::CopyUnits() {
  copied_bases_.clear();
  copied_labels_.clear();
  size_t first = 0;
  for (const Slot slot : slots_) {
    if (settings_.flat && slot.after_space && first != 0) {
      copied_bases_.push_back(' ');
      copied_labels_.push_back(0);
    }
    const size_t count = std::min<size_t>(slot.units, width_);
    copied_bases_.append(bases_.subspan(first, count));
    copied_labels_.append(labels_.subspan(first, count));
    first += slot.units;
  }
  bases_ = copied_bases_;
  labels_ = copied_labels_;
}

std::span<const Class> Grid::Endings() {
  if (settings_.flat || slots_.empty()) return {};
  const size_t most = *settings_.options.whole_word_endings ? kNoLimit : settings_.max_letters - 2;
  const std::span<const uint8_t> labels = window_->labels;
  marked_before_.resize(labels.size() + 1);
  // Just past the last unit with a class, among those before each unit.
  size_t* const marked_before = marked_before_.data();
  size_t marked = 0;
  for (size_t end = 1; end <= labels.size(); ++end) {
    marked_before[end] = marked = std::max(marked, end * ((labels[end - 1] & kClassBits) != 0));
  }
  endings_.resize(slots_.size() - 1);
  size_t first = 0;
  const Slot* slot = slots_.data();
  for (Class& ending : endings_) {
    // If the word has no class, this is its first unit, whose class is then 0.
    const size_t end =
        std::max(first + 1, marked_before[first + std::min<size_t>(slot->units, most)]);
    ending = labels[end - 1] & kClassBits;
    first += slot++->units;
  }
  return endings_;
}

}  // namespace textmill::diacritics
