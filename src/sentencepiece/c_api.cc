#include "capi/boundary.h"
#include "capi/handles.h"
#include "textmill/sentencepiece.h"
#include "textmill/sentencepiece_c.h"

using namespace textmill;
using namespace textmill::capi;

textmill_status textmill_sentencepiece_load(textmill_text path, textmill_text options,
                                            textmill_tokenizer** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Tokenizer> {
    TEXTMILL_REQUIRE(path);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<TokenizerOptions>(options));
    return sentencepiece::Load(std::string(View(path)), parsed);
  });
}

textmill_status textmill_sentencepiece_from_bytes(textmill_text bytes, textmill_text options,
                                                  textmill_tokenizer** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Tokenizer> {
    TEXTMILL_REQUIRE(bytes);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<TokenizerOptions>(options));
    return sentencepiece::FromBytes(View(bytes), parsed);
  });
}

textmill_status textmill_sentencepiece_train(const textmill_dataset* dataset, textmill_text path,
                                             textmill_text options, const textmill_monitor* monitor,
                                             textmill_string* out, textmill_error* error) {
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(dataset);
    TEXTMILL_REQUIRE(path);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed,
                              ParseOptions<sentencepiece::TrainOptions>(options));
    TEXTMILL_ASSIGN_OR_RETURN(const Monitor watch, MonitorOf(monitor));
    TEXTMILL_ASSIGN_OR_RETURN(
        const auto summary,
        sentencepiece::Train(dataset->value, std::string(View(path)), parsed, watch));
    return summary.ToJson();
  });
}
