#include "cli/arrow_files.h"

#include "core/status.h"

#ifdef TEXTMILL_HAS_ARROW

#include "arrow/parquet_folder.h"
#include "textmill/arrow.h"

namespace textmill::cli {

absl::StatusOr<Dataset> OpenDataset(const Strings& patterns) { return arrow::FromPaths(patterns); }

absl::Status PrepareParquet(absl::FunctionRef<absl::Status()> prepare, const std::string& prepared,
                            const std::string& out, const Monitor& monitor) {
  TEXTMILL_RETURN_IF_ERROR(CheckParquetFolder(prepared, out));
  TEXTMILL_RETURN_IF_ERROR(prepare());
  return arrow::WriteParquet(prepared, out, monitor);
}

}  // namespace textmill::cli

#else

#include "dataset/parts.h"

namespace textmill::cli {
namespace {

absl::Status NoArrow() {
  return absl::UnimplementedError(
      "this command was built without Apache Arrow; for Parquet and Arrow files, use the Python "
      "package with pyarrow, or build the command with TEXTMILL_ARROW");
}

}  // namespace

absl::StatusOr<Dataset> OpenDataset(const Strings& patterns) {
  return DatasetAccess::FromPaths(patterns, [](std::unique_ptr<StoredBytes> stored, Format) {
    return At(stored->name(), NoArrow());
  });
}

absl::Status PrepareParquet(absl::FunctionRef<absl::Status()>, const std::string&,
                            const std::string&, const Monitor&) {
  return NoArrow();
}

}  // namespace textmill::cli

#endif
