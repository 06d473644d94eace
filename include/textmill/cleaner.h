#ifndef TEXTMILL_CLEANER_H_
#define TEXTMILL_CLEANER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "textmill/batch.h"
#include "textmill/export.h"
#include "textmill/monitor.h"
#include "textmill/options.h"
#include "textmill/text_column.h"

namespace textmill {

enum class CleanPreset { kUnicode, kAscii, kNone };

// A step that is left unset follows the preset.
struct CleanOptions {
  CleanPreset preset = CleanPreset::kUnicode;
  bool alignment = false;
  InvalidUtf8 invalid_utf8 = InvalidUtf8::kError;
  int64_t threads = 1;

  void Describe(OptionSet& set) {
    set.AddChoice("preset", &preset, {"unicode", "ascii", "none"},
                  "The set of steps to start from.");
    set.Add("alignment", &alignment, "Also return where each cleaned byte came from.");
    DescribeInvalidUtf8(set, &invalid_utf8);
    DescribeThreads(set, &threads);
  }
};

// Cleans text. Immutable and cheap to copy; threads may share one.
class TEXTMILL_API Cleaner {
 public:
  static absl::StatusOr<Cleaner> Create(const CleanOptions& options = {});

  absl::StatusOr<std::string> Clean(std::string_view text) const;

  // The ragged field "text", with its offsets in "text_splits".
  absl::StatusOr<Batch> CleanBatch(TextColumn texts, const Monitor& monitor = {}) const;

  // With every step set, so that they build an equal cleaner anywhere.
  const CleanOptions& options() const;

 private:
  struct Impl;
  explicit Cleaner(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<const Impl> impl_;
};

}  // namespace textmill

#endif  // TEXTMILL_CLEANER_H_
