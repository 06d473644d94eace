#ifndef TEXTMILL_SRC_CHARLM_STRING_TABLE_H_
#define TEXTMILL_SRC_CHARLM_STRING_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "textmill/buffer.h"

namespace textmill::charlm {

// Distinct strings, numbered as they first come.
class StringTable {
 public:
  // So many bytes may be read past the end of each string.
  static constexpr size_t kPadding = 16;

  StringTable();

  uint32_t size() const { return static_cast<uint32_t>(starts_.size() - 1); }
  size_t bytes() const { return bytes_.size(); }

  // Valid until the next Add().
  std::string_view operator[](uint32_t number) const {
    return {bytes_.data() + starts_[number], bytes_.data() + starts_[number + 1]};
  }

  // The number of `text`, which must not lie in this table.
  uint32_t Add(std::string_view text);
  std::optional<uint32_t> Find(std::string_view text) const;

  // Makes room for so many strings in all.
  void Reserve(size_t count);

 private:
  struct Slot {
    uint32_t hash;
    uint32_t number;  // Plus one, so that an empty slot has 0.
  };

  // The slot that has `text`, or the empty one where it belongs. Sets `hash`.
  size_t SlotOf(std::string_view text, uint32_t& hash) const;

  Buffer<char> bytes_;
  Buffer<size_t> starts_;
  Buffer<Slot> slots_;
};

}  // namespace textmill::charlm

#endif  // TEXTMILL_SRC_CHARLM_STRING_TABLE_H_
