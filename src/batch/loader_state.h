// The JSON object from which a Loader resumes.
#ifndef TEXTMILL_SRC_BATCH_LOADER_STATE_H_
#define TEXTMILL_SRC_BATCH_LOADER_STATE_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace textmill {

struct EpochPlace {
  int64_t epoch = 0;
  int64_t batches_done = 0;  // By all ranks together.
};

// `settings` is a JSON object of all else that decides which rows each batch has.
std::string WriteLoaderState(EpochPlace place, std::string_view settings, int64_t rows_dropped = 0);

// FailedPrecondition if the state has other settings. "rows" and "content" may be null on either
// side.
absl::StatusOr<EpochPlace> ReadLoaderState(std::string_view state, std::string_view settings);

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_LOADER_STATE_H_
