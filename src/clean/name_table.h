#ifndef TEXTMILL_SRC_CLEAN_NAME_TABLE_H_
#define TEXTMILL_SRC_CLEAN_NAME_TABLE_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace textmill::clean {

// A hash table, made by the compiler, of a list of short names or of items that convert to one.
template <class Item, size_t kCount>
class NameTable {
 public:
  constexpr explicit NameTable(const Item (&items)[kCount]) : items_(items) {
    for (size_t index = 0; index < kCount; ++index) {
      size_t slot = HashOf(items[index]);
      while (slots_[slot % slots_.size()] != 0) ++slot;
      slots_[slot % slots_.size()] = index + 1;
    }
  }

  // Null if there is none.
  const Item* Find(std::string_view name) const { return Find(name, 0); }
  // For a list in lower case, and a name in any.
  bool HasInAnyCase(std::string_view name) const { return Find(name, 'a' - 'A') != nullptr; }

 private:
  // The same in any letter case.
  static constexpr size_t HashOf(std::string_view name) {
    if (name.empty()) return 0;
    const auto at = [&](size_t index) { return static_cast<uint32_t>(name[index] & 0x1F); };
    const size_t size = name.size();
    const uint32_t sample = at(0) << 20 | at(size / 3) << 15 | at(size * 2 / 3) << 10 |
                            at(size - 1) << 5 | (size & 0x1F);
    return sample * 0x9E3779B1 >> 16;
  }

  const Item* Find(std::string_view name, int capital_step) const {
    for (size_t slot = HashOf(name); slots_[slot % slots_.size()] != 0; ++slot) {
      const Item& item = items_[slots_[slot % slots_.size()] - 1];
      const std::string_view known = item;
      if (known.size() != name.size()) continue;
      int difference = 0;
      for (size_t at = 0; at < name.size(); ++at) {
        difference |=
            known[at] - name[at] - (name[at] >= 'A' && name[at] <= 'Z' ? capital_step : 0);
      }
      if (difference == 0) return &item;
    }
    return nullptr;
  }

  const Item* items_;
  std::array<uint16_t, std::bit_ceil(3 * kCount)> slots_{};  // An index plus 1, or 0.
};

}  // namespace textmill::clean

#endif  // TEXTMILL_SRC_CLEAN_NAME_TABLE_H_
