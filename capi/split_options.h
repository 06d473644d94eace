#ifndef TEXTMILL_CAPI_SPLIT_OPTIONS_H_
#define TEXTMILL_CAPI_SPLIT_OPTIONS_H_

#include <cstdint>

#include "textmill/options.h"
#include "textmill/split.h"

namespace textmill::capi {

// The arguments of StratifiedSplit().
struct SplitOptions {
  double test_size = 0.2;
  int64_t seed = SelectionOptions().seed;
  Pick pick = Pick::kRandom;

  void Describe(OptionSet& set) {
    set.Add("test_size", &test_size,
            "The fraction of each class that goes to test, or from 1 up its number of rows.");
    set.AddRange("seed", &seed, 0, UINT32_MAX, "The seed of the split.");
    set.AddChoice("pick", &pick, {"random", "in_order"},
                  "Draw the test rows at random, or take the last of each class.");
  }
};

}  // namespace textmill::capi

#endif  // TEXTMILL_CAPI_SPLIT_OPTIONS_H_
