#ifndef TEXTMILL_TEXT_COLUMN_H_
#define TEXTMILL_TEXT_COLUMN_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace textmill {

// A string as a pointer and a length, laid out as the C ABI's textmill_text.
struct TextRef {
  const char* data;
  size_t size;
};

// A borrowed view of many strings. Cheap to copy; what it points to must outlive it.
class TextColumn {
 public:
  TextColumn() = default;
  TextColumn(std::span<const TextRef> rows) : TextColumn(kRefs, rows.data(), rows.size()) {}
  TextColumn(std::span<const std::string_view> rows)
      : TextColumn(kViews, rows.data(), rows.size()) {}
  TextColumn(std::span<const std::string> rows) : TextColumn(kStrings, rows.data(), rows.size()) {}
  template <class Row>
  TextColumn(const std::vector<Row>& rows) : TextColumn(std::span<const Row>(rows)) {}

  // Arrow's layout: row i is data[offsets[i], offsets[i + 1]).
  TextColumn(const char* data, std::span<const int32_t> offsets)
      : TextColumn(kOffsets32, offsets.data(), offsets.empty() ? 0 : offsets.size() - 1, data) {}
  TextColumn(const char* data, std::span<const int64_t> offsets)
      : TextColumn(kOffsets64, offsets.data(), offsets.empty() ? 0 : offsets.size() - 1, data) {}

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  std::string_view operator[](size_t row) const {
    row += first_;
    switch (layout_) {
      case kRefs: {
        TextRef ref;  // Copied as bytes, because C callers pass a type of their own.
        std::memcpy(&ref, static_cast<const TextRef*>(rows_) + row, sizeof(ref));
        return {ref.data, ref.size};
      }
      case kViews:
        return static_cast<const std::string_view*>(rows_)[row];
      case kStrings:
        return static_cast<const std::string*>(rows_)[row];
      case kOffsets32:
        return Between(static_cast<const int32_t*>(rows_) + row);
      case kOffsets64:
        break;
    }
    return Between(static_cast<const int64_t*>(rows_) + row);
  }

  // Rows [begin, end).
  TextColumn Slice(size_t begin, size_t end) const {
    TextColumn slice = *this;
    slice.first_ += begin;
    slice.size_ = end - begin;
    return slice;
  }

 private:
  enum Layout : uint8_t { kRefs, kViews, kStrings, kOffsets32, kOffsets64 };

  TextColumn(Layout layout, const void* rows, size_t size, const char* data = nullptr)
      : layout_(layout), rows_(rows), data_(data), size_(size) {}

  template <class Offset>
  std::string_view Between(const Offset* offsets) const {
    return {data_ + offsets[0], static_cast<size_t>(offsets[1] - offsets[0])};
  }

  Layout layout_ = kRefs;
  const void* rows_ = nullptr;
  const char* data_ = nullptr;
  size_t first_ = 0;
  size_t size_ = 0;
};

}  // namespace textmill

#endif  // TEXTMILL_TEXT_COLUMN_H_
