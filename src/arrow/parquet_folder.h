// What writing a prepared folder as Parquet takes besides Arrow. Python's extension shares it.
#ifndef TEXTMILL_SRC_ARROW_PARQUET_FOLDER_H_
#define TEXTMILL_SRC_ARROW_PARQUET_FOLDER_H_

#include <cstddef>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "textmill/batch.h"
#include "textmill/monitor.h"

namespace textmill {

struct ParquetColumn {
  const Field* values;
  const Field* offsets;  // Null unless it is ragged.
};

// Writes one file after another.
class ParquetWriter {
 public:
  static constexpr char kNotWritten[] = "Parquet could not be written";

  virtual ~ParquetWriter() = default;

  // Adds a row group to the file, which the first call creates.
  virtual absl::Status Write(const std::string& path, size_t rows,
                             std::span<const ParquetColumn> columns) = 0;
  // Ends the file, with one entry of metadata.
  virtual absl::Status Close(const std::string& key, const std::string& value) = 0;
};

// Fails as WriteParquetFolder() would for these paths. For before the rows are prepared.
absl::Status CheckParquetFolder(const std::string& prepared, const std::string& out);

// As arrow::WriteParquet().
absl::Status WriteParquetFolder(const std::string& prepared, const std::string& out,
                                ParquetWriter& writer, const Monitor& monitor);

}  // namespace textmill

#endif  // TEXTMILL_SRC_ARROW_PARQUET_FOLDER_H_
