#include "dataset/dialect.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "core/status.h"

namespace textmill {
namespace {

constexpr size_t kSampleRows = 50;
constexpr size_t kMostTitleRows = 10;

std::optional<char> DelimiterOf(std::string_view text) {
  if (text == "tab" || text == "\\t") return '\t';
  if (text.size() != 1 || (text[0] & 0x80) != 0 || text.find_first_of("\"\r\n") == 0)
    return std::nullopt;
  return text[0];
}

// Excel's way to name the delimiter: a first line such as sep=;
absl::StatusOr<std::optional<char>> TakeDeclaredDelimiter(RecordInput& input) {
  TEXTMILL_ASSIGN_OR_RETURN(const Record* line, input.Peek(0, input.lines()));
  if (line == nullptr || line->flaw != Record::kNone) return std::nullopt;
  std::string_view text = line->text;
  if (text.size() > 2 && text.starts_with('"') && text.ends_with('"')) {
    text = text.substr(1, text.size() - 2);
  }
  if (!absl::StartsWithIgnoreCase({text.data(), text.size()}, "sep=")) return std::nullopt;
  const std::optional<char> delimiter = DelimiterOf(text.substr(4));
  if (delimiter) input.Consume(*line);
  return delimiter;
}

// Whether a space follows the delimiters, at least before the fields that are written bare.
bool IsSpaced(const Record& record) {
  const auto fields = std::span(record.fields).subspan(1);
  return std::ranges::any_of(fields, &RecordField::spaced) &&
         std::ranges::all_of(fields, [](const RecordField& field) {
           return field.spaced || field.quoted || field.text.empty();
         });
}

// How the first rows look under one dialect.
struct Shape {
  char delimiter;
  size_t width = 0;     // Of the first row; 0 if that is malformed.
  bool spaced = false;  // Of the first row.
  size_t rows = 0;
  size_t rows_as_wide = 0;
  size_t last_width = 0;
  size_t last_rows_as_wide = 0;  // Without a break, up to the last.
};

absl::StatusOr<Shape> Measure(RecordInput& input, char delimiter, size_t most_rows,
                              bool wait = true) {
  const Dialect dialect{delimiter, input.options().quoting.value_or(delimiter != '\t'),
                        /*skip_spaces=*/true, input.lines().cr_ends_lines};
  Shape shape{delimiter};
  for (size_t offset = 0; shape.rows < most_rows && offset < RecordInput::kLookAheadBytes;) {
    TEXTMILL_ASSIGN_OR_RETURN(const Record* record, input.Peek(offset, dialect, wait));
    if (record == nullptr || record->flaw >= Record::kTooLong) break;
    offset += record->size;
    if (record->text.find_first_not_of(" \t,;|\"") == std::string_view::npos) continue;
    const size_t width = record->flaw == Record::kNone ? record->fields.size() : 0;
    if (shape.rows++ == 0 && width != 0) {
      shape.width = width;
      shape.spaced = IsSpaced(*record);
    }
    shape.rows_as_wide += width == shape.width;
    if (std::exchange(shape.last_width, width) != width) shape.last_rows_as_wide = 0;
    ++shape.last_rows_as_wide;
  }
  return shape;
}

absl::StatusOr<char> GuessDelimiter(RecordInput& input, Format format) {
  const char usual = format == Format::kTsv ? '\t' : ',';
  const bool header = input.options().header;
  if (usual == '\t' && !header) return usual;
  std::string splitting;  // The delimiters that split the first row.
  for (const char delimiter : std::string_view(header ? "\t,;|" : "\t,;")) {
    TEXTMILL_ASSIGN_OR_RETURN(const Shape shape, Measure(input, delimiter, 1));
    if (shape.width > 1) splitting += delimiter;
    if (usual == '\t' && splitting == "\t") return usual;
  }
  if (splitting.empty()) return usual;
  if (splitting.size() == 1 && (header || splitting[0] == usual)) return splitting[0];

  std::vector<Shape> shapes;
  for (const char delimiter : splitting) {
    TEXTMILL_ASSIGN_OR_RETURN(shapes.emplace_back(), Measure(input, delimiter, kSampleRows));
  }
  std::ranges::sort(shapes, std::greater(), &Shape::rows_as_wide);
  if (shapes[0].rows_as_wide * 2 <= shapes[0].rows) return usual;
  if (shapes.size() == 1 || shapes[0].rows_as_wide > shapes[1].rows_as_wide) {
    return shapes[0].delimiter;
  }
  return input.Error(Concat("both ", Quote({&shapes[0].delimiter, 1}), " and ",
                            Quote({&shapes[1].delimiter, 1}),
                            " could be what separates the fields; set delimiter"));
}

// A title does not show the delimiter of the table below it, whose rows would then pass for short
// ones. Rows from a pipe are not held up for this.
absl::Status CheckForTitle(RecordInput& input, char chosen) {
  TEXTMILL_ASSIGN_OR_RETURN(const Shape own, Measure(input, chosen, kSampleRows, /*wait=*/false));
  if (own.width > 1 && own.rows_as_wide * 2 > own.rows) return absl::OkStatus();
  for (const char other : std::string_view("\t,;")) {
    if (other == chosen) continue;
    TEXTMILL_ASSIGN_OR_RETURN(const Shape shape,
                              Measure(input, other, kSampleRows, /*wait=*/false));
    const size_t above = shape.rows - shape.last_rows_as_wide;
    // Prose often has one such mark in a row, and by chance in a few rows running.
    const size_t fewest_rows = std::max<size_t>(above + 1, shape.last_width == 2 ? 5 : 3);
    if (shape.last_width > own.width && above != 0 && above <= kMostTitleRows &&
        shape.last_rows_as_wide >= fewest_rows) {
      return input.Error(Concat("the rows further down are split by ", Quote({&other, 1}),
                                " and this one is not; if it is a title, set skip_lines, and if it "
                                "is the header, set delimiter"));
    }
  }
  return absl::OkStatus();
}

// Whether `text`, with its quote marks taken as plain text, is rows of `width` fields.
bool IsPlainRows(std::string_view text, size_t width) {
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find_first_of("\r\n", start), text.size());
    const size_t tabs = std::ranges::count(text.substr(start, end - start), '\t');
    if (end != start && tabs + 1 != width) return false;
  }
  return true;
}

}  // namespace

bool IsBlankRecord(const Record& record) {
  if (record.fields.size() == 1 && record.fields[0].quoted) return false;
  return std::ranges::all_of(record.fields, [](const RecordField& field) {
    return std::ranges::all_of(field.text, [](char c) { return c == ' ' || c == '\t'; });
  });
}

absl::StatusOr<Dialect> FindDialect(RecordInput& input, Format format) {
  const ReadOptions& options = input.options();
  TEXTMILL_ASSIGN_OR_RETURN(std::optional<char> delimiter, TakeDeclaredDelimiter(input));
  if (options.delimiter) {
    delimiter = DelimiterOf(*options.delimiter);
    if (!delimiter) {
      return InvalidArgument("delimiter: ", Quote(*options.delimiter), " is not \"tab\" or one ",
                             "ASCII character other than a quote mark or a line end");
    }
  } else if (!delimiter) {
    TEXTMILL_ASSIGN_OR_RETURN(delimiter, GuessDelimiter(input, format));
    if (options.header) TEXTMILL_RETURN_IF_ERROR(CheckForTitle(input, *delimiter));
  }
  TEXTMILL_ASSIGN_OR_RETURN(const Shape shape, Measure(input, *delimiter, 1));
  const bool tabs = *delimiter == '\t';
  return Dialect{.delimiter = *delimiter,
                 .quoting = options.quoting.value_or(!tabs),
                 .skip_spaces = shape.spaced && (options.header || !tabs),
                 .cr_ends_lines = input.lines().cr_ends_lines};
}

void QuotingJudge::NoteRow(std::string_view text) {
  column_is_always_quoted_ = false;
  commas_explain_quotes_ = commas_explain_quotes_ && !text.contains(',');
  semicolons_explain_quotes_ = semicolons_explain_quotes_ && !text.contains(';');
}

// A program that quotes leaves no quote mark in a bare field, and plain text hardly ever makes a
// well-formed field with doubled quotes. Until one of those shows, "text" in quotes could be
// either, and counts as quoting only if a program's habits explain it.
absl::StatusOr<bool> QuotingJudge::QuotesEncloseFields(RecordInput& input, Dialect dialect,
                                                       size_t width) {
  dialect.quoting = true;
  const bool at_header = width == 0 && input.options().header;
  std::optional<size_t> quoted_column;
  for (size_t offset = 0; offset < RecordInput::kLookAheadBytes;) {
    TEXTMILL_ASSIGN_OR_RETURN(const Record* record, input.Peek(offset, dialect));
    if (record == nullptr) break;
    if (record->flaw != Record::kNone) return false;
    offset += record->size;
    if (width == 0) width = record->fields.size();
    const bool could_be_plain = IsPlainRows(record->text, width);
    for (size_t i = 0; i < record->fields.size(); ++i) {
      const auto& [text, quoted, had_doubled_quotes, spaced] = record->fields[i];
      if (!quoted && text.contains('"')) return false;
      if (had_doubled_quotes || (quoted && at_header)) return true;
      const bool spans = quoted && text.find_first_of("\t\r\n") != std::string_view::npos;
      if (spans && !could_be_plain) return record->fields.size() <= width;
      if (quoted && !quoted_column) quoted_column = i;
      if (text.empty() || (spans && width == 1)) continue;
      commas_explain_quotes_ &= !spans && quoted == text.contains(',');
      semicolons_explain_quotes_ &= !spans && quoted == text.contains(';');
      column_is_always_quoted_ &= !spans && (quoted || i != quoted_column);
    }
  }
  return commas_explain_quotes_ || semicolons_explain_quotes_ || column_is_always_quoted_;
}

}  // namespace textmill
