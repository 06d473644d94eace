#ifndef TEXTMILL_SRC_BATCH_STAGED_FOLDER_H_
#define TEXTMILL_SRC_BATCH_STAGED_FOLDER_H_

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "core/file.h"
#include "textmill/options.h"

namespace textmill {

// A folder that is filled out of sight and then takes its place in one step.
//
// The work is done in ".NAME.textmill-partial" beside the target. That is locked while in use and
// removed with this object, or by the next one for the same target if the process was killed.
class StagedFolder {
 public:
  // Says whether the folder at the target, which is not empty, may be deleted.
  using MayReplace = std::function<absl::Status(const std::string& folder)>;

  explicit StagedFolder(MayReplace may_replace) : may_replace_(std::move(may_replace)) {}
  StagedFolder(const StagedFolder&) = delete;
  ~StagedFolder();

  absl::Status Open(const std::string& target);

  // Where to write.
  std::string path() const { return work_ / "new"; }

  absl::Status Commit();

 private:
  absl::Status CheckTarget() const;
  absl::Status Lock();
  std::error_code Clear() const;
  absl::Status MoveIntoPlace() const;

  MayReplace may_replace_;
  std::string shown_target_;
  std::filesystem::path target_;
  std::filesystem::path work_;
  std::optional<File> lock_;
};

// The names in a folder. std::filesystem's iterators abort when memory runs out.
absl::StatusOr<Strings> ListFolder(const std::string& path);

absl::Status MakeFolder(const std::string& path);

// Waits until the folder's list of names is on the disk.
absl::Status SyncFolder(const std::string& path);

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_STAGED_FOLDER_H_
