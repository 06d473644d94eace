#ifndef TEXTMILL_SRC_PROFILE_STATISTICS_H_
#define TEXTMILL_SRC_PROFILE_STATISTICS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/replace_file.h"
#include "profile/column.h"
#include "textmill/profile.h"

namespace textmill::tally {

// What a profile holds of a dataset.
struct Statistics {
  static constexpr std::string_view kFileStart = "textmill profile\n";
  static constexpr FileKind kFile{kFileStart, "a saved profile"};
  // Each takes some kilobytes that the budget does not cover.
  static constexpr size_t kMostColumns = 250'000;

  static absl::Status TooManyColumns();
  static absl::StatusOr<Statistics> Of(const Dataset& dataset, const ProfileOptions& options,
                                       const Monitor& monitor);
  static absl::StatusOr<Statistics> FromBytes(std::string_view bytes);
  std::string ToBytes() const;

  absl::Status Merge(const Statistics& other);
  // Holds each column to its share of the budget, and returns how many there are, nested ones too.
  size_t KeepToBudget();

  Strings paths;
  uint64_t rows = 0;
  uint64_t rows_bad = 0;
  uint64_t rows_repaired = 0;
  uint64_t memory_budget = 0;
  Fields columns;
};

// The report's JSON. `findings` is JSON too, or empty. So many columns get `histograms`.
std::string ReportOf(const Statistics& statistics, std::string_view findings, size_t histograms,
                     size_t threads);

}  // namespace textmill::tally

#endif  // TEXTMILL_SRC_PROFILE_STATISTICS_H_
