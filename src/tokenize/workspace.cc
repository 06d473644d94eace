#include "tokenize/workspace.h"

#include <algorithm>
#include <utility>

#include "core/thread_pool.h"

namespace textmill::tokenize {
namespace {

constexpr int kLargeBucketBits = 16;
constexpr int kSmallBucketBits = 10;
constexpr size_t kSmallSeats = 16;
constexpr size_t kBytesWorthACache = size_t{256} << 10;
constexpr size_t kBytesThatGainLittle = size_t{32} << 10;  // Of each batch, by being shared.
constexpr size_t kLongestUsualText = size_t{1} << 16;

}  // namespace

Workspace::Workspace(int bucket_bits) : bucket_bits_(bucket_bits) { Reserve(); }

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

void Workspace::TakeCacheFrom(const Workspace& other, bool offsets) {
  const auto copy = [](const auto& from, auto& to) {
    if (from && !to) to.emplace(*from);
  };
  if (bucket_bits_ != other.bucket_bits_) return;
  offsets ? copy(std::get<1>(other.caches_), std::get<1>(caches_))
          : copy(std::get<0>(other.caches_), std::get<0>(caches_));
}

void Workspace::Shrink() {
  if (std::exchange(longest_text, 0) > kLongestUsualText) scratch = Scratch();
  if (sequences.ids.capacity() > kLongestUsualText * 4) sequences = Sequences();
}

WorkspacePool::WorkspacePool() : large_seats_(CoreCount()), seats_(large_seats_ + kSmallSeats) {
  seats_[0].workspace = std::make_unique<Workspace>(kLargeBucketBits);
  seats_[0].workspace->cache<uint32_t>();
}

bool WorkspacePool::PrepareThreads(size_t threads, size_t bytes, bool offsets) const {
  const size_t count = std::min(threads, large_seats_);
  if (seats_prepared_[offsets] >= count) return true;
  bytes_unshared_ += bytes - std::min(bytes, kBytesThatGainLittle);
  if (bytes_unshared_ < kBytesWorthACache) return false;
  seats_prepared_[offsets] = count;
  const Lease source(*this);
  ParallelFor(count, count, [&](size_t index, size_t) {
    const std::unique_ptr<Seat, Leave> seat(seats_[index].Take() ? &seats_[index] : nullptr);
    if (seat && !seat->workspace) seat->workspace = std::make_unique<Workspace>(kLargeBucketBits);
    if (seat) seat->workspace->TakeCacheFrom(*source, offsets);
    return absl::OkStatus();
  }).IgnoreError();
  return true;
}

WorkspacePool::Seat* WorkspacePool::TakeSeat() const {
  // A thread goes back to its last seat, whose cache is still in its core's.
  const std::thread::id self = std::this_thread::get_id();
  for (Seat& seat : std::span(seats_).first(large_seats_)) {
    const std::thread::id user = seat.last_user.load(std::memory_order_relaxed);
    if (user == self && seat.Take()) return &seat;
    if (user == std::thread::id()) break;
  }
  for (Seat& seat : seats_) {
    if (!seat.Take()) continue;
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
