#ifndef TEXTMILL_SRC_PROFILE_ARROW_CELLS_H_
#define TEXTMILL_SRC_PROFILE_ARROW_CELLS_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "dataset/arrow_column.h"
#include "profile/arrow_leaves.h"
#include "profile/column.h"
#include "textmill/arrow_abi.h"
#include "textmill/options.h"

namespace textmill::tally {

// The columns for the children of a struct. Null for those that hold the index of a pandas frame.
std::vector<Column*> ColumnsOfStruct(const ArrowSchema& schema, Fields& fields);

// An Arrow array of any type, tied to the column that tallies it.
class ArrowCells {
 public:
  static absl::StatusOr<ArrowCells> Bind(const ArrowSchema& schema, const ArrowArray& array,
                                         Column& column, InvalidUtf8 invalid_utf8, int depth = 0);

  // Calls `visit` with each longest range of `rows` in which `array` has no null.
  static absl::Status ForEachValidRange(const ArrowArray& array, RowRange rows,
                                        absl::FunctionRef<absl::Status(RowRange)> visit);

  absl::Status Add(RowRange rows);
  // The strings whose invalid bytes were replaced.
  int64_t Repairs() const;

 private:
  enum class Type {
    kNull,
    kBool,
    kNumber,
    kDecimal,
    kCounted,
    kString,
    kBytes,
    kList,
    kStruct,
    kDictionary,
    kUnion,
    kRuns,
  };
  // Where the bytes of a value or the items of a list are.
  enum class Extent { kFixed, kOffsets, kLargeOffsets, kSizes, kLargeSizes, kByteViews };
  struct Layout {
    std::string_view format;  // Or its start, if it ends with a colon or is of a time.
    Type type;
    int buffers;
    Extent extent = Extent::kFixed;
    Column::Counted counted = Column::kDict;
  };

  static const Layout* LayoutOf(const ArrowSchema& schema);
  bool TakeParameters(std::string_view parameters);
  RowRange ExtentOf(int64_t row) const;
  absl::Status AddValid(RowRange rows);
  absl::Status AddStrings(RowRange rows);
  absl::Status AddLists(RowRange rows);
  absl::Status AddUnions(RowRange rows);
  absl::Status AddRuns(RowRange rows);

  const ArrowArray* array_ = nullptr;
  Column* column_ = nullptr;
  const Layout* layout_ = nullptr;
  InvalidUtf8 invalid_utf8_ = InvalidUtf8::kError;
  int64_t repairs_ = 0;
  int64_t fixed_size_ = 0;
  DecimalType decimal_;
  std::vector<int64_t> union_codes_;   // Of each child.
  std::optional<ArrowColumn> reader_;  // Of strings, of a dictionary's indices or of run ends.
  std::vector<ArrowCells> children_;   // For a dictionary or runs, the values.
};

}  // namespace textmill::tally

#endif  // TEXTMILL_SRC_PROFILE_ARROW_CELLS_H_
