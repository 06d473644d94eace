// What every test file needs.
#ifndef TEXTMILL_TESTS_SUPPORT_TESTING_H_
#define TEXTMILL_TESTS_SUPPORT_TESTING_H_

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace textmill {

// An error ends the test, with the status as its message.
inline void Must(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

template <class T>
T Must(absl::StatusOr<T> result) {
  Must(result.status());
  return *std::move(result);
}

// The message of an error, or "no error".
inline std::string ErrorOf(const absl::Status& status) {
  return status.ok() ? "no error" : std::string(status.message());
}

template <class T>
std::string ErrorOf(const absl::StatusOr<T>& result) {
  return ErrorOf(result.status());
}

template <class T>
std::vector<T> ToVector(std::span<const T> values) {
  return {values.begin(), values.end()};
}

// Runs `body` once for each SIMD target that this CPU has.
void ForEachSimdTarget(const std::function<void()>& body);

std::string ReadWholeFile(const std::string& path);

// A path in the repository.
std::string SourcePath(std::string_view relative);

// A path in the folder of outside data that $TEXTMILL_DATA names. For tests/reference alone.
std::string DataPath(std::string_view relative);

// A folder that is removed with the object.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  ~TempDir();

  const std::string& path() const { return path_; }
  std::string Path(std::string_view name) const { return path_ + "/" + std::string(name); }
  // Writes a file, with any folders above it, and returns its path.
  std::string Write(std::string_view name, std::string_view content) const;

 private:
  std::string path_;
};

// A copy of some text that has an unreadable page right after it, or right before it.
class GuardedText {
 public:
  enum Side { kAfter, kBefore };

  explicit GuardedText(std::string_view text, Side side = kAfter);
  GuardedText(const GuardedText&) = delete;
  ~GuardedText();

  std::string_view view() const { return view_; }

 private:
  std::span<char> pages_;
  std::string_view view_;
};

}  // namespace textmill

#endif  // TEXTMILL_TESTS_SUPPORT_TESTING_H_
