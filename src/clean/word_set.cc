#include "clean/word_set.h"

#include <bit>
#include <string_view>
#include <utility>

namespace textmill::clean {
namespace {

constexpr size_t kSlotsPerWord = 16;
// Multipliers are tried until one has no clash, or until they have placed this many words.
constexpr size_t kPlacementBudget = size_t{1} << 15;
constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

}  // namespace

WordSet::WordSet(std::vector<std::string> words) : words_(std::move(words)), keys_(1) {
  std::ranges::sort(words_);
  for (const std::string& word : words_) {
    const std::string padded = ' ' + word + std::string(kKeyBytes, ' ');
    keys_.push_back(KeyOf(&padded[1], word.size()));
  }
  slots_.resize(std::bit_ceil(keys_.size() * kSlotsPerWord));
  shift_ = 64 - std::countr_zero(slots_.size());

  uint64_t best = kGoldenRatio;
  size_t fewest_clashes = keys_.size();
  for (size_t placed = 0; fewest_clashes > 0 && placed < kPlacementBudget; placed += keys_.size()) {
    const uint64_t multiplier = (multiplier_ | 1) * kGoldenRatio;
    if (const size_t clashes = FillSlots(multiplier); clashes < fewest_clashes) {
      best = multiplier;
      fewest_clashes = clashes;
    }
  }
  FillSlots(best);
}

size_t WordSet::FillSlots(uint64_t multiplier) {
  multiplier_ = multiplier;
  std::ranges::fill(slots_, 0);
  size_t clashes = 0;
  for (uint32_t index = 1; index < keys_.size(); ++index) {
    uint32_t& slot = slots_[view().SlotOf(keys_[index])];
    const bool fits = words_[index - 1].size() + 2 <= kKeyBytes;
    clashes += slot != 0 ? 1 : 0;
    slot = slot == 0 && fits ? index : kSearchAll;
  }
  return clashes;
}

bool WordSet::SearchAll(const char* word) const {
  if (word[-1] != ' ') return false;
  const char* end = word;
  while (*end != ' ') ++end;
  return std::binary_search(words_.begin(), words_.end(), std::string_view(word, end));
}

}  // namespace textmill::clean
