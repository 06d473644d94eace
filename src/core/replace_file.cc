#include "core/replace_file.h"

#include <unistd.h>

#include <filesystem>
#include <random>

#include "absl/cleanup/cleanup.h"
#include "core/file.h"
#include "core/status.h"

namespace textmill {
namespace {

bool IsEmptyOrStartsWith(const std::string& path, std::string_view start) {
  const absl::StatusOr<File> file = File::OpenToRead(path);
  std::string found(start.size(), '\0');
  return file.ok() && (file->RegularSize() == 0 || (file->ReadAt(0, found).ok() && found == start));
}

}  // namespace

absl::Status ReplaceFile(const std::string& path, std::string_view bytes, const FileKind& kind) {
  namespace fs = std::filesystem;
  if (path.empty() || path.ends_with('/') || path.find('\0') != std::string::npos) {
    return InvalidArgument(Quote(path), " is not a path for ", kind.name);
  }
  std::error_code error;
  const fs::path target = fs::weakly_canonical(path, error);
  if (error) return SystemError(error.value(), path);
  const fs::file_status earlier = fs::status(target, error);
  if (fs::exists(earlier) &&
      !(fs::is_regular_file(earlier) && IsEmptyOrStartsWith(target, kind.start))) {
    return absl::AlreadyExistsError(
        Concat(Printable(path), ": this is not ", kind.name, ", so it is left alone"));
  }
  const std::string partial = Concat(target.string(), '.', std::random_device()(), ".partial");
  TEXTMILL_ASSIGN_OR_RETURN(const File file, File::Create(partial));
  const absl::Cleanup remover = [&] { unlink(partial.c_str()); };
  error.clear();
  if (fs::exists(earlier)) fs::permissions(partial, earlier.permissions(), error);
  if (error) return SystemError(error.value(), path);
  TEXTMILL_RETURN_IF_ERROR(file.Write(bytes));
  TEXTMILL_RETURN_IF_ERROR(file.Sync());
  fs::rename(partial, target, error);
  return error ? SystemError(error.value(), path) : absl::OkStatus();
}

}  // namespace textmill
