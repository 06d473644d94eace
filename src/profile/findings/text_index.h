#ifndef TEXTMILL_SRC_PROFILE_FINDINGS_TEXT_INDEX_H_
#define TEXTMILL_SRC_PROFILE_FINDINGS_TEXT_INDEX_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace textmill::findings {

struct TextHash {
  uint64_t low;
  uint64_t high;

  bool operator==(const TextHash&) const = default;
};

// Row numbers are kept in 32 bits.
inline constexpr int64_t kMostRows = int64_t{1} << 31;

inline constexpr uint32_t kNoLabel = (1 << 30) - 1;

// What is known of the rows that have one text.
struct TextGroup {
  TextHash hash;
  uint32_t rows;
  uint32_t first_row;
  uint32_t label_row;  // The first with a label.
  uint32_t label : 30;
  uint32_t has_other_label : 1;
  uint32_t is_in_other_split : 1;
};

// A group for each distinct hash: 32 bytes, and 11 to 22 more in the table that finds it.
class TextIndex {
 public:
  // Starts loading what a later look-up will need.
  void Prefetch(TextHash hash) const { __builtin_prefetch(&slots_[Home(Tag(hash))]); }

  // Null if there is none.
  TextGroup* Find(TextHash hash) {
    const Slot& slot = SlotFor(hash);
    return slot.number == 0 ? nullptr : &GroupAt(slot.number - 1);
  }

  // A new group has no rows and no label.
  TextGroup& FindOrAdd(TextHash hash);

 private:
  struct Slot {
    uint32_t tag = 0;
    uint32_t number = 0;  // Of the group, from 1.
  };

  static constexpr size_t kBlockGroups = 4096;

  static uint32_t Tag(TextHash hash) { return static_cast<uint32_t>(hash.high); }
  size_t Home(uint32_t tag) const { return tag & (slots_.size() - 1); }
  TextGroup& GroupAt(size_t index) { return blocks_[index / kBlockGroups][index % kBlockGroups]; }
  Slot& SlotFor(TextHash hash);
  void Grow();

  std::vector<Slot> slots_ = std::vector<Slot>(1024);
  std::vector<std::unique_ptr<TextGroup[]>> blocks_;
  size_t size_ = 0;
};

}  // namespace textmill::findings

#endif  // TEXTMILL_SRC_PROFILE_FINDINGS_TEXT_INDEX_H_
