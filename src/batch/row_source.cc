#include "batch/row_source.h"

#include <cmath>

#include "batch/layout.h"
#include "core/status.h"
#include "dataset/numbers.h"
#include "tokenize/characters.h"

namespace textmill {
namespace {

constexpr size_t kMostBadRowsListed = 10;

size_t TextsInARow(const RowOptions& options) { return options.pairs.pair.empty() ? 1 : 2; }

// A table has the texts, the kept integers, each kept float and its spelling, the weight, and last
// the label.
std::vector<ColumnRequest> Requests(const RowOptions& options, const Labeler& labeler) {
  std::vector<ColumnRequest> requests = {{options.text, ColumnType::kText, options.text_separator}};
  if (TextsInARow(options) == 2) {
    requests.push_back({options.pairs.pair, ColumnType::kText, options.text_separator});
  }
  for (const std::string& column : options.keep_int) {
    requests.push_back({{column}, ColumnType::kInt64});
  }
  for (const std::string& column : options.keep) {
    requests.push_back({{column}, ColumnType::kFloat64});
    requests.push_back({{column}, ColumnType::kAnyText});
  }
  if (options.weight) requests.push_back({{*options.weight}, ColumnType::kFloat64});
  if (std::optional<ColumnRequest> label = labeler.request()) requests.push_back(*std::move(label));
  return requests;
}

size_t PlaceOfKeptFloat(const RowOptions& options, size_t index) {
  return TextsInARow(options) + options.keep_int.size() + 2 * index;
}

size_t PlaceOfWeight(const RowOptions& options) {
  return PlaceOfKeptFloat(options, options.keep.size());
}

// Long ids would be rounded without a word.
bool LosesDigits(double value, std::string_view spelling) {
  if (!(std::abs(value) >= 0x1p53)) return false;
  const std::optional<int64_t> whole = ParseInt64(spelling);
  return whole && (value >= 0x1p63 || static_cast<int64_t>(value) != *whole);
}

template <class T>
Field Chosen(const std::string& name, std::span<const T> values, int64_t first_row,
             std::span<const int64_t> source_rows) {
  Buffer<T> chosen(source_rows.size());
  for (size_t i = 0; i < chosen.size(); ++i) chosen[i] = values[source_rows[i] - first_row];
  return Field::Of(name, std::move(chosen));
}

}  // namespace

void AddTextCopy(TextColumn texts, size_t side, Batch& batch) {
  Buffer<char> bytes;
  Buffer<int64_t> splits;
  splits.push_back(0);
  for (size_t row = 0; row < texts.size(); ++row) {
    bytes.append(texts[row]);
    splits.push_back(static_cast<int64_t>(bytes.size()));
  }
  batch.AddRagged(side == 0 ? kText : kPairText, std::move(bytes),
                  side == 0 ? kTextSplits : kPairTextSplits, std::move(splits));
}

absl::StatusOr<RowSource> RowSource::Open(const Dataset& dataset, const RowOptions& options,
                                          Labeler labeler, RowFilter filter) {
  TEXTMILL_ASSIGN_OR_RETURN(std::unique_ptr<TableReader> tables,
                            dataset.Open(Requests(options, labeler), options.read));
  return RowSource(std::move(tables), options, std::move(labeler), std::move(filter));
}

absl::StatusOr<std::optional<RawRows>> RowSource::Next() {
  TEXTMILL_RETURN_IF_ERROR(error_);
  if (rows_ < filter_.first_rows) {
    TEXTMILL_ASSIGN_OR_RETURN(const std::optional<Table> table, tables_->Next());
    if (table) return Take(*table);
  }
  TEXTMILL_RETURN_IF_ERROR(CheckSomeRowWasGood());
  return std::nullopt;
}

RawRows RowSource::Take(const Table& table) {
  const bool has_labels = options_.labels.label.has_value();
  const bool flagging = options_.bad_rows == BadRows::kFlag;
  Buffer<int64_t> source_rows;
  source_rows.reserve(table.rows);
  Buffer<uint8_t> flags;
  Buffer<double> weights;
  LabelBuffers labels;
  int64_t bad_rows = 0;
  auto unreadable = table.bad_rows.begin();
  for (size_t row = 0; row < table.rows && rows_ < filter_.first_rows; ++row) {
    const bool readable = unreadable == table.bad_rows.end() || unreadable->row != row;
    const absl::Status status =
        readable ? ParseRow(table, row) : InvalidArgument((unreadable++)->message);
    if (!status.ok()) {
      if (options_.bad_rows == BadRows::kError || !absl::IsInvalidArgument(status)) {
        error_ = status;
        break;
      }
      ++bad_rows;
      if (first_bad_rows_.size() < kMostBadRowsListed) {
        first_bad_rows_.emplace_back(MessageOf(status));
      }
      if (!flagging) continue;
      labeler_.SetMissing();
    }
    for (size_t side = 0; hash_ != nullptr && side < TextsInARow(options_); ++side) {
      hash_->Add(table.columns[side].texts[row]);
    }
    if (!filter_.Wants(rows_++)) continue;
    source_rows.push_back(table.first_row + static_cast<int64_t>(row));
    if (has_labels) labeler_.AppendCurrent(labels);
    if (options_.weight) {
      weights.push_back(status.ok() ? table.columns[PlaceOfWeight(options_)].floats[row] : 0);
    }
    if (flagging) flags.push_back(status.ok() ? 0 : 1);
  }

  RawRows rows{.fields = Batch(source_rows.size())};
  for (size_t side = 0; side < TextsInARow(options_); ++side) {
    rows.sides.push_back(ChooseTexts(table, side, source_rows));
  }
  AddKeptColumns(table, source_rows, rows.fields);
  rows.fields.Add(Field::Of(kSourceRows, std::move(source_rows)));
  if (has_labels) labeler_.AddField(std::move(labels), rows.fields);
  if (options_.weight) rows.fields.Add(Field::Of(kWeights, std::move(weights)));
  if (flagging) rows.fields.Add(Field::Of(kBadRows, std::move(flags)));
  rows.fields.Count(flagging ? kRowsFlagged : kRowsSkipped, bad_rows);
  rows.fields.Count(kRowsRepaired, table.rows_repaired);
  return rows;
}

// The label comes last, so that no class is learned from a bad row.
absl::Status RowSource::ParseRow(const Table& table, size_t row) {
  for (size_t index = 0; index < options_.keep.size(); ++index) {
    const size_t place = PlaceOfKeptFloat(options_, index);
    const std::string_view spelling = table.columns[place + 1].texts[row];
    if (LosesDigits(table.columns[place].floats[row], spelling)) {
      return absl::OutOfRangeError(Concat(Printable(table.Place(row)), ": float64 cannot hold ",
                                          Quote(spelling), "; pass the column ",
                                          Quote(options_.keep[index]), " with \"keep_int\""));
    }
  }
  if (options_.weight && !std::isfinite(table.columns[PlaceOfWeight(options_)].floats[row])) {
    return At(table.Place(row), InvalidArgument("the weight is missing or not a finite number"));
  }
  if (!options_.labels.label) return absl::OkStatus();
  const absl::Status status = labeler_.Parse(table.columns.back(), row);
  return status.ok() ? absl::OkStatus() : At(table.Place(row), status);
}

RawRows::Texts RowSource::ChooseTexts(const Table& table, size_t side,
                                      std::span<const int64_t> source_rows) const {
  RawRows::Texts texts{table.columns[side]};
  if (source_rows.size() == table.rows && !options_.trim) return texts;
  for (const int64_t row : source_rows) {
    const std::string_view text = texts.column.texts[row - table.first_row];
    texts.chosen.push_back(options_.trim ? tokenize::WithoutOuterSpace(text) : text);
  }
  return texts;
}

void RowSource::AddKeptColumns(const Table& table, std::span<const int64_t> source_rows,
                               Batch& batch) const {
  for (size_t index = 0; index < options_.keep_int.size(); ++index) {
    const Column& column = table.columns[TextsInARow(options_) + index];
    batch.Add(Chosen(options_.keep_int[index], column.integers, table.first_row, source_rows));
  }
  for (size_t index = 0; index < options_.keep.size(); ++index) {
    const Column& column = table.columns[PlaceOfKeptFloat(options_, index)];
    batch.Add(Chosen(options_.keep[index], column.floats, table.first_row, source_rows));
  }
}

// Skipping everything points to a wrong option, and must not pass for an empty dataset.
absl::Status RowSource::CheckSomeRowWasGood() const {
  if (rows_ > 0 || first_bad_rows_.empty()) return absl::OkStatus();
  return InvalidArgument(first_bad_rows_.front(), "; every other row is bad too");
}

}  // namespace textmill
