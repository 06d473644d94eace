#include "support/testing.h"

#include "unicode/simd_targets.h"

#include <hwy/targets.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "absl/cleanup/cleanup.h"
#include "core/file.h"

namespace textmill {

void ForEachSimdTarget(const std::function<void()>& body) {
  const absl::Cleanup restore = [] { hwy::SetSupportedTargetsForTest(0); };
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    body();
  }
}

std::string ReadWholeFile(const std::string& path) { return Must(ReadFile(path, size_t{1} << 32)); }

std::string SourcePath(std::string_view relative) {
  return TEXTMILL_SOURCE_DIR "/" + std::string(relative);
}

std::string DataPath(std::string_view relative) {
  const char* folder = std::getenv("TEXTMILL_DATA");
  if (folder == nullptr) throw std::runtime_error("set TEXTMILL_DATA to the reference data");
  return folder + ("/" + std::string(relative));
}

TempDir::TempDir() : path_(::testing::TempDir() + "textmill-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempDir::Write(std::string_view name, std::string_view content) const {
  std::string path = Path(name);
  std::filesystem::create_directories(std::filesystem::path(path).parent_path());
  std::ofstream(path, std::ios::binary) << content;
  return path;
}

GuardedText::GuardedText(std::string_view text, Side side) {
  const size_t page = sysconf(_SC_PAGESIZE);
  const size_t size = (text.size() / page + 2) * page;
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  pages_ = {static_cast<char*>(pages), size};
  char* const guard = side == kAfter ? pages_.last(page).data() : pages_.data();
  mprotect(guard, page, PROT_NONE);
  char* const start = side == kAfter ? guard - text.size() : guard + page;
  view_ = {start, text.copy(start, text.size())};
}

GuardedText::~GuardedText() { munmap(pages_.data(), pages_.size()); }

}  // namespace textmill
