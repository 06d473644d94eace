#ifndef TEXTMILL_SRC_BATCH_PREFETCH_H_
#define TEXTMILL_SRC_BATCH_PREFETCH_H_

#include <cstddef>
#include <memory>

#include "batch/steps.h"

namespace textmill {

// The same batches, of which a thread keeps up to `depth` ready from the first request on.
// Destroying the result waits for the batch in hand. It does not serve a forked child.
std::unique_ptr<Steps> Prefetched(std::unique_ptr<Steps> steps, size_t depth);

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_PREFETCH_H_
