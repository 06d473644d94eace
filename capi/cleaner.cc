#include "batch.h"
#include "boundary.h"
#include "handles.h"
#include "texts.h"

using namespace textmill;
using namespace textmill::capi;

textmill_status textmill_cleaner_create(textmill_text options, textmill_cleaner** out,
                                        textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Cleaner> {
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<CleanOptions>(options));
    return Cleaner::Create(parsed);
  });
}

textmill_status textmill_cleaner_options(const textmill_cleaner* cleaner, textmill_string* out,
                                         textmill_error* error) {
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(cleaner);
    return OptionsToJson(cleaner->value.options());
  });
}

textmill_status textmill_clean(const textmill_cleaner* cleaner, textmill_text text,
                               textmill_string* out, textmill_error* error) {
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(cleaner);
    TEXTMILL_REQUIRE(text);
    return cleaner->value.Clean(View(text));
  });
}

textmill_status textmill_clean_batch(const textmill_cleaner* cleaner, const textmill_texts* texts,
                                     const textmill_monitor* monitor, textmill_batch** out,
                                     textmill_error* error) {
  const StreamReleaser releaser(texts);
  return GiveBatch(out, error, [&]() -> MaybeBatch {
    TEXTMILL_REQUIRE(cleaner);
    TEXTMILL_ASSIGN_OR_RETURN(const Monitor watch, MonitorOf(monitor));
    TEXTMILL_ASSIGN_OR_RETURN(const CheckedTexts checked, CheckTexts(texts, "texts"));
    return cleaner->value.CleanBatch(checked.column, watch);
  });
}

void textmill_cleaner_free(textmill_cleaner* cleaner) { FreeHandle(cleaner); }
