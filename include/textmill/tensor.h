#ifndef TEXTMILL_TENSOR_H_
#define TEXTMILL_TENSOR_H_

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <variant>
#include <vector>

namespace textmill {

// Row-major numbers that a caller hands in: int32_t, int64_t, float or double. With no `shape` they
// are a vector. Whatever takes a tensor checks that its shape fits its values.
class Tensor {
 public:
  using Values = std::variant<std::span<const int32_t>, std::span<const int64_t>,
                              std::span<const float>, std::span<const double>>;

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

  const Values& values() const { return values_; }
  const std::vector<int64_t>& shape() const { return shape_; }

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
