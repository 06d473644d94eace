#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <new>
#include <utility>

#include "core/status.h"
#include "dataset/byte_stream.h"

namespace textmill {
namespace {

absl::Status CutShort(std::string_view kind) {
  return absl::DataLossError(Concat("the ", kind, " data ends too early: the file is truncated"));
}

absl::Status CannotUnpack(std::string_view kind, std::string_view cause) {
  return absl::DataLossError(Concat("the ", kind, " data cannot be unpacked: ", cause));
}

class GzipDecoder final : public DecodedStream {
 public:
  GzipDecoder(std::unique_ptr<ByteStream> source, std::string_view head, std::string name)
      : DecodedStream(std::move(source), head, std::move(name)) {
    constexpr int kGzipOnly = 16;
    if (inflateInit2(&stream_, kGzipOnly + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  GzipDecoder(const GzipDecoder&) = delete;
  ~GzipDecoder() override { inflateEnd(&stream_); }

 private:
  absl::StatusOr<size_t> Decode(std::string_view& in, std::span<char> out, bool) override {
    if (between_members_) {
      in.remove_prefix(std::min(in.find_first_not_of('\0'), in.size()));  // As gzip allows.
      if (in.empty()) return 0;
      inflateReset(&stream_);
    }
    stream_.next_in = reinterpret_cast<const Bytef*>(in.data());
    stream_.avail_in = static_cast<uInt>(in.size());
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = static_cast<uInt>(out.size());
    const int result = inflate(&stream_, Z_NO_FLUSH);
    if (result == Z_MEM_ERROR) throw std::bad_alloc();
    if (result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR) {
      return CannotUnpack("gzip", stream_.msg != nullptr ? stream_.msg : zError(result));
    }
    between_members_ = result == Z_STREAM_END;
    in.remove_prefix(in.size() - stream_.avail_in);
    return out.size() - stream_.avail_out;
  }

  absl::Status Finish() const override {
    return between_members_ ? absl::OkStatus() : CutShort("gzip");
  }

  z_stream stream_{};
  bool between_members_ = false;
};

class ZstdDecoder final : public DecodedStream {
 public:
  ZstdDecoder(std::unique_ptr<ByteStream> source, std::string_view head, std::string name)
      : DecodedStream(std::move(source), head, std::move(name)) {
    if (context_ == nullptr) throw std::bad_alloc();
  }

 private:
  absl::StatusOr<size_t> Decode(std::string_view& in, std::span<char> out, bool) override {
    if (between_frames_ && in.empty()) return 0;
    ZSTD_inBuffer input{in.data(), in.size(), 0};
    ZSTD_outBuffer output{out.data(), out.size(), 0};
    const size_t result = ZSTD_decompressStream(context_.get(), &output, &input);
    switch (ZSTD_getErrorCode(result)) {
      case ZSTD_error_no_error:
        break;
      case ZSTD_error_memory_allocation:
        throw std::bad_alloc();
      case ZSTD_error_frameParameter_windowTooLarge:
        return CannotUnpack("zstd", "its window is over 128 MB; pipe it through zstd -d --long=31");
      default:
        return CannotUnpack("zstd", ZSTD_getErrorName(result));
    }
    between_frames_ = result == 0;
    in.remove_prefix(input.pos);
    return output.pos;
  }

  absl::Status Finish() const override {
    return between_frames_ ? absl::OkStatus() : CutShort("zstd");
  }

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  bool between_frames_ = false;
};

bool IsZstd(std::string_view signature) {
  const bool skippable_frame =
      signature.size() == 4 && (signature[0] & 0xF0) == 0x50 && signature.ends_with("\x2A\x4D\x18");
  return skippable_frame || signature == "\x28\xB5\x2F\xFD";
}

// Read as text, these would be blamed on their encoding.
constexpr std::pair<std::string_view, std::string_view> kOtherPackings[] = {
    {"PK\x03\x04", "a zip archive or a spreadsheet; unpack it, or save it as CSV"},
    {"\xD0\xCF\x11\xE0", "an Office document; save it as CSV"},
    {"\xFD\x37zX", "packed with xz; unpack it, or pipe it through xz -dc"},
    {"BZh9", "packed with bzip2; unpack it, or pipe it through bzip2 -dc"}};

}  // namespace

absl::StatusOr<std::unique_ptr<ByteStream>> Decompress(std::unique_ptr<ByteStream> stream,
                                                       const std::string& name) {
  TEXTMILL_ASSIGN_OR_RETURN(const std::string& head, TakeSignature(*stream));
  if (head.starts_with("\x1F\x8B")) {
    return std::make_unique<GzipDecoder>(std::move(stream), head, name);
  }
  if (IsZstd(head)) return std::make_unique<ZstdDecoder>(std::move(stream), head, name);
  for (const auto& [signature, what] : kOtherPackings) {
    if (head == signature) return At(name, InvalidArgument("the file is ", what));
  }
  return Prepend(head, std::move(stream));
}

}  // namespace textmill
