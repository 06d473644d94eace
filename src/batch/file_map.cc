#include "batch/file_map.h"

#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "core/status.h"

namespace textmill {

absl::StatusOr<FileMap> FileMap::Of(const File& file, size_t bytes) {
  void* const pages = mmap(nullptr, bytes, PROT_READ, MAP_SHARED, file.descriptor(), 0);
  if (pages == MAP_FAILED) return SystemError(errno, file.path());
  FileMap map;
  map.pages_.reset(static_cast<char*>(pages), [bytes](char* start) { munmap(start, bytes); });
  map.bytes_ = bytes;
  return map;
}

bool FileMap::Copy(const File& file, int64_t start, size_t width, std::span<const RowRange> ranges,
                   char* out) const {
  std::array<iovec, 256> sources;
  const pid_t self = getpid();
  while (!ranges.empty()) {
    const size_t count = std::min(ranges.size(), sources.size());
    iovec target{out, 0};
    for (size_t i = 0; i < count; ++i) {
      const auto [begin, end] = ranges[i];
      sources[i] = {pages_.get() + start + begin * width, (end - begin) * width};
      target.iov_len += sources[i].iov_len;
    }
    const ssize_t copied = process_vm_writev(self, sources.data(), count, &target, 1, 0);
    if (copied != static_cast<ssize_t>(target.iov_len)) return false;
    out += copied;
    ranges = ranges.subspan(count);
  }
  // Past the end of a file, the rest of its last page reads as zeros.
  return file.RegularSize() >= static_cast<int64_t>(bytes_);
}

}  // namespace textmill
