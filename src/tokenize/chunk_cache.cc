#include "tokenize/chunk_cache.h"

#include <sys/mman.h>

#include <new>

namespace textmill::tokenize {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;
constexpr size_t kCacheLinePair = 128;

}  // namespace

CacheMemory::CacheMemory(size_t bytes, size_t zeroed_bytes)
    : alignment_(bytes >= kHugePage ? kHugePage : kCacheLinePair),
      data_(static_cast<char*>(::operator new(bytes, std::align_val_t{alignment_}))) {
  if (alignment_ == kHugePage) madvise(data_, bytes, MADV_HUGEPAGE);
  std::memset(data_, 0, zeroed_bytes);
}

CacheMemory::~CacheMemory() { ::operator delete(data_, std::align_val_t{alignment_}); }

}  // namespace textmill::tokenize
