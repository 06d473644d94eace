// Seeded random numbers that are the same on every platform, which std::shuffle's are not.
#ifndef TEXTMILL_RANDOM_H_
#define TEXTMILL_RANDOM_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <random>
#include <span>
#include <utility>
#include <vector>

namespace textmill {

// Draws what numpy.random.RandomState(seed) draws, for up to 2^32 - 1 items.
class RandomState {
 public:
  explicit RandomState(uint32_t seed) : engine_(seed) {}

  // A number from 0 to `most`, both included.
  uint32_t UpTo(uint32_t most) {
    if (most == 0) return 0;
    const uint32_t mask = ~uint32_t{0} >> std::countl_zero(most);
    while (true) {
      const uint32_t value = static_cast<uint32_t>(engine_()) & mask;
      if (value <= most) return value;
    }
  }

  void Shuffle(std::span<uint32_t> items) {
    for (size_t count = items.size(); count > 1; --count) {
      std::swap(items[count - 1], items[UpTo(static_cast<uint32_t>(count - 1))]);
    }
  }

  std::vector<uint32_t> Permutation(size_t count) {
    std::vector<uint32_t> items(count);
    std::iota(items.begin(), items.end(), uint32_t{0});
    Shuffle(items);
    return items;
  }

 private:
  std::mt19937 engine_;
};

}  // namespace textmill

#endif  // TEXTMILL_RANDOM_H_
