#include "dataset/record_splitter.h"

#include <algorithm>

namespace textmill {
namespace {

const char* AfterSpaces(const char* at, const Dialect& dialect) {
  while (*at == ' ' && dialect.delimiter != ' ') ++at;
  return at;
}

}  // namespace

void RecordSplitter::Reset(const char* end, bool last) {
  end_ = end;
  last_ = last;
  marks_.Reset(end, marks_.delimiter());
}

// Through the padding, the end of the text is a line end too, and so is a CR just before it.
inline bool RecordSplitter::EndsLine(const char* at, const Dialect& dialect) const {
  return *at == '\n' || (*at == '\r' && (dialect.cr_ends_lines || at[1] == '\n'));
}

inline const char* RecordSplitter::FieldEnd(const char* from, const Dialect& dialect) {
  const char* at = marks_.NextDelimiterOrLineBreak(from);
  while (*at == '\r' && !EndsLine(at, dialect)) at = marks_.NextDelimiterOrLineBreak(at + 1);
  return at;
}

inline const char* RecordSplitter::ClosingQuote(const char* from, const Dialect& dialect,
                                                RecordField& field, int64_t& lines) {
  for (const char* at = from;; ++at) {
    at = marks_.NextQuoteOrLineBreak(at);
    if (*at == '"') {
      if (at[1] != '"') return at;
      field.had_doubled_quotes = true;
      ++at;
    } else if (at == end_) {
      return at;
    } else {
      lines += *at == '\n' || (dialect.cr_ends_lines && at[1] != '\n');
    }
  }
}

inline bool RecordSplitter::EndRecord(const char* begin, const char* line_end,
                                      Record& record) const {
  const char* next = line_end + (line_end[0] == '\r' && line_end[1] == '\n' ? 2 : 1);
  record.text = {begin, line_end};
  record.size = std::min(next, end_) - begin;
  record.scanned = std::max(record.scanned, record.text.size());
  return next <= end_ || last_;
}

std::string_view UndoubleQuotes(std::string_view text, Buffer<char>& out) {
  const size_t start = out.size();
  while (!text.empty()) {
    const size_t kept = std::min(text.find('"'), text.size() - 1) + 1;
    out.append(text.substr(0, kept));
    text.remove_prefix(std::min(kept + 1, text.size()));
  }
  return {out.data() + start, out.end()};
}

void RecordSplitter::UndoubleFields(Record& record) {
  undoubled_.clear();
  undoubled_.reserve(record.text.size());
  for (RecordField& field : record.fields) {
    if (field.had_doubled_quotes) field.text = UndoubleQuotes(field.text, undoubled_);
  }
}

bool RecordSplitter::Split(const char* begin, const Dialect& dialect, Record& record) {
  if (marks_.delimiter() != dialect.delimiter) marks_.Reset(end_, dialect.delimiter);
  record.fields.clear();
  record.scanned = 0;
  record.inner_lines = 0;
  record.in_quotes = false;
  record.flaw = Record::kNone;
  bool any_doubled = false;
  const char* at = begin;
  while (true) {
    RecordField field{.spaced = dialect.skip_spaces && *at == ' ' && at != begin};
    const char* const start = field.spaced ? AfterSpaces(at, dialect) : at;
    if (*start == '"' && dialect.quoting) {
      int64_t lines = 0;
      const char* const closing = ClosingQuote(start + 1, dialect, field, lines);
      at = closing == end_ ? end_ : AfterSpaces(closing + 1, dialect);
      if (closing == end_ || (*at != dialect.delimiter && !EndsLine(at, dialect))) [[unlikely]] {
        record.flaw = closing == end_ ? Record::kUnclosedQuote : Record::kTextAfterQuote;
        record.in_quotes = true;
        record.scanned = at - begin;
        const char* line_end = start;
        while (!EndsLine(line_end, dialect)) line_end = marks_.NextQuoteOrLineBreak(line_end + 1);
        return EndRecord(begin, line_end, record) && (closing != end_ || last_);
      }
      field.text = {start + 1, closing};
      field.quoted = true;
      any_doubled |= field.had_doubled_quotes;
      record.inner_lines += lines;
    } else {
      at = FieldEnd(start, dialect);
      field.text = {start, at};
    }
    if (record.fields.size() == Record::kMostFields) [[unlikely]] {
      record.flaw = Record::kTooWide;
      EndRecord(begin, at, record);
      return true;
    }
    record.fields.push_back(field);
    if (*at == '\n' || *at == '\r') break;
    ++at;
  }
  if (!EndRecord(begin, at, record)) return false;
  if (any_doubled) UndoubleFields(record);
  return true;
}

}  // namespace textmill
