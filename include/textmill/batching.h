// How a Loader orders rows and deals them out in batches, whatever they hold: see docs/training.md.
#ifndef TEXTMILL_BATCHING_H_
#define TEXTMILL_BATCHING_H_

#include <cstdint>
#include <optional>

#include "textmill/options.h"

namespace textmill {

enum class Generator { kNumpy, kPython };

inline void DescribeShuffles(OptionSet& set, bool* chain, std::optional<int64_t>* window) {
  set.Add("chain_shuffles", chain,
          "Shuffle each epoch's order from the one before, as repeated calls of a generator's "
          "shuffle do.");
  set.AddRange("shuffle_window", window, 0, UINT32_MAX,
               "Shuffle blocks of neighbouring rows, and then this many rows at a time, which "
               "takes no memory and suits a disk; 0 means all rows at once. By default 4194304 if "
               "there are over 16777216 rows.");
}

// The order of a Task's rows.
struct OrderOptions {
  bool shuffle = false;
  int64_t seed = 1234;
  double sample_fraction = 1;
  bool chain_shuffles = false;
  Generator generator = Generator::kNumpy;
  std::optional<int64_t> shuffle_window;

  void Describe(OptionSet& set) {
    set.Add("shuffle", &shuffle, "Give the rows in random order, a new one each epoch.");
    set.AddRange("seed", &seed, 0, UINT32_MAX, "The seed of every shuffle and sample.");
    set.Add("sample_fraction", &sample_fraction,
            "Use this fraction of the rows, drawn once at random.");
    set.AddChoice("generator", &generator, {"numpy", "python"},
                  "Draw as NumPy's RandomState does, or as Python's random module.");
    DescribeShuffles(set, &chain_shuffles, &shuffle_window);
  }
};

enum class TokenLimit { kPadded, kSum, kSumReached };

struct BatchingOptions {
  static constexpr int64_t kLargestBatch = int64_t{1} << 24;
  static constexpr int64_t kLargestWorld = int64_t{1} << 20;

  std::optional<int64_t> batch_size;
  std::optional<int64_t> max_batch_tokens;
  std::optional<TokenLimit> token_limit;
  bool group_by_length = false;
  bool drop_last = false;
  int64_t rank = 0;
  int64_t world_size = 1;
  int64_t prefetch = 0;

  int64_t most_rows() const { return batch_size.value_or(max_batch_tokens ? kLargestBatch : 32); }
  bool needs_lengths() const { return max_batch_tokens || group_by_length; }

  void Describe(OptionSet& set) {
    set.AddRange("batch_size", &batch_size, 1, kLargestBatch,
                 "The most rows in a batch. By default 32, or no limit with max_batch_tokens.");
    set.AddRange("max_batch_tokens", &max_batch_tokens, 1, UINT32_MAX,
                 "The most tokens in a batch. A row that has more goes alone.");
    set.AddChoice("token_limit", &token_limit, {"padded", "sum", "sum_reached"},
                  "What max_batch_tokens limits: rows times the longest row, which is the default "
                  "for padded rows; the sum of the rows; or that sum before the last row.");
    set.Add("group_by_length", &group_by_length,
            "Put rows of like length together, among 100 batches at a time, to save padding.");
    set.Add("drop_last", &drop_last,
            "Leave out an epoch's last step unless each rank has a full batch in it, and count "
            "its rows as rows_dropped.");
    set.AddRange("rank", &rank, 0, kLargestWorld - 1, "Which process this is, from 0.");
    set.AddRange("world_size", &world_size, 1, kLargestWorld,
                 "How many processes share each epoch. All take the same number of steps.");
    set.AddRange("prefetch", &prefetch, 0, 1024,
                 "Keep this many batches ready, made by a thread in the background.");
  }
};

}  // namespace textmill

#endif  // TEXTMILL_BATCHING_H_
