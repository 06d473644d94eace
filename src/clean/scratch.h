#ifndef TEXTMILL_SRC_CLEAN_SCRATCH_H_
#define TEXTMILL_SRC_CLEAN_SCRATCH_H_

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "textmill/buffer.h"

namespace textmill::clean {

// The steps read and write up to this many bytes past the end of their own buffers.
inline constexpr size_t kSlack = 128;

// Uninitialized memory that is not allocated unless more than kFew values are wanted, since a call
// for one short row would spend most of its time on that.
template <class T, size_t kFew>
class Scratch {
 public:
  Scratch() {}  // NOLINT(modernize-use-equals-default): that might fill `few_`.
  Scratch(const Scratch&) = delete;

  // Does not keep the values.
  T* Reserve(size_t count) {
    if (count > kFew) {
      many_.reserve(count);
      data_ = many_.data();
    }
    return data_;
  }
  T* data() const { return data_; }

 private:
  T few_[kFew];
  Buffer<T> many_;
  T* data_ = few_;
};

// A bit for each byte of a text.
class Bitmap {
 public:
  static constexpr size_t BlocksFor(size_t bytes) { return (bytes + 63) / 64; }

  // Returns the words for the caller to fill: one for each block of 64 bytes. Zeros follow them.
  uint64_t* Reset(size_t bytes) {
    blocks_ = BlocksFor(bytes);
    uint64_t* const words = words_.Reserve(blocks_ + 1);
    words[blocks_] = 0;
    return words;
  }

  size_t blocks() const { return blocks_; }
  uint64_t* words() const { return words_.data(); }

  void Set(size_t offset, bool value) {
    uint64_t& word = words()[offset / 64];
    word = (word & ~(uint64_t{1} << offset % 64)) | static_cast<uint64_t>(value) << offset % 64;
  }

  // How many bits in a row are set from `offset` on, up to 64.
  size_t RunFrom(size_t offset) const {
    const uint64_t* const word = &words()[offset / 64];
    return std::countr_one(word[0] >> offset % 64 | word[1] << 1 << (63 - offset % 64));
  }

  // The first bit that is set from `offset` on, or the end of the last block.
  size_t Next(size_t offset) const {
    size_t block = offset / 64;
    uint64_t bits = words()[block] & ~uint64_t{0} << offset % 64;
    while (bits == 0) {
      if (++block >= blocks_) return blocks_ * 64;
      bits = words()[block];
    }
    return block * 64 + std::countr_zero(bits);
  }

  // Whether `visit(offset)` holds for each bit that is set. Clears those that it visits.
  template <class Visitor>
  bool AllInAnyOrder(Visitor visit) {
    // Words wait in a queue until they are empty, so that no branch depends on their bits.
    constexpr size_t kTileBlocks = 256;
    size_t queue[kTileBlocks];
    uint64_t* const bits = words();
    for (size_t block = 0; block < blocks_;) {
      size_t waiting = 0;
      for (const size_t end = std::min(block + kTileBlocks, blocks_); block < end; ++block) {
        queue[waiting] = block;
        waiting += bits[block] != 0 ? 1 : 0;
      }
      while (waiting != 0) {
        for (const size_t next : std::span(queue, std::exchange(waiting, 0))) {
          const uint64_t word = bits[next];
          bits[next] = word & (word - 1);
          queue[waiting] = next;
          waiting += (word & (word - 1)) != 0 ? 1 : 0;
          if (!visit(next * 64 + std::countr_zero(word))) return false;
        }
      }
    }
    return true;
  }

 private:
  Scratch<uint64_t, 32> words_;
  size_t blocks_ = 0;
};

}  // namespace textmill::clean

#endif  // TEXTMILL_SRC_CLEAN_SCRATCH_H_
