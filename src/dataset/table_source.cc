#include "dataset/table_source.h"

#include "core/status.h"

namespace textmill {

absl::Status RecordSource::Read(TableBuilder& table) {
  while (!table.full()) {
    TEXTMILL_ASSIGN_OR_RETURN(const Record* record, PeekRow(/*wait=*/table.rows() == 0));
    if (record == nullptr) break;
    if (record->flaw >= Record::kTooLong) return input_->FlawError(*record);
    if (record->flaw != Record::kNone || !IsBlank(*record)) {
      table.BeginRow(input_->line(), record->size);
      const bool valid = input_->IsValidText(*record);
      if (record->flaw != Record::kNone) {
        table.EndBadRow(MessageOf(input_->FlawError(*record)));
      } else if (!valid && input_->options().invalid_utf8 == InvalidUtf8::kError) {
        table.EndBadRow(MessageOf(input_->InvalidTextError(*record)));
      } else {
        AddRow(*record, !valid, table);
      }
    }
    input_->Consume(*record);
  }
  return absl::OkStatus();
}

}  // namespace textmill
