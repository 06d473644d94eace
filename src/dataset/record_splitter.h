// Cuts text into records, and records into fields.
#ifndef TEXTMILL_SRC_DATASET_RECORD_SPLITTER_H_
#define TEXTMILL_SRC_DATASET_RECORD_SPLITTER_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "dataset/marks.h"
#include "textmill/buffer.h"

namespace textmill {

// The default makes each line a record of one field.
struct Dialect {
  char delimiter = '\n';
  bool quoting = false;        // A quote mark at the start of a field opens it.
  bool skip_spaces = false;    // After a delimiter.
  bool cr_ends_lines = false;  // Besides LF and CRLF.
};

struct RecordField {
  std::string_view text;  // Without the quoting.
  bool quoted = false;
  bool had_doubled_quotes = false;
  bool spaced = false;  // Whether spaces before it were skipped.
};

struct Record {
  static constexpr size_t kMostFields = size_t{1} << 20;

  enum Flaw {
    kNone,
    // With these two, the record stops with the line in which the quote opens.
    kUnclosedQuote,
    kTextAfterQuote,
    // With these two, where it stops is not known.
    kTooLong,
    kTooWide,
  };

  std::string_view text;    // As written, without its line end.
  size_t size = 0;          // With its line end.
  size_t scanned = 0;       // How far the splitter had to look.
  int64_t inner_lines = 0;  // The line ends in `text`.
  bool in_quotes = false;   // Whether the splitter stopped looking inside quotes.
  Flaw flaw = kNone;
  Buffer<RecordField> fields;
};

// Adds `text` to `out`, which has room for it, with one quote mark for each two, and returns that.
std::string_view UndoubleQuotes(std::string_view text, Buffer<char>& out);

class RecordSplitter {
 public:
  // The LF bytes that must follow the text.
  static constexpr size_t kPadding = MarkBlock::kBytes;

  // The text ends at `end`. `last` says that no more will follow it.
  void Reset(const char* end, bool last);

  // Splits the record that starts at `begin`, before the end. False if that takes more text. The
  // fields are valid until the next call.
  bool Split(const char* begin, const Dialect& dialect, Record& record);

 private:
  // The first delimiter or line end from `from` on, or the end of the text.
  const char* FieldEnd(const char* from, const Dialect& dialect);
  // The quote mark that closes a field, or the end of the text.
  const char* ClosingQuote(const char* from, const Dialect& dialect, RecordField& field,
                           int64_t& lines);
  bool EndsLine(const char* at, const Dialect& dialect) const;
  bool EndRecord(const char* begin, const char* line_end, Record& record) const;
  void UndoubleFields(Record& record);

  Marks marks_;
  const char* end_ = nullptr;
  bool last_ = false;
  Buffer<char> undoubled_;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_RECORD_SPLITTER_H_
