#ifndef TEXTMILL_SRC_CLI_BATCH_PRINTER_H_
#define TEXTMILL_SRC_CLI_BATCH_PRINTER_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "cli/flags.h"
#include "textmill/loader.h"

namespace textmill::cli {

// Prints the batches that its flags choose, of any loader.
class BatchPrinter {
 public:
  void Declare(Flags& flags);
  absl::Status PrintBatches(const Loader& loader) const;

 private:
  int64_t count_ = 1;
  int64_t epoch_ = 0;
  std::optional<std::string> resume_;
  bool state_ = false;
  bool json_ = false;
};

}  // namespace textmill::cli

#endif  // TEXTMILL_SRC_CLI_BATCH_PRINTER_H_
