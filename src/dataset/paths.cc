#include "dataset/paths.h"

#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <new>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/status.h"

namespace textmill {

absl::StatusOr<File> OpenInput(const std::string& path) {
  return path == kStandardInputPath ? File::Duplicate(STDIN_FILENO, "standard input")
                                    : File::OpenToRead(path);
}

absl::StatusOr<Strings> ExpandPattern(const std::string& pattern) {
  if (pattern.contains('\0')) {
    return InvalidArgument("the path ", Quote(pattern), " holds a NUL byte");
  }
  if (pattern == kStandardInputPath || access(pattern.c_str(), F_OK) == 0) return Strings{pattern};
  const int access_error = errno;
  if (pattern.find_first_of("*?[") == std::string::npos) return SystemError(access_error, pattern);
  // glob() would take it for one level of folders and miss the files in the others.
  if (pattern.contains("**")) {
    return At(pattern, InvalidArgument("** is not supported; give a pattern for each level"));
  }
  glob_t matches{};
  const std::unique_ptr<glob_t, decltype(&globfree)> owner(&matches, globfree);
  const auto stop_at = [](const char*, int error) -> int { return error != ENOENT; };
  switch (glob(pattern.c_str(), GLOB_NOSORT, stop_at, &matches)) {
    case 0:
      break;
    case GLOB_NOSPACE:
      throw std::bad_alloc();
    case GLOB_NOMATCH:
      return At(pattern, absl::NotFoundError("no file matches this pattern"));
    default:
      return At(pattern, absl::PermissionDeniedError("a folder in this pattern cannot be read"));
  }
  Strings paths(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
  std::ranges::sort(paths);
  return paths;
}

absl::StatusOr<Format> FormatOfName(const std::string& name) {
  const std::string lower = absl::AsciiStrToLower(name);
  std::string_view stem = lower;
  for (const std::string_view packing : {".gz", ".gzip", ".zst", ".zstd"}) {
    if (stem.ends_with(packing)) stem.remove_suffix(packing.size());
  }
  constexpr std::pair<std::string_view, Format> kExtensions[] = {
      {".csv", Format::kCsv},          {".tsv", Format::kTsv},
      {".tab", Format::kTsv},          {".jsonl", Format::kJsonLines},
      {".ndjson", Format::kJsonLines}, {".json", Format::kJson},
      {".txt", Format::kText},         {".text", Format::kText},
      {".parquet", Format::kParquet},  {".pq", Format::kParquet},
      {".arrow", Format::kArrow},      {".arrows", Format::kArrow},
      {".feather", Format::kArrow},    {".ipc", Format::kArrow}};
  for (const auto& [extension, format] : kExtensions) {
    if (stem.ends_with(extension)) return format;
  }
  return At(name, InvalidArgument("the name does not say what format this is; if it is csv, tsv, "
                                  "json, jsonl, text, parquet or arrow, set format"));
}

}  // namespace textmill
