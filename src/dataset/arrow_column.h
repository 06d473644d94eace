// Reads the structs of Arrow's C data and stream interfaces. It needs no file reader.
#ifndef TEXTMILL_SRC_DATASET_ARROW_COLUMN_H_
#define TEXTMILL_SRC_DATASET_ARROW_COLUMN_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "textmill/arrow_abi.h"
#include "textmill/text_column.h"

namespace textmill {

// Owns one of Arrow's structs, which may be moved bit by bit.
template <class Struct>
class ArrowOwner {
 public:
  ArrowOwner() = default;
  explicit ArrowOwner(Struct* source) : value_(*source) { source->release = nullptr; }
  ArrowOwner(ArrowOwner&& other) noexcept : ArrowOwner(other.get()) {}
  ArrowOwner& operator=(ArrowOwner&& other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  ~ArrowOwner() {
    if (value_.release != nullptr) value_.release(&value_);
  }

  Struct* get() { return &value_; }
  const Struct& operator*() const { return value_; }

 private:
  Struct value_{};
};

// The chunks of a stream or a file.
class ArrowChunks {
 public:
  virtual ~ArrowChunks() = default;

  // For messages.
  virtual std::string name() const = 0;
  // Of a file as it is stored. Nothing for what has no size.
  virtual std::optional<int64_t> bytes_read() const { return std::nullopt; }

  virtual const ArrowSchema& schema() const = 0;
  // Says, before the first chunk, that only these children are needed, in rising order. True if the
  // schema and the chunks then have no others.
  virtual absl::StatusOr<bool> KeepOnly(std::span<const size_t> /*children*/) { return false; }
  // Nothing at the end.
  virtual absl::StatusOr<std::optional<ArrowOwner<ArrowArray>>> Next() = 0;
};

class ArrowStream final : public ArrowChunks {
 public:
  // Takes over `stream`, also on failure.
  static absl::StatusOr<std::shared_ptr<ArrowStream>> Take(ArrowArrayStream* stream);

  std::string name() const override { return "Arrow stream"; }
  const ArrowSchema& schema() const override { return *schema_; }
  absl::StatusOr<std::optional<ArrowOwner<ArrowArray>>> Next() override;

 private:
  absl::Status Check(int error_number);

  ArrowOwner<ArrowArrayStream> stream_;
  ArrowOwner<ArrowSchema> schema_;
};

// A view of one array, and of those nested in it.
class ArrowColumn {
 public:
  enum class Kind { kNull, kBool, kInteger, kFloat, kString, kList, kStruct, kDictionary, kOther };

  // Where a value is. `column` is null for a null.
  struct Value {
    const ArrowColumn* column = nullptr;
    int64_t row = 0;
    bool stray_index = false;  // It lies outside its dictionary, and `column` is null.
  };

  // Checks that the array has the buffers and children of its type. Offsets are trusted, since
  // the interface does not give the buffers' sizes.
  static absl::StatusOr<ArrowColumn> Of(const ArrowSchema& schema, const ArrowArray& array);

  static Kind KindOf(const ArrowSchema& schema);

  Kind kind() const { return kind_; }
  const std::string& format() const { return format_; }
  int64_t size() const { return array_->length; }

  // Follows `path`, the numbers of the children of nested structs, and any dictionary.
  Value Find(int64_t row, std::span<const size_t> path = {}) const;

  // Each takes a row that Find() gave, of a column of its kind.
  bool Bool(int64_t row) const { return Bit(1, row); }
  int64_t Integer(int64_t row) const;  // For the format "L", the bits of a uint64_t.
  double Float(int64_t row) const;
  std::string_view String(int64_t row) const;
  std::pair<int64_t, int64_t> ListRange(int64_t row) const;  // Of rows of items().

  const ArrowColumn& items() const { return children_[0]; }

  // The strings at `path` as they lie, if their layout is one of TextColumn's and none is null.
  std::optional<TextColumn> AsTextColumn(std::span<const size_t> path = {}) const;

 private:
  template <class T>
  const T* Elements(int buffer) const {
    return static_cast<const T*>(array_->buffers[buffer]) + array_->offset;
  }
  bool Bit(int buffer, int64_t row) const;
  bool HasNulls() const { return array_->null_count != 0 && array_->buffers[0] != nullptr; }
  // The start of a string or a list.
  int64_t Offset(int64_t row) const;

  const ArrowArray* array_ = nullptr;
  std::string format_;
  Kind kind_ = Kind::kOther;
  int64_t fixed_list_size_ = -1;
  std::vector<ArrowColumn> children_;  // For a dictionary, its values.
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_ARROW_COLUMN_H_
