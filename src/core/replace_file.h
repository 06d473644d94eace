#ifndef TEXTMILL_SRC_CORE_REPLACE_FILE_H_
#define TEXTMILL_SRC_CORE_REPLACE_FILE_H_

#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace textmill {

// The files that a result may replace, besides empty ones.
struct FileKind {
  std::string_view start;                             // Their first bytes.
  std::string_view name;                              // For messages, as in "an HTML page".
  bool (*is_one)(const std::string& path) = nullptr;  // Where the start does not tell.
};

// Makes the folders above `path`, and fails as ReplaceFile() would. For the start of a long job.
absl::Status CheckReplaceable(const std::string& path, const FileKind& kind);

// Writes `path` whole or not at all. AlreadyExists if it holds something of another kind.
absl::Status ReplaceFile(const std::string& path, std::string_view bytes, const FileKind& kind);

// InvalidArgument if `output` is one of `inputs` by any name, or a folder that holds one.
absl::Status CheckIsNoInput(const std::string& output, std::span<const std::string> inputs);

}  // namespace textmill

#endif  // TEXTMILL_SRC_CORE_REPLACE_FILE_H_
