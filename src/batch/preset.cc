#include "batch/preset.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "batch/pipeline.h"
#include "core/status.h"
#include "dataset/numbers.h"

namespace textmill {
namespace {

constexpr char kWeightColumn[] = "4";

using PresetValues = std::vector<std::pair<std::string_view, OptionValue>>;

PresetValues BicleanerValues(PairLayout layout) {
  using namespace std::string_literals;
  PresetValues values = {{"format", "tsv"s},           {"header", false},
                         {"quoting", false},           {"label_type", "int"s},
                         {"max_length", int64_t{100}}, {"token_type_ids", false},
                         {"chain_shuffles", true}};
  if (layout == PairLayout::kTemplate) return values;
  values.insert(values.end(), {{"cut_special_tokens", true},
                               {"padding", "max_length"s},
                               {"pad_id", int64_t{0}},
                               {"attention_mask", false},
                               {"dtype", "int32"s}});
  return values;
}

bool WasGiven(const RowOptions& rows, std::string_view option) {
  return std::ranges::count(rows.given, option) != 0;
}

// One number is enough, so that a column with some bad weights is an error and not ignored. One
// with a decimal comma counts too.
absl::StatusOr<bool> HasWeightColumn(const Dataset& dataset, const ReadOptions& options,
                                     const Monitor& monitor) {
  TEXTMILL_ASSIGN_OR_RETURN(const std::unique_ptr<TableReader> tables,
                            dataset.Open({{{kWeightColumn}, ColumnType::kAnyText}}, options));
  while (true) {
    TEXTMILL_RETURN_IF_ERROR(Report(monitor, tables->progress()));
    TEXTMILL_ASSIGN_OR_RETURN(const std::optional<Table> table, tables->Next());
    if (!table) return false;
    for (size_t row = 0; row < table->rows; ++row) {
      std::string cell(table->columns[0].texts[row]);
      std::ranges::replace(cell, ',', '.');
      if (ParseFloat64(cell)) return true;
    }
  }
}

}  // namespace

absl::Status FillFromPreset(const RowOptions& rows, const OptionSet& options,
                            const OptionSet& defaults) {
  const PresetValues values = BicleanerValues(rows.pairs.layout.value_or(PairLayout::kTemplate));
  for (size_t i = 0; i < options.options().size(); ++i) {
    const Option& option = options.options()[i];
    const auto value = std::ranges::find(values, option.name, &PresetValues::value_type::first);
    if (value == values.end() || WasGiven(rows, option.name)) continue;
    if (option.Get() != defaults.options()[i].Get()) continue;
    TEXTMILL_RETURN_IF_ERROR(option.Set(value->second));
  }
  return absl::OkStatus();
}

absl::Status ChoosePresetColumns(const Dataset& dataset, RowOptions& rows, const Monitor& monitor) {
  if (!rows.preset || !rows.text.empty() || !rows.pairs.pair.empty()) return absl::OkStatus();
  rows.text = {"1"};
  rows.pairs.pair = {"2"};
  const bool chooses_label = !rows.labels.label && !WasGiven(rows, "label");
  if (chooses_label) rows.labels.label.emplace("3");
  if (!rows.labels.label || rows.weight || WasGiven(rows, "weight")) return absl::OkStatus();
  if (!dataset.rereadable()) {
    return InvalidArgument(
        "a pipe or a table cannot be searched for weights before it is read, so name its columns: "
        "\"text\", \"pair\" and, if it has them, \"label\" and \"weight\"");
  }
  TEXTMILL_ASSIGN_OR_RETURN(const Strings names, dataset.ColumnNames(rows.read));
  if (chooses_label && names.size() == 2) rows.labels.label.reset();
  if (names.size() < 4) return absl::OkStatus();
  TEXTMILL_ASSIGN_OR_RETURN(const bool weighted, HasWeightColumn(dataset, rows.read, monitor));
  if (weighted) rows.weight.emplace(kWeightColumn);
  return absl::OkStatus();
}

}  // namespace textmill
