// CSV and TSV.
#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/status.h"
#include "dataset/dialect.h"
#include "dataset/table_source.h"

namespace textmill {
namespace {

// Fewer full rows do not show that the file's writer never leaves out the last fields.
constexpr int64_t kLinesToShowWidth = 10;

std::string_view Trimmed(std::string_view text) {
  const absl::string_view trimmed = absl::StripAsciiWhitespace({text.data(), text.size()});
  return {trimmed.data(), trimmed.size()};
}

// The number of fields up to the last one that holds something.
size_t FilledWidth(const Record& record) {
  size_t width = record.fields.size();
  while (width != 0 && Trimmed(record.fields[width - 1].text).empty()) --width;
  return width;
}

class DelimitedRows final : public RecordSource {
 public:
  DelimitedRows(std::unique_ptr<RecordInput> records, const Dialect& dialect)
      : RecordSource(std::move(records)), dialect_(dialect), header_(input().options().header) {
    if (dialect.delimiter == '\t' && !input().options().quoting) judge_.emplace();
  }

  absl::Status FindColumns() {
    const Record* first = nullptr;
    while (true) {
      TEXTMILL_ASSIGN_OR_RETURN(first, PeekWithQuotingSettled(/*wait=*/true));
      if (first == nullptr || first->flaw != Record::kNone || !IsBlank(*first)) break;
      input().Consume(*first);
    }
    if (first != nullptr) return header_ ? TakeHeader(*first) : NumberColumns();
    if (!header_) return absl::OkStatus();
    return At(name(), InvalidArgument("the file is empty: it has not even a header"));
  }

 private:
  absl::Status TakeHeader(const Record& header) {
    TEXTMILL_RETURN_IF_ERROR(input().FlawError(header));
    if (!input().IsValidText(header.text) &&
        input().options().invalid_utf8 == InvalidUtf8::kError) {
      return input().InvalidTextError(header.text);
    }
    for (const RecordField& field : header.fields) {
      columns_.push_back(ReplaceInvalidUtf8(Trimmed(field.text)));
    }
    header_text_ = header.text;
    ends_with_delimiter_ = columns_.back().empty();
    if (ends_with_delimiter_ && FilledWidth(header) == 1) {
      return TakeUnlessTitle(header);
    }
    input().Consume(header);
    return absl::OkStatus();
  }

  // A spreadsheet pads a title with delimiters to the width of the table below it.
  absl::Status TakeUnlessTitle(const Record& header) {
    absl::Status title =
        input().Error("only the first column has a name; if this line is a title, set skip_lines");
    input().Consume(header);
    for (size_t offset = 0; offset < RecordInput::kLookAheadBytes;) {
      TEXTMILL_ASSIGN_OR_RETURN(const Record* row, input().Peek(offset, dialect_));
      if (row == nullptr || row->flaw != Record::kNone) break;
      if (FilledWidth(*row) > 1) return title;
      offset += row->size;
    }
    return absl::OkStatus();
  }

  // The first well-formed row sets the width.
  absl::Status NumberColumns() {
    for (size_t offset = 0; offset < RecordInput::kLookAheadBytes;) {
      TEXTMILL_ASSIGN_OR_RETURN(const Record* row, input().Peek(offset, dialect_));
      if (row == nullptr || row->flaw >= Record::kTooLong) break;
      offset += row->size;
      if (row->flaw != Record::kNone || IsBlank(*row)) continue;
      for (size_t i = 1; i <= row->fields.size(); ++i) columns_.push_back(std::to_string(i));
      ends_with_delimiter_ = FilledWidth(*row) < columns_.size();
      return absl::OkStatus();
    }
    TEXTMILL_ASSIGN_OR_RETURN(const Record* first, input().Peek(0, dialect_));
    return input().FlawError(*first);
  }

  std::string ColumnAdvice() const override {
    return Concat(header_ ? "If the first line is not the header, turn header off or set skip_lines"
                          : "With header off, columns go by position",
                  columns_.size() == 1 ? "; if there are more columns, set delimiter" : "");
  }

  absl::Status Read(TableBuilder& table) override {
    if (input().options().decimal_comma) table.UseDecimalComma();
    return RecordSource::Read(table);
  }

  absl::StatusOr<const Record*> PeekWithQuotingSettled(bool wait) {
    TEXTMILL_ASSIGN_OR_RETURN(const Record* record, input().Peek(0, dialect_, wait));
    if (!judge_ || record == nullptr || record->flaw != Record::kNone) return record;
    if (!record->text.contains('"')) {
      if (!columns_.empty() && !IsBlank(*record)) judge_->NoteRow(record->text);
      return record;
    }
    if (!wait) return nullptr;  // The judge may have to wait for more.
    TEXTMILL_ASSIGN_OR_RETURN(dialect_.quoting,
                              judge_->QuotesEncloseFields(input(), dialect_, columns_.size()));
    judge_.reset();
    return input().Peek(0, dialect_);
  }

  absl::StatusOr<const Record*> PeekRow(bool wait) override {
    // Splitting the rest of a line again for each row in it would take quadratic time.
    if (input().line() != line_after_lone_cr_) {
      TEXTMILL_ASSIGN_OR_RETURN(const Record* record, PeekWithQuotingSettled(wait));
      if (record == nullptr || Fits(*record) || dialect_.cr_ends_lines) return record;
      if (!record->text.contains('\r')) return record;
    }
    // With mixed line ends, a lone CR has joined two rows.
    Dialect mixed = dialect_;
    mixed.cr_ends_lines = true;
    TEXTMILL_ASSIGN_OR_RETURN(const Record* record, input().Peek(0, mixed, wait));
    if (record == nullptr) return record;
    if (!Fits(*record) || record->fields.size() < columns_.size()) {
      return input().Peek(0, dialect_, wait);
    }
    if (input().unread()[record->size - 1] == '\r') {
      line_after_lone_cr_ = input().line() + record->inner_lines + 1;
    }
    return record;
  }

  // A row may end with delimiters that the first row lacks. Where that one has them too, one more
  // is the sign of a field that was split.
  bool Fits(const Record& record) const {
    if (record.flaw != Record::kNone) return false;
    return record.fields.size() <= columns_.size() ||
           (!ends_with_delimiter_ && FilledWidth(record) <= columns_.size());
  }

  bool IsBlank(const Record& record) const override { return IsBlankRecord(record); }

  std::string Misfit(const Record& record) override {
    if (!Fits(record)) return TooManyFields(record);
    if (header_ && columns_.size() > 1 && WithoutByteOrderMark(record.text) == header_text_) {
      return "the row repeats the header; give joined files one by one";
    }
    if (record.fields.size() + ends_with_delimiter_ < columns_.size() &&
        !std::exchange(has_short_rows_, true) && record.size == record.text.size() &&
        input().line() > kLinesToShowWidth) {
      return "the file seems truncated: this row alone lacks fields, and it has no line end; if it "
             "is whole, end the line";
    }
    return {};
  }

  void TakePlainRows(CellStore& store) override {
    if (dialect_.skip_spaces || !input().all_valid()) return;
    const PlainRow::Quotes settled = dialect_.quoting ? PlainRow::kEnclose : PlainRow::kAreText;
    const PlainRow plain = {.delimiter = dialect_.delimiter,
                            .quotes = judge_ ? PlainRow::kAreInDoubt : settled,
                            .width = columns_.size(),
                            .most_bytes = static_cast<size_t>(input().options().max_row_bytes),
                            .header = header_text_};
    const TextSpan taken = SplitPlainRows(input().unread(), input().line(), plain, store);
    if (judge_ && taken.bytes != 0) judge_->NoteRow(input().unread().substr(0, taken.bytes));
    input().Skip(taken.bytes, taken.lines);
  }

  std::string TooManyFields(const Record& record) const {
    return Concat("too many fields: ", record.fields.size(), " where the ",
                  header_ ? "header" : "first row", " has ", columns_.size(),
                  input().options().quoting == false
                      ? "; with quoting off, no field can hold the delimiter"
                      : "; a field that holds the delimiter needs quoting",
                  columns_.size() == 1 ? ", and a title above the table needs skip_lines" : "");
  }

  Dialect dialect_;
  std::optional<QuotingJudge> judge_;  // While quoting is not settled.
  bool header_;
  std::string header_text_;
  bool ends_with_delimiter_ = false;  // Whether the first row does.
  bool has_short_rows_ = false;
  int64_t line_after_lone_cr_ = 0;
};

}  // namespace

OpenedSource OpenDelimited(std::unique_ptr<RecordInput> input, Format format) {
  TEXTMILL_ASSIGN_OR_RETURN(const Dialect dialect, FindDialect(*input, format));
  auto rows = std::make_unique<DelimitedRows>(std::move(input), dialect);
  TEXTMILL_RETURN_IF_ERROR(rows->FindColumns());
  return rows;
}

}  // namespace textmill
