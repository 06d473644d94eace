#ifndef TEXTMILL_SRC_DATASET_RECORD_INPUT_H_
#define TEXTMILL_SRC_DATASET_RECORD_INPUT_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "dataset/byte_stream.h"
#include "dataset/record_splitter.h"
#include "textmill/buffer.h"
#include "textmill/dataset.h"
#include "unicode/utf8_codec.h"

namespace textmill {

// The records of one text file, unpacked and in UTF-8. What it returns never depends on how the
// bytes arrive.
class RecordInput {
 public:
  // How far past the next record a reader looks to settle a doubt about the file's layout.
  static constexpr size_t kLookAheadBytes = size_t{1} << 20;

  // Finds what ends the lines, and passes over options.skip_lines of them.
  static absl::StatusOr<std::unique_ptr<RecordInput>> Open(std::unique_ptr<StoredBytes> stored,
                                                           Format format,
                                                           const ReadOptions& options);

  // The record that starts `offset` bytes after the next one does. Null at the end and, unless
  // `wait` is set, if a pipe does not have it yet. It is valid until the next call, and
  // RecordSplitter::kPadding readable bytes follow its text.
  absl::StatusOr<const Record*> Peek(size_t offset, const Dialect& dialect, bool wait = true);

  // Moves past `record`, which is the next one.
  void Consume(const Record& record) { Skip(record.size, record.inner_lines + 1); }
  void Skip(size_t bytes, int64_t lines) {
    cursor_ += bytes;
    line_ += lines;
  }

  // What has been read from the next record on. A block of LF bytes follows it.
  std::string_view unread() const { return {buffer_.begin() + cursor_, buffer_.end()}; }
  bool ended() const { return ended_; }
  // Adds what is ready to unread(), which moves. With `wait` that is at least a byte, unless it
  // finds the end.
  absl::Status Fill(bool wait);
  // Makes each Fill() take at least so much.
  void WidenReads(size_t bytes) { read_bytes_ = std::max(read_bytes_, bytes); }
  // While this is set, Peek() gives null rather than move unread().
  void HoldStill(bool still) { still_ = still; }
  // While this is set, Fill() fails on a file that unpacks past CheckHeldSize().
  void SetHeldWhole(bool held) { held_whole_ = held; }
  // Reads on until it finds a byte, from `offset` on, that is none of `bytes`. Returns its place in
  // unread(), or else that of the end.
  absl::StatusOr<size_t> FindFirstNotOf(std::string_view bytes, size_t offset);

  // Whether every whole record in unread() is UTF-8.
  bool all_valid() const { return all_valid_; }
  // These take a row that starts `lines_on` after the next record's first line.
  bool IsValidText(std::string_view row) const { return all_valid_ || IsValidUtf8(row); }
  absl::Status InvalidTextError(std::string_view row, int64_t lines_on = 0) const;

  std::string TooLongRow(std::string_view subject = "the row is") const;
  // Takes the next record.
  absl::Status FlawError(const Record& record) const;

  // `cause`, with the place of the line that lies `lines_on` after the next record's first.
  absl::Status Error(std::string_view cause, int64_t lines_on = 0) const;

  // Makes each line a record.
  const Dialect& lines() const { return lines_; }
  int64_t line() const { return line_; }
  const StoredBytes& stored() const { return *stored_; }
  const ReadOptions& options() const { return options_; }

 private:
  RecordInput(const StoredBytes* stored, Utf8Stream stream, ReadOptions options);

  absl::Status FindLineEnds(Format format);
  absl::Status SkipLines();

  const StoredBytes* stored_;  // Owned through `stream_`.
  Utf8Stream stream_;
  ReadOptions options_;
  Buffer<char> buffer_;
  size_t cursor_ = 0;
  bool ended_ = false;
  absl::Status read_error_;  // Waits until the records before it are read.
  bool all_valid_ = false;
  bool still_ = false;
  bool held_whole_ = false;
  int64_t unpacked_bytes_ = 0;
  // Small enough to stay in the cache from reading to copying out.
  size_t read_bytes_ = size_t{120} << 10;
  int64_t line_ = 1;
  Dialect lines_;
  RecordSplitter splitter_;
  Record record_;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_RECORD_INPUT_H_
