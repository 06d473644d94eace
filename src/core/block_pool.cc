// The pool behind Buffer. Reusing a block saves the page faults of fresh memory, which would cost
// more than filling it. It takes no lock, so a forked child can always use it.
#include <sched.h>
#include <sys/mman.h>

#include <atomic>
#include <bit>
#include <iterator>
#include <new>

#include "textmill/buffer.h"

namespace textmill::internal {
namespace {

constexpr size_t kAlignment = 64;
constexpr size_t kHugePage = size_t{2} << 20;
constexpr size_t kLargestPooled = size_t{16} << 20;
constexpr size_t kBlocksPerSize = 16;
#ifndef __has_feature
#define __has_feature(feature) 0  // GCC before 14.
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
constexpr size_t kMostIdleBytes = 0;  // Reuse would hide errors from the sanitizer.
#else
constexpr size_t kMostIdleBytes = size_t{48} << 20;
#endif

bool IsPooled(size_t bytes) { return kMostIdleBytes != 0 && bytes <= kLargestPooled; }

// Idle blocks, whose sizes are powers of two. Cores that share a shelf start their search at
// different slots, and so mostly get back the blocks that are in their own cache.
template <size_t kLargest, size_t kMostBytes>
class alignas(128) Shelf {
 public:
  void* Take(size_t bytes, size_t core) {
    for (size_t step = 0; step < kBlocksPerSize && bytes <= kLargest; ++step) {
      std::atomic<void*>& slot = SlotAt(bytes, core, step);
      if (slot.load(std::memory_order_relaxed) == nullptr) continue;
      if (void* data = slot.exchange(nullptr, std::memory_order_acquire)) {
        bytes_.fetch_sub(bytes, std::memory_order_relaxed);
        return data;
      }
    }
    return nullptr;
  }

  // False if there is no room.
  bool Put(Block block, size_t core) {
    if (block.bytes > kLargest) return false;
    if (bytes_.fetch_add(block.bytes, std::memory_order_relaxed) + block.bytes <= kMostBytes) {
      for (size_t step = 0; step < kBlocksPerSize; ++step) {
        std::atomic<void*>& slot = SlotAt(block.bytes, core, step);
        void* expected = slot.load(std::memory_order_relaxed);
        if (expected == nullptr &&
            slot.compare_exchange_strong(expected, block.data, std::memory_order_release)) {
          return true;
        }
      }
    }
    bytes_.fetch_sub(block.bytes, std::memory_order_relaxed);
    return false;
  }

 private:
  std::atomic<void*>& SlotAt(size_t bytes, size_t core, size_t step) {
    return slots_[std::countr_zero(bytes | kLargest)][(core * 9 + step) % kBlocksPerSize];
  }

  std::atomic<void*> slots_[std::bit_width(kLargest)][kBlocksPerSize] = {};
  std::atomic<size_t> bytes_ = 0;
};

constinit Shelf<kLargestPooled, kMostIdleBytes> common_shelf;

// For small blocks, even the search of a shared shelf would cost too much.
auto& ShelfOf(size_t core) {
  static constinit Shelf<size_t{512} << 10, size_t{2} << 20> shelves[16];
  return shelves[core % std::size(shelves)];
}

std::align_val_t AlignmentFor(size_t bytes) {
  return std::align_val_t{bytes >= kHugePage ? kHugePage : kAlignment};
}

}  // namespace

Block AcquireBlock(size_t min_bytes) {
  size_t bytes = min_bytes;
  if (IsPooled(bytes)) {
    bytes = std::bit_ceil(std::max(bytes, kAlignment));
    const auto core = static_cast<size_t>(sched_getcpu());
    if (void* data = ShelfOf(core).Take(bytes, core)) return {data, bytes};
    if (void* data = common_shelf.Take(bytes, core)) return {data, bytes};
  }
  const Block block{::operator new(bytes, AlignmentFor(bytes)), bytes};
  if (bytes >= kHugePage) madvise(block.data, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  return block;
}

void ReleaseBlock(Block block) noexcept {
  if (IsPooled(block.bytes)) {
    const auto core = static_cast<size_t>(sched_getcpu());
    if (ShelfOf(core).Put(block, core) || common_shelf.Put(block, core)) return;
  }
  ::operator delete(block.data, AlignmentFor(block.bytes));
}

}  // namespace textmill::internal
