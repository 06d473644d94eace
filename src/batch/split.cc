#include "textmill/split.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "batch/class_map.h"
#include "batch/selection.h"
#include "core/status.h"
#include "textmill/random.h"

namespace textmill {
namespace {

// The product is rounded as a double before the ceiling, as scikit-learn's is.
double TestRowsAsked(double test_size, size_t rows) {
  return test_size < 1 ? std::ceil(test_size * static_cast<double>(rows)) : test_size;
}

}  // namespace

absl::StatusOr<SplitRows> StratifiedSplit(std::span<const uint32_t> classes, double test_size,
                                          uint32_t seed, Pick pick) {
  TEXTMILL_RETURN_IF_ERROR(CheckTestSize(test_size));
  TEXTMILL_RETURN_IF_ERROR(CheckRowsCanBeOrdered(static_cast<int64_t>(classes.size())));
  const size_t last_class = classes.empty() ? 0 : std::ranges::max(classes);
  if (last_class > kMostClasses) {
    return InvalidArgument("the class ", last_class, " is past the limit of ", kMostClasses);
  }
  std::vector<size_t> ends(last_class + 1);
  for (const uint32_t id : classes) ++ends[id];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), size_t{0});
  std::vector<RowNumber> by_class(classes.size());
  for (RowNumber row = 0; row < classes.size(); ++row) by_class[ends[classes[row]]++] = row;

  // The train rows close up in place, to save memory.
  SplitRows split;
  size_t train_rows = 0;
  for (uint32_t id = 0; id <= last_class; ++id) {
    const size_t begin = id == 0 ? 0 : ends[id - 1];
    const std::span<RowNumber> rows = std::span(by_class).subspan(begin, ends[id] - begin);
    if (rows.empty()) continue;
    const double asked = TestRowsAsked(test_size, rows.size());
    const bool small = asked >= static_cast<double>(rows.size());
    if (small) split.small_classes.push_back(id);
    const size_t test_rows = small ? rows.size() - 1 : static_cast<size_t>(asked);
    const bool random = pick == Pick::kRandom;
    if (random) RandomState(seed).Shuffle(rows);
    const std::span<const RowNumber> test = random ? rows.first(test_rows) : rows.last(test_rows);
    split.test.insert(split.test.end(), test.begin(), test.end());
    for (const RowNumber row : rows.subspan(random ? test_rows : 0, rows.size() - test_rows)) {
      by_class[train_rows++] = row;
    }
  }
  by_class.resize(train_rows);
  split.train = std::move(by_class);
  return split;
}

}  // namespace textmill
