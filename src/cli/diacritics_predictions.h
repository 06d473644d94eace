// Reads the predictions of `textmill diacritics restore`: a JSON object for each window.
#ifndef TEXTMILL_SRC_CLI_DIACRITICS_PREDICTIONS_H_
#define TEXTMILL_SRC_CLI_DIACRITICS_PREDICTIONS_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "textmill/diacritics.h"

namespace textmill::cli {

class PredictionFile {
 public:
  static absl::StatusOr<std::unique_ptr<PredictionFile>> Open(const std::string& path);
  virtual ~PredictionFile() = default;

  // The windows of one line, which start at `first_words`. The result lasts until the next call.
  virtual absl::StatusOr<diacritics::Predictions> Next(std::span<const int64_t> first_words,
                                                       int64_t source_row) = 0;

  // InvalidArgument if any windows are left.
  virtual absl::Status Finish() = 0;

  // The file and the line that was read last.
  virtual std::string place() const = 0;
};

}  // namespace textmill::cli

#endif  // TEXTMILL_SRC_CLI_DIACRITICS_PREDICTIONS_H_
