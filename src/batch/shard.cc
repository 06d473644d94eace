#include "batch/shard.h"

#include <algorithm>
#include <queue>
#include <utility>

namespace textmill {

Shard::Shard(Sampler sampler, const BatchingOptions& options, int64_t first_batch)
    : sampler_(std::move(sampler)),
      first_batch_(std::min(first_batch, sampler_.batches())),
      rank_(options.rank),
      world_size_(options.world_size) {
  const int64_t usable = sampler_.batches() - (options.drop_last && sampler_.ends_short() ? 1 : 0);
  whole_steps_ = std::max<int64_t>(0, usable - first_batch_) / world_size_;
  const int64_t left_over = first_batch_ + whole_steps_ * world_size_;
  if (options.drop_last) {
    for (int64_t batch = left_over; batch < sampler_.batches(); ++batch) {
      const RowRange places = sampler_.PlacesOf(batch);
      rows_dropped_ += places.end - places.begin;
    }
  } else if (left_over < sampler_.batches()) {
    ShareLastStep(left_over);
  }
}

// A piece lies within one batch, so it keeps to that batch's limits.
void Shard::ShareLastStep(int64_t first_batch) {
  const int64_t batches = sampler_.batches() - first_batch;
  const auto rows_of = [&](int64_t batch) {
    const RowRange places = sampler_.PlacesOf(first_batch + batch);
    return places.end - places.begin;
  };
  std::vector<int64_t> pieces(batches, 1);
  std::priority_queue<std::pair<int64_t, int64_t>> largest;  // A piece's rows, and its batch.
  for (int64_t batch = 0; batch < batches; ++batch) largest.emplace(rows_of(batch), batch);
  int64_t all_pieces = batches;
  for (; all_pieces < world_size_ && largest.top().first > 1; ++all_pieces) {
    const int64_t batch = largest.top().second;
    largest.pop();
    const int64_t count = ++pieces[batch];
    largest.emplace((rows_of(batch) + count - 1) / count, batch);
  }

  last_is_repeat_ = rank_ >= all_pieces;
  int64_t batch = 0;
  int64_t piece = rank_ % all_pieces;
  for (; piece >= pieces[batch]; ++batch) piece -= pieces[batch];
  const int64_t start = sampler_.PlacesOf(first_batch + batch).begin;
  last_places_ = {start + rows_of(batch) * piece / pieces[batch],
                  start + rows_of(batch) * (piece + 1) / pieces[batch]};
}

Shard::Step Shard::At(int64_t step) const {
  const int64_t batch = first_batch_ + step * world_size_ + rank_;
  const bool whole = step < whole_steps_;
  return {.rows = sampler_.order().RowsAt(whole ? sampler_.PlacesOf(batch) : *last_places_),
          .opens_epoch = batch == 0,
          .rows_repeated = !whole && last_is_repeat_ ? 1 : 0,
          .rows_dropped = rank_ == 0 && step + 1 == steps() ? rows_dropped_ : 0};
}

}  // namespace textmill
