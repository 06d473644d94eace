#ifndef TEXTMILL_BUFFER_H_
#define TEXTMILL_BUFFER_H_

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <limits>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

#include "textmill/export.h"

namespace textmill {
namespace internal {

struct Block {
  void* data = nullptr;
  size_t bytes = 0;
};

// Blocks are aligned to 64 bytes and come from a capped, process-wide pool.
TEXTMILL_API Block AcquireBlock(size_t min_bytes);
TEXTMILL_API void ReleaseBlock(Block block) noexcept;

}  // namespace internal

// A growable array in pooled memory. Unlike std::vector, it leaves new elements uninitialized.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  explicit Buffer(size_t size) { resize(size); }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer(std::move(other)).swap(*this);
    return *this;
  }
  ~Buffer() {
    if (block_.data != nullptr) internal::ReleaseBlock(block_);
  }

  T* data() { return static_cast<T*>(block_.data); }
  const T* data() const { return static_cast<const T*>(block_.data); }
  size_t size() const { return size_; }
  size_t capacity() const { return block_.bytes / sizeof(T); }
  bool empty() const { return size_ == 0; }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }
  T& operator[](size_t index) { return data()[index]; }
  const T& operator[](size_t index) const { return data()[index]; }
  T& back() { return data()[size_ - 1]; }
  const T& back() const { return data()[size_ - 1]; }

  // Growing keeps only the first size() elements.
  void reserve(size_t count) {
    if (count > capacity()) [[unlikely]] {
      Grow(count);
    }
  }
  void resize(size_t count) {
    reserve(count);
    size_ = count;
  }
  void clear() { size_ = 0; }
  void push_back(T value) {
    reserve(size_ + 1);
    data()[size_++] = value;
  }
  // `values` must not lie in this buffer.
  void append(std::span<const T> values) {
    if (values.empty()) return;
    reserve(size_ + values.size());
    std::memcpy(end(), values.data(), values.size_bytes());
    size_ += values.size();
  }
  void swap(Buffer& other) noexcept {
    std::swap(block_, other.block_);
    std::swap(size_, other.size_);
  }

 private:
  [[gnu::noinline]] void Grow(size_t count) {
    if (count > std::numeric_limits<size_t>::max() / 4 / sizeof(T)) throw std::bad_alloc();
    Buffer grown;
    grown.block_ = internal::AcquireBlock(std::max(count, 2 * capacity()) * sizeof(T));
    grown.size_ = size_;
    if (size_ != 0) std::memcpy(grown.data(), data(), size_ * sizeof(T));
    swap(grown);
  }

  internal::Block block_;
  size_t size_ = 0;
};

}  // namespace textmill

#endif  // TEXTMILL_BUFFER_H_
