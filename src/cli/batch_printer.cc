#include "cli/batch_printer.h"

#include "cli/batch_text.h"
#include "cli/output.h"
#include "core/status.h"

namespace textmill::cli {
namespace {

std::string Heading(int64_t number, const Batch& batch) {
  std::string heading =
      Concat(number == 0 ? "" : "\n", "Batch ", number, ": ", batch.rows(), " rows");
  for (const Counter& counter : batch.counters()) {
    if (counter.value != 0) heading += Concat(", ", counter.value, ' ', counter.name);
  }
  return heading + '\n';
}

}  // namespace

void BatchPrinter::Declare(Flags& flags) {
  OptionSet set;
  set.AddRange("count", &count_, 0, INT64_MAX, "How many batches to show; 0 means all.");
  set.AddRange("epoch", &epoch_, 0, UINT32_MAX, "The epoch to show.");
  set.Add("resume", &resume_, "Go on from this state, a JSON object, instead of --epoch.");
  set.Add("state", &state_, "End with a line that holds the state to go on from.");
  set.Add("json", &json_, "Print each batch as one JSON object, with its counters.");
  flags.Add("Output", set);
}

absl::Status BatchPrinter::PrintBatches(const Loader& loader) const {
  TEXTMILL_ASSIGN_OR_RETURN(const std::unique_ptr<Epoch> epoch,
                            resume_ ? loader.Resume(*resume_) : loader.Start(epoch_));
  std::string lines;
  for (int64_t number = 0; count_ == 0 || number < count_; ++number) {
    TEXTMILL_ASSIGN_OR_RETURN(const std::optional<Batch> batch, epoch->Next());
    if (!batch) break;
    if (json_) {
      AppendBatchJson(*batch, lines);
    } else {
      lines = Heading(number, *batch) + BatchTables(*batch);
    }
    TEXTMILL_RETURN_IF_ERROR(Print(lines));
    lines.clear();
  }
  return state_ ? Print(epoch->State() + '\n') : absl::OkStatus();
}

}  // namespace textmill::cli
