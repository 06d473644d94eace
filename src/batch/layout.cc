#include "batch/layout.h"

#include <set>
#include <string_view>

#include "core/status.h"

namespace textmill {

std::optional<PairLayout> PairLayoutOf(const RowOptions& options) {
  if (options.pairs.pair.empty()) return std::nullopt;
  return options.pairs.layout.value_or(PairLayout::kTemplate);
}

bool IsTokenField(std::string_view name) {
  return name == kInputIds || name == kRowSplits || name == kPairInputIds ||
         name == kPairRowSplits || name == kFirstLengths || name == kFirstLonger;
}

void AddCounters(const Batch& from, Batch& to) {
  for (const Counter& counter : from.counters()) to.Count(counter.name, counter.value);
}

std::vector<const Field*> FieldsOfValues(const Batch& batch) {
  std::vector<const Field*> fields;
  for (const Field& field : batch.fields()) {
    if (std::ranges::count(batch.fields(), field.name, &Field::splits) == 0) {
      fields.push_back(&field);
    }
  }
  return fields;
}

absl::StatusOr<Layout> LayoutOf(const RowOptions& options) {
  const std::optional<PairLayout> pairs = PairLayoutOf(options);
  Layout layout = {{kInputIds, DType::kInt32, kRowSplits}};
  if (pairs == PairLayout::kTuple) {
    layout.push_back({kPairInputIds, DType::kInt32, kPairRowSplits});
  } else if (pairs && !options.pairs.cut_special_tokens) {
    layout.insert(layout.end(), {{kFirstLengths, DType::kInt32}, {kFirstLonger, DType::kUint8}});
  }
  layout.push_back({kSourceRows, DType::kInt64});
  if (options.labels.label) {
    const LabelType type = options.labels.label_type;
    layout.push_back({kLabels, HasFloats(type) ? DType::kFloat32 : DType::kInt64,
                      IsList(type) ? kLabelSplits : ""});
  }
  std::set<std::string_view> taken = {kSourceRows, kLabels,     kLabelSplits,     kBadRows,
                                      kText,       kTextSplits, "attention_mask", "token_type_ids",
                                      ""};
  if (pairs)
    taken.insert({kPairText, kPairTextSplits, "pair_attention_mask", "pair_token_type_ids"});
  if (options.weight) {
    taken.insert(kWeights);
    layout.push_back({kWeights, DType::kFloat64});
  }
  for (const Strings* columns : {&options.keep, &options.keep_int}) {
    for (const std::string& column : *columns) {
      if (IsTokenField(column) || !taken.insert(column).second) {
        return InvalidArgument("the column ", Quote(column),
                               " cannot be kept under that name, which another field has; give "
                               "its position instead");
      }
      layout.push_back({column, columns == &options.keep ? DType::kFloat64 : DType::kInt64});
    }
  }
  if (options.bad_rows == BadRows::kFlag) layout.push_back({kBadRows, DType::kUint8});
  if (options.keep_text) layout.push_back({kText, DType::kUtf8, kTextSplits});
  if (options.keep_text && pairs) layout.push_back({kPairText, DType::kUtf8, kPairTextSplits});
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
