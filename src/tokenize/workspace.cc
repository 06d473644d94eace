#include "tokenize/workspace.h"

#include <utility>

#include "core/thread_pool.h"

namespace textmill::tokenize {
namespace {

constexpr int kLargeBucketBits = 16;
constexpr int kSmallBucketBits = 10;
constexpr size_t kSmallSeats = 16;
constexpr size_t kLongestUsualText = size_t{1} << 16;

}  // namespace

Workspace::Workspace(int bucket_bits) : bucket_bits_(bucket_bits) {
  cache<uint32_t>();
  Reserve();
}

// Enough that a query allocates nothing.
void Workspace::Reserve() {
  constexpr size_t kQuery = 1024;
  segments.reserve(kQuery / 8);
  new_chunks.reserve(kQuery / 2);
  new_cells<uint32_t>().reserve(kQuery * 2);
  sequences.ids.reserve(kQuery * 8);
  sequences.ends.reserve(1);
  scratch.model.text.reserve(kQuery * 4);
  scratch.model.words.reserve(kQuery / 2);
  scratch.model.tokens.reserve(kQuery);
  scratch.model.memory.reserve(kQuery * 4);
  scratch.normalizer.characters.reserve(kQuery);
  scratch.normalizer.sorted.reserve(kQuery);
  for (TextWriter& writer : scratch.normalizer.writers) writer.Reserve(kQuery);
  for (TextWriter& writer : scratch.writers) writer.Reserve(kQuery);
}

void Workspace::Shrink() {
  if (std::exchange(longest_text, 0) > kLongestUsualText) scratch = Scratch();
  if (sequences.ids.capacity() > kLongestUsualText * 4) sequences = Sequences();
}

WorkspacePool::WorkspacePool() : large_seats_(CoreCount()), seats_(large_seats_ + kSmallSeats) {
  seats_[0].workspace = std::make_unique<Workspace>(kLargeBucketBits);
}

WorkspacePool::Seat* WorkspacePool::TakeSeat() const {
  const auto take = [](Seat& seat) {
    return !seat.taken.load(std::memory_order_relaxed) &&
           !seat.taken.exchange(true, std::memory_order_acquire);
  };
  // A thread goes back to its last seat, whose cache is still in its core's.
  const std::thread::id self = std::this_thread::get_id();
  for (Seat& seat : std::span(seats_).first(large_seats_)) {
    const std::thread::id user = seat.last_user.load(std::memory_order_relaxed);
    if (user == self && take(seat)) return &seat;
    if (user == std::thread::id()) break;
  }
  for (Seat& seat : seats_) {
    if (!take(seat)) continue;
    seat.last_user.store(self, std::memory_order_relaxed);
    return &seat;
  }
  return nullptr;
}

WorkspacePool::Lease::Lease(const WorkspacePool& pool) : seat_(pool.TakeSeat()) {
  std::unique_ptr<Workspace>& workspace = seat_ ? seat_->workspace : own_;
  if (workspace == nullptr) {
    const bool large = seat_ && seat_.get() < &pool.seats_[pool.large_seats_];
    workspace = std::make_unique<Workspace>(large ? kLargeBucketBits : kSmallBucketBits);
  }
  workspace_ = workspace.get();
}

WorkspacePool::Lease::~Lease() { workspace_->Shrink(); }

}  // namespace textmill::tokenize
