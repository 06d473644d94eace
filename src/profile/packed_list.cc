#include "profile/packed_list.h"

#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cstring>

namespace textmill::tally {
namespace {

// One call costs less than a fault for each page. Where it fails, the faults come as usual.
void TouchPages([[maybe_unused]] char* data, [[maybe_unused]] size_t size) {
#ifdef MADV_POPULATE_WRITE
  const size_t before = reinterpret_cast<uintptr_t>(data) % getpagesize();
  madvise(data - before, before + size, MADV_POPULATE_WRITE);
#endif
}

}  // namespace

void PackedList::Allocate(Chunk& chunk) {
  constexpr size_t kBlockBytes = size_t{128} << 10;
  // Each word is stored and loaded as eight bytes, so the last needs room after it.
  const size_t size = size_t{chunk.count} * chunk.width + sizeof(uint64_t);
  const bool fits = filler_ == this && block_ && block_->size() + size <= block_->capacity();
  // A short list would waste much of a block.
  if (!fits && size_ * chunk.width < 2 * kBlockBytes) {
    chunk.bytes = std::make_shared_for_overwrite<char[]>(size);
  } else {
    if (!fits) {
      block_ = std::make_shared<Buffer<char>>();
      filler_ = this;
      block_->reserve(kBlockBytes);
      TouchPages(block_->data(), kBlockBytes);
    }
    chunk.bytes = {block_, block_->end()};
    block_->resize(block_->size() + size);
  }
  std::memset(chunk.bytes.get() + size - sizeof(uint64_t), 0, sizeof(uint64_t));
}

void PackedList::AppendChunk(std::span<const uint64_t> words, const WordRange& range) {
  const auto [least, most, varying] = range;
  const int shift = std::countr_zero(varying) % 64;
  const size_t width = (std::bit_width((most - least) >> shift) + 7) / 8;
  Chunk chunk{.bytes = nullptr,
              .base = least,
              .count = static_cast<uint16_t>(words.size()),
              .width = static_cast<uint8_t>(width),
              .shift = static_cast<uint8_t>(shift)};
  Allocate(chunk);
  char* out = chunk.bytes.get();
  for (const uint64_t word : words) {
    const uint64_t stored = (word - least) >> shift;
    std::memcpy(out, &stored, sizeof(stored));
    out += width;
  }
  chunks_.push_back(std::move(chunk));
  size_ += words.size();
}

void PackedList::Append(const PackedList& other) {
  chunks_.insert(chunks_.end(), other.chunks_.begin(), other.chunks_.end());
  size_ += other.size_;
}

void PackedList::ForEachChunk(absl::FunctionRef<void(std::span<uint64_t>)> visit) const {
  uint64_t storage[kChunkWords];
  for (const Chunk& chunk : chunks_) {
    const std::span<uint64_t> words(storage, chunk.count);
    const size_t width = chunk.width;
    const uint64_t base = chunk.base;
    const int shift = chunk.shift;
    const uint64_t mask = width == 0 ? 0 : ~uint64_t{0} >> (64 - 8 * width);
    const char* in = chunk.bytes.get();
    for (uint64_t& word : words) {
      uint64_t stored = 0;
      std::memcpy(&stored, in, sizeof(stored));
      word = base + ((stored & mask) << shift);
      in += width;
    }
    visit(words);
  }
}

void PackedList::Transfer(Archive& archive) {
  const size_t count = archive.Count(chunks_.size(), sizeof(Chunk::base));
  if (archive.loading()) chunks_.resize(count);
  for (Chunk& chunk : chunks_) {
    archive.Values(chunk.base, chunk.count, chunk.width, chunk.shift);
    archive.Require(chunk.count <= kChunkWords && chunk.width <= 8 && chunk.shift < 64);
    if (!archive.ok()) return;
    if (archive.loading()) {
      Allocate(chunk);
      size_ += chunk.count;
    }
    archive.Bytes(chunk.bytes.get(), size_t{chunk.count} * chunk.width);
  }
}

}  // namespace textmill::tally
