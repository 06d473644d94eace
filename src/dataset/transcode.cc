#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>

#include <iterator>
#include <new>

#include "core/status.h"
#include "dataset/byte_stream.h"

namespace textmill {
namespace {

using Converter = std::unique_ptr<UConverter, decltype(&ucnv_close)>;

absl::StatusOr<Converter> OpenConverter(const std::string& encoding) {
  UErrorCode error = U_ZERO_ERROR;
  // ICU takes an empty name for the locale's encoding.
  Converter converter(encoding.c_str()[0] == '\0' ? nullptr : ucnv_open(encoding.c_str(), &error),
                      ucnv_close);
  if (error == U_MEMORY_ALLOCATION_ERROR) throw std::bad_alloc();
  if (converter == nullptr) return InvalidArgument("encoding: ", Quote(encoding), " is not known");
  return converter;
}

// A lone surrogate has no UTF-8, so the other converter writes its substitute for it.
void WriteLoneSurrogate(const void*, UConverterToUnicodeArgs* arguments, const char*, int32_t,
                        UConverterCallbackReason reason, UErrorCode* error) {
  if (reason > UCNV_IRREGULAR) return;
  constexpr UChar kLoneSurrogate = 0xDC00;
  *error = U_ZERO_ERROR;
  ucnv_cbToUWriteUChars(arguments, &kLoneSurrogate, 1, 0, error);
}

class Transcoder final : public DecodedStream {
 public:
  Transcoder(std::unique_ptr<ByteStream> source, std::string_view head, std::string name,
             Converter from, Converter to)
      : DecodedStream(std::move(source), head, std::move(name)),
        from_(std::move(from)),
        to_(std::move(to)) {
    ucnv_setToUCallBack(from_.get(), WriteLoneSurrogate, nullptr, nullptr, nullptr, &error_);
    ucnv_setSubstChars(to_.get(), "\xFF", 1, &error_);
  }

 private:
  absl::StatusOr<size_t> Decode(std::string_view& in, std::span<char> out, bool last) override {
    const char* read = in.data();
    char* written = out.data();
    ucnv_convertEx(to_.get(), from_.get(), &written, written + out.size(), &read, read + in.size(),
                   pivot_, &pivot_read_, &pivot_written_, std::end(pivot_), /*reset=*/false,
                   /*flush=*/last, &error_);
    if (U_FAILURE(error_) && error_ != U_BUFFER_OVERFLOW_ERROR) {
      return InvalidArgument("the text cannot be decoded: ", u_errorName(error_));
    }
    error_ = U_ZERO_ERROR;
    in.remove_prefix(read - in.data());
    return written - out.data();
  }

  Converter from_;
  Converter to_;
  UErrorCode error_ = U_ZERO_ERROR;
  UChar pivot_[2048];
  UChar* pivot_read_ = pivot_;
  UChar* pivot_written_ = pivot_;
};

}  // namespace

absl::StatusOr<Utf8Stream> Transcode(std::unique_ptr<ByteStream> stream, std::string encoding,
                                     const std::string& name) {
  TEXTMILL_ASSIGN_OR_RETURN(std::string head, TakeSignature(*stream));
  UErrorCode error = U_ZERO_ERROR;
  int32_t mark_size = 0;
  const char* marked = ucnv_detectUnicodeSignature(head.data(), head.size(), &mark_size, &error);
  // ICU also knows marks, such as UTF-7's, that ordinary text may start with.
  if (marked != nullptr && std::string_view(marked).starts_with("UTF-") && head[0] != '+') {
    encoding = marked;
    head.erase(0, mark_size);
  }
  if (ucnv_compareNames(encoding.c_str(), "UTF-8") == 0) {
    // Its ASCII would pass for UTF-8 with a NUL beside each letter.
    if (mark_size == 0 && head.size() == 4 && (head[0] == 0) != (head[1] == 0) &&
        (head[0] == 0) == (head[2] == 0) && (head[1] == 0) == (head[3] == 0)) {
      return At(name, InvalidArgument("every other byte is NUL; if the file is UTF-16 with no "
                                      "byte-order mark, set encoding to UTF-16",
                                      head[0] == 0 ? "BE" : "LE"));
    }
    return Utf8Stream{Prepend(std::move(head), std::move(stream)), "UTF-8"};
  }
  TEXTMILL_ASSIGN_OR_RETURN(Converter from, OpenConverter(encoding));
  TEXTMILL_ASSIGN_OR_RETURN(Converter to, OpenConverter("UTF-8"));
  return Utf8Stream{
      std::make_unique<Transcoder>(std::move(stream), head, name, std::move(from), std::move(to)),
      std::move(encoding)};
}

}  // namespace textmill
