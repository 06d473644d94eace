// What a Dataset is made of.
#ifndef TEXTMILL_SRC_DATASET_PARTS_H_
#define TEXTMILL_SRC_DATASET_PARTS_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "dataset/arrow_column.h"
#include "dataset/table_source.h"

namespace textmill {

// The parts of a dataset, such as its files.
struct Parts {
  size_t count = 1;
  int64_t total_bytes = -1;
  std::function<OpenedSource(size_t part, const ReadOptions&)> open;
};

// Opens a file whose `format` is kParquet or kArrow, which this library cannot do by itself.
using ArrowFileOpener = std::function<absl::StatusOr<std::shared_ptr<ArrowChunks>>(
    std::unique_ptr<StoredBytes> stored, Format format)>;

// How an error of such an opener starts, after the file's name.
constexpr const char* DamagedArrowFile(Format format) {
  return format == Format::kParquet ? "truncated, damaged or not Parquet"
                                    : "truncated, damaged or not Arrow IPC";
}

struct DatasetAccess {
  // As Dataset's own.
  static absl::StatusOr<Dataset> FromPaths(const Strings& patterns, ArrowFileOpener open_arrow);
  static Dataset FromBytes(std::string bytes, std::string name, ArrowFileOpener open_arrow);

  static absl::StatusOr<Parts> BeginPass(const Dataset& dataset, const ReadOptions& options);
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_PARTS_H_
