#include "batch/checksums.h"

#include <xxhash.h>

#include <algorithm>
#include <utility>

#include "core/short_format.h"
#include "core/status.h"
#include "textmill/buffer.h"

namespace textmill {
namespace {

constexpr size_t kSummedBlockBytes = size_t{256} << 10;
constexpr size_t kChecksumDigits = 8;

size_t SummedBlocksIn(size_t bytes) { return (bytes + kSummedBlockBytes - 1) / kSummedBlockBytes; }

absl::StatusOr<std::string> ChecksumOfBlock(const File& file, int64_t start, size_t bytes,
                                            size_t block) {
  const size_t before = block * kSummedBlockBytes;
  Buffer<char> content(std::min(kSummedBlockBytes, bytes - before));
  TEXTMILL_RETURN_IF_ERROR(file.ReadAt(start + static_cast<int64_t>(before), content));
  return ShortFormat("%08x", static_cast<uint32_t>(XXH3_64bits(content.data(), content.size())));
}

}  // namespace

absl::StatusOr<std::string> Checksums::Of(const File& file, int64_t start, int64_t bytes) {
  std::string text;
  for (size_t block = 0; block < SummedBlocksIn(bytes); ++block) {
    TEXTMILL_ASSIGN_OR_RETURN(const std::string sum, ChecksumOfBlock(file, start, bytes, block));
    text += sum;
  }
  return text;
}

Checksums::Checksums(std::string expected, int64_t start, int64_t bytes)
    : expected_(std::move(expected)),
      start_(start),
      bytes_(bytes),
      checked_(SummedBlocksIn(bytes)),
      unchecked_(checked_.size()) {}

absl::Status Checksums::Check(const File& file, size_t width, std::span<const RowRange> ranges) {
  if (unchecked_ == 0) return absl::OkStatus();
  for (const auto [begin, end] : ranges) {
    for (size_t block = begin * width / kSummedBlockBytes; block < SummedBlocksIn(end * width);
         ++block) {
      if (!checked_[block]) TEXTMILL_RETURN_IF_ERROR(CheckBlock(file, block));
    }
  }
  return absl::OkStatus();
}

absl::Status Checksums::CheckBlock(const File& file, size_t block) {
  TEXTMILL_ASSIGN_OR_RETURN(const std::string sum, ChecksumOfBlock(file, start_, bytes_, block));
  if (expected_.size() != checked_.size() * kChecksumDigits ||
      expected_.compare(block * kChecksumDigits, kChecksumDigits, sum) != 0) {
    return At(file.path(), absl::DataLossError(Concat(
                               "the block at byte ", start_ + block * kSummedBlockBytes,
                               " has a wrong checksum: the file is damaged, or from another run")));
  }
  if (!checked_[block].exchange(true)) --unchecked_;
  return absl::OkStatus();
}

}  // namespace textmill
