#ifndef TEXTMILL_SRC_SENTENCEPIECE_CHILD_PROCESS_H_
#define TEXTMILL_SRC_SENTENCEPIECE_CHILD_PROCESS_H_

#include <cstddef>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace textmill::sentencepiece {

// Runs `work` in a forked process on at most `cores` cores, so that it may print, exit or crash
// with no harm to the caller. The child is killed once `go_on` returns false.
absl::StatusOr<std::string> RunInChild(absl::FunctionRef<absl::StatusOr<std::string>()> work,
                                       size_t cores, absl::FunctionRef<bool()> go_on);

}  // namespace textmill::sentencepiece

#endif  // TEXTMILL_SRC_SENTENCEPIECE_CHILD_PROCESS_H_
