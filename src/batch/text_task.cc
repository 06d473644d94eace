#include "batch/text_task.h"

#include <algorithm>

#include "batch/collate_rows.h"
#include "batch/prepared_folder.h"
#include "core/status.h"

namespace textmill {

absl::StatusOr<std::vector<uint32_t>> TextTask::Lengths() const {
  std::vector<uint32_t> lengths(rows());
  const int64_t longest = encode.max_length.value_or(INT32_MAX);
  const int64_t shortest = encode.padding == Padding::kMaxLength ? longest : 0;
  const size_t multiple = encode.padding == Padding::kNone ? 1 : encode.pad_to_multiple_of;
  for (const char* name : {kRowSplits, kPairRowSplits}) {
    if (!store->arrays().contains(name)) continue;
    uint64_t start = 0;
    const auto measure = [&](int64_t index, std::span<int64_t> offsets) {
      for (const uint64_t end : offsets) {
        // Damaged offsets give some length here, and an error once their rows are read.
        const int64_t length = std::clamp(static_cast<int64_t>(end - start), shortest, longest);
        if (index++ != 0) {
          lengths[index - 2] = std::max<uint32_t>(lengths[index - 2], RoundUp(length, multiple));
        }
        start = end;
      }
      return absl::OkStatus();
    };
    TEXTMILL_RETURN_IF_ERROR(ForEachStretch(store->array(name), measure));
  }
  return lengths;
}

absl::StatusOr<Batch> TextTask::Collate(std::span<const RowRange> ranges, int64_t epoch) const {
  absl::StatusOr<Batch> stored = store->Read(layout, ranges);
  const absl::Status status =
      stored.ok() && manifest ? CheckPreparedRows(*stored, *manifest, form) : stored.status();
  if (manifest && absl::IsDataLoss(status)) return At(folder + " is damaged", status);
  TEXTMILL_RETURN_IF_ERROR(status);
  if (encoder && encoder->stage() == Stage::kCleaned) {
    TEXTMILL_ASSIGN_OR_RETURN(stored, encoder->ForEpoch(epoch).Tokenize(*stored));
  }
  return CollateRows(*stored, form, encode, labels);
}

}  // namespace textmill
