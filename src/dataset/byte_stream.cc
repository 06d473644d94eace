#include "dataset/byte_stream.h"

#include <poll.h>

#include "core/status.h"

namespace textmill {
namespace {

constexpr size_t kDecoderInputBytes = size_t{64} << 10;

class PrependedStream final : public ByteStream {
 public:
  PrependedStream(std::string head, std::unique_ptr<ByteStream> rest)
      : head_(std::move(head)), rest_(std::move(rest)) {}

  absl::StatusOr<std::optional<size_t>> Read(std::span<char> out) override {
    if (head_.empty()) return rest_->Read(out);
    const size_t size = head_.copy(out.data(), out.size());
    head_.erase(0, size);
    return size;
  }

 private:
  std::string head_;
  std::unique_ptr<ByteStream> rest_;
};

}  // namespace

absl::StatusOr<std::optional<size_t>> StoredBytes::Read(std::span<char> out) {
  size_t size = 0;
  if (file_) {
    TEXTMILL_ASSIGN_OR_RETURN(size, file_->ReadSome(out));
  } else if (content_ != nullptr) {
    size = content_->copy(out.data(), out.size(), bytes_read_);
  }
  bytes_read_ += size;
  if (size != 0) return size;
  if (file_ && file_->RegularSize() < first_size_) {
    return At(name_, absl::DataLossError("the file shrank while it was being read"));
  }
  file_.reset();  // A terminal would wait again after its end.
  return std::nullopt;
}

absl::Status StoredBytes::MakeSeekable() {
  if (!may_wait_) return absl::OkStatus();
  std::string content;
  Buffer<char> piece(kDecoderInputBytes);
  while (file_) {
    TEXTMILL_ASSIGN_OR_RETURN(const std::optional<size_t> size, Read(piece));
    content.append(piece.data(), size.value_or(0));
  }
  *this = StoredBytes(std::make_shared<const std::string>(std::move(content)), name_);
  return absl::OkStatus();
}

bool StoredBytes::Ready(int milliseconds) const {
  if (!file_) return true;
  pollfd request{.fd = file_->descriptor(), .events = POLLIN};
  return poll(&request, 1, milliseconds) > 0;
}

DecodedStream::DecodedStream(std::unique_ptr<ByteStream> source, std::string_view head,
                             std::string name)
    : source_(std::move(source)), name_(std::move(name)), buffer_(kDecoderInputBytes) {
  unread_ = {buffer_.data(), head.copy(buffer_.data(), buffer_.size())};
}

absl::StatusOr<std::optional<size_t>> DecodedStream::Read(std::span<char> out) {
  if (unread_.empty() && !may_hold_output_ && !source_ended_) {
    TEXTMILL_ASSIGN_OR_RETURN(const std::optional<size_t> size, source_->Read(buffer_));
    unread_ = {buffer_.data(), size.value_or(0)};
    source_ended_ = !size;
  }
  const absl::StatusOr<size_t> written = Decode(unread_, out, source_ended_);
  if (!written.ok()) return At(name_, written.status());
  may_hold_output_ = *written == out.size();
  if (*written != 0 || !source_ended_) return *written;
  TEXTMILL_RETURN_IF_ERROR(At(name_, Finish()));
  return std::nullopt;
}

absl::StatusOr<std::string> TakeSignature(ByteStream& stream) {
  std::string signature;
  while (signature.size() < 4 && !signature.ends_with('\n')) {
    char byte = 0;
    TEXTMILL_ASSIGN_OR_RETURN(const std::optional<size_t> size, stream.Read({&byte, 1}));
    if (!size) break;
    signature.append(*size, byte);
  }
  return signature;
}

std::unique_ptr<ByteStream> Prepend(std::string head, std::unique_ptr<ByteStream> rest) {
  return std::make_unique<PrependedStream>(std::move(head), std::move(rest));
}

}  // namespace textmill
