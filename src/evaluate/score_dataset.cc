// Scores the predictions in a dataset.
#include <algorithm>
#include <initializer_list>
#include <utility>

#include "core/status.h"
#include "dataset/columns.h"
#include "dataset/held_size.h"
#include "evaluate/learned_classes.h"
#include "evaluate/score_cells.h"
#include "evaluate/scorer.h"

namespace textmill {
namespace {

using evaluate::ScoreCells;

// The first of the `usual` names that a column has. A pipe cannot be looked at twice.
absl::StatusOr<std::string> UsualColumn(const Dataset& dataset, const ReadOptions& options,
                                        std::initializer_list<std::string_view> usual,
                                        std::string_view otherwise, bool may_be_alone) {
  if (!dataset.rereadable() && !dataset.paths().empty()) return std::string(otherwise);
  TEXTMILL_ASSIGN_OR_RETURN(const Strings names, dataset.ColumnNames(options));
  for (const std::string_view wanted : usual) {
    if (std::ranges::count(names, FoldedName(wanted), FoldedName) > 0) return std::string(wanted);
  }
  // Lines have no header. In a CSV file of one column, the header might be a row.
  return std::string(may_be_alone && names == Strings{"text"} ? "text" : otherwise);
}

// Either of the cells may be null.
absl::Status ReadCells(const Dataset& dataset, const ScoreOptions& options, bool regression,
                       ScoreCells* labels, ScoreCells* predictions, const Monitor& monitor) {
  const bool alone = labels == nullptr || predictions == nullptr;
  std::vector<ColumnRequest> requests;
  if (labels != nullptr) {
    std::string column = options.label.value_or("");
    if (!options.label) {
      TEXTMILL_ASSIGN_OR_RETURN(
          column, UsualColumn(dataset, options.read, {"label", "labels"}, "label", alone));
    }
    requests.push_back({{column}, regression ? ColumnType::kFloat64 : ColumnType::kText});
  }
  const size_t first_prediction = requests.size();
  if (predictions != nullptr) {
    Strings columns = options.prediction;
    if (columns.empty()) {
      TEXTMILL_ASSIGN_OR_RETURN(
          columns.emplace_back(),
          UsualColumn(dataset, options.read, {"logits", "prediction", "predictions"}, "prediction",
                      alone));
    }
    const bool numbers = columns.size() > 1 || (regression && options.read.decimal_comma);
    for (const std::string& column : columns) {
      requests.push_back({{column}, numbers ? ColumnType::kFloat64 : ColumnType::kAnyText});
    }
  }

  TEXTMILL_ASSIGN_OR_RETURN(const auto reader, dataset.Open(std::move(requests), options.read));
  for (;;) {
    TEXTMILL_ASSIGN_OR_RETURN(const std::optional<Table> table, reader->Next());
    if (!table) return absl::OkStatus();
    const std::span<const Column> columns = table->columns;
    if (labels != nullptr) TEXTMILL_RETURN_IF_ERROR(labels->Add(*table, columns.first(1)));
    if (predictions != nullptr) {
      TEXTMILL_RETURN_IF_ERROR(predictions->Add(*table, columns.subspan(first_prediction)));
    }
    const Progress progress = reader->progress();
    if (dataset.rereadable() || !dataset.paths().empty()) {  // An Arrow stream has no stored size.
      constexpr int64_t kCellBytes = 8;
      constexpr int64_t kAlwaysHeld = int64_t{256} << 20;  // A rare class packs a thousandfold.
      const int64_t bytes = progress.rows * std::ssize(columns) * kCellBytes;
      TEXTMILL_RETURN_IF_ERROR(At(table->source, CheckHeldSize(bytes, progress, kAlwaysHeld)));
    }
    for (ScoreCells* cells : {labels, predictions}) {
      if (cells == nullptr || progress.bytes <= 0 || progress.total_bytes < progress.bytes)
        continue;
      cells->Expect(static_cast<double>(progress.total_bytes) /
                    static_cast<double>(progress.bytes));
    }
    if (monitor && !monitor(progress)) return Interrupted();
  }
}

}  // namespace

absl::StatusOr<Evaluation> ScoreDataset(const Dataset& predictions,
                                        const std::optional<Dataset>& gold,
                                        const ScoreOptions& options, const Monitor& monitor) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  TEXTMILL_ASSIGN_OR_RETURN(const evaluate::Objective objective,
                            evaluate::Objective::Of(options.evaluate, options.classes));
  const bool regression = objective.regression.value_or(false);
  absl::StatusOr<ClassMap> map =
      options.classes.empty() ? ClassMap() : ClassMap::Of(options.classes);
  if (!map.ok()) return At("option \"classes\"", map.status());

  ScoreCells labels(regression ? nullptr : &*map);
  ScoreCells predicted(regression ? nullptr : &*map, &labels);
  if (gold) {
    TEXTMILL_RETURN_IF_ERROR(ReadCells(*gold, options, regression, &labels, nullptr, monitor));
  }
  TEXTMILL_RETURN_IF_ERROR(
      ReadCells(predictions, options, regression, gold ? nullptr : &labels, &predicted, monitor));
  if (labels.rows() != predicted.rows()) {
    return InvalidArgument("there are ", labels.rows(), " labels, but ", predicted.rows(),
                           " predictions");
  }

  Strings classes = map->classes();
  if (!regression && map->learning()) {
    TEXTMILL_ASSIGN_OR_RETURN(classes, SettleClasses(*map, objective.classes, labels, predicted));
  }
  TEXTMILL_ASSIGN_OR_RETURN(auto scorer, evaluate::Scorer::Create(options.evaluate, classes));
  TEXTMILL_RETURN_IF_ERROR(scorer.Add(labels.View(), predicted.View(),
                                      [&](size_t row) { return predicted.Place(row); }));
  return std::move(scorer).Finish();
}

}  // namespace textmill
