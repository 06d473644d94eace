// The memory that one call works in, and the pool that a tokenizer lends it from.
#ifndef TEXTMILL_SRC_TOKENIZE_WORKSPACE_H_
#define TEXTMILL_SRC_TOKENIZE_WORKSPACE_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <thread>
#include <tuple>
#include <vector>

#include "tokenize/chunk_cache.h"
#include "tokenize/cut_scanner.h"
#include "tokenize/pipeline.h"
#include "tokenize/sequences.h"

namespace textmill::tokenize {

// A text, or an added token, in the window.
struct Segment {
  uint32_t end;    // In the window.
  uint32_t shift;  // From a place in the window to the place in the row, modulo 2^32.
  Span added_token;
  bool is_added_token;
  bool ends_row;
};

// A chunk whose words wait for the model.
struct NewChunk {
  uint32_t index;  // Among the unfound.
  uint32_t words_end;
};

class Workspace {
 public:
  static constexpr size_t kLatestNewChunks = 512;

  explicit Workspace(int bucket_bits);

  // A cache is made when first needed.
  template <class Cell>
  ChunkCache<Cell>& cache() {
    auto& cache = std::get<std::optional<ChunkCache<Cell>>>(caches_);
    return cache ? *cache : cache.emplace(bucket_bits_);
  }
  template <class Cell>
  Buffer<Cell>& new_cells() {
    return std::get<Buffer<Cell>>(new_cells_);
  }

  // Copies the cache of that kind, unless there is one here already.
  void TakeCacheFrom(const Workspace& other, bool offsets);

  // Gives back the memory that an unusually long text took.
  void Shrink();

  Window window{};
  Probes probes;
  Buffer<NewChunk> new_chunks;
  uint16_t latest_new_chunk[kLatestNewChunks] = {};  // By hash, its index among the unfound.
  Buffer<uint64_t> placed_cells;
  uint32_t cells_before_chunk[Window::kCapacity + 1];
  Buffer<Segment> segments;
  Scratch scratch;
  Sequences sequences;  // For calls on one text.
  size_t longest_text = 0;

 private:
  void Reserve();

  int bucket_bits_;
  std::tuple<std::optional<ChunkCache<uint32_t>>, std::optional<ChunkCache<uint64_t>>> caches_;
  std::tuple<Buffer<uint32_t>, Buffer<uint64_t>> new_cells_;
};

// Takes no lock, so a forked child can always use it. It holds a large cache for each core at
// most; further callers get a small one.
class WorkspacePool {
  struct Seat;
  struct Leave {
    void operator()(Seat* seat) const { seat->taken.store(false, std::memory_order_release); }
  };

 public:
  class Lease {
   public:
    explicit Lease(const WorkspacePool& pool);
    Lease(const Lease&) = delete;
    ~Lease();

    Workspace& operator*() const { return *workspace_; }
    Workspace* operator->() const { return workspace_; }

   private:
    std::unique_ptr<Seat, Leave> seat_;
    std::unique_ptr<Workspace> own_;
    Workspace* workspace_;
  };

  WorkspacePool();

  // Called before `threads` share `bytes` of text. Their caches start as copies of the caller's, so
  // that known words are not worked out again. False until there has been enough text to repay
  // that.
  bool PrepareThreads(size_t threads, size_t bytes, bool offsets) const;

 private:
  struct alignas(128) Seat {
    bool Take() {
      return !taken.load(std::memory_order_relaxed) &&
             !taken.exchange(true, std::memory_order_acquire);
    }

    std::atomic<bool> taken;
    std::unique_ptr<Workspace> workspace;
    alignas(128) std::atomic<std::thread::id> last_user;  // Other threads read this all the time.
  };

  Seat* TakeSeat() const;

  size_t large_seats_;
  mutable std::vector<Seat> seats_;
  mutable std::atomic<size_t> bytes_unshared_ = 0;
  mutable std::atomic<size_t> seats_prepared_[2] = {1, 1};  // Without offsets, and with them.
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_WORKSPACE_H_
