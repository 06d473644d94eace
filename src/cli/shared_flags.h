// Flags that several subcommands take.
#ifndef TEXTMILL_SRC_CLI_SHARED_FLAGS_H_
#define TEXTMILL_SRC_CLI_SHARED_FLAGS_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "cli/flags.h"
#include "textmill/cleaner.h"
#include "textmill/sentencepiece.h"

namespace textmill::cli {

// --tokenizer and its options.
class TokenizerFlags {
 public:
  void Declare(Flags& flags);
  bool given() const { return path_.has_value(); }
  absl::StatusOr<Tokenizer> Load() const {
    return sentencepiece::Load(path_.value_or(""), options_);
  }

 private:
  std::optional<std::string> path_;
  TokenizerOptions options_;
};

// --clean and the cleaner's steps.
class CleanerFlags {
 public:
  void Declare(Flags& flags);
  // Nothing if no flag asks for cleaning.
  absl::StatusOr<std::optional<Cleaner>> Create() const;

 private:
  CleanOptions options_{.preset = CleanPreset::kNone};
};

}  // namespace textmill::cli

#endif  // TEXTMILL_SRC_CLI_SHARED_FLAGS_H_
