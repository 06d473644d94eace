#include "profile/packed_list.h"

#include <bit>
#include <cstring>

namespace textmill::tally {

// Each word is stored and loaded as eight bytes, so the last needs room after it.
void PackedList::Chunk::Allocate() {
  const size_t size = size_t{count} * width;
  bytes = std::make_shared_for_overwrite<char[]>(size + sizeof(uint64_t));
  std::memset(bytes.get() + size, 0, sizeof(uint64_t));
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
  chunk.Allocate();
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
      chunk.Allocate();
      size_ += chunk.count;
    }
    archive.Bytes(chunk.bytes.get(), size_t{chunk.count} * chunk.width);
  }
}

}  // namespace textmill::tally
