#ifndef TEXTMILL_TENSOR_H_
#define TEXTMILL_TENSOR_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "textmill/batch.h"

namespace textmill {

// Row-major numbers that a caller hands in. With no `shape` they are a vector. Whatever takes a
// tensor checks that its shape fits its values.
class Tensor {
 public:
  using Values =
      std::variant<std::span<const uint8_t>, std::span<const int8_t>, std::span<const int16_t>,
                   std::span<const int32_t>, std::span<const int64_t>, std::span<const float>,
                   std::span<const double>>;

  // Borrows `values`.
  template <class T>
  explicit Tensor(std::span<const T> values, std::vector<int64_t> shape = {})
      : values_(values), shape_(std::move(shape)) {
    if (shape_.empty()) shape_.push_back(static_cast<int64_t>(values.size()));
  }

  // Takes over `values`.
  template <class T>
  explicit Tensor(std::vector<T> values, std::vector<int64_t> shape = {})
      : Tensor(std::make_shared<const std::vector<T>>(std::move(values)), std::move(shape)) {}

  // Borrows `size` elements of a type that is known only at run time. Text counts as uint8_t.
  static Tensor Of(DType dtype, const void* data, size_t size, std::span<const int64_t> shape) {
    const auto as = [&]<class T>(T /*element*/) {
      return Tensor(std::span(static_cast<const T*>(data), size), {shape.begin(), shape.end()});
    };
    switch (dtype) {
      case DType::kInt8:
        return as(int8_t{});
      case DType::kInt16:
        return as(int16_t{});
      case DType::kInt32:
        return as(int32_t{});
      case DType::kInt64:
        return as(int64_t{});
      case DType::kFloat32:
        return as(float{});
      case DType::kFloat64:
        return as(double{});
      default:
        return as(uint8_t{});
    }
  }

  // Borrows the field's memory.
  static Tensor Of(const Field& field) {
    return Of(field.dtype, field.data.get(), field.size(),
              std::span(field.shape).first(field.rank));
  }

  const Values& values() const { return values_; }
  const std::vector<int64_t>& shape() const { return shape_; }
  bool is_floating_point() const {
    return std::holds_alternative<std::span<const float>>(values_) ||
           std::holds_alternative<std::span<const double>>(values_);
  }

 private:
  template <class T>
  Tensor(std::shared_ptr<const std::vector<T>> owner, std::vector<int64_t> shape)
      : Tensor(std::span<const T>(*owner), std::move(shape)) {
    owner_ = std::move(owner);
  }

  Values values_;
  std::vector<int64_t> shape_;
  std::shared_ptr<const void> owner_;
};

}  // namespace textmill

#endif  // TEXTMILL_TENSOR_H_
