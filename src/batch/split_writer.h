#ifndef TEXTMILL_SRC_BATCH_SPLIT_WRITER_H_
#define TEXTMILL_SRC_BATCH_SPLIT_WRITER_H_

#include <cstdint>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "batch/labeler.h"
#include "batch/manifest.h"
#include "batch/row_store.h"
#include "textmill/prepare.h"

namespace textmill {

// Writes one of the folders all/, train/ and test/.
class SplitWriter {
 public:
  static absl::StatusOr<SplitWriter> Create(const std::string& parent, Split split,
                                            const Layout& layout);

  // The rows go here.
  RowStore& store() { return store_; }

  // To be called as the store grows, so that the disk works while the processors do.
  void KeepDiskBusy();

  // Makes the files valid and durable, adds their checksums, and counts what they hold.
  absl::StatusOr<SplitSummary> Finish(const LabelSpace& labels, ChecksumsByFile& checksums) const;

 private:
  SplitWriter(Split split, std::string folder, RowStore store)
      : split_(split), folder_(std::move(folder)), store_(std::move(store)) {}

  void StartDisk() const;

  Split split_;
  std::string folder_;
  RowStore store_;
  int64_t bytes_sent_ = 0;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_SPLIT_WRITER_H_
