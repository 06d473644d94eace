#ifndef TEXTMILL_SRC_BATCH_SHUFFLE_CHAIN_H_
#define TEXTMILL_SRC_BATCH_SHUFFLE_CHAIN_H_

#include <cstdint>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "textmill/random.h"
#include "textmill/split.h"

namespace textmill {

// Orders in which each epoch shuffles that of the epoch before, with the generator running on.
// Threads may share one.
class ShuffleChain {
 public:
  // An epoch takes a shuffle for each one that was passed over.
  static constexpr int64_t kLastEpoch = 100'000;

  // `first` is the order of epoch 0, which was the first shuffle by `seed`.
  ShuffleChain(std::vector<RowNumber> first, uint32_t seed)
      : first_(std::move(first)), seed_(seed) {}

  std::vector<RowNumber> OrderOf(int64_t epoch) {
    const std::lock_guard lock(mutex_);
    if (!latest_ || latest_->epoch > epoch) {
      RandomState random(seed_);
      random.Permutation(first_.size());
      latest_ = Link{0, first_, random};
    }
    for (; latest_->epoch < epoch; ++latest_->epoch) latest_->random.Shuffle(latest_->order);
    return latest_->order;
  }

 private:
  struct Link {
    int64_t epoch;
    std::vector<RowNumber> order;
    RandomState random;
  };

  const std::vector<RowNumber> first_;
  const uint32_t seed_;
  std::mutex mutex_;
  std::optional<Link> latest_;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_SHUFFLE_CHAIN_H_
