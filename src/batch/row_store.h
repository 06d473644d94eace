#ifndef TEXTMILL_SRC_BATCH_ROW_STORE_H_
#define TEXTMILL_SRC_BATCH_ROW_STORE_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "batch/layout.h"
#include "batch/stored_array.h"
#include "textmill/batch.h"
#include "textmill/task.h"

namespace textmill {

// Tokenized rows that can be read in any order: the arrays of a Layout, by name.
class RowStore {
 public:
  using Arrays = std::map<std::string, StoredArray, std::less<>>;

  RowStore(int64_t rows, Arrays arrays) : rows_(rows), arrays_(std::move(arrays)) {}

  // Shares the memory of `batch`. Not for writing.
  static RowStore Viewing(const Batch& batch);

  // A store with no rows, on the empty arrays that `make` gives.
  static absl::StatusOr<RowStore> Create(
      const Layout& layout, absl::FunctionRef<absl::StatusOr<StoredArray>(const FieldSpec&)> make);

  // As Create(), on StoredArray::Temporary().
  static absl::StatusOr<RowStore> Temporary(const Layout& layout, size_t memory_bytes,
                                            const std::string& folder);

  int64_t rows() const { return rows_; }
  int64_t bytes() const;
  Arrays& arrays() { return arrays_; }
  const Arrays& arrays() const { return arrays_; }
  StoredArray& array(std::string_view name) { return arrays_.find(name)->second; }
  const StoredArray& array(std::string_view name) const { return arrays_.find(name)->second; }

  // Puts rows at `first_row` and after. Unless they are appended, they must fit in the room of the
  // rows that they replace, and any room that is left over holds no valid rows.
  absl::Status Write(const Layout& layout, int64_t first_row, const Batch& batch);
  absl::Status Append(const Layout& layout, const Batch& batch) {
    return Write(layout, rows_, batch);
  }

  absl::StatusOr<Batch> Read(const Layout& layout, std::span<const RowRange> ranges) const;

 private:
  int64_t rows_;
  Arrays arrays_;
};

// Copies rows from any number of stores into one Batch.
class RowGatherer {
 public:
  // `layout` may be a part of the stores' own, and must outlive this.
  explicit RowGatherer(const Layout& layout);

  // DataLoss if the offsets of a ragged field are out of order or out of bounds.
  absl::Status Add(const RowStore& store, std::span<const RowRange> ranges);

  Batch Finish() &&;

 private:
  struct Gathered {
    Buffer<char> values;
    Buffer<int64_t> splits;
  };

  const Layout& layout_;
  std::vector<Gathered> fields_;
  size_t rows_ = 0;
};

// Calls `visit(first, values)` for each stretch of an int64 array, in order.
absl::Status ForEachStretch(
    const StoredArray& array,
    absl::FunctionRef<absl::Status(int64_t first, std::span<int64_t> values)> visit);

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_ROW_STORE_H_
