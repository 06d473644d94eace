#include "batch.h"
#include "boundary.h"
#include "handles.h"
#include "texts.h"

using namespace textmill;
using namespace textmill::capi;

namespace {

using BatchMethod = absl::StatusOr<Batch> (Encoder::*)(const EncodeInput&, const Monitor&) const;

absl::StatusOr<EncodeInput> InputWith(const textmill_row_details* details) {
  if (details == nullptr) return EncodeInput();
  TEXTMILL_REQUIRE(details->word_splits);
  TEXTMILL_REQUIRE(details->pair_word_splits);
  TEXTMILL_REQUIRE(details->row_numbers);
  return EncodeInput{.word_splits = View(details->word_splits),
                     .pair_word_splits = View(details->pair_word_splits),
                     .epoch = details->epoch,
                     .row_numbers = View(details->row_numbers)};
}

textmill_status Run(BatchMethod method, const textmill_encoder* encoder,
                    const textmill_texts* texts, const textmill_texts* pairs,
                    const textmill_row_details* details, const textmill_monitor* monitor,
                    textmill_batch** out, textmill_error* error) {
  const StreamReleaser texts_releaser(texts), pairs_releaser(pairs);
  return GiveBatch(out, error, [&]() -> MaybeBatch {
    TEXTMILL_REQUIRE(encoder);
    TEXTMILL_ASSIGN_OR_RETURN(const Monitor watch, MonitorOf(monitor));
    TEXTMILL_ASSIGN_OR_RETURN(EncodeInput input, InputWith(details));
    TEXTMILL_ASSIGN_OR_RETURN(const CheckedTexts first, CheckTexts(texts, "texts"));
    input.texts = first.column;
    CheckedTexts second;
    if (pairs != nullptr) {
      TEXTMILL_ASSIGN_OR_RETURN(second, CheckTexts(pairs, "pairs"));
      input.pairs = second.column;
    }
    return (encoder->value.*method)(input, watch);
  });
}

}  // namespace

textmill_status textmill_encoder_create(const textmill_tokenizer* tokenizer, textmill_text options,
                                        textmill_encoder** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Encoder> {
    TEXTMILL_REQUIRE(tokenizer);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<EncodeOptions>(options));
    return Encoder::Create(tokenizer->value, parsed);
  });
}

textmill_status textmill_encode_batch(const textmill_encoder* encoder, const textmill_texts* texts,
                                      const textmill_texts* pairs,
                                      const textmill_row_details* details,
                                      const textmill_monitor* monitor, textmill_batch** out,
                                      textmill_error* error) {
  return Run(&Encoder::EncodeBatch, encoder, texts, pairs, details, monitor, out, error);
}

textmill_status textmill_count_tokens(const textmill_encoder* encoder, const textmill_texts* texts,
                                      const textmill_texts* pairs,
                                      const textmill_row_details* details,
                                      const textmill_monitor* monitor, textmill_batch** out,
                                      textmill_error* error) {
  return Run(&Encoder::CountTokens, encoder, texts, pairs, details, monitor, out, error);
}

textmill_status textmill_encode_into(const textmill_encoder* encoder, textmill_text text,
                                     int32_t* ids, size_t capacity, size_t* count,
                                     textmill_error* error) {
  const textmill_status status = Give(count, error, [&]() -> absl::StatusOr<size_t> {
    TEXTMILL_REQUIRE(encoder);
    TEXTMILL_REQUIRE(text);
    TEXTMILL_ASSIGN_OR_RETURN(const std::span room, CheckedSpan(ids, capacity, "ids"));
    return encoder->value.EncodeInto(View(text), room);
  });
  if (status != TEXTMILL_OK || *count <= capacity) return status;
  return Fail(TEXTMILL_BUFFER_TOO_SMALL, "the text has more ids than the buffer holds", error);
}

void textmill_encoder_free(textmill_encoder* encoder) { FreeHandle(encoder); }
