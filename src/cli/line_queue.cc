#include "cli/line_queue.h"

#include "cli/arrow_files.h"
#include "cli/line_filter.h"
#include "core/status.h"
#include "dataset/paths.h"

namespace textmill::cli {

absl::StatusOr<LineQueue> LineQueue::Open(const std::string& path, ReaderOptions options) {
  TEXTMILL_ASSIGN_OR_RETURN(const Dataset dataset, OpenDataset({path}));
  AssumeLines(dataset, options);
  TEXTMILL_ASSIGN_OR_RETURN(Reader reader, Reader::Open(dataset, options));
  return LineQueue(std::move(reader),
                   path == kStandardInputPath ? "standard input" : Printable(path));
}

absl::StatusOr<TextColumn> LineQueue::Peek() {
  while (next_ == batch_.rows()) {
    TEXTMILL_ASSIGN_OR_RETURN(std::optional<Batch> batch, reader_.Next());
    if (!batch) return TextColumn();
    batch_ = *std::move(batch);
    next_ = 0;
  }
  return batch_.Texts().Slice(next_, batch_.rows());
}

absl::StatusOr<std::string_view> LineQueue::NextNotBlank() {
  while (true) {
    TEXTMILL_ASSIGN_OR_RETURN(const TextColumn lines, Peek());
    if (lines.empty()) return "";
    Take(1);
    if (lines[0].find_first_not_of(" \t") != std::string_view::npos) return lines[0];
  }
}

}  // namespace textmill::cli
