#include "batch/split_writer.h"

#include <fcntl.h>

#include "batch/npy.h"
#include "batch/selection.h"
#include "batch/staged_folder.h"
#include "core/status.h"

namespace textmill {

absl::StatusOr<SplitWriter> SplitWriter::Create(const std::string& parent, Split split,
                                                const Layout& layout) {
  std::string folder = Concat(parent, '/', NameOf(split));
  TEXTMILL_RETURN_IF_ERROR(MakeFolder(folder));
  const auto create = [&](const FieldSpec& spec) {
    return CreateNpy(Concat(folder, '/', NpyFileName(spec.name)), spec.dtype);
  };
  TEXTMILL_ASSIGN_OR_RETURN(RowStore store, RowStore::Create(layout, create));
  return SplitWriter(split, std::move(folder), std::move(store));
}

void SplitWriter::KeepDiskBusy() {
  constexpr int64_t kBytesAtATime = int64_t{8} << 20;
  if (store_.bytes() < bytes_sent_ + kBytesAtATime) return;
  bytes_sent_ = store_.bytes();
  StartDisk();
}

void SplitWriter::StartDisk() const {
  for (const auto& [name, array] : store_.arrays()) {
    // Only a hint. An error shows when the file is synced.
    sync_file_range(array.file().descriptor(), 0, 0, SYNC_FILE_RANGE_WRITE);
  }
}

absl::StatusOr<SplitSummary> SplitWriter::Finish(const LabelSpace& labels,
                                                 ChecksumsByFile& checksums) const {
  StartDisk();
  SplitSummary summary{std::string(NameOf(split_)), store_.rows(), store_.array(kInputIds).size(),
                       std::vector<int64_t>(labels.classes.size())};
  if (store_.arrays().contains(kPairInputIds)) summary.tokens += store_.array(kPairInputIds).size();
  const auto count = [&](int64_t, std::span<int64_t> ids) {
    for (const int64_t id : ids) {
      if (id != kIgnoredLabel) ++summary.rows_by_class[id];
    }
    return absl::OkStatus();
  };
  if (!labels.classes.empty())
    TEXTMILL_RETURN_IF_ERROR(ForEachStretch(store_.array(kLabels), count));
  for (const auto& [name, array] : store_.arrays()) {
    TEXTMILL_ASSIGN_OR_RETURN(checksums[PathOfArray(split_, name)], array.MakeChecksums());
  }
  for (const auto& [name, array] : store_.arrays()) TEXTMILL_RETURN_IF_ERROR(FinishNpy(array));
  TEXTMILL_RETURN_IF_ERROR(SyncFolder(folder_));
  return summary;
}

}  // namespace textmill
