#include "profile/findings/text_index.h"

#include <utility>

namespace textmill::findings {

TextGroup& TextIndex::FindOrAdd(TextHash hash) {
  if (size_ * 4 >= slots_.size() * 3) Grow();
  Slot& slot = SlotFor(hash);
  if (slot.number != 0) return GroupAt(slot.number - 1);
  if (size_ % kBlockGroups == 0) {
    blocks_.push_back(std::make_unique_for_overwrite<TextGroup[]>(kBlockGroups));
  }
  slot = {Tag(hash), static_cast<uint32_t>(size_ + 1)};
  return GroupAt(size_++) = {.hash = hash, .label = kNoLabel};
}

TextIndex::Slot& TextIndex::SlotFor(TextHash hash) {
  const uint32_t tag = Tag(hash);
  for (uint32_t probe = tag;; ++probe) {
    Slot& slot = slots_[Home(probe)];
    if (slot.number == 0 || (slot.tag == tag && GroupAt(slot.number - 1).hash == hash)) return slot;
  }
}

void TextIndex::Grow() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
  for (const Slot& slot : old) {
    if (slot.number == 0) continue;
    uint32_t probe = slot.tag;
    while (slots_[Home(probe)].number != 0) ++probe;
    slots_[Home(probe)] = slot;
  }
}

}  // namespace textmill::findings
