#ifndef TEXTMILL_SRC_BATCH_SHARD_H_
#define TEXTMILL_SRC_BATCH_SHARD_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "textmill/sampler.h"

namespace textmill {

// One rank's part of a sampler's batches, which the ranks take in turn. If the last step has too
// few for all, its batches are cut smaller; a rank that even then has no row repeats one.
class Shard {
 public:
  struct Step {
    std::vector<RowRange> rows;
    bool opens_epoch = false;
    int64_t rows_repeated = 0;
    int64_t rows_dropped = 0;
  };

  // Deals out the batches from `first_batch` on.
  Shard(Sampler sampler, const BatchingOptions& options, int64_t first_batch);

  int64_t steps() const { return whole_steps_ + (last_places_ ? 1 : 0); }
  // By all ranks together.
  int64_t rows_dropped() const { return rows_dropped_; }

  // `step` is below steps().
  Step At(int64_t step) const;

 private:
  void ShareLastStep(int64_t first_batch);

  Sampler sampler_;
  int64_t first_batch_;
  int64_t rank_;
  int64_t world_size_;
  int64_t whole_steps_ = 0;
  int64_t rows_dropped_ = 0;
  std::optional<RowRange> last_places_;
  bool last_is_repeat_ = false;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_SHARD_H_
