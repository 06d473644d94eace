#include "batch/stored_array.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "core/status.h"

namespace textmill {
namespace {

constexpr size_t kLargestDoubled = size_t{1} << 20;
constexpr int64_t kStretchElements = int64_t{1} << 15;

// Only this user can read it, and it goes when it is closed.
absl::StatusOr<File> CreateNamelessFile(const std::string& folder) {
  std::string description = "a temporary file in " + folder;
  std::string path = folder + "/textmill-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) return SystemError(errno, description);
  const absl::Cleanup closer = [descriptor] { close(descriptor); };
  unlink(path.c_str());
  return File::Duplicate(descriptor, std::move(description));
}

void CopyRanges(const char* elements, size_t width, std::span<const RowRange> ranges, char* out) {
  constexpr size_t kAhead = 12;  // Shuffled rows miss the cache, so their loads should overlap.
  for (size_t i = 0; i < ranges.size(); ++i) {
    if (i + kAhead < ranges.size()) __builtin_prefetch(elements + ranges[i + kAhead].begin * width);
    const size_t bytes = (ranges[i].end - ranges[i].begin) * width;
    if (bytes != 0) std::memcpy(out, elements + ranges[i].begin * width, bytes);
    out += bytes;
  }
}

}  // namespace

int64_t TotalLength(std::span<const RowRange> ranges) {
  int64_t total = 0;
  for (const RowRange& range : ranges) total += range.end - range.begin;
  return total;
}

std::string TemporaryFolder() {
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

StoredArray StoredArray::Viewing(const Field& field) {
  StoredArray array(field.dtype);
  array.size_ = static_cast<int64_t>(field.size());
  array.viewed_ = field.data;
  return array;
}

StoredArray StoredArray::InFile(DType dtype, File file, int64_t start, int64_t size) {
  StoredArray array(dtype);
  array.size_ = size;
  array.file_ = std::move(file);
  array.start_ = start;
  return array;
}

StoredArray StoredArray::Temporary(DType dtype, size_t memory_bytes, std::string folder) {
  StoredArray array(dtype);
  array.most_memory_ = memory_bytes;
  array.folder_ = std::move(folder);
  return array;
}

absl::Status StoredArray::Read(std::span<const RowRange> ranges, void* out) const {
  if (!narrow_) return ReadStored(ranges, out);
  Buffer<uint16_t> stored(TotalLength(ranges));
  TEXTMILL_RETURN_IF_ERROR(ReadStored(ranges, stored.data()));
  std::ranges::copy(stored, static_cast<int32_t*>(out));
  return absl::OkStatus();
}

absl::Status StoredArray::Write(int64_t first, const void* elements, int64_t count) {
  if (!narrow_) return WriteStored(first, elements, count);
  Buffer<uint16_t> stored(std::min(count, kStretchElements));
  for (int64_t done = 0; done < count; done += kStretchElements) {
    const uint32_t* const values = static_cast<const uint32_t*>(elements) + done;
    const int64_t size = std::min(count - done, kStretchElements);
    uint32_t all_bits = 0;
    for (uint16_t* out = stored.data(); const uint32_t value : std::span(values, size)) {
      *out++ = static_cast<uint16_t>(value);
      all_bits |= value;
    }
    if (all_bits > UINT16_MAX) {
      TEXTMILL_RETURN_IF_ERROR(Widen());
      return WriteStored(first + done, values, count - done);
    }
    TEXTMILL_RETURN_IF_ERROR(WriteStored(first + done, stored.data(), size));
  }
  return absl::OkStatus();
}

absl::Status StoredArray::Widen() {
  StoredArray wide = Temporary(dtype_, most_memory_, folder_);
  Buffer<int32_t> values(kStretchElements);
  for (int64_t first = 0; first < size_; first += kStretchElements) {
    const int64_t end = std::min(size_, first + kStretchElements);
    TEXTMILL_RETURN_IF_ERROR(Read({first, end}, values.data()));
    TEXTMILL_RETURN_IF_ERROR(wide.WriteStored(first, values.data(), end - first));
  }
  *this = std::move(wide);
  return absl::OkStatus();
}

absl::Status StoredArray::ReadStored(std::span<const RowRange> ranges, void* out) const {
  const size_t width = this->width();
  char* cursor = static_cast<char*>(out);
  if (!file_) {
    CopyRanges(viewed_ ? static_cast<const char*>(viewed_.get()) : memory_.data(), width, ranges,
               cursor);
    return absl::OkStatus();
  }
  if (checksums_) TEXTMILL_RETURN_IF_ERROR(checksums_->Check(*file_, width, ranges));
  if (map_ && map_->Copy(*file_, start_, width, ranges, cursor)) return absl::OkStatus();
  for (const RowRange& range : ranges) {
    const size_t length = (range.end - range.begin) * width;
    TEXTMILL_RETURN_IF_ERROR(file_->ReadAt(start_ + range.begin * width, {cursor, length}));
    cursor += length;
  }
  return absl::OkStatus();
}

absl::Status StoredArray::WriteStored(int64_t first, const void* elements, int64_t count) {
  if (count == 0) return absl::OkStatus();
  const size_t width = this->width();
  const bool grows = first + count > size_;
  if (!file_ && (first + count) * width > most_memory_) {
    TEXTMILL_RETURN_IF_ERROR(MoveToTemporaryFile());
  }
  if (file_) {
    TEXTMILL_RETURN_IF_ERROR(file_->WriteAt(start_ + first * width,
                                            {static_cast<const char*>(elements), count * width}));
  } else {
    // Pages cost nothing until they are written, while doubling would write each of them twice.
    if ((first + count) * width > kLargestDoubled) memory_.reserve(most_memory_);
    if (grows) memory_.resize((first + count) * width);
    std::memcpy(memory_.data() + first * width, elements, count * width);
  }
  if (grows) size_ = first + count;
  return absl::OkStatus();
}

absl::Status StoredArray::Load() {
  Buffer<char> loaded(bytes());
  const RowRange all{0, size_};
  TEXTMILL_RETURN_IF_ERROR(ReadStored({&all, 1}, loaded.data()));
  memory_ = std::move(loaded);
  file_.reset();
  return absl::OkStatus();
}

absl::Status StoredArray::Map() {
  TEXTMILL_ASSIGN_OR_RETURN(map_, FileMap::Of(*file_, start_ + bytes()));
  return absl::OkStatus();
}

absl::Status StoredArray::MoveToTemporaryFile() {
  TEXTMILL_ASSIGN_OR_RETURN(File file, CreateNamelessFile(folder_));
  TEXTMILL_RETURN_IF_ERROR(file.Write({memory_.data(), memory_.size()}));
  file_ = std::move(file);
  memory_ = {};
  return absl::OkStatus();
}

}  // namespace textmill
