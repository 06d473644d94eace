#ifndef TEXTMILL_SRC_PROFILE_PACKED_LIST_H_
#define TEXTMILL_SRC_PROFILE_PACKED_LIST_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "profile/archive.h"
#include "profile/number_kernels.h"
#include "textmill/buffer.h"

namespace textmill::tally {

// 64-bit words, stored chunk by chunk in only the bytes in which they differ. Copies share chunks.
class PackedList {
 public:
  static constexpr size_t kChunkWords = 1024;

  size_t size() const { return size_; }

  // From one to kChunkWords, with their RangeOfWords().
  void AppendChunk(std::span<const uint64_t> words, const WordRange& range);
  void Append(const PackedList& other);
  void ForEachChunk(absl::FunctionRef<void(std::span<uint64_t>)> visit) const;

  void Transfer(Archive& archive);

 private:
  // Word i is base + (the `width` bytes at i * width << shift).
  struct Chunk {
    std::shared_ptr<char[]> bytes;
    uint64_t base = 0;
    uint16_t count = 0;
    uint8_t width = 0;
    uint8_t shift = 0;
  };

  void Allocate(Chunk& chunk);

  std::vector<Chunk> chunks_;
  size_t size_ = 0;
  std::shared_ptr<Buffer<char>> block_;  // That the last chunks lie in, if any.
  const PackedList* filler_ = nullptr;   // Of that block. A copy must start its own.
};

}  // namespace textmill::tally

#endif  // TEXTMILL_SRC_PROFILE_PACKED_LIST_H_
