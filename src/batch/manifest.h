#ifndef TEXTMILL_SRC_BATCH_MANIFEST_H_
#define TEXTMILL_SRC_BATCH_MANIFEST_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "batch/labeler.h"
#include "textmill/prepare.h"

namespace textmill {

inline constexpr char kManifestFile[] = "manifest.json";

// By paths such as "train/labels.npy".
using ChecksumsByFile = std::map<std::string, std::string>;

// What a prepared folder says of itself. Nothing in it depends on the number of threads.
struct Manifest {
  static constexpr int64_t kFormatVersion = 1;

  // NotFound if there is none, and Unimplemented if it is of a newer version.
  static absl::StatusOr<Manifest> Read(const std::string& folder);

  // `summary` supplies the counts, and with them `rows`.
  absl::Status Write(const std::string& folder, const PrepareSummary& summary) const;

  PrepareOptions options;
  std::optional<CleanOptions> cleaner;
  std::string fingerprint;
  TokenizerInfo tokenizer;
  LabelSpace labels;
  std::map<Split, int64_t> rows;
  std::optional<ChecksumsByFile> checksums;  // Null in a folder whose arrays were edited.
};

// Where an array lies in the folder.
std::string PathOfArray(Split split, std::string_view name);

// The options that decide what a cleaner gives, as JSON, or "null".
std::string CleanerJson(std::optional<CleanOptions> options);

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_MANIFEST_H_
