#ifndef TEXTMILL_SRC_CORE_TENSOR_SHAPE_H_
#define TEXTMILL_SRC_CORE_TENSOR_SHAPE_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "core/status.h"
#include "textmill/tensor.h"

namespace textmill {

// As "[2, 3]".
inline std::string ShapeText(std::span<const int64_t> shape) {
  std::string text;
  for (const int64_t extent : shape) text += Concat(text.empty() ? "" : ", ", extent);
  return Concat('[', text, ']');
}

// `name` stands for the tensor in the error.
inline absl::Status CheckShapeFitsValues(const Tensor& tensor, std::string_view name) {
  const size_t size = std::visit([](auto values) { return values.size(); }, tensor.values());
  size_t product = 1;
  bool possible = true;
  for (const int64_t extent : tensor.shape()) {
    possible &= extent >= 0 && !__builtin_mul_overflow(product, extent, &product);
  }
  if (possible && product == size) return absl::OkStatus();
  return InvalidArgument(name, ": ", size, " values do not make the shape ",
                         ShapeText(tensor.shape()));
}

}  // namespace textmill

#endif  // TEXTMILL_SRC_CORE_TENSOR_SHAPE_H_
