// The pass over a dataset that fills its Statistics.
#include <algorithm>

#include "core/status.h"
#include "core/thread_pool.h"
#include "dataset/numbers.h"
#include "dataset/scanner.h"
#include "profile/arrow_cells.h"
#include "profile/json_cells.h"
#include "profile/number_kernels.h"
#include "profile/statistics.h"

namespace textmill::tally {
namespace {

// Numbers that count up, such as years, are names after all.
bool IsLoneNumber(std::span<const std::string> names, size_t i) {
  const std::optional<double> number = ParseFloat64(names[i]);
  return number && !(i > 0 && ParseFloat64(names[i - 1]) == *number - 1) &&
         !(i + 1 < names.size() && ParseFloat64(names[i + 1]) == *number + 1);
}

class DatasetPass {
 public:
  explicit DatasetPass(const ProfileOptions& options)
      : options_(options),
        threads_(ThreadCount(options.threads)),
        rules_{options.read.decimal_comma ? ',' : '.', options.na_words_missing} {
    statistics_.memory_budget = options.memory_budget;
  }

  absl::Status Add(const RowRun& run) {
    statistics_.rows += run.rows;
    statistics_.rows_repaired += run.rows_repaired;
    TEXTMILL_RETURN_IF_ERROR(run.form == RowRun::kCells  ? AddCells(run)
                             : run.form == RowRun::kJson ? AddJson(run)
                                                         : AddArrow(run));
    part_ = run.part;
    if (!run.bad_row.empty()) {
      if (options_.bad_rows == BadRows::kError) return InvalidArgument(run.bad_row);
      ++statistics_.rows_bad;
      statistics_.rows += options_.bad_rows == BadRows::kFlag;
    }
    return KeepToBudget(run);
  }

  absl::StatusOr<Statistics> Finish() {
    statistics_.columns.ForEach([](Column& column) { column.Flush(); });
    if (statistics_.KeepToBudget() > kMostColumns) return Statistics::TooManyColumns();
    return std::move(statistics_);
  }

 private:
  static constexpr size_t kMostColumns = Statistics::kMostColumns;

  static absl::Status TooManyColumns(const RowRun& run) {
    return At(Printable(run.source), Statistics::TooManyColumns());
  }

  // It visits every column, so with many of them it is done less often.
  absl::Status KeepToBudget(const RowRun& run) {
    constexpr size_t kColumnsPerRun = 1000;
    if (++runs_unchecked_ * kColumnsPerRun < column_count_) return absl::OkStatus();
    runs_unchecked_ = 0;
    column_count_ = statistics_.KeepToBudget();
    return column_count_ > kMostColumns ? TooManyColumns(run) : absl::OkStatus();
  }

  absl::Status AddCells(const RowRun& run) {
    const size_t width = run.names.size();
    if (width > kMostColumns) return TooManyColumns(run);
    if (part_ != run.part) {
      columns_ = statistics_.columns.ForHeader(run.names, /*any_case=*/true);
      for (size_t i = 0; i < width; ++i) {
        CellTally& cells = Made(columns_[i]->cells);
        if (options_.read.header && IsLoneNumber(run.names, i)) cells.NoteNumberForName();
      }
    }
    if (run.rows == 0) return absl::OkStatus();
    const size_t tasks = threads_ == 1 ? 1 : std::min(width, 4 * threads_);
    return ParallelFor(threads_, tasks, [&](size_t task, size_t) {
      // A few rows at a time, so that they are still in the cache for the next column.
      for (size_t row = 0; row < run.rows; row += kMostCellsAtOnce) {
        const auto cells =
            run.cells.subspan(row * width, std::min(kMostCellsAtOnce, run.rows - row) * width);
        for (size_t i = width * task / tasks; i < width * (task + 1) / tasks; ++i) {
          columns_[i]->cells->Add(cells.subspan(i), width, rules_);
        }
      }
      return absl::OkStatus();
    });
  }

  absl::Status AddJson(const RowRun& run) {
    const JsonNode* row = run.nodes.data();
    for (size_t i = 0; i < run.rows; ++i, row = row->after()) {
      json_.AddObject(*row, statistics_.columns);
    }
    return json_.stopped() ? TooManyColumns(run) : absl::OkStatus();
  }

  absl::Status AddArrow(const RowRun& run) {
    const bool is_table = std::string_view(run.schema->format) == "+s";
    if (part_ != run.part) {
      columns_ = is_table ? ColumnsOfStruct(*run.schema, statistics_.columns)
                          : statistics_.columns.ForHeader(run.names, /*any_case=*/false);
    }
    if (run.rows == 0) return absl::OkStatus();
    if (is_table && run.array->n_children != run.schema->n_children) {
      return At(Printable(run.source), InvalidArgument("an Arrow chunk does not match its schema"));
    }
    std::vector<ArrowCells> cells;
    std::vector<std::string_view> names;
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i] == nullptr) continue;
      absl::StatusOr<ArrowCells> bound =
          ArrowCells::Bind(is_table ? *run.schema->children[i] : *run.schema,
                           is_table ? *run.array->children[i] : *run.array, *columns_[i],
                           options_.read.invalid_utf8);
      if (!bound.ok()) return InColumn(Printable(run.source), columns_[i]->name, bound.status());
      cells.push_back(*std::move(bound));
      names.push_back(columns_[i]->name);
    }
    // A chunk may be of any size, so the budget is applied between slices of it.
    const int64_t slice = std::max<int64_t>(1024, (int64_t{1} << 22) / (std::ssize(cells) + 1));
    for (int64_t begin = 0; begin < run.array->length; begin += slice) {
      const RowRange rows{begin, std::min(begin + slice, run.array->length)};
      TEXTMILL_RETURN_IF_ERROR(ParallelFor(threads_, cells.size(), [&](size_t i, size_t) {
        return AddArrowRows(run, is_table, rows, names[i], cells[i]);
      }));
      TEXTMILL_RETURN_IF_ERROR(KeepToBudget(run));
    }
    for (const ArrowCells& each : cells) statistics_.rows_repaired += each.Repairs();
    return absl::OkStatus();
  }

  static absl::Status AddArrowRows(const RowRun& run, bool is_table, RowRange rows,
                                   std::string_view name, ArrowCells& cells) {
    const auto add = [&](RowRange some) {
      if (!is_table) return cells.Add(some);
      return ArrowCells::ForEachValidRange(*run.array, some, [&](RowRange valid) {
        return cells.Add({run.array->offset + valid.begin, run.array->offset + valid.end});
      });
    };
    absl::Status status = add(rows);
    if (status.ok()) return status;
    // The tallies are given up, so they can serve to find the row.
    int64_t row = rows.begin;
    while (row + 1 < rows.end && add({row, row + 1}).ok()) ++row;
    return InColumn(Printable(run.Place(row)), name, status);
  }

  static absl::Status InColumn(std::string_view place, std::string_view name,
                               const absl::Status& status) {
    return At(Concat(place, ", column ", Quote(name)), status);
  }

  const ProfileOptions& options_;
  size_t threads_;
  CellRules rules_;
  Statistics statistics_;
  std::optional<size_t> part_;
  std::vector<Column*> columns_;  // Of that part.
  JsonCells json_{kMostColumns + 1};
  size_t column_count_ = 0;
  size_t runs_unchecked_ = 0;
};

}  // namespace

absl::StatusOr<Statistics> Statistics::Of(const Dataset& dataset, const ProfileOptions& options,
                                          const Monitor& monitor) {
  TEXTMILL_ASSIGN_OR_RETURN(Scanner scanner, Scanner::Open(dataset, options.read));
  DatasetPass pass(options);
  while (true) {
    TEXTMILL_ASSIGN_OR_RETURN(const RowRun* run, scanner.Next());
    if (run == nullptr) break;
    TEXTMILL_RETURN_IF_ERROR(pass.Add(*run));
    if (monitor && !monitor(scanner.progress())) return Interrupted();
  }
  TEXTMILL_ASSIGN_OR_RETURN(Statistics statistics, pass.Finish());
  statistics.paths.assign(dataset.paths().begin(), dataset.paths().end());
  return statistics;
}

}  // namespace textmill::tally
