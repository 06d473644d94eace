#include "cli/line_filter.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "batch/layout.h"
#include "cli/arrow_files.h"
#include "cli/output.h"
#include "core/status.h"
#include "dataset/paths.h"

namespace textmill::cli {
namespace {

// Reading what is being written would never end.
bool IsAlsoOutput(const std::string& path) {
  struct stat input{};
  struct stat output{};
  return (path == "-" ? fstat(STDIN_FILENO, &input) : stat(path.c_str(), &input)) == 0 &&
         fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode) &&
         input.st_dev == output.st_dev && input.st_ino == output.st_ino;
}

}  // namespace

void AssumeLines(const Dataset& dataset, ReaderOptions& options) {
  const auto may_be_text = [](const std::string& path) {
    return FormatOfName(path).value_or(Format::kText) == Format::kText;
  };
  if (!options.read.format && options.text.empty() &&
      std::ranges::all_of(dataset.paths(), may_be_text)) {
    options.read.format = Format::kText;
  }
}

void LineFilter::Declare(Flags& flags) {
  flags.inputs = {.paths = &paths_,
                  .help =
                      "Text files, or datasets with a column of text. By default the lines of "
                      "standard input."};
  flags.Add("Input", OptionSet(&options_));
}

absl::StatusOr<Dataset> LineFilter::Open() {
  if (paths_.empty()) paths_ = {"-"};
  TEXTMILL_ASSIGN_OR_RETURN(Dataset dataset, OpenDataset(paths_));
  for (const std::string& path : dataset.paths()) {
    if (IsAlsoOutput(path))
      return InvalidArgument(Printable(path), ": the input is also the output");
  }
  AssumeLines(dataset, options_);
  return dataset;
}

absl::Status LineFilter::Run(Step step) {
  TEXTMILL_ASSIGN_OR_RETURN(const Dataset dataset, Open());
  TEXTMILL_ASSIGN_OR_RETURN(Reader reader, Reader::Open(dataset, options_));
  return Run([&] { return reader.Next(); }, step);
}

absl::Status LineFilter::Run(NextRows next, Step step) {
  for (std::string lines;; lines.clear()) {
    TEXTMILL_ASSIGN_OR_RETURN(const std::optional<Batch> rows, next());
    if (!rows) break;
    Tally(*rows);
    const absl::Status stepped = step(*rows, lines);
    TEXTMILL_RETURN_IF_ERROR(Print(lines));
    TEXTMILL_RETURN_IF_ERROR(stepped);
  }
  ReportTotals();
  return absl::OkStatus();
}

void LineFilter::Tally(const Batch& batch) { AddCounters(batch, totals_); }

void LineFilter::ReportTotals() const {
  const auto report = [&](std::string_view counter, std::string_view what) {
    if (const int64_t rows = totals_.counter(counter); rows != 0) Report(Concat(what, ": ", rows));
  };
  report("rows_skipped", "bad rows skipped");
  report("rows_flagged", "bad rows emptied");
  report("rows_repaired", "rows repaired");
  report("rows_cut", "rows cut");
}

}  // namespace textmill::cli
