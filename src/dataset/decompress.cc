#include <isa-l/igzip_lib.h>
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
    StartMember();
  }

 private:
  void StartMember() {
    isal_inflate_init(&state_);
    isal_gzip_header_init(&header_);
    state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
    in_header_ = true;
  }

  absl::StatusOr<size_t> Decode(std::string_view& in, std::span<char> out, bool) override {
    if (IsBetweenMembers()) {
      in.remove_prefix(std::min(in.find_first_not_of('\0'), in.size()));  // As gzip allows.
      if (in.empty()) return 0;
      if (!in.starts_with('\x1F')) return CannotUnpack("gzip", "other bytes follow it");
      StartMember();
    }
    out = out.first(std::min<size_t>(out.size(), UINT32_MAX));
    state_.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(in.data()));
    state_.avail_in = static_cast<uint32_t>(in.size());
    state_.next_out = reinterpret_cast<uint8_t*>(out.data());
    state_.avail_out = static_cast<uint32_t>(out.size());
    // Read apart, since isal_inflate() forgets a header that comes in pieces.
    int result = in_header_ ? isal_read_gzip_header(&state_, &header_) : ISAL_DECOMP_OK;
    in_header_ = result != ISAL_DECOMP_OK;
    if (!in_header_) result = isal_inflate(&state_);
    if (result == ISAL_INCORRECT_CHECKSUM) return CannotUnpack("gzip", "its checksum is wrong");
    if (result < 0) {
      return CannotUnpack("gzip", in_header_ ? "a header is damaged" : "a block is damaged");
    }
    in.remove_prefix(in.size() - state_.avail_in);
    return out.size() - state_.avail_out;
  }

  bool IsBetweenMembers() const { return state_.block_state == ISAL_BLOCK_FINISH; }

  absl::Status Finish() const override {
    return IsBetweenMembers() ? absl::OkStatus() : CutShort("gzip");
  }

  inflate_state state_{};
  isal_gzip_header header_{};
  bool in_header_ = true;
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
