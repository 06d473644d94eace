#ifndef TEXTMILL_SRC_CLEAN_SCRATCH_H_
#define TEXTMILL_SRC_CLEAN_SCRATCH_H_

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>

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

inline constexpr size_t kTileBlocks = 256;

// The words of a tile that still have bits. Going over these in rounds, with a bit or so of each in
// a round, takes no branch that depends on the bits.
class NonzeroWords {
 public:
  NonzeroWords(const uint64_t* words, size_t count) : words_(words), count_(count) {
    std::iota(indices_, indices_ + count, 0);
  }

  // Call it before each round. Whether any is left.
  bool Refresh() {
    size_t kept = 0;
    for (const uint32_t index : indices()) {
      indices_[kept] = index;
      kept += words_[index] != 0 ? 1 : 0;
    }
    count_ = kept;
    return kept != 0;
  }

  std::span<const uint32_t> indices() const { return {indices_, count_}; }

 private:
  const uint64_t* words_;
  size_t count_;
  uint32_t indices_[kTileBlocks];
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

  bool Has(size_t offset) const { return (words()[offset / 64] >> offset % 64 & 1) != 0; }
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

  // Clears each bit that is set and calls `visit(offset)`, in no certain order.
  template <class Visitor>
  void TakeEach(Visitor visit) {
    for (size_t first = 0; first < blocks_; first += kTileBlocks) {
      uint64_t* const tile = words() + first;
      for (NonzeroWords waiting(tile, std::min(kTileBlocks, blocks_ - first)); waiting.Refresh();) {
        for (const size_t block : waiting.indices()) {
          const uint64_t word = tile[block];
          tile[block] = word & (word - 1);
          visit((first + block) * 64 + std::countr_zero(word));
        }
      }
    }
  }

 private:
  Scratch<uint64_t, 32> words_;
  size_t blocks_ = 0;
};

}  // namespace textmill::clean

#endif  // TEXTMILL_SRC_CLEAN_SCRATCH_H_
