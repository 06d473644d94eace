#include "dataset/record_input.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/short_format.h"
#include "core/status.h"
#include "dataset/held_size.h"

namespace textmill {

RecordInput::RecordInput(const StoredBytes* stored, Utf8Stream stream, ReadOptions options)
    : stored_(stored), stream_(std::move(stream)), options_(std::move(options)) {
  buffer_.reserve(read_bytes_);
}

absl::StatusOr<std::unique_ptr<RecordInput>> RecordInput::Open(std::unique_ptr<StoredBytes> stored,
                                                               Format format,
                                                               const ReadOptions& options) {
  const StoredBytes* source = stored.get();
  const std::string name = stored->name();
  TEXTMILL_ASSIGN_OR_RETURN(auto unpacked, Decompress(std::move(stored), name));
  TEXTMILL_ASSIGN_OR_RETURN(
      Utf8Stream stream, Transcode(std::move(unpacked), options.encoding.value_or("UTF-8"), name));
  std::unique_ptr<RecordInput> input(new RecordInput(source, std::move(stream), options));
  TEXTMILL_RETURN_IF_ERROR(input->FindLineEnds(format));
  if (input->unread().starts_with("version https://git-lfs.github.com/spec/")) {
    return At(name, InvalidArgument("this is a Git LFS pointer; git lfs pull fetches the data"));
  }
  TEXTMILL_RETURN_IF_ERROR(input->SkipLines());
  return input;
}

absl::Status RecordInput::Fill(bool wait) {
  TEXTMILL_RETURN_IF_ERROR(read_error_);
  if (held_whole_) {
    const Progress read{.bytes = stored_->bytes_read(), .total_bytes = stored_->size().value_or(0)};
    TEXTMILL_RETURN_IF_ERROR(At(stored_->name(), CheckHeldSize(unpacked_bytes_, read)));
  }
  const size_t kept = unread().size();
  std::memmove(buffer_.data(), unread().data(), kept);
  cursor_ = 0;
  buffer_.resize(kept);
  // What is kept will be scanned again. To keep that linear the buffer grows by a share of its
  // size, and a pipe gets about as long to deliver as a scan takes.
  const size_t full = kept + std::max(read_bytes_, kept / 2);
  const int patience = static_cast<int>(kept >> 19);
  buffer_.reserve(full + RecordSplitter::kPadding);
  do {
    const absl::StatusOr<std::optional<size_t>> size =
        stream_.bytes->Read({buffer_.end(), full - buffer_.size()});
    if (!size.ok()) {
      read_error_ = size.status();
      break;
    }
    ended_ = !size->has_value();
    buffer_.resize(buffer_.size() + size->value_or(0));
  } while (!ended_ && buffer_.size() < full &&
           ((wait && buffer_.size() == kept) || stored_->Ready(patience)));
  unpacked_bytes_ += static_cast<int64_t>(buffer_.size() - kept);
  std::memset(buffer_.end(), '\n', RecordSplitter::kPadding);
  splitter_.Reset(buffer_.end(), ended_);

  std::string_view whole = unread();
  if (!ended_ && !whole.empty())
    whole = whole.substr(0, CharStartAtOrBefore(whole, whole.size() - 1));
  all_valid_ = IsValidUtf8(whole);
  return buffer_.size() == kept ? read_error_ : absl::OkStatus();
}

absl::StatusOr<const Record*> RecordInput::Peek(size_t offset, const Dialect& dialect, bool wait) {
  while (true) {
    if (cursor_ + offset < buffer_.size()) {
      const bool whole = splitter_.Split(buffer_.data() + cursor_ + offset, dialect, record_);
      if (std::cmp_greater(record_.scanned, options_.max_row_bytes)) [[unlikely]] {
        record_.flaw = Record::kTooLong;
        return &record_;
      }
      if (whole) return &record_;
    }
    if (ended_ || still_ || (!wait && !stored_->Ready(0))) return nullptr;
    TEXTMILL_RETURN_IF_ERROR(Fill(wait));
  }
}

absl::StatusOr<size_t> RecordInput::FindFirstNotOf(std::string_view bytes, size_t offset) {
  while (true) {
    const size_t found = std::min(unread().find_first_not_of(bytes, offset), unread().size());
    if (std::cmp_greater(found - offset, options_.max_row_bytes)) {
      return Error(TooLongRow("a stretch of white space is"));
    }
    if (found != unread().size() || ended_) return found;
    TEXTMILL_RETURN_IF_ERROR(Fill(/*wait=*/true));
  }
}

// In a file whose lines end with LF, a lone CR may be part of a row. So it ends lines only where
// it cannot be that.
absl::Status RecordInput::FindLineEnds(Format format) {
  if (format == Format::kJsonLines || format == Format::kJson) {
    lines_.cr_ends_lines = true;
    return absl::OkStatus();
  }
  TEXTMILL_ASSIGN_OR_RETURN(const Record* first, Peek(0, lines_));
  if (first == nullptr) return absl::OkStatus();
  const bool no_lf = first->flaw == Record::kTooLong || unread()[first->size - 1] != '\n';
  // Python's csv module writes CR CR LF on Windows unless the file is opened with care.
  const bool in_table = format != Format::kText && (options_.header || first->text.ends_with('\r'));
  const bool lf_in_quotes = format == Format::kCsv && std::ranges::count(first->text, '"') % 2 == 1;
  lines_.cr_ends_lines = first->text.contains('\r') && (no_lf || in_table || lf_in_quotes);
  return absl::OkStatus();
}

absl::Status RecordInput::SkipLines() {
  for (int64_t skipped = 0; skipped < options_.skip_lines; ++skipped) {
    TEXTMILL_ASSIGN_OR_RETURN(const Record* line, Peek(0, lines_));
    if (line == nullptr) break;
    if (line->flaw != Record::kNone) return FlawError(*line);
    Consume(*line);
  }
  return absl::OkStatus();
}

absl::Status RecordInput::Error(std::string_view cause, int64_t lines_on) const {
  return At(Concat(stored_->name(), ":", line_ + lines_on), InvalidArgument(cause));
}

std::string RecordInput::TooLongRow(std::string_view subject) const {
  return Concat(subject, " longer than the limit of ", options_.max_row_bytes,
                " bytes that max_row_bytes sets");
}

absl::Status RecordInput::InvalidTextError(std::string_view row, int64_t lines_on) const {
  const size_t offset = FirstInvalidUtf8(row);
  const std::string_view before = row.substr(0, offset);
  std::string cause = Concat("invalid ", Printable(stream_.encoding));
  if (stream_.encoding == "UTF-8") {
    cause += ShortFormat(" (0x%02X at byte %d of the line)", static_cast<uint8_t>(row[offset]),
                         offset - before.rfind('\n'));
  }
  return Error(Concat(cause,
                      "; set encoding to the file's own, such as windows-1252, or invalid_utf8 to "
                      "replace"),
               lines_on + std::ranges::count(before, '\n'));
}

absl::Status RecordInput::FlawError(const Record& record) const {
  constexpr std::string_view kRemedy = "; if quote marks are plain text here, turn quoting off";
  switch (record.flaw) {
    case Record::kNone:
      break;
    case Record::kUnclosedQuote:
      return Error(Concat("unclosed quote: the file ends inside the field", kRemedy),
                   record.inner_lines);
    case Record::kTextAfterQuote:
      return Error(Concat("unclosed quote: the field's next quote mark is not doubled and does not "
                          "end it",
                          kRemedy),
                   record.inner_lines);
    case Record::kTooLong:
      return Error(record.in_quotes ? TooLongRow("unclosed quote, or a row") : TooLongRow());
    case Record::kTooWide:
      return Error(Concat("too many fields: the limit is ", Record::kMostFields));
  }
  return absl::OkStatus();
}

}  // namespace textmill
