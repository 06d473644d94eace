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
  // std::mt19937 on 32-bit words. Its own are 64 bits wide on Linux, which is twice as slow.
  using Mt = std::mt19937;
  std::mersenne_twister_engine<uint32_t, Mt::word_size, Mt::state_size, Mt::shift_size,
                               Mt::mask_bits, Mt::xor_mask, Mt::tempering_u, Mt::tempering_d,
                               Mt::tempering_s, Mt::tempering_b, Mt::tempering_t, Mt::tempering_c,
                               Mt::tempering_l, Mt::initialization_multiplier>
      engine_;
};

}  // namespace textmill

#endif  // TEXTMILL_RANDOM_H_
