#include "evaluate/score_cells.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "batch/label_list.h"
#include "core/status.h"
#include "dataset/numbers.h"
#include "textmill/labels.h"

namespace textmill::evaluate {

absl::Status ScoreCells::Add(const Table& table, std::span<const Column> columns) {
  const size_t readable = table.bad_rows.empty() ? table.rows : table.bad_rows[0].row;
  for (size_t row = 0; row < readable; ++row, ++rows_) {
    const size_t before = numbers_.size();
    for (const Column& column : columns) {
      const absl::Status status = column.type == ColumnType::kFloat64
                                      ? AddNumber(column.floats[row])
                                      : AddCell(column.texts[row], rows_ == 0);
      if (!status.ok()) return At(table.Place(row), status);
    }
    const size_t count = numbers_.size() - before;
    if (rows_ == 0) width_ = count;
    if (count != width_) {
      return At(table.Place(row), InvalidArgument("the ", what_, " lists ", count,
                                                  " numbers, and those before it ", width_));
    }
  }
  if (readable < table.rows) return InvalidArgument(table.bad_rows[0].message);
  Table& kept = places_.emplace_back(table);
  kept.columns.clear();
  if (!kept.lines.empty() && std::cmp_equal(kept.lines.back() - kept.lines[0] + 1, kept.rows)) {
    kept.lines = std::vector{kept.lines[0]};
  }
  return absl::OkStatus();
}

void ScoreCells::Expect(double factor) {
  constexpr double kMostGuessed = 1 << 23;
  const auto room = [=](size_t size) {
    return static_cast<size_t>(std::min(static_cast<double>(size) * factor, kMostGuessed));
  };
  ids_.reserve(room(ids_.size()));
  numbers_.reserve(room(numbers_.size()));
}

absl::Status ScoreCells::AddCell(std::string_view cell, bool first) {
  if (classes_ == nullptr && !lists_) {
    if (double number = 0; ReadFloat64(cell, number)) return AddNumber(number);
  }
  cell = WithoutOuterSpace(cell);
  if (cell.empty()) return InvalidArgument("the ", what_, " is empty");
  if (labels_ != nullptr) {
    if (first) lists_ = cell.starts_with('[');
    if (lists_ != cell.starts_with('[')) {
      return InvalidArgument("only some of the ", what_, "s are lists");
    }
  }
  if (lists_) {
    const absl::StatusOr<Strings> items = ParseLabelList(cell, ",");
    if (!items.ok() || items->empty()) {
      return InvalidArgument("the ", what_, ' ', Quote(cell), " is not a list of numbers");
    }
    for (const std::string& item : *items) TEXTMILL_RETURN_IF_ERROR(AddNumber(item));
    return absl::OkStatus();
  }
  if (classes_ == nullptr) return AddNumber(cell);
  const bool ignored =
      cell == "-100" || cell == "-100.0" ||
      (labels_ != nullptr && rows_ < labels_->ids_.size() && labels_->ids_[rows_] == kIgnoredLabel);
  const absl::StatusOr<int64_t> id = ignored ? kIgnoredLabel : classes_->IdOf(cell);
  if (absl::IsInvalidArgument(id.status())) {
    return InvalidArgument("the ", what_, ' ', Quote(cell), " is not one of the classes ",
                           QuoteList(classes_->classes()));
  }
  if (absl::IsFailedPrecondition(id.status())) return InvalidArgument(MessageOf(id.status()));
  if (!id.ok()) return InvalidArgument("there are too many classes; is the \"task\" regression?");
  ids_.push_back(*id);
  return absl::OkStatus();
}

absl::Status ScoreCells::AddNumber(std::string_view text) {
  if (double number = 0; ReadFloat64(text, number)) return AddNumber(number);
  return InvalidArgument("the ", what_, " holds ", Quote(text), ", which is not a number");
}

absl::Status ScoreCells::AddNumber(double number) {
  if (std::isnan(number)) return InvalidArgument("the ", what_, " is missing or NaN");
  numbers_.push_back(number);
  return absl::OkStatus();
}

void ScoreCells::Renumber(std::span<const int64_t> new_ids) {
  for (int64_t& id : ids_) {
    if (id != kIgnoredLabel) id = new_ids[id];
  }
}

Tensor ScoreCells::View() const {
  if (width_ == 0) return Tensor(ids());
  return Tensor(std::span<const double>(numbers_),
                {static_cast<int64_t>(rows_), static_cast<int64_t>(width_)});
}

std::string ScoreCells::Place(size_t row) const {
  auto table = places_.begin();
  for (; row >= table->rows; ++table) row -= table->rows;
  if (table->lines.size() != 1) return table->Place(row);
  Table alone = *table;
  alone.lines[0] += static_cast<int64_t>(row);
  return alone.Place(0);
}

}  // namespace textmill::evaluate
