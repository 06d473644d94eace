#include "dataset/marks.h"

#include <algorithm>

#include "unicode/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dataset/marks.cc"
#include <hwy/foreach_target.h>

#include "unicode/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace textmill::HWY_NAMESPACE {

static_assert(kBlockBytes == MarkBlock::kBytes);

void MarkBlocks(const char* text, size_t count, char delimiter, MarkBlock* blocks) {
  for (size_t i = 0; i < count; ++i, text += kBlockBytes) {
    MarkBlock block{};
    for (size_t lane = 0; lane < kBlockBytes; lane += hn::Lanes(ByteTag())) {
      const Bytes bytes = LoadBytes(text + lane);
      const ByteMask breaks = hn::Or(Is(bytes, '\n'), Is(bytes, '\r'));
      block.delimiters |= BitsOf(hn::Or(breaks, Is(bytes, delimiter))) << lane;
      block.quotes |= BitsOf(hn::Or(breaks, Is(bytes, '"'))) << lane;
    }
    blocks[i] = block;
  }
}

void MarkJsonBlocks(const char* text, size_t count, MarkBlock* blocks) {
  for (size_t i = 0; i < count; ++i, text += kBlockBytes) {
    uint64_t marks = 0;
    for (size_t lane = 0; lane < kBlockBytes; lane += hn::Lanes(ByteTag())) {
      const Bytes bytes = LoadBytes(text + lane);
      marks |= BitsOf(hn::Or(hn::Or(Is(bytes, '"'), Is(bytes, '\\')), InRange(bytes, 0, 0x1F)))
               << lane;
    }
    blocks[i].quotes = marks;
  }
}

}  // namespace textmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace textmill {

HWY_EXPORT(MarkBlocks);
HWY_EXPORT(MarkJsonBlocks);

void Marks::MarkWindow(const char* from) {
  const size_t count = std::min<size_t>(kWindowBlocks, (end_ - from) / MarkBlock::kBytes + 1);
  if (json_) {
    HWY_DYNAMIC_DISPATCH(MarkJsonBlocks)(from, count, blocks_);
  } else {
    HWY_DYNAMIC_DISPATCH(MarkBlocks)(from, count, delimiter_, blocks_);
  }
  window_ = reinterpret_cast<uintptr_t>(from);
  window_size_ = count * MarkBlock::kBytes;
}

}  // namespace textmill
#endif
