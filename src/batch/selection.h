// Which rows go where, and in what order. The same for Prepare() and for a Loader.
#ifndef TEXTMILL_SRC_BATCH_SELECTION_H_
#define TEXTMILL_SRC_BATCH_SELECTION_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "batch/labeler.h"
#include "batch/row_source.h"
#include "batch/row_store.h"
#include "textmill/split.h"

namespace textmill {

constexpr std::string_view NameOf(Split split) {
  constexpr std::string_view kNames[] = {"all", "train", "test"};
  return kNames[static_cast<size_t>(split)];
}

absl::Status CheckTestSize(double test_size);
absl::Status CheckRowsCanBeOrdered(int64_t rows);

// Sorts distinct numbers below `all_rows`, in linear time.
void PutInFileOrder(std::span<RowNumber> rows, int64_t all_rows);

// SelectionOptions with the defaults filled in.
struct SelectionRule {
  static absl::StatusOr<SelectionRule> From(const SelectionOptions& options);

  bool samples_at_random() const { return num_samples != 0 && pick == Pick::kRandom; }
  // If not, the rows are those of first_rows(), as they come.
  bool needs_all_rows() const { return shuffle || test_size || samples_at_random(); }
  RowFilter first_rows() const {
    return num_samples == 0 || samples_at_random() ? RowFilter() : RowFilter{num_samples};
  }

  bool shuffle;
  Pick pick;
  uint32_t seed;
  int64_t num_samples;
  std::optional<double> test_size;
};

// The random sample of `rule` among `rows` rows, in the order drawn.
absl::StatusOr<std::vector<RowNumber>> DrawSample(int64_t rows, const SelectionRule& rule);

struct Selection {
  struct Part {
    Split split;
    std::vector<RowNumber> rows;
  };

  std::vector<Part> parts;  // All, or train and test.
  Strings small_classes;
};

// `sample` is DrawSample()'s result as rows of `store`, or empty if it has not been drawn.
absl::StatusOr<Selection> SelectRows(const RowStore& store, const LabelSpace& labels,
                                     const SelectionRule& rule, std::vector<RowNumber> sample);

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_SELECTION_H_
