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

// For a pass, which cannot make a batch twice. One that there was no memory to hand over waits in
// `undelivered` for the next call.
absl::StatusOr<textmill_batch*> DeliverNext(std::optional<Batch>& undelivered,
                                            absl::FunctionRef<MaybeBatch()> next);

}  // namespace textmill::capi

#endif  // TEXTMILL_CAPI_BATCH_H_
