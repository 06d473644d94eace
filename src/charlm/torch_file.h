// PyTorch's two containers, as far as is needed to reach the saved object. Tensors are not read.
#ifndef TEXTMILL_SRC_CHARLM_TORCH_FILE_H_
#define TEXTMILL_SRC_CHARLM_TORCH_FILE_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "charlm/pickle.h"
#include "dataset/byte_stream.h"

namespace textmill::charlm {

bool StartsAsTorchFile(std::string_view head);

// DataLoss if the file is damaged or cut short, even if only in its tensors.
absl::StatusOr<Pickle> ReadTorchObject(const StoredBytes& stored);

}  // namespace textmill::charlm

#endif  // TEXTMILL_SRC_CHARLM_TORCH_FILE_H_
