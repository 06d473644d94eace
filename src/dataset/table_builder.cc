#include "dataset/table_builder.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/status.h"
#include "dataset/numbers.h"
#include "unicode/utf8_codec.h"

namespace textmill {
namespace {

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

// Also takes truth values, and what R, spreadsheets and databases write for a missing number.
bool ReadNumberOrWord(std::string_view text, double& number) {
  if (ReadFloat64(text, number)) return true;
  constexpr std::pair<const char*, double> kWords[] = {
      {"", kMissing},     {"NA", kMissing},   {"N/A", kMissing},
      {"#N/A", kMissing}, {"<NA>", kMissing}, {"NULL", kMissing},
      {"None", kMissing}, {"true", 1},        {"false", 0}};
  const absl::string_view trimmed = absl::StripAsciiWhitespace({text.data(), text.size()});
  for (const auto& [word, meaning] : kWords) {
    number = meaning;
    if (absl::EqualsIgnoreCase(trimmed, word)) return true;
  }
  return false;
}

// Below 2^53, where a double stands for just one whole number.
bool IsExactInteger(double number) {
  return std::abs(number) < 0x1p53 && number == std::trunc(number);
}

}  // namespace

TableBuilder::TableBuilder(std::span<const ColumnRequest> requests,
                           const SelectedColumns& selection, std::string source, int64_t first_row,
                           int64_t rows_before_source)
    : selection_(selection),
      table_{.first_row = first_row,
             .source = std::move(source),
             .rows_before_source = rows_before_source},
      cells_(selection.indices.size()) {
  size_t cell = 0;
  for (const ColumnRequest& request : requests) {
    const size_t end = cell + std::max<size_t>(request.columns.size(), 1);
    columns_.push_back({&request, std::exchange(cell, end), end});
    if (IsText(request.type)) {
      columns_.back().data.text.reserve(1);
      columns_.back().data.integers.push_back(0);
    }
  }
}

bool TableBuilder::Borrow(size_t cell, TextColumn texts, std::shared_ptr<const void> owner) {
  const auto column = std::ranges::lower_bound(columns_, cell, {}, &PendingColumn::first_cell);
  if (column == columns_.end() || column->first_cell != cell || column->end_cell != cell + 1 ||
      !IsText(column->request->type)) {
    return false;
  }
  column->borrowed = texts;
  column->lender = std::move(owner);
  cells_[cell] = {.kind = Cell::kScalar};
  return true;
}

void TableBuilder::RepairCells() {
  repaired_cells_.resize(cells_.size());
  for (size_t i = 0; i < cells_.size(); ++i) {
    cells_[i].text = repaired_cells_[i] = ReplaceInvalidUtf8(cells_[i].text);
  }
  CountRepairedRow();
}

bool TableBuilder::Refuse(size_t cell, std::string_view what) {
  cause_ = Concat("column ", Quote(selection_.names[cell]), " ", what);
  return false;
}

std::string_view TableBuilder::WithDecimalPoint(std::string_view text) {
  if (!decimal_comma_) return text;
  number_ = text;
  std::ranges::replace(number_, ',', '.');
  return ParseFloat64(number_) ? number_ : text;
}

inline bool TableBuilder::AppendText(PendingColumn& column) {
  const bool any_text = column.request->type == ColumnType::kAnyText;
  Buffer<char>& text = column.data.text;
  const size_t start = text.size();
  bool present = any_text;
  for (size_t i = column.first_cell; i < column.end_cell; ++i) {
    const Cell& cell = cells_[i];
    if (cell.kind == Cell::kObject) return Refuse(i, "holds an object, not text");
    if (cell.kind == Cell::kList && !any_text) return Refuse(i, "holds a list, not text");
    present |= cell.kind != Cell::kAbsent;
    if (cell.text.empty()) continue;
    if (text.size() != start) text.append(column.request->separator);
    text.append(any_text && column.request->holds_numbers ? WithDecimalPoint(cell.text)
                                                          : cell.text);
  }
  column.data.integers.push_back(static_cast<int64_t>(text.size()));
  return present || Refuse(column.first_cell, "is not in this row");
}

bool TableBuilder::AppendNumber(PendingColumn& column) {
  const size_t i = column.first_cell;
  if (cells_[i].kind == Cell::kObject) return Refuse(i, "holds an object, not a number");
  if (decimal_comma_ && cells_[i].text.contains('.')) {
    return Refuse(
        i, Concat("holds ", Quote(cells_[i].text), ", with a point, but decimal_comma is set"));
  }
  const std::string_view text = WithDecimalPoint(cells_[i].text);
  const bool wants_integer = column.request->type == ColumnType::kInt64;
  int64_t integer = 0;
  if (!wants_integer || !ReadInt64(text, integer)) {
    double number = 0;
    if (!ReadNumberOrWord(text, number)) {
      const bool comma = cells_[i].kind == Cell::kScalar && !decimal_comma_ && text.contains(',');
      return Refuse(i, Concat("holds ", Quote(text), ", which is not a number",
                              comma ? "; if that is a decimal comma, set decimal_comma" : ""));
    }
    if (!wants_integer) {
      column.data.floats.push_back(number);
      return true;
    }
    if (std::isnan(number)) return Refuse(i, "has no value, but needs a whole number");
    if (!IsExactInteger(number)) {
      return Refuse(i, Concat("holds ", Quote(text), ", which is not a 64-bit whole number"));
    }
    integer = static_cast<int64_t>(number);
  }
  column.data.integers.push_back(integer);
  return true;
}

void TableBuilder::EndRow() {
  for (PendingColumn& column : columns_) {
    if (!(IsText(column.request->type) ? AppendText(column) : AppendNumber(column))) [[unlikely]] {
      EndBadRowAtItsPlace(cause_);
      return;
    }
  }
  ++table_.rows;
}

void TableBuilder::EndBadRowAtItsPlace(std::string_view cause) {
  EndBadRow(Concat(Printable(table_.Place(table_.rows)), ": ", cause));
}

void TableBuilder::EndBadRow(std::string_view message) {
  const size_t row = table_.rows++;
  table_.bad_rows.push_back({row, std::string(message)});
  weight_ += sizeof(BadRow) + message.size();
  for (PendingColumn& column : columns_) {
    ColumnData& data = column.data;
    if (IsText(column.request->type)) {
      data.integers.resize(row + 2);
      data.text.resize(data.integers[row + 1] = data.integers[row]);
    } else if (column.request->type == ColumnType::kInt64) {
      data.integers.resize(row + 1);
      data.integers[row] = 0;
    } else {
      data.floats.resize(row + 1);
      data.floats[row] = 0;
    }
  }
}

void TableBuilder::CopyBorrowed(PendingColumn& column) const {
  auto bad = table_.bad_rows.begin();
  for (size_t row = 0; row < table_.rows; ++row) {
    if (bad != table_.bad_rows.end() && bad->row == row) {
      ++bad;
    } else {
      column.data.text.append(column.borrowed[row]);
    }
    column.data.integers[row + 1] = static_cast<int64_t>(column.data.text.size());
  }
  column.lender.reset();
}

Table TableBuilder::Finish() {
  for (PendingColumn& pending : columns_) {
    if (pending.lender != nullptr && !table_.bad_rows.empty()) CopyBorrowed(pending);
    const auto data = std::make_shared<const ColumnData>(std::move(pending.data));
    Column column{.type = pending.request->type, .floats = data->floats, .owner = data};
    for (size_t i = pending.first_cell; i < pending.end_cell; ++i) {
      column.name += Concat(i == pending.first_cell ? "" : ",", selection_.names[i]);
    }
    if (pending.lender != nullptr) {
      column.texts = pending.borrowed.Slice(0, table_.rows);
      column.owner = pending.lender;
    } else if (IsText(column.type)) {
      column.texts = TextColumn(data->text.data(), std::span<const int64_t>(data->integers));
    } else {
      column.integers = data->integers;
    }
    table_.columns.push_back(std::move(column));
  }
  return std::move(table_);
}

}  // namespace textmill
