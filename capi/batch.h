#ifndef TEXTMILL_CAPI_BATCH_H_
#define TEXTMILL_CAPI_BATCH_H_

#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "textmill/batch.h"
#include "textmill/textmill.h"

namespace textmill::capi {

// No batch stands for the end of a pass.
using MaybeBatch = absl::StatusOr<std::optional<Batch>>;

// As GiveHandle(). With no batch, `*out` is null.
textmill_status GiveBatch(textmill_batch** out, textmill_error* error,
                          absl::FunctionRef<MaybeBatch()> make);

}  // namespace textmill::capi

#endif  // TEXTMILL_CAPI_BATCH_H_
