#include "textmill/diacritics.h"

#include "batch.h"
#include "boundary.h"
#include "handles.h"
#include "tensor.h"
#include "textmill/diacritics_c.h"
#include "textmill/diacritics_loader.h"
#include "textmill/diacritics_score.h"
#include "texts.h"

using namespace textmill;
using namespace textmill::capi;

struct textmill_diacritics_encoder : HandleOf<HandleKind::kDiacriticsEncoder> {
  diacritics::Encoder value;
};

textmill_status textmill_diacritics_strip(const textmill_texts* lines, textmill_batch** out,
                                          textmill_error* error) {
  const StreamReleaser releaser(lines);
  return GiveBatch(out, error, [&]() -> MaybeBatch {
    TEXTMILL_ASSIGN_OR_RETURN(const CheckedTexts checked, CheckTexts(lines, "lines"));
    return diacritics::Strip(checked.column);
  });
}

textmill_status textmill_diacritics_split_words(const textmill_texts* lines, textmill_text options,
                                                textmill_batch** out, textmill_error* error) {
  const StreamReleaser releaser(lines);
  return GiveBatch(out, error, [&]() -> MaybeBatch {
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<diacritics::WordOptions>(options));
    TEXTMILL_ASSIGN_OR_RETURN(const CheckedTexts checked, CheckTexts(lines, "lines"));
    return diacritics::SplitWords(checked.column, parsed);
  });
}

textmill_status textmill_diacritics_encoder_create(const textmill_tokenizer* tokenizer,
                                                   textmill_text options,
                                                   textmill_diacritics_encoder** out,
                                                   textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<diacritics::Encoder> {
    TEXTMILL_REQUIRE_IF_GIVEN(tokenizer);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<diacritics::EncoderOptions>(options));
    return diacritics::Encoder::Create(OptionalValue(tokenizer), parsed);
  });
}

textmill_status textmill_diacritics_encoder_options(const textmill_diacritics_encoder* encoder,
                                                    textmill_string* out, textmill_error* error) {
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(encoder);
    return OptionsToJson(encoder->value.options());
  });
}

textmill_status textmill_diacritics_encode(const textmill_diacritics_encoder* encoder,
                                           const textmill_texts* lines,
                                           const textmill_monitor* monitor, textmill_batch** out,
                                           textmill_error* error) {
  const StreamReleaser releaser(lines);
  return GiveBatch(out, error, [&]() -> MaybeBatch {
    TEXTMILL_REQUIRE(encoder);
    TEXTMILL_ASSIGN_OR_RETURN(const Monitor watch, MonitorOf(monitor));
    TEXTMILL_ASSIGN_OR_RETURN(const CheckedTexts checked, CheckTexts(lines, "lines"));
    return encoder->value.EncodeBatch(checked.column, watch);
  });
}

textmill_status textmill_diacritics_restore(const textmill_diacritics_encoder* encoder,
                                            const textmill_texts* lines,
                                            const textmill_tensor* predictions,
                                            const textmill_tensor* mask, textmill_text options,
                                            const textmill_monitor* monitor, textmill_batch** out,
                                            textmill_error* error) {
  const StreamReleaser releaser(lines);
  return GiveBatch(out, error, [&]() -> MaybeBatch {
    TEXTMILL_REQUIRE(encoder);
    TEXTMILL_ASSIGN_OR_RETURN(Tensor values, CheckTensor(predictions, "predictions"));
    diacritics::Predictions given{std::move(values)};
    if (mask != nullptr) {
      TEXTMILL_ASSIGN_OR_RETURN(given.mask, CheckTensor(mask, "mask"));
    }
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<diacritics::RestoreOptions>(options));
    TEXTMILL_ASSIGN_OR_RETURN(const Monitor watch, MonitorOf(monitor));
    TEXTMILL_ASSIGN_OR_RETURN(const CheckedTexts checked, CheckTexts(lines, "lines"));
    return encoder->value.Restore(checked.column, given, parsed, watch);
  });
}

void textmill_diacritics_encoder_free(textmill_diacritics_encoder* encoder) { FreeHandle(encoder); }

textmill_status textmill_diacritics_score(const textmill_texts* gold,
                                          const textmill_texts* predicted, textmill_text options,
                                          const textmill_monitor* monitor, textmill_string* out,
                                          textmill_error* error) {
  const StreamReleaser gold_releaser(gold);
  const StreamReleaser predicted_releaser(predicted);
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<diacritics::ScoreOptions>(options));
    TEXTMILL_ASSIGN_OR_RETURN(const Monitor watch, MonitorOf(monitor));
    TEXTMILL_ASSIGN_OR_RETURN(const CheckedTexts truth, CheckTexts(gold, "gold"));
    TEXTMILL_ASSIGN_OR_RETURN(const CheckedTexts guess, CheckTexts(predicted, "predicted"));
    TEXTMILL_ASSIGN_OR_RETURN(const diacritics::Scores scores,
                              diacritics::Score(truth.column, guess.column, parsed, watch));
    return scores.ToJson();
  });
}

textmill_status textmill_diacritics_loader_create(const textmill_dataset* dataset,
                                                  const textmill_diacritics_encoder* encoder,
                                                  textmill_text options,
                                                  const textmill_monitor* monitor,
                                                  textmill_loader** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Loader> {
    TEXTMILL_REQUIRE(dataset);
    TEXTMILL_REQUIRE(encoder);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<diacritics::CorpusOptions>(options));
    TEXTMILL_ASSIGN_OR_RETURN(const Monitor watch, MonitorOf(monitor));
    return diacritics::CreateLoader(dataset->value, encoder->value, parsed, watch);
  });
}
