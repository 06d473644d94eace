#include "batch/staged_folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <new>

#include "core/status.h"

namespace textmill {
namespace {

namespace fs = std::filesystem;

absl::Status StatusOf(std::error_code error, const std::string& path) {
  return error ? SystemError(error.value(), path) : absl::OkStatus();
}

bool IsMountPoint(const fs::path& path) {
  struct statx facts{};
  return statx(AT_FDCWD, path.c_str(), 0, 0, &facts) == 0 &&
         (facts.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}

// False for a link to the file, and for a new file under the name that it had.
bool IsAt(const File& file, const fs::path& path) {
  struct stat open{};
  struct stat named{};
  return fstat(file.descriptor(), &open) == 0 && lstat(path.c_str(), &named) == 0 &&
         open.st_dev == named.st_dev && open.st_ino == named.st_ino;
}

// Links are removed and not followed. A path that is not there is no error.
std::error_code RemoveTree(const fs::path& path) {
  constexpr int kMostOpenFolders = 8;
  const auto remove_one = [](const char* entry, const struct stat*, int, FTW*) {
    return std::remove(entry);
  };
  if (nftw(path.c_str(), remove_one, kMostOpenFolders, FTW_DEPTH | FTW_PHYS) == 0) return {};
  return {errno == ENOENT ? 0 : errno, std::generic_category()};
}

}  // namespace

StagedFolder::~StagedFolder() {
  try {
    if (lock_ && !Clear()) rmdir(work_.c_str());
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
    // The next run for this target clears it.
  }
}

absl::Status StagedFolder::Open(const std::string& target) {
  if (target.empty() || target.contains('\0')) {
    return InvalidArgument(Quote(target), " is not a path for the output folder");
  }
  shown_target_ = target;
  std::error_code error;
  target_ = fs::absolute(target, error);
  if (!error) target_ = fs::weakly_canonical(target_, error);
  TEXTMILL_RETURN_IF_ERROR(StatusOf(error, target));
  if (!target_.has_filename()) target_ = target_.parent_path();
  TEXTMILL_RETURN_IF_ERROR(CheckTarget());

  work_ = target_.parent_path() / Concat('.', target_.filename().string(), ".textmill-partial");
  fs::create_directories(work_, error);
  TEXTMILL_RETURN_IF_ERROR(StatusOf(error, target));
  TEXTMILL_RETURN_IF_ERROR(Lock());
  TEXTMILL_RETURN_IF_ERROR(StatusOf(Clear(), work_));
  TEXTMILL_RETURN_IF_ERROR(MakeFolder(path()));
  // Output that was private stays so.
  if (const fs::file_status earlier = fs::status(target_, error); fs::exists(earlier)) {
    fs::permissions(path(), earlier.permissions(), error);
    return StatusOf(error, path());
  }
  return absl::OkStatus();
}

absl::Status StagedFolder::Commit() {
  TEXTMILL_RETURN_IF_ERROR(SyncFolder(path()));
  TEXTMILL_RETURN_IF_ERROR(CheckTarget());
  TEXTMILL_RETURN_IF_ERROR(MoveIntoPlace());
  return SyncFolder(target_.parent_path());
}

absl::Status StagedFolder::CheckTarget() const {
  std::error_code error;
  const fs::file_status status = fs::symlink_status(target_, error);
  if (status.type() == fs::file_type::not_found) return absl::OkStatus();
  TEXTMILL_RETURN_IF_ERROR(StatusOf(error, shown_target_));
  if (!fs::is_directory(status)) {
    return At(shown_target_, absl::AlreadyExistsError("this is not a folder, so it is left alone"));
  }
  if (IsMountPoint(target_) || fs::equivalent(target_, ".", error)) {
    return At(shown_target_, InvalidArgument("a mount point or the working folder cannot be "
                                             "replaced; name a new folder inside it"));
  }
  TEXTMILL_ASSIGN_OR_RETURN(const Strings names, ListFolder(target_));
  return names.empty() ? absl::OkStatus() : may_replace_(shown_target_);
}

absl::Status StagedFolder::Lock() {
  TEXTMILL_ASSIGN_OR_RETURN(File folder, File::OpenToRead(work_));
  // A file system without locks gives another error, and the work goes on.
  const bool busy = flock(folder.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  if (busy || !IsAt(folder, work_)) {
    return At(shown_target_, absl::UnavailableError("another run is writing this folder"));
  }
  lock_ = std::move(folder);
  return absl::OkStatus();
}

std::error_code StagedFolder::Clear() const {
  std::error_code error;
  // With both there, the earlier output was moved aside and the new one never took its place.
  if (fs::exists(work_ / "old", error) && fs::exists(path(), error)) {
    fs::rename(work_ / "old", target_, error);
  }
  if (!error) error = RemoveTree(work_ / "old");
  if (!error) error = RemoveTree(path());
  return error;
}

absl::Status StagedFolder::MoveIntoPlace() const {
  const std::string staged = path();
  if (renameat2(AT_FDCWD, staged.c_str(), AT_FDCWD, target_.c_str(), RENAME_EXCHANGE) == 0) {
    return absl::OkStatus();
  }
  // There is nothing to exchange with, or the file system cannot do it, as NFS cannot.
  std::error_code error;
  if (fs::exists(target_, error)) fs::rename(target_, work_ / "old", error);
  if (!error) fs::rename(staged, target_, error);
  return StatusOf(error, shown_target_);
}

absl::StatusOr<Strings> ListFolder(const std::string& path) {
  const auto close_folder = [](DIR* open) { closedir(open); };
  const std::unique_ptr<DIR, decltype(close_folder)> folder(opendir(path.c_str()));
  if (folder == nullptr) return SystemError(errno, path);
  Strings names;
  while (true) {
    errno = 0;
    const dirent* entry = readdir(folder.get());
    if (entry == nullptr) break;
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  if (errno != 0) return SystemError(errno, path);
  return names;
}

absl::Status MakeFolder(const std::string& path) {
  return mkdir(path.c_str(), 0777) == 0 ? absl::OkStatus() : SystemError(errno, path);
}

absl::Status SyncFolder(const std::string& path) {
  TEXTMILL_ASSIGN_OR_RETURN(const File folder, File::OpenToRead(path));
  // Some network file systems have no such call for folders.
  if (fsync(folder.descriptor()) == 0 || errno == EINVAL) return absl::OkStatus();
  return SystemError(errno, path);
}

}  // namespace textmill
