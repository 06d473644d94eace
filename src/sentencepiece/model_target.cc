#include "sentencepiece/model_target.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <random>

#include "absl/cleanup/cleanup.h"
#include "batch/staged_folder.h"
#include "core/file.h"
#include "core/status.h"
#include "tokenize/load/sentencepiece_file.h"

namespace textmill::sentencepiece {
namespace {

namespace fs = std::filesystem;

bool MayReplace(const fs::path& target) {
  std::error_code ignored;
  if (!fs::exists(target, ignored)) return true;
  if (!fs::is_regular_file(target, ignored)) return false;
  const absl::StatusOr<std::string> bytes = ReadFile(target, tokenize::kLargestModelFile);
  return bytes.ok() && (bytes->empty() || tokenize::SentencePieceFile::Parse(*bytes).ok());
}

// `path` with its links followed, in a folder that can be written.
absl::StatusOr<fs::path> TargetOf(const std::string& path) {
  if (path.empty() || path.ends_with('/') || path.find('\0') != std::string::npos) {
    return InvalidArgument(Quote(path), " is not a path for the model's file");
  }
  std::error_code error;
  fs::path target = fs::absolute(path, error);
  if (!error) target = fs::weakly_canonical(target, error);
  if (!error) fs::create_directories(target.parent_path(), error);
  if (error) return SystemError(error.value(), path);
  if (!MayReplace(target)) {
    return At(Printable(path),
              absl::AlreadyExistsError("this is not a SentencePiece model, so it is left alone"));
  }
  if (access(target.parent_path().c_str(), W_OK) != 0) return SystemError(errno, path);
  return target;
}

}  // namespace

absl::Status CheckModelTarget(const std::string& path) { return TargetOf(path).status(); }

absl::Status WriteModel(const std::string& path, std::string_view model) {
  TEXTMILL_ASSIGN_OR_RETURN(const fs::path target, TargetOf(path));
  const std::string partial =
      target.parent_path() / Concat('.', std::random_device()(), ".textmill-partial");
  TEXTMILL_ASSIGN_OR_RETURN(const File file, File::Create(partial));
  absl::Cleanup remover = [&] { unlink(partial.c_str()); };
  // A model that was private stays so.
  if (struct stat earlier{}; stat(target.c_str(), &earlier) == 0 &&
                             fchmod(file.descriptor(), earlier.st_mode & ACCESSPERMS) != 0) {
    return SystemError(errno, path);
  }
  absl::Status written = file.Write(model);
  if (written.ok()) written = file.Sync();
  if (!written.ok()) return At(Printable(path), written);
  if (rename(partial.c_str(), target.c_str()) != 0) return SystemError(errno, path);
  std::move(remover).Cancel();
  return SyncFolder(target.parent_path());
}

}  // namespace textmill::sentencepiece
