#include "diacritics/grid.h"

#include <algorithm>

namespace textmill::diacritics {
namespace {

// Enough for most words.
constexpr uint32_t kPlacesAtOnce = 12;

// Returns their end, and may write past it.
uint32_t* FillPlaces(uint32_t first, size_t count, uint32_t* out) {
  for (size_t done = 0; done < count; done += kPlacesAtOnce, first += kPlacesAtOnce) {
    for (uint32_t i = 0; i < kPlacesAtOnce; ++i) out[done + i] = first + i;
  }
  return out + count;
}

}  // namespace

void Grid::Place(const Window& window) {
  window_ = &window;
  slots_ = window.slots.first(std::min(window.slots.size(), settings_.max_words));
  bases_ = window.bases;
  labels_ = window.labels;
  places_.resize(bases_.size() + slots_.size() + kPlacesAtOnce);
  uint32_t* end = places_.data();
  if (settings_.flat) {
    end = FillPlaces(0, window.characters(), end);
  } else {
    const size_t width = width_;
    size_t first = 0;
    for (const Slot slot : slots_) {
      end =
          FillPlaces(std::exchange(first, first + width), std::min<size_t>(slot.units, width), end);
    }
  }
  places_.resize(end - places_.data());
  if (places_.size() != bases_.size()) CopyUnits();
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
  endings_.resize(slots_.size() - 1);
  const uint8_t* labels = window_->labels.data();
  const Slot* slot = slots_.data();
  for (Class& ending : endings_) {
    const size_t count = std::min<size_t>(slot->units, most);
    // The last two units nearly always settle it, so they take no branch.
    const Class last = labels[count - 1] & kClassBits;
    Class found = last | (labels[count - 1 - (count > 1)] & kClassBits * (last == 0));
    for (size_t left = count; left * (found == 0) > 2; --left)
      found = labels[left - 3] & kClassBits;
    ending = found;
    labels += slot++->units;
  }
  return endings_;
}

}  // namespace textmill::diacritics
