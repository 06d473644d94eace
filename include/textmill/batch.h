#ifndef TEXTMILL_BATCH_H_
#define TEXTMILL_BATCH_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "textmill/buffer.h"
#include "textmill/text_column.h"

namespace textmill {

// The values are those of the C ABI's textmill_dtype. kUtf8 is bytes that spell text.
enum class DType : int32_t {
  kUtf8 = 0,
  kUint8 = 1,
  kInt32 = 2,
  kInt64 = 3,
  kFloat32 = 4,
  kFloat64 = 5,
  kInt8 = 6,
  kInt16 = 7
};

constexpr size_t SizeOf(DType dtype) {
  constexpr size_t kSizes[] = {1, 1, 4, 8, 4, 8, 1, 2};
  return kSizes[static_cast<size_t>(dtype)];
}

template <class T>
constexpr DType DTypeOf() {
  if constexpr (std::is_same_v<T, char>)
    return DType::kUtf8;
  else if constexpr (std::is_same_v<T, uint8_t>)
    return DType::kUint8;
  else if constexpr (std::is_same_v<T, int8_t>)
    return DType::kInt8;
  else if constexpr (std::is_same_v<T, int16_t>)
    return DType::kInt16;
  else if constexpr (std::is_same_v<T, int32_t>)
    return DType::kInt32;
  else if constexpr (std::is_same_v<T, int64_t>)
    return DType::kInt64;
  else if constexpr (std::is_same_v<T, float>)
    return DType::kFloat32;
  else {
    static_assert(std::is_same_v<T, double>, "not an element type of a Field");
    return DType::kFloat64;
  }
}

// A named, contiguous, row-major tensor. Copies share the memory and keep it alive.
struct Field {
  static constexpr size_t kMaxRank = 4;

  std::string name;
  DType dtype = DType::kUint8;
  size_t rank = 1;
  std::array<int64_t, kMaxRank> shape{};
  std::shared_ptr<void> data;  // Never null, even with no elements.
  // For a ragged field, the name of the int64 field that holds its rows + 1 offsets, which
  // count along the first axis.
  std::string splits;

  // Takes over `values`. With no `shape` the field is a vector.
  template <class T>
  static Field Of(std::string name, Buffer<T> values, std::initializer_list<size_t> shape = {}) {
    Field field{.name = std::move(name), .dtype = DTypeOf<T>()};
    field.shape[0] = static_cast<int64_t>(values.size());
    if (shape.size() != 0) field.rank = 0;
    for (const size_t extent : shape) field.shape[field.rank++] = static_cast<int64_t>(extent);
    values.reserve(1);
    auto owner = std::make_shared<Buffer<T>>(std::move(values));
    field.data = std::shared_ptr<void>(owner, owner->data());
    return field;
  }

  size_t size() const {
    size_t count = 1;
    for (size_t axis = 0; axis < rank; ++axis) count *= static_cast<size_t>(shape[axis]);
    return count;
  }

  // The elements, or none if they are not of type T.
  template <class T>
  std::span<const T> values() const {
    if (dtype != DTypeOf<T>()) return {};
    return {static_cast<const T*>(data.get()), size()};
  }
};

// How often something happened while a batch was made, such as "rows_cut".
struct Counter {
  std::string name;
  int64_t value = 0;
};

// What textmill hands to a model: named fields over the same rows, and counters.
class Batch {
 public:
  Batch() = default;
  explicit Batch(size_t rows) : rows_(rows) {}

  size_t rows() const { return rows_; }
  std::span<const Field> fields() const { return fields_; }
  std::span<const Counter> counters() const { return counters_; }

  // Null if there is no such field.
  const Field* Find(std::string_view name) const {
    for (const Field& field : fields_) {
      if (field.name == name) return &field;
    }
    return nullptr;
  }

  // The elements of a field, or none if it is absent or not of type T.
  template <class T>
  std::span<const T> Values(std::string_view name) const {
    const Field* field = Find(name);
    return field == nullptr ? std::span<const T>() : field->values<T>();
  }

  // One row of a dense or ragged field, or none if the field is absent or not of type T.
  template <class T>
  std::span<const T> Row(std::string_view name, size_t row) const {
    const std::span<const T> values = Values<T>(name);
    if (values.empty() || row >= rows_) return {};
    const std::span<const int64_t> splits = Values<int64_t>(Find(name)->splits);
    if (!splits.empty()) {
      const size_t depth = values.size() / splits.back();
      return values.subspan(splits[row] * depth, (splits[row + 1] - splits[row]) * depth);
    }
    const size_t width = values.size() / rows_;
    return values.subspan(row * width, width);
  }

  // The rows of a text field, or none if it is absent or not text.
  TextColumn Texts(std::string_view name = "text") const {
    const Field* field = Find(name);
    if (field == nullptr || field->dtype != DType::kUtf8) return {};
    return {field->values<char>().data(), Values<int64_t>(field->splits)};
  }

  // Zero if there is no such counter.
  int64_t counter(std::string_view name) const {
    for (const Counter& entry : counters_) {
      if (entry.name == name) return entry.value;
    }
    return 0;
  }

  void Add(Field field) { fields_.push_back(std::move(field)); }

  // Adds `values` as the ragged field `name`, and its offsets as the field `splits_name`.
  template <class T>
  void AddRagged(std::string name, Buffer<T> values, std::string splits_name,
                 Buffer<int64_t> splits) {
    Field field = Field::Of(std::move(name), std::move(values));
    field.splits = splits_name;
    Add(std::move(field));
    Add(Field::Of(std::move(splits_name), std::move(splits)));
  }

  // Adds `amount` to a counter, creating it if need be.
  void Count(std::string_view name, int64_t amount) {
    for (Counter& entry : counters_) {
      if (entry.name == name) {
        entry.value += amount;
        return;
      }
    }
    counters_.push_back({std::string(name), amount});
  }

 private:
  size_t rows_ = 0;
  std::vector<Field> fields_;
  std::vector<Counter> counters_;
};

}  // namespace textmill

#endif  // TEXTMILL_BATCH_H_
