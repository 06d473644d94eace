#ifndef TEXTMILL_SRC_BATCH_PAIR_ENCODER_H_
#define TEXTMILL_SRC_BATCH_PAIR_ENCODER_H_

#include <optional>

#include "absl/status/statusor.h"
#include "batch/row_form.h"
#include "batch/separator.h"
#include "textmill/encoder.h"

namespace textmill {

// The token fields of a Layout for the pairs of `input`, which must be valid UTF-8. A long text
// keeps more tokens than max_length, for RowForm::Write() to cut. `separator` is that of
// concatenated pairs, and the options of `encoder` are AsStored().
absl::StatusOr<Batch> EncodePairs(const Encoder& encoder, const RowForm& form,
                                  const std::optional<Separator>& separator,
                                  const EncodeInput& input);

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_PAIR_ENCODER_H_
