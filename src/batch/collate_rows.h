// The collate step for single texts: stored rows to the batch that a model takes.
#ifndef TEXTMILL_SRC_BATCH_COLLATE_ROWS_H_
#define TEXTMILL_SRC_BATCH_COLLATE_ROWS_H_

#include "batch/labeler.h"
#include "textmill/batch.h"
#include "textmill/encoder.h"

namespace textmill {

// Cuts, pads and counts the ids of `rows`. Other fields pass through, except that lists of labels
// become dense if `labels` has such a type.
Batch CollateRows(const Batch& rows, const EncodeOptions& options, const TokenizerInfo& info,
                  const LabelSpace& labels);

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_COLLATE_ROWS_H_
