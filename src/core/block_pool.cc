// The pool behind Buffer. Reusing a block saves the page faults of fresh memory, which would cost
// more than filling it. It takes no lock, so a forked child can always use it.
#include <sched.h>
#include <sys/mman.h>

#include <atomic>
#include <bit>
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

std::atomic<void*> idle_blocks[std::bit_width(kLargestPooled)][kBlocksPerSize];
std::atomic<size_t> idle_bytes;

bool IsPooled(size_t bytes) { return kMostIdleBytes != 0 && bytes <= kLargestPooled; }

// Each core starts its search elsewhere, and so mostly gets back blocks that are in its own cache.
size_t FirstSlotOfThisCore() { return static_cast<size_t>(sched_getcpu()) * 9; }

std::atomic<void*>& SlotAt(size_t bytes, size_t slot) {
  return idle_blocks[std::countr_zero(bytes | kLargestPooled)][slot % kBlocksPerSize];
}

std::align_val_t AlignmentFor(size_t bytes) {
  return std::align_val_t{bytes >= kHugePage ? kHugePage : kAlignment};
}

}  // namespace

Block AcquireBlock(size_t min_bytes) {
  size_t bytes = min_bytes;
  if (IsPooled(bytes)) {
    bytes = std::bit_ceil(std::max(bytes, kAlignment));
    for (size_t step = 0, first = FirstSlotOfThisCore(); step < kBlocksPerSize; ++step) {
      std::atomic<void*>& slot = SlotAt(bytes, first + step);
      if (slot.load(std::memory_order_relaxed) == nullptr) continue;
      if (void* data = slot.exchange(nullptr, std::memory_order_acquire)) {
        idle_bytes.fetch_sub(bytes, std::memory_order_relaxed);
        return {data, bytes};
      }
    }
  }
  const Block block{::operator new(bytes, AlignmentFor(bytes)), bytes};
  if (bytes >= kHugePage) madvise(block.data, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  return block;
}

void ReleaseBlock(Block block) noexcept {
  if (IsPooled(block.bytes)) {
    const size_t before = idle_bytes.fetch_add(block.bytes, std::memory_order_relaxed);
    if (before + block.bytes <= kMostIdleBytes) {
      for (size_t step = 0, first = FirstSlotOfThisCore(); step < kBlocksPerSize; ++step) {
        std::atomic<void*>& slot = SlotAt(block.bytes, first + step);
        void* expected = slot.load(std::memory_order_relaxed);
        if (expected == nullptr &&
            slot.compare_exchange_strong(expected, block.data, std::memory_order_release)) {
          return;
        }
      }
    }
    idle_bytes.fetch_sub(block.bytes, std::memory_order_relaxed);
  }
  ::operator delete(block.data, AlignmentFor(block.bytes));
}

}  // namespace textmill::internal
