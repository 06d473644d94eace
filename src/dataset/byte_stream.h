// The way from stored bytes to UTF-8: a source, then decompression, then transcoding.
#ifndef TEXTMILL_SRC_DATASET_BYTE_STREAM_H_
#define TEXTMILL_SRC_DATASET_BYTE_STREAM_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "core/file.h"
#include "textmill/buffer.h"

namespace textmill {

class ByteStream {
 public:
  virtual ~ByteStream() = default;

  // How many bytes it wrote, which may be 0, or nothing at the end. Waits for its source at most
  // once. Errors name the file.
  virtual absl::StatusOr<std::optional<size_t>> Read(std::span<char> out) = 0;
};

// A file, or a file's content, as it is stored.
class StoredBytes final : public ByteStream {
 public:
  explicit StoredBytes(File file)
      : name_(file.path()),
        first_size_(file.RegularSize()),
        may_wait_(!first_size_),
        file_(std::move(file)) {}
  StoredBytes(std::shared_ptr<const std::string> content, std::string name)
      : name_(std::move(name)), content_(std::move(content)) {}

  absl::StatusOr<std::optional<size_t>> Read(std::span<char> out) override;

  // Whether Read() would return at once. Gives a pipe that long to become ready.
  bool Ready(int milliseconds) const;

  bool may_wait() const { return may_wait_; }

  // Takes all of a pipe into memory, for a format that is not read in order.
  absl::Status MakeSeekable();
  // One of these is set, until the end is read.
  const std::optional<File>& file() const { return file_; }
  const std::shared_ptr<const std::string>& content() const { return content_; }

  const std::string& name() const { return name_; }
  int64_t bytes_read() const { return bytes_read_; }
  std::optional<int64_t> size() const { return content_ ? std::ssize(*content_) : first_size_; }

 private:
  std::string name_;
  std::optional<int64_t> first_size_;  // Of a regular file, when it was opened.
  bool may_wait_ = false;
  std::optional<File> file_;
  std::shared_ptr<const std::string> content_;
  int64_t bytes_read_ = 0;
};

// A stream that is made from another.
class DecodedStream : public ByteStream {
 public:
  // `head` holds the first bytes, which were taken from `source` already.
  DecodedStream(std::unique_ptr<ByteStream> source, std::string_view head, std::string name);

  absl::StatusOr<std::optional<size_t>> Read(std::span<char> out) final;

 private:
  // Takes what it can from the front of `in`, and returns how much it wrote. `last` says that no
  // more input will come.
  virtual absl::StatusOr<size_t> Decode(std::string_view& in, std::span<char> out, bool last) = 0;
  // Whether the input may end here.
  virtual absl::Status Finish() const { return absl::OkStatus(); }

  std::unique_ptr<ByteStream> source_;
  std::string name_;
  Buffer<char> buffer_;
  std::string_view unread_;
  bool source_ended_ = false;
  bool may_hold_output_ = false;
};

// Takes the first four bytes, or fewer if a line or the stream ends before that.
absl::StatusOr<std::string> TakeSignature(ByteStream& stream);

// `head`, then `rest`.
std::unique_ptr<ByteStream> Prepend(std::string head, std::unique_ptr<ByteStream> rest);

// Unpacks `stream` if it starts as gzip or zstd does.
absl::StatusOr<std::unique_ptr<ByteStream>> Decompress(std::unique_ptr<ByteStream> stream,
                                                       const std::string& name);

struct Utf8Stream {
  std::unique_ptr<ByteStream> bytes;
  std::string encoding;  // That it was turned from.
};

// Turns `stream` into UTF-8 from the encoding that its byte-order mark names, or else from
// `encoding`. The mark is dropped. What is invalid in that encoding comes out as invalid UTF-8.
absl::StatusOr<Utf8Stream> Transcode(std::unique_ptr<ByteStream> stream, std::string encoding,
                                     const std::string& name);

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_BYTE_STREAM_H_
