#ifndef TEXTMILL_SRC_CLEAN_WORD_SET_H_
#define TEXTMILL_SRC_CLEAN_WORD_SET_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

namespace textmill::clean {

// A set of words for the fused steps. Stopwords are too frequent and too random for a branch, so
// a look-up has none that depends on the answer.
class WordSet {
 public:
  static constexpr size_t kKeyBytes = 16;

  explicit WordSet(std::vector<std::string> words);

  struct Key {
    uint64_t low;
    uint64_t high;
  };

  // What a look-up reads, to be held in registers.
  struct View {
    const WordSet* set;
    const uint32_t* slots;
    const Key* keys;
    uint64_t multiplier;
    int shift;

    size_t SlotOf(Key key) const { return (key.low + key.high) * multiplier >> shift; }

    // Whether the word is in the set and has a space on both sides. Reads kKeyBytes bytes from the
    // one before it. Any `size` from kKeyBytes up will do for a word that long.
    bool Has(const char* word, size_t size) const {
      const Key key = KeyOf(word, size);
      const uint32_t index = slots[SlotOf(key)];
      if (index == kSearchAll) [[unlikely]] {
        return set->SearchAll(word);
      }
      return ((keys[index].low ^ key.low) | (keys[index].high ^ key.high)) == 0;
    }
  };

  View view() const { return {this, slots_.data(), keys_.data(), multiplier_, shift_}; }

 private:
  // In the slot of a word that is too long for a key, or of several words.
  static constexpr uint32_t kSearchAll = ~uint32_t{0};

  // The word with the byte before it and the byte after it, cut to fit.
  static Key KeyOf(const char* word, size_t size) {
    static constexpr uint64_t kMasks[] = {~uint64_t{0}, ~uint64_t{0}, 0, 0};
    const size_t unused = kKeyBytes - 2 - std::min(size, kKeyBytes - 2);
    const char* const mask = reinterpret_cast<const char*>(kMasks) + unused;
    return {Load(word - 1) & Load(mask), Load(word + 7) & Load(mask + 8)};
  }

  static uint64_t Load(const char* at) {
    uint64_t value = 0;
    std::memcpy(&value, at, sizeof(value));
    return value;
  }

  // Returns how many words found their slot taken.
  size_t FillSlots(uint64_t multiplier);
  [[gnu::pure]] bool SearchAll(const char* word) const;

  std::vector<std::string> words_;  // Sorted.
  std::vector<Key> keys_;           // One that matches nothing, then those of `words_`.
  std::vector<uint32_t> slots_;     // Indices into `keys_`.
  uint64_t multiplier_ = 0;
  int shift_ = 0;
};

}  // namespace textmill::clean

#endif  // TEXTMILL_SRC_CLEAN_WORD_SET_H_
