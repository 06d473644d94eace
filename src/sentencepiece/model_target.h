#ifndef TEXTMILL_SRC_SENTENCEPIECE_MODEL_TARGET_H_
#define TEXTMILL_SRC_SENTENCEPIECE_MODEL_TARGET_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace textmill::sentencepiece {

// Whether WriteModel() is likely to succeed. Makes the folders above `path`.
absl::Status CheckModelTarget(const std::string& path);

// Writes the file whole or not at all. It replaces only an earlier model or an empty file.
absl::Status WriteModel(const std::string& path, std::string_view model);

}  // namespace textmill::sentencepiece

#endif  // TEXTMILL_SRC_SENTENCEPIECE_MODEL_TARGET_H_
