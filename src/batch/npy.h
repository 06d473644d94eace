// NumPy's file format, for arrays of one dimension. Versions 1 to 3 are read, and 1 is written.
#ifndef TEXTMILL_SRC_BATCH_NPY_H_
#define TEXTMILL_SRC_BATCH_NPY_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "batch/stored_array.h"

namespace textmill {

// "NAME.npy", with the bytes that are awkward in a file's name written as %XX.
std::string NpyFileName(std::string_view name);

// An empty array in a new file, which is valid once FinishNpy() has run.
absl::StatusOr<StoredArray> CreateNpy(const std::string& path, DType dtype);

// Writes the header, and waits until the whole file is on the disk.
absl::Status FinishNpy(const StoredArray& array);

// DataLoss unless the file is whole and holds `dtype`.
absl::StatusOr<StoredArray> OpenNpy(const std::string& path, DType dtype);

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_NPY_H_
