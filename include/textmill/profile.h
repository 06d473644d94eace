#ifndef TEXTMILL_PROFILE_H_
#define TEXTMILL_PROFILE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "textmill/dataset.h"
#include "textmill/export.h"
#include "textmill/findings.h"
#include "textmill/monitor.h"
#include "textmill/options.h"
#include "textmill/tokenizer.h"

namespace textmill {

struct ProfileOptions {
  ReadOptions read;
  BadRows bad_rows = BadRows::kError;
  bool na_words_missing = false;
  int64_t memory_budget = int64_t{1} << 30;
  int64_t threads = 1;
  FindingsOptions findings;

  void Describe(OptionSet& set) {
    read.Describe(set);
    DescribeBadRows(set, &bad_rows);
    set.Add("na_words_missing", &na_words_missing,
            "Count NA, null, None and the like as missing in the text columns of a CSV or TSV "
            "file too. By default they are words there.");
    set.AddRange("memory_budget", &memory_budget, 0, int64_t{1} << 60,
                 "The bytes for exact percentiles and distinct counts, shared equally among the "
                 "columns. Past its share a column gets estimates, which are marked.");
    DescribeThreads(set, &threads);
    findings.Describe(set);
  }
};

enum class ReportStyle { kJson, kText, kHtml };

struct ReportOptions {
  ReportStyle style = ReportStyle::kJson;
  bool histograms = false;
  int64_t threads = 1;

  void Describe(OptionSet& set) {
    set.AddChoice("style", &style, {"json", "text", "html"},
                  "JSON, a summary for a terminal, or one self-contained page.");
    set.Add("histograms", &histograms,
            "Give the numeric columns in JSON a histogram, as the other styles do.");
    DescribeThreads(set, &threads);
  }
};

// What findings draw on. Each of the first two asks for them.
struct ProfileExtras {
  std::optional<Dataset> against;  // Another split, to look for the same rows in.
  std::optional<Tokenizer> tokenizer;
  // Findings take a pass of their own. For a dataset that can be read only once, its rows again.
  std::optional<Dataset> again;
};

// The statistics of every column of a dataset; docs/profiling.md describes them. Immutable and
// cheap to copy, and threads may share one.
class TEXTMILL_API Profile {
 public:
  static absl::StatusOr<Profile> Of(const Dataset& dataset, const ProfileOptions& options = {},
                                    const ProfileExtras& extras = {}, const Monitor& monitor = {});

  // The profile that the shards' rows together would give, under the least of their budgets. It
  // has no findings, since those need the rows.
  static absl::StatusOr<Profile> Merge(std::span<const Profile> shards);

  // DataLoss if what was saved is cut short or damaged.
  static absl::StatusOr<Profile> Load(const std::string& path);
  static absl::StatusOr<Profile> FromBytes(std::string_view bytes);

  // Saves the statistics, not the findings. The file appears whole or not at all. AlreadyExists if
  // `path` holds anything but a saved profile.
  absl::Status Save(const std::string& path) const;
  std::string ToBytes() const;

  absl::StatusOr<std::string> Report(const ReportOptions& options = {}) const;

  // A message for each rule of `fail_on` that the data broke.
  const Strings& failures() const;

 private:
  struct Impl;
  explicit Profile(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<const Impl> impl_;
};

}  // namespace textmill

#endif  // TEXTMILL_PROFILE_H_
