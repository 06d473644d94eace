#ifndef TEXTMILL_SRC_CLI_LINE_FILTER_H_
#define TEXTMILL_SRC_CLI_LINE_FILTER_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "cli/flags.h"
#include "textmill/batch.h"
#include "textmill/reader.h"

namespace textmill::cli {

// Input is lines of text unless its name or a flag says otherwise.
void AssumeLines(const Dataset& dataset, ReaderOptions& options);

// The input of a subcommand that prints a line for each row. Rows are answered as they arrive.
class LineFilter {
 public:
  using Step = absl::FunctionRef<absl::Status(const Batch& rows, std::string& lines)>;
  using NextRows = absl::FunctionRef<absl::StatusOr<std::optional<Batch>>()>;

  void Declare(Flags& flags);

  // The input that Run() reads, with options() completed for it.
  absl::StatusOr<Dataset> Open();
  const ReaderOptions& options() const { return options_; }

  // `step` appends the lines for a Reader's batch. They are printed even if it then fails.
  absl::Status Run(Step step);
  // The same for rows that the caller reads.
  absl::Status Run(NextRows next, Step step);

  // Adds to what Run() reports at its end: the rows that were cut, skipped or repaired.
  void Tally(const Batch& batch);

 private:
  void ReportTotals() const;

  Strings paths_;
  ReaderOptions options_;
  Batch totals_;
};

}  // namespace textmill::cli

#endif  // TEXTMILL_SRC_CLI_LINE_FILTER_H_
