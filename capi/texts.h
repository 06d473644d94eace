#ifndef TEXTMILL_CAPI_TEXTS_H_
#define TEXTMILL_CAPI_TEXTS_H_

#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "textmill/arrow_input.h"
#include "textmill/text_column.h"
#include "textmill/textmill.h"

namespace textmill::capi {

// A caller's texts, whichever form they came in.
struct CheckedTexts {
  TextColumn column;
  std::optional<ArrowTexts> arrow;  // Keeps `column` valid.
};

// `argument` names `texts` in messages.
absl::StatusOr<CheckedTexts> CheckTexts(const textmill_texts* texts, std::string_view argument);

}  // namespace textmill::capi

#endif  // TEXTMILL_CAPI_TEXTS_H_
