#ifndef TEXTMILL_CAPI_TENSOR_H_
#define TEXTMILL_CAPI_TENSOR_H_

#include <span>
#include <string_view>

#include "boundary.h"
#include "textmill/tensor.h"

namespace textmill::capi {

// Borrows the numbers. `argument` stands for `tensor` in errors.
inline absl::StatusOr<Tensor> CheckTensor(const textmill_tensor* tensor,
                                          std::string_view argument) {
  if (tensor == nullptr) return Missing(argument);
  if (tensor->data == nullptr && tensor->size != 0) return Missing(Concat(argument, "->data"));
  TEXTMILL_ASSIGN_OR_RETURN(const std::span shape,
                            CheckedSpan(tensor->shape, tensor->rank, Concat(argument, "->shape")));
  if (tensor->dtype < TEXTMILL_UINT8 || tensor->dtype > TEXTMILL_INT16) {
    return InvalidArgument(argument, "->dtype is not a type of numbers");
  }
  return Tensor::Of(static_cast<DType>(tensor->dtype), tensor->data, tensor->size, shape);
}

}  // namespace textmill::capi

#endif  // TEXTMILL_CAPI_TENSOR_H_
