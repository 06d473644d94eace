// What the command does through textmill::arrow, if it is built with that.
#ifndef TEXTMILL_SRC_CLI_ARROW_FILES_H_
#define TEXTMILL_SRC_CLI_ARROW_FILES_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "textmill/dataset.h"

namespace textmill::cli {

// Files of every format.
absl::StatusOr<Dataset> OpenDataset(const Strings& patterns);

// Runs `prepare`, which writes the folder `prepared`, and then writes that to `out` as Parquet.
absl::Status PrepareParquet(absl::FunctionRef<absl::Status()> prepare, const std::string& prepared,
                            const std::string& out, const Monitor& monitor);

}  // namespace textmill::cli

#endif  // TEXTMILL_SRC_CLI_ARROW_FILES_H_
