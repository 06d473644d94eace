#include "batch/labeler.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "batch/label_list.h"
#include "batch/layout.h"
#include "core/status.h"
#include "dataset/numbers.h"

namespace textmill {

absl::StatusOr<Labeler> Labeler::Create(const LabelOptions& options) {
  if (options.label_separator.empty())
    return InvalidArgument("option \"label_separator\" is empty");
  if (options.classes.empty()) return Labeler(options, ClassMap());
  if (!options.label || !HasClasses(options.label_type)) {
    return InvalidArgument(
        "option \"classes\" needs a \"label\" column whose \"label_type\" is "
        "\"class\" or \"class_list\"");
  }
  absl::StatusOr<ClassMap> classes = ClassMap::Of(options.classes);
  if (!classes.ok()) return At("option \"classes\"", classes.status());
  return Labeler(options, *std::move(classes));
}

std::optional<ColumnRequest> Labeler::request() const {
  if (!options_.label) return std::nullopt;
  constexpr ColumnType kByLabelType[] = {ColumnType::kText, ColumnType::kAnyText,
                                         ColumnType::kInt64, ColumnType::kFloat64,
                                         ColumnType::kAnyText};
  return ColumnRequest{.columns = {*options_.label},
                       .type = kByLabelType[static_cast<size_t>(options_.label_type)],
                       .holds_numbers = !HasClasses(options_.label_type)};
}

bool Labeler::learning() const {
  if (!options_.label) return false;
  if (options_.label_type == LabelType::kFloatList) return list_length_ == 0;
  return HasClasses(options_.label_type) && classes_.learning();
}

absl::Status Labeler::Parse(const Column& column, size_t row) {
  current_whole_.clear();
  current_real_.clear();
  switch (options_.label_type) {
    case LabelType::kClass: {
      TEXTMILL_ASSIGN_OR_RETURN(const int64_t id, classes_.IdOf(column.texts[row]));
      current_whole_.push_back(id);
      return absl::OkStatus();
    }
    case LabelType::kInt:
      current_whole_.push_back(column.integers[row]);
      return absl::OkStatus();
    case LabelType::kFloat:
      return AddFloat(column.floats[row]);
    case LabelType::kClassList:
      return ParseClassList(column.texts[row]);
    case LabelType::kFloatList:
      break;
  }
  return ParseFloatList(column.texts[row]);
}

absl::Status Labeler::ParseClassList(std::string_view cell) {
  TEXTMILL_ASSIGN_OR_RETURN(const Strings items, ParseLabelList(cell, options_.label_separator));
  // Checked first, so that no class is learned from a bad row.
  if (std::ranges::any_of(items, [](auto& item) { return WithoutOuterSpace(item).empty(); })) {
    return InvalidArgument("the label ", Quote(cell), " lists an empty class");
  }
  for (const std::string& item : items) {
    TEXTMILL_ASSIGN_OR_RETURN(const int64_t id, classes_.IdOf(item));
    current_whole_.push_back(id);
  }
  std::ranges::sort(current_whole_);
  current_whole_.erase(std::ranges::unique(current_whole_).begin(), current_whole_.end());
  return absl::OkStatus();
}

absl::Status Labeler::ParseFloatList(std::string_view cell) {
  TEXTMILL_ASSIGN_OR_RETURN(const Strings items, ParseLabelList(cell, options_.label_separator));
  if (items.empty()) return InvalidArgument("the label is empty");
  for (const std::string& item : items) {
    const std::optional<double> value = ParseFloat64(item);
    if (!value) return InvalidArgument("the label lists ", Quote(item), ", which is not a number");
    TEXTMILL_RETURN_IF_ERROR(AddFloat(*value));
  }
  if (list_length_ == 0) list_length_ = items.size();
  if (items.size() == list_length_) return absl::OkStatus();
  return InvalidArgument("the label lists ", items.size(), " numbers, and those before it ",
                         list_length_);
}

absl::Status Labeler::AddFloat(double value) {
  if (std::isnan(value)) return InvalidArgument("the label is empty or NaN");
  if (std::abs(value) > std::numeric_limits<float>::max()) {
    return InvalidArgument("the label is too large for float32");
  }
  current_real_.push_back(static_cast<float>(value));
  return absl::OkStatus();
}

void Labeler::SetMissing() {
  current_whole_.clear();
  current_real_.clear();
  if (options_.label_type == LabelType::kFloat) {
    current_real_.push_back(std::numeric_limits<float>::quiet_NaN());
  } else if (!IsList(options_.label_type)) {
    current_whole_.push_back(kIgnoredLabel);
  }
}

void Labeler::AppendCurrent(LabelBuffers& out) const {
  for (const int64_t value : current_whole_) out.whole.push_back(value);
  out.real.append(current_real_);
  if (IsList(options_.label_type)) {
    out.splits.push_back(static_cast<int64_t>(out.whole.size() + out.real.size()));
  }
}

void Labeler::AddField(LabelBuffers labels, Batch& batch) const {
  const LabelType type = options_.label_type;
  Field field = HasFloats(type) ? Field::Of(kLabels, std::move(labels.real))
                                : Field::Of(kLabels, std::move(labels.whole));
  if (IsList(type)) field.splits = kLabelSplits;
  batch.Add(std::move(field));
  if (IsList(type)) batch.Add(Field::Of(kLabelSplits, std::move(labels.splits)));
}

std::vector<int64_t> Labeler::Finish() {
  return classes_.learning() ? classes_.Sort() : std::vector<int64_t>();
}

LabelSpace Labeler::space() const {
  if (!options_.label) return {};
  return {options_.label_type, classes_.classes(), list_length_};
}

}  // namespace textmill
