#include "core/replace_file.h"

#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <random>

#include "absl/cleanup/cleanup.h"
#include "core/file.h"
#include "core/status.h"

namespace textmill {
namespace {

bool IsEmptyOrOfKind(const std::string& path, const FileKind& kind) {
  const absl::StatusOr<File> file = File::OpenToRead(path);
  if (!file.ok()) return false;
  if (file->RegularSize() == 0) return true;
  std::string start(kind.start.size(), '\0');
  return file->ReadAt(0, start).ok() && start == kind.start &&
         (kind.is_one == nullptr || kind.is_one(path));
}

// `path` with its links followed.
absl::StatusOr<std::filesystem::path> ReplaceableTarget(const std::string& path,
                                                        const FileKind& kind) {
  namespace fs = std::filesystem;
  if (path.empty() || path.ends_with('/') || path.contains('\0')) {
    return InvalidArgument(Quote(path), " is not a path for ", kind.name);
  }
  std::error_code error;
  fs::path target = fs::absolute(path, error);
  if (!error) target = fs::weakly_canonical(target, error);
  if (!error) fs::create_directories(target.parent_path(), error);
  if (error) return SystemError(error.value(), path);
  const fs::file_status earlier = fs::status(target, error);
  if (fs::exists(earlier) && !(fs::is_regular_file(earlier) && IsEmptyOrOfKind(target, kind))) {
    return absl::AlreadyExistsError(
        Concat(Printable(path), ": this is not ", kind.name, ", so it is left alone"));
  }
  if (access(target.parent_path().c_str(), W_OK) != 0) return SystemError(errno, path);
  return target;
}

}  // namespace

absl::Status CheckReplaceable(const std::string& path, const FileKind& kind) {
  return ReplaceableTarget(path, kind).status();
}

absl::Status CheckIsNoInput(const std::string& output, std::span<const std::string> inputs) {
  namespace fs = std::filesystem;
  std::error_code unknown;
  const fs::path target = fs::weakly_canonical(fs::absolute(output, unknown), unknown);
  for (const std::string& input : inputs) {
    const fs::path source = fs::canonical(input == "-" ? "/dev/stdin" : input, unknown);
    if (fs::equivalent(source, target, unknown) ||
        fs::equivalent(source.parent_path(), target, unknown)) {
      return At(output, InvalidArgument("writing this would replace the input ", Quote(input)));
    }
  }
  return absl::OkStatus();
}

absl::Status ReplaceFile(const std::string& path, std::string_view bytes, const FileKind& kind) {
  namespace fs = std::filesystem;
  TEXTMILL_ASSIGN_OR_RETURN(const fs::path target, ReplaceableTarget(path, kind));
  const std::string partial =
      target.parent_path() / Concat('.', std::random_device()(), ".textmill-partial");
  TEXTMILL_ASSIGN_OR_RETURN(const File file, File::Create(partial));
  const absl::Cleanup remover = [&] { unlink(partial.c_str()); };
  std::error_code error;
  // A file that was private stays so.
  if (const fs::file_status earlier = fs::status(target, error); fs::exists(earlier)) {
    fs::permissions(partial, earlier.permissions(), error);
    if (error) return SystemError(error.value(), path);
  }
  absl::Status written = file.Write(bytes);
  if (written.ok()) written = file.Sync();
  if (!written.ok()) return At(Printable(path), written);
  fs::rename(partial, target, error);
  if (error) return SystemError(error.value(), path);
  // The file is in place whether or not its folder can be synced.
  if (const auto folder = File::OpenToRead(target.parent_path()); folder.ok()) {
    folder->Sync().IgnoreError();
  }
  return absl::OkStatus();
}

}  // namespace textmill
