#include "batch/selection.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/status.h"
#include "textmill/random.h"

namespace textmill {
namespace {

// Rows with no class, such as flagged ones, form a group after the last class.
absl::StatusOr<std::vector<uint32_t>> GroupsOfRows(const RowStore& store,
                                                   const LabelSpace& labels) {
  const auto no_class = static_cast<uint32_t>(labels.classes.size());
  std::vector<uint32_t> groups(store.rows(), no_class);
  if (labels.type != LabelType::kClass) return groups;
  TEXTMILL_RETURN_IF_ERROR(
      ForEachStretch(store.array(kLabels), [&](int64_t row, std::span<int64_t> ids) {
        for (const int64_t id : ids) groups[row++] = std::min<uint64_t>(id, no_class);
        return absl::OkStatus();
      }));
  return groups;
}

// Splits the rows of `sample`, or if it is empty the first `rows`.
absl::StatusOr<SplitRows> SplitByClass(const RowStore& store, const LabelSpace& labels,
                                       const SelectionRule& rule, int64_t rows,
                                       std::span<const RowNumber> sample) {
  TEXTMILL_ASSIGN_OR_RETURN(std::vector<uint32_t> groups, GroupsOfRows(store, labels));
  if (sample.empty()) {
    return StratifiedSplit(std::span(groups).first(rows), *rule.test_size, rule.seed, rule.pick);
  }
  std::vector<uint32_t> sampled_groups(sample.size());
  std::ranges::transform(sample, sampled_groups.begin(),
                         [&](RowNumber row) { return groups[row]; });
  groups = std::move(sampled_groups);
  TEXTMILL_ASSIGN_OR_RETURN(SplitRows split,
                            StratifiedSplit(groups, *rule.test_size, rule.seed, rule.pick));
  for (RowNumber& row : split.train) row = sample[row];
  for (RowNumber& row : split.test) row = sample[row];
  return split;
}

}  // namespace

void PutInFileOrder(std::span<RowNumber> rows, int64_t all_rows) {
  std::vector<bool> present(all_rows);
  for (const RowNumber row : rows) present[row] = true;
  for (size_t row = 0, filled = 0; filled < rows.size(); ++row) {
    rows[filled] = static_cast<RowNumber>(row);
    filled += present[row] ? 1 : 0;
  }
}

absl::Status CheckTestSize(double test_size) {
  if (test_size > 0 && (test_size < 1 || test_size == std::floor(test_size))) {
    return absl::OkStatus();
  }
  return InvalidArgument(
      "option \"test_size\" must be a fraction between 0 and 1, or a whole number of rows");
}

absl::Status CheckRowsCanBeOrdered(int64_t rows) {
  if (rows <= kMostOrderedRows) return absl::OkStatus();
  return InvalidArgument("at most ", kMostOrderedRows,
                         " rows can be shuffled, sampled or split, and there are ", rows);
}

absl::StatusOr<SelectionRule> SelectionRule::From(const SelectionOptions& options) {
  if (options.test_size) TEXTMILL_RETURN_IF_ERROR(CheckTestSize(*options.test_size));
  const bool shuffle = options.shuffle.value_or(options.num_samples != 0 || options.test_size);
  return SelectionRule{shuffle, options.pick.value_or(shuffle ? Pick::kRandom : Pick::kInOrder),
                       static_cast<uint32_t>(options.seed), options.num_samples, options.test_size};
}

absl::StatusOr<std::vector<RowNumber>> DrawSample(int64_t rows, const SelectionRule& rule) {
  TEXTMILL_RETURN_IF_ERROR(CheckRowsCanBeOrdered(rows));
  const std::vector<RowNumber> all = RandomState(rule.seed).Permutation(rows);
  return std::vector(all.begin(), all.begin() + std::min(rows, rule.num_samples));
}

absl::StatusOr<Selection> SelectRows(const RowStore& store, const LabelSpace& labels,
                                     const SelectionRule& rule, std::vector<RowNumber> sample) {
  TEXTMILL_RETURN_IF_ERROR(CheckRowsCanBeOrdered(store.rows()));
  if (rule.samples_at_random() && sample.empty()) {
    TEXTMILL_ASSIGN_OR_RETURN(sample, DrawSample(store.rows(), rule));
  }
  const int64_t rows = std::min(store.rows(), rule.first_rows().first_rows);
  const bool shuffled_already = rule.samples_at_random() && !rule.test_size;
  Selection selection;
  if (rule.test_size) {
    TEXTMILL_ASSIGN_OR_RETURN(SplitRows split, SplitByClass(store, labels, rule, rows, sample));
    selection.parts.push_back({Split::kTrain, std::move(split.train)});
    selection.parts.push_back({Split::kTest, std::move(split.test)});
    for (const uint32_t id : split.small_classes) {
      if (id < labels.classes.size()) selection.small_classes.push_back(labels.classes[id]);
    }
  } else {
    if (!shuffled_already) {
      sample.resize(rows);
      std::iota(sample.begin(), sample.end(), RowNumber{0});
    }
    selection.parts.push_back({Split::kAll, std::move(sample)});
  }
  for (Selection::Part& part : selection.parts) {
    if (!rule.shuffle) {
      PutInFileOrder(part.rows, store.rows());
    } else if (!shuffled_already) {
      RandomState(rule.seed).Shuffle(part.rows);
    }
  }
  return selection;
}

}  // namespace textmill
