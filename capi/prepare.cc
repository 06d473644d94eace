#include "textmill/prepare.h"

#include "boundary.h"
#include "handles.h"

using namespace textmill;
using namespace textmill::capi;

textmill_status textmill_prepare(const textmill_dataset* dataset,
                                 const textmill_tokenizer* tokenizer,
                                 const textmill_cleaner* cleaner, textmill_text folder,
                                 textmill_text options, const textmill_monitor* monitor,
                                 textmill_string* out, textmill_error* error) {
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(dataset);
    TEXTMILL_REQUIRE(tokenizer);
    TEXTMILL_REQUIRE(folder);
    TEXTMILL_REQUIRE_IF_GIVEN(cleaner);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<PrepareOptions>(options));
    TEXTMILL_ASSIGN_OR_RETURN(const Monitor watch, MonitorOf(monitor));
    TEXTMILL_ASSIGN_OR_RETURN(const PrepareSummary summary,
                              Prepare(dataset->value, tokenizer->value, OptionalValue(cleaner),
                                      std::string(View(folder)), parsed, watch));
    return summary.ToJson();
  });
}
