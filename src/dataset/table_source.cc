#include "dataset/table_source.h"

#include <algorithm>

#include "core/status.h"

namespace textmill {

namespace {

static_assert(RecordSplitter::kPadding >= RowRun::kPadding);

// However wide the rows are, a run has enough of them to pay for a visit to each column.
constexpr size_t kReadBytesPerColumn = 256;
constexpr size_t kLargestRead = size_t{16} << 20;
// Short rows under a wide header take far more cells than bytes.
constexpr size_t kMostRunCells = size_t{1} << 20;

}  // namespace

std::string RecordSource::WhyBad(const Record& record, bool valid) {
  if (record.flaw != Record::kNone) return std::string(MessageOf(input_->FlawError(record)));
  if (!valid && input_->options().invalid_utf8 == InvalidUtf8::kError) {
    return std::string(MessageOf(input_->InvalidTextError(record.text)));
  }
  std::string why = Misfit(record);
  if (!why.empty()) why = MessageOf(input_->Error(why));
  return why;
}

absl::Status RecordSource::Read(TableBuilder& table) {
  while (!table.full()) {
    TEXTMILL_ASSIGN_OR_RETURN(const Record* record, PeekRow(/*wait=*/table.rows() == 0));
    if (record == nullptr) break;
    if (record->flaw >= Record::kTooLong) return input_->FlawError(*record);
    if (record->flaw != Record::kNone || !IsBlank(*record)) {
      table.BeginRow(input_->line(), record->size);
      const bool valid = input_->IsValidText(record->text);
      if (const std::string why = WhyBad(*record, valid); !why.empty()) [[unlikely]] {
        table.EndBadRow(why);
      } else {
        Cell* cell = table.cells().data();
        for (const size_t i : table.selection().indices) {
          *cell++ =
              i < record->fields.size() ? Cell{record->fields[i].text, Cell::kScalar} : Cell{};
        }
        if (!valid) table.RepairCells();
        table.EndRow();
      }
    }
    input_->Consume(*record);
  }
  return absl::OkStatus();
}

void RecordSource::StoreCells(const Record& record, bool valid) {
  store_.lines.push_back(input_->line());
  for (size_t i = 0; i < columns_.size(); ++i) {
    if (i >= record.fields.size()) {
      store_.cells.push_back(record.text.substr(0, 0));
      continue;
    }
    std::string_view text = record.fields[i].text;
    if (record.fields[i].had_doubled_quotes) {
      store_.undoubled.append(text);
      text = {store_.undoubled.end() - text.size(), text.size()};
    }
    if (!valid && !IsValidUtf8(text)) {
      std::string& repaired = repaired_.emplace_back(ReplaceInvalidUtf8(text));
      const size_t size = repaired.size();
      text = {repaired.append(RowRun::kPadding, '\n').data(), size};
    }
    store_.cells.push_back(text);
  }
}

absl::Status RecordSource::Scan(RowRun& run) {
  input_->WidenReads(std::min(columns_.size() * kReadBytesPerColumn, kLargestRead));
  store_.cells.clear();
  store_.lines.clear();
  store_.undoubled.clear();
  repaired_.clear();
  while (run.bad_row.empty() && store_.cells.size() < kMostRunCells) {
    const bool first = store_.lines.empty();
    if (!first) TakePlainRows(store_);
    input_->HoldStill(!first);
    TEXTMILL_ASSIGN_OR_RETURN(const Record* record, PeekRow(/*wait=*/first));
    if (record == nullptr || (!first && record->flaw >= Record::kTooLong)) break;
    if (record->flaw >= Record::kTooLong) return input_->FlawError(*record);
    if (first) store_.undoubled.reserve(input_->unread().size() + RowRun::kPadding);
    if (record->flaw != Record::kNone || !IsBlank(*record)) {
      const bool valid = input_->IsValidText(record->text);
      run.bad_row = bad_row_ = WhyBad(*record, valid);
      if (bad_row_.empty()) {
        StoreCells(*record, valid);
        run.rows_repaired += !valid;
      }
    }
    input_->Consume(*record);
  }
  run.rows = store_.lines.size();
  run.lines = store_.lines;
  run.names = columns_;
  run.cells = store_.cells;
  return absl::OkStatus();
}

}  // namespace textmill
