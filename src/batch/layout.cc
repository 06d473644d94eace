#include "batch/layout.h"

#include <set>
#include <string_view>

#include "core/status.h"

namespace textmill {

absl::StatusOr<Layout> LayoutOf(const RowOptions& options) {
  Layout layout = {{kInputIds, DType::kInt32, kRowSplits}, {kSourceRows, DType::kInt64}};
  if (options.labels.label) {
    const LabelType type = options.labels.label_type;
    layout.push_back({kLabels, HasFloats(type) ? DType::kFloat32 : DType::kInt64,
                      IsList(type) ? kLabelSplits : ""});
  }
  std::set<std::string_view> taken = {kInputIds,        kRowSplits,       kSourceRows, kLabels,
                                      kLabelSplits,     kBadRows,         kText,       kTextSplits,
                                      "attention_mask", "token_type_ids", ""};
  for (const Strings* columns : {&options.keep, &options.keep_int}) {
    for (const std::string& column : *columns) {
      if (!taken.insert(column).second) {
        return InvalidArgument("the column ", Quote(column),
                               " cannot be kept under that name, which another field has; give "
                               "its position instead");
      }
      layout.push_back({column, columns == &options.keep ? DType::kFloat64 : DType::kInt64});
    }
  }
  if (options.bad_rows == BadRows::kFlag) layout.push_back({kBadRows, DType::kUint8});
  if (options.keep_text) layout.push_back({kText, DType::kUtf8, kTextSplits});
  return layout;
}

Layout ArraysOf(const Layout& layout) {
  Layout arrays;
  for (const FieldSpec& field : layout) {
    arrays.push_back({field.name, field.dtype});
    if (field.ragged()) arrays.push_back({field.splits, DType::kInt64});
  }
  return arrays;
}

}  // namespace textmill
