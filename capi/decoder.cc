#include "boundary.h"
#include "handles.h"

using namespace textmill;
using namespace textmill::capi;

struct textmill_decoder {
  DecodeStream value;
};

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
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(decoder);
    TEXTMILL_ASSIGN_OR_RETURN(const std::span span, CheckedSpan(ids, count, "ids"));
    return decoder->value.Push(span);
  });
}

textmill_status textmill_decoder_finish(textmill_decoder* decoder, textmill_string* out,
                                        textmill_error* error) {
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(decoder);
    return decoder->value.Finish();
  });
}

void textmill_decoder_free(textmill_decoder* decoder) { delete decoder; }
