#include "boundary.h"
#include "handles.h"

using namespace textmill;
using namespace textmill::capi;

struct textmill_decoder : HandleOf<HandleKind::kDecoder> {
  DecodeStream value;
};

namespace {

// The decoder moves on only once its text is in the caller's hands.
template <class Step>
textmill_status GiveDecoded(textmill_decoder* decoder, textmill_string* out, textmill_error* error,
                            Step step) {
  std::optional<DecodeStream> advanced;
  const textmill_status status = GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(decoder);
    return step(advanced.emplace(decoder->value));
  });
  if (status == TEXTMILL_OK) decoder->value = *std::move(advanced);
  return status;
}

}  // namespace

textmill_status textmill_decoder_create(const textmill_tokenizer* tokenizer, textmill_text options,
                                        textmill_decoder** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<DecodeStream> {
    TEXTMILL_REQUIRE(tokenizer);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<DecodeOptions>(options));
    return DecodeStream(tokenizer->value, parsed);
  });
}

textmill_status textmill_decoder_push(textmill_decoder* decoder, const int32_t* ids, size_t count,
                                      textmill_string* out, textmill_error* error) {
  return GiveDecoded(decoder, out, error, [&](DecodeStream& stream) -> absl::StatusOr<std::string> {
    TEXTMILL_ASSIGN_OR_RETURN(const std::span span, CheckedSpan(ids, count, "ids"));
    return stream.Push(span);
  });
}

textmill_status textmill_decoder_finish(textmill_decoder* decoder, textmill_string* out,
                                        textmill_error* error) {
  return GiveDecoded(decoder, out, error, [](DecodeStream& stream) { return stream.Finish(); });
}

void textmill_decoder_free(textmill_decoder* decoder) { FreeHandle(decoder); }
