// The fields of tokenized rows before they are collated, in memory and in a prepared folder alike.
#ifndef TEXTMILL_SRC_BATCH_LAYOUT_H_
#define TEXTMILL_SRC_BATCH_LAYOUT_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "textmill/batch.h"
#include "textmill/row_options.h"

namespace textmill {

inline constexpr char kInputIds[] = "input_ids";
inline constexpr char kRowSplits[] = "row_splits";
inline constexpr char kSourceRows[] = "source_rows";
inline constexpr char kLabels[] = "labels";
inline constexpr char kLabelSplits[] = "label_splits";
inline constexpr char kBadRows[] = "bad_rows";
inline constexpr char kText[] = "text";
inline constexpr char kTextSplits[] = "text_splits";
inline constexpr char kWeights[] = "weights";

inline constexpr char kPairPrefix[] = "pair_";
inline constexpr char kPairInputIds[] = "pair_input_ids";
inline constexpr char kPairRowSplits[] = "pair_row_splits";
inline constexpr char kPairText[] = "pair_text";
inline constexpr char kPairTextSplits[] = "pair_text_splits";
// Of a pair that shares a row: the tokens of its first text, and whether that was the longer one.
inline constexpr char kFirstLengths[] = "first_lengths";
inline constexpr char kFirstLonger[] = "first_longer";

inline constexpr char kRowsCut[] = "rows_cut";

// A field with one value a row or, if it names the field of its offsets, with any number.
struct FieldSpec {
  std::string name;
  DType dtype = DType::kInt64;
  std::string splits;

  bool ragged() const { return !splits.empty(); }
};

using Layout = std::vector<FieldSpec>;

constexpr bool HasClasses(LabelType type) {
  return type == LabelType::kClass || type == LabelType::kClassList;
}

constexpr bool HasFloats(LabelType type) {
  return type == LabelType::kFloat || type == LabelType::kFloatList;
}

constexpr bool IsList(LabelType type) {
  return type == LabelType::kClassList || type == LabelType::kFloatList;
}

// Nothing for single texts.
std::optional<PairLayout> PairLayoutOf(const RowOptions& options);

// Whether a field of a Layout holds tokens, or tells where they are.
bool IsTokenField(std::string_view name);

// Adds the counters of `from` to those of `to`.
void AddCounters(const Batch& from, Batch& to);

// All but those that hold another field's offsets.
std::vector<const Field*> FieldsOfValues(const Batch& batch);

// InvalidArgument if a kept column would take the name of another field.
absl::StatusOr<Layout> LayoutOf(const RowOptions& options);

// The flat arrays that hold a layout: each field, and the offsets of the ragged ones.
Layout ArraysOf(const Layout& layout);

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_LAYOUT_H_
