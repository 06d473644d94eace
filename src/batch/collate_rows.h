// The collate step for texts and pairs: stored rows to the batch that a model takes.
#ifndef TEXTMILL_SRC_BATCH_COLLATE_ROWS_H_
#define TEXTMILL_SRC_BATCH_COLLATE_ROWS_H_

#include "batch/labeler.h"
#include "batch/row_form.h"
#include "textmill/batch.h"
#include "textmill/encoder.h"

namespace textmill {

// Cuts, pads and counts the ids of `rows`. Other fields pass through, except that lists of labels
// become dense.
absl::StatusOr<Batch> CollateRows(const Batch& rows, const RowForm& form,
                                  const EncodeOptions& options, const LabelSpace& labels);

// As CollateRows(), for rows that are to be stored again. `options` are AsStored().
absl::StatusOr<Batch> CutRows(const Batch& rows, const RowForm& form, const EncodeOptions& options);

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_COLLATE_ROWS_H_
