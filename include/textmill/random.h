// Seeded random numbers that are the same on every platform, which std::shuffle's are not.
#ifndef TEXTMILL_RANDOM_H_
#define TEXTMILL_RANDOM_H_

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <random>
#include <span>
#include <utility>
#include <vector>

namespace textmill {

// std::mt19937 on 32-bit words. Its own are 64 bits wide on Linux, which is twice as slow.
using MersenneTwister =
    std::mersenne_twister_engine<uint32_t, 32, 624, 397, 31, 0x9908B0DF, 11, 0xFFFFFFFF, 7,
                                 0x9D2C5680, 15, 0xEFC60000, 18, 1812433253>;

// Draws what numpy.random.RandomState(seed) draws, for up to 2^32 - 1 items.
class RandomState {
 public:
  explicit RandomState(uint32_t seed) : engine_(seed) {}

  void Shuffle(std::span<uint32_t> items) {
    if (items.empty()) return;
    for (auto last = static_cast<uint32_t>(items.size() - 1); last > 0;) {
      const uint32_t drawn = engine_() & (~uint32_t{0} >> std::countl_zero(last));
      // A draw past `last` is rejected. Swapping in place spares a branch.
      std::swap(items[last], items[std::min(drawn, last)]);
      last -= static_cast<uint32_t>(drawn <= last);
    }
  }

  std::vector<uint32_t> Permutation(size_t count) {
    std::vector<uint32_t> items(count);
    std::iota(items.begin(), items.end(), uint32_t{0});
    Shuffle(items);
    return items;
  }

 private:
  MersenneTwister engine_;
};

// Draws what Python's random.Random(seed) draws, for up to 2^32 - 1 items.
class PythonRandom {
 public:
  explicit PythonRandom(uint32_t seed) {
    Seeder seeder{seed};
    engine_.seed(seeder);
  }

  void Shuffle(std::span<uint32_t> items) {
    for (auto left = static_cast<uint32_t>(items.size()); left > 1; --left) {
      std::swap(items[left - 1], items[Below(left)]);
    }
  }

  // random.sample(range(population), count).
  std::vector<uint32_t> Sample(uint32_t population, uint32_t count) {
    // Python draws from a list if that is smaller than a set of the numbers drawn would be.
    uint64_t table = 1;
    while (table < uint64_t{3} * count) table *= 4;
    std::vector<uint32_t> sample(count);
    if (population <= 21 + (count > 5 ? table : 0)) {
      std::vector<uint32_t> pool(population);
      std::iota(pool.begin(), pool.end(), uint32_t{0});
      for (uint32_t& item : sample) {
        uint32_t& drawn = pool[Below(population)];
        item = std::exchange(drawn, uint32_t{pool[--population]});
      }
    } else {
      std::vector<bool> taken(population);
      for (uint32_t& item : sample) {
        do item = Below(population);
        while (taken[item]);
        taken[item] = true;
      }
    }
    return sample;
  }

 private:
  // The Mersenne Twister's seeding by an array, for an array of one word.
  struct Seeder {
    using result_type = uint32_t;

    template <class Iterator>
    void generate(Iterator state, Iterator end) const {
      const auto size = static_cast<uint32_t>(end - state);
      const auto spread = [&](uint32_t i) -> uint32_t { return state[i] ^ (state[i] >> 30); };
      state[0] = 19650218;
      for (uint32_t i = 1; i < size; ++i) state[i] = 1812433253U * spread(i - 1) + i;
      for (uint32_t step = 0, i = 1; step < 2 * size - 1; ++step) {
        state[i] = step < size ? (state[i] ^ (spread(i - 1) * 1664525U)) + seed
                               : (state[i] ^ (spread(i - 1) * 1566083941U)) - i;
        if (++i == size) {
          state[0] = state[size - 1];
          i = 1;
        }
      }
      state[0] = 0x80000000;
    }

    uint32_t seed;
  };

  uint32_t Below(uint32_t limit) {
    while (true) {
      if (const uint32_t drawn = engine_() >> std::countl_zero(limit); drawn < limit) return drawn;
    }
  }

  MersenneTwister engine_;
};

// A random order of the numbers below `size`, of which each is worked out when it is asked for.
class LazyPermutation {
 public:
  LazyPermutation(uint64_t size, uint64_t key)
      : size_(size), half_bits_((std::bit_width(size) + 1) / 2), key_(Mix(key)) {}

  // A Feistel network permutes a power of four; numbers past the size go through it again.
  uint64_t operator[](uint64_t index) const {
    const uint64_t mask = (uint64_t{1} << half_bits_) - 1;
    do {
      uint64_t high = index >> half_bits_;
      uint64_t low = index & mask;
      for (uint64_t round = 0; round < 4; ++round) {
        high = std::exchange(low, high ^ (Mix(key_ + low * 4 + round) & mask));
      }
      index = high << half_bits_ | low;
    } while (index >= size_);
    return index;
  }

  // SplitMix64.
  static constexpr uint64_t Mix(uint64_t bits) {
    bits += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

 private:
  uint64_t size_;
  uint64_t half_bits_;
  uint64_t key_;
};

}  // namespace textmill

#endif  // TEXTMILL_RANDOM_H_
