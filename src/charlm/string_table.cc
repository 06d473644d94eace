#include "charlm/string_table.h"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace textmill::charlm {
namespace {

constexpr size_t kLongestKeyed = 16;

// With its length, this tells a text of up to kLongestKeyed bytes from any other.
using ShortKey = std::pair<uint64_t, uint64_t>;

// Words' lengths are too random for a branch, so this has none, and still reads only `text`.
inline ShortKey KeyOfText(std::string_view text) {
  static constexpr char kZeros[4] = {};
  const auto choose = [](bool first, const char* a, const char* b) {
    const char* const both[] = {b, a};
    return both[first];
  };
  const size_t size = text.size();
  const char* const quads = choose(size >= 4, text.data(), kZeros);
  const char* const bytes = choose(size != 0, text.data(), kZeros);
  const auto quad = [&](size_t at) {
    uint32_t value = 0;
    std::memcpy(&value, quads + at, sizeof(value));
    return uint64_t{value};
  };
  const auto byte = [&](size_t at) { return uint64_t{static_cast<uint8_t>(bytes[at])}; };
  const size_t last = std::max<size_t>(size, 4) - 4;
  const size_t step = size >> 3 << 2;
  const uint64_t few = byte(0) | byte(size >> 1) << 8 | byte(size - (size != 0)) << 16;
  return {(quad(0) | quad(last) << 32) ^ (few & -uint64_t{size < 4}), quad(step) | quad(last - step)
                                                                                       << 32};
}

inline uint64_t MixBits(uint64_t a, uint64_t b) {
  const __uint128_t product = __uint128_t{a} * b;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

}  // namespace

StringTable::StringTable() {
  bytes_.reserve(kPadding);
  starts_.push_back(0);
  Reserve(16);
}

void StringTable::Reserve(size_t count) {
  if (2 * count <= slots_.size()) return;
  Buffer<Slot> grown(std::bit_ceil(2 * count));
  std::ranges::fill(grown, Slot{});
  const size_t mask = grown.size() - 1;
  for (const Slot slot : slots_) {
    if (slot.number == 0) continue;
    size_t at = slot.hash & mask;
    while (grown[at].number != 0) at = (at + 1) & mask;
    grown[at] = slot;
  }
  slots_.swap(grown);
}

inline size_t StringTable::SlotOf(std::string_view text, uint32_t& hash) const {
  const size_t mask = slots_.size() - 1;
  const auto search = [&](auto equal) {
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
      const Slot slot = slots_[at];
      if (slot.number == 0 || (slot.hash == hash && equal((*this)[slot.number - 1]))) return at;
    }
  };
  // An address differs from run to run, so no file can be made to collide.
  const uint64_t seed = MixBits(reinterpret_cast<uintptr_t>(&kLongestKeyed), 0x9E3779B97F4A7C15);
  if (text.size() > kLongestKeyed) {
    hash = static_cast<uint32_t>(XXH3_64bits_withSeed(text.data(), text.size(), seed));
    return search([&](std::string_view held) { return held == text; });
  }
  const ShortKey key = KeyOfText(text);
  hash = static_cast<uint32_t>(
      MixBits(key.first ^ seed, key.second ^ (seed * (2 * text.size() + 3))) >> 16);
  return search([&](std::string_view held) {
    if (held.size() != text.size()) return false;
    const ShortKey other = KeyOfText(held);
    return ((other.first ^ key.first) | (other.second ^ key.second)) == 0;
  });
}

uint32_t StringTable::Add(std::string_view text) {
  uint32_t hash = 0;
  Slot& slot = slots_[SlotOf(text, hash)];
  if (slot.number != 0) return slot.number - 1;
  bytes_.reserve(bytes_.size() + text.size() + kPadding);
  bytes_.append(text);
  starts_.push_back(bytes_.size());
  slot = {hash, size()};
  if (size_t{2} * size() > slots_.size()) Reserve(size());
  return size() - 1;
}

std::optional<uint32_t> StringTable::Find(std::string_view text) const {
  uint32_t hash = 0;
  const uint32_t number = slots_[SlotOf(text, hash)].number;
  return number == 0 ? std::nullopt : std::optional(number - 1);
}

}  // namespace textmill::charlm
