#ifndef TEXTMILL_SRC_PROFILE_COLUMN_H_
#define TEXTMILL_SRC_PROFILE_COLUMN_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "absl/functional/function_ref.h"
#include "profile/archive.h"
#include "profile/cell_tally.h"
#include "profile/length_tally.h"
#include "profile/number_tally.h"
#include "profile/text_tally.h"

namespace textmill::tally {

struct Column;

// How deeply lists and structs may nest.
constexpr int kMostDepth = 256;

// Named columns, in order of first appearance.
class Fields {
 public:
  size_t size() const { return columns_.size(); }
  Column& operator[](size_t index) const { return *columns_[index]; }

  // The position of the column with this name, which is added if there is none.
  size_t IndexOf(std::string_view name);
  // The columns for one file's names. Repeated ones become a, a.1, and an empty one "Unnamed: 2".
  // With `any_case`, a name that is new joins an earlier one that differs only in letter case.
  std::vector<Column*> ForHeader(std::span<const std::string> names, bool any_case);

  void Merge(const Fields& other);
  // Also the columns nested in these.
  void ForEach(absl::FunctionRef<void(Column&)> visit) const;
  void Transfer(Archive& archive, int depth);

 private:
  std::vector<Column*> Match(std::span<const std::string> names, const std::vector<bool>& any_case);

  std::vector<std::unique_ptr<Column>> columns_;
  std::unordered_map<std::string_view, size_t> by_name_;
};

template <class T>
T& Made(std::unique_ptr<T>& part) {
  if (part == nullptr) [[unlikely]] {
    part = std::make_unique<T>();
  }
  return *part;
}

// All that is kept of a column's cells. The missing ones are those that nothing here counts.
struct Column {
  // The types whose cells are only counted.
  enum Counted { kDict, kDate, kTime, kTimestamp, kDuration, kCountedTypes };

  void Merge(const Column& other);
  void Transfer(Archive& archive, int depth);
  // These leave out the nested columns.
  void Flush();
  void Limit(Share share);

  std::string name;
  uint8_t unnamed = 0;  // Its name stands for an empty one.
  std::unique_ptr<CellTally> cells;
  std::unique_ptr<NumberTally> numbers;
  std::unique_ptr<NumberTally> decimals;
  std::unique_ptr<TextTally> texts;
  BoolTally bools;
  LengthTally byte_lengths;
  LengthTally list_lengths;
  uint64_t counted[kCountedTypes] = {};
  std::unique_ptr<Column> items;
  Fields fields;

  // For the JSON reader: where the latest object had this key, and which field came after it.
  const void* latest_value = nullptr;
  size_t next_field = 0;
};

}  // namespace textmill::tally

#endif  // TEXTMILL_SRC_PROFILE_COLUMN_H_
