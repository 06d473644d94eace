#ifndef TEXTMILL_SRC_DATASET_PATHS_H_
#define TEXTMILL_SRC_DATASET_PATHS_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/file.h"
#include "textmill/dataset.h"

namespace textmill {

inline constexpr std::string_view kStandardInputPath = "-";

// The file at `path`, or standard input.
absl::StatusOr<File> OpenInput(const std::string& path);

// `pattern` itself if that exists, or else its matches in byte order.
absl::StatusOr<Strings> ExpandPattern(const std::string& pattern);

// The format that the extension stands for, in any letter case and before one for compression.
absl::StatusOr<Format> FormatOfName(const std::string& name);

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_PATHS_H_
