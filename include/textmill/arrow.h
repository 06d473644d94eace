// What needs Apache Arrow's libraries. Link textmill::arrow for these functions: see
// docs/reading.md.
#ifndef TEXTMILL_ARROW_H_
#define TEXTMILL_ARROW_H_

#include <string>

#include "absl/status/statusor.h"
#include "textmill/dataset.h"
#include "textmill/export.h"
#include "textmill/monitor.h"
#include "textmill/options.h"

namespace textmill::arrow {

// As Dataset::FromPaths() and Dataset::FromBytes(), for all that they read and also for Parquet and
// for Arrow IPC streams and files.
TEXTMILL_API absl::StatusOr<Dataset> FromPaths(const Strings& patterns);
TEXTMILL_API Dataset FromBytes(std::string bytes, std::string name);

// Writes the rows that Prepare() left in the folder `prepared` to the folder `out`, as one Parquet
// file for each split.
//
// `out` appears whole or not at all. An empty folder or an earlier result there is replaced;
// anything else is left alone, with AlreadyExists.
TEXTMILL_API absl::Status WriteParquet(const std::string& prepared, const std::string& out,
                                       const Monitor& monitor = {});

}  // namespace textmill::arrow

#endif  // TEXTMILL_ARROW_H_
