#ifndef TEXTMILL_ARROW_INPUT_H_
#define TEXTMILL_ARROW_INPUT_H_

#include <memory>
#include <utility>

#include "absl/status/statusor.h"
#include "textmill/arrow_abi.h"
#include "textmill/export.h"
#include "textmill/text_column.h"

namespace textmill {

// Arrow strings as a TextColumn, with no copy of the text. Takes utf8, large_utf8 and string views,
// dictionaries of those, and record batches that have one such column. A null is an empty string.
// The text is not checked for valid UTF-8. Cheap to copy, and threads may share one.
class TEXTMILL_API ArrowTexts {
 public:
  // Borrows: `array` must not be released while the texts are in use. `schema` is only read during
  // the call.
  static absl::StatusOr<ArrowTexts> FromArray(const ArrowSchema& schema, const ArrowArray& array);

  // All the chunks of `stream`, end to end. Takes over the stream, also on failure, and keeps the
  // chunks until the last copy of the result goes.
  static absl::StatusOr<ArrowTexts> FromStream(ArrowArrayStream* stream);

  // Valid as long as this object or a copy of it.
  TextColumn texts() const { return texts_; }

 private:
  ArrowTexts(TextColumn texts, std::shared_ptr<const void> owner)
      : texts_(texts), owner_(std::move(owner)) {}

  TextColumn texts_;
  std::shared_ptr<const void> owner_;
};

}  // namespace textmill

#endif  // TEXTMILL_ARROW_INPUT_H_
