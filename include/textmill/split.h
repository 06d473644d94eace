// Choosing rows: a sample, and the two sides of a split.
#ifndef TEXTMILL_SPLIT_H_
#define TEXTMILL_SPLIT_H_

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "textmill/export.h"
#include "textmill/options.h"

namespace textmill {

// A row among those that are shuffled, sampled or split, from 0.
using RowNumber = uint32_t;
inline constexpr int64_t kMostOrderedRows = std::numeric_limits<RowNumber>::max();

enum class Split { kAll, kTrain, kTest };

enum class Pick { kRandom, kInOrder };

struct SelectionOptions {
  std::optional<bool> shuffle;
  int64_t seed = 1234;
  int64_t num_samples = 0;
  std::optional<double> test_size;
  std::optional<Pick> pick;

  void Describe(OptionSet& set) {
    set.Add("shuffle", &shuffle,
            "Give the rows in random order, a new one each epoch. By default only with "
            "num_samples or test_size.");
    set.AddRange("seed", &seed, 0, std::numeric_limits<uint32_t>::max(),
                 "The seed of every shuffle, sample and split.");
    set.AddRange("num_samples", &num_samples, 0, kMostOrderedRows,
                 "Use at most this many rows; 0 means all.");
    set.Add("test_size", &test_size,
            "Split into train and test, with this fraction of each class in test, or from 1 up "
            "this many rows of each class.");
    set.AddChoice("pick", &pick, {"random", "in_order"},
                  "Draw the sample and the test rows at random, or take the first rows as the "
                  "sample and the last as test. By default in order if shuffle is off, except "
                  "that a loader always splits at random, so that its two sides never overlap. "
                  "Give both sides the same label, seed and num_samples.");
  }
};

struct SplitRows {
  std::vector<RowNumber> train;
  std::vector<RowNumber> test;
  // The classes that gave fewer test rows than asked for, so as to keep one row in train.
  std::vector<uint32_t> small_classes;
};

// Splits each class as scikit-learn's train_test_split() would split it alone, and lists the sides
// class by class. `classes` holds the class of each row, counted from 0. `test_size` and `pick` are
// as in SelectionOptions.
TEXTMILL_API absl::StatusOr<SplitRows> StratifiedSplit(std::span<const uint32_t> classes,
                                                       double test_size, uint32_t seed,
                                                       Pick pick = Pick::kRandom);

}  // namespace textmill

#endif  // TEXTMILL_SPLIT_H_
