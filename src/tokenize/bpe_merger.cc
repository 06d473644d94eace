#include "tokenize/bpe_merger.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "unicode/simd_targets.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tokenize/bpe_merger.cc"
#include <hwy/foreach_target.h>
#include "unicode/simd-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace textmill::HWY_NAMESPACE {
namespace {

using tokenize::MergeTable;
using tokenize::ModelScratch;
using tokenize::Token;
using tokenize::Word;

constexpr uint32_t kNoRank = MergeTable::kNoRank;

// From the pair's home on. Its only branch is seldom taken.
HWY_INLINE MergeTable::Outcome OutcomeOf(uint64_t pair, const MergeTable::Bucket* bucket) {
  constexpr size_t kLast = MergeTable::kBucketPairs - 1;
  const hn::CappedTag<uint64_t, MergeTable::kBucketPairs> tag;
  for (;; ++bucket) {
    uint64_t equal = 0;
    for (size_t i = 0; i <= kLast; i += hn::Lanes(tag)) {
      equal |= BitsOf(tag, hn::Eq(hn::Load(tag, bucket->pairs + i), hn::Set(tag, pair))) << i;
    }
    const int32_t absent = -int32_t{equal == 0};
    if (HWY_UNLIKELY((absent & bucket->outcomes[kLast].result) < 0)) continue;
    const MergeTable::Outcome outcome = bucket->outcomes[std::countr_zero(equal | 1 << kLast)];
    return {outcome.rank | absent, outcome.result & ~MergeTable::Bucket::kOverflowed};
  }
}

// Short runs of tokens, which are merged in step: one merge in each, then the next in each.
class ShortRuns {
 public:
  static constexpr size_t kPlaces = 1 << MergeTable::kPlaceBits;
  static constexpr size_t kLongest = kPlaces - 2;

  // Results are written from `out` on, which must not be after the tokens.
  ShortRuns(MergeTable::View table, Token* tokens, Token* out)
      : table_(table), all_tokens_(tokens), out_(out) {}

  // Finish() sets the word's `tokens_end` to the end of this run.
  void Add(std::span<const Token> tokens, Word& word) {
    if (count_ == kMostRuns) Finish();
    Run& run = runs_[count_++];
    run.tokens = tokens.data();
    run.word = &word;
    run.places = (uint64_t{4} << tokens.size()) - 1;
    std::fill_n(run.ranks, kPlaces, kNoRank);
    run.ids[0] = run.ids[tokens.size() + 1] = kNoId;
    if (tokens.empty()) return;
    const MergeTable::View table = table_;
    Question* question = &questions_[asked_];
    int32_t left = run.ids[1] = tokens[0].id;
    for (size_t place = 1; place < tokens.size(); ++place) {
      const int32_t right = run.ids[place + 1] = tokens[place].id;
      question++->Ask(table, std::exchange(left, right), right, &run.ranks[place]);
    }
    asked_ += tokens.size() - 1;
    if (asked_ > kMostQuestions - kLongest) Answer();
  }

  // Returns the end of the results, which the caller may move on.
  Token*& Finish() {
    const MergeTable::View table = table_;
    uint32_t lowest[kMostRuns];
    for (uint64_t going = (uint64_t{1} << count_) - 1; going != 0;) {
      Answer();
      for (uint64_t left = going; left != 0; left &= left - 1) {
        const size_t i = hwy::Num0BitsBelowLS1Bit_Nonzero64(left);
        lowest[i] = runs_[i].LowestRank();
        going ^= uint64_t{lowest[i] == kNoRank} << i;
      }
      Question* question = questions_;
      for (uint64_t left = going; left != 0; left &= left - 1) {
        const size_t i = hwy::Num0BitsBelowLS1Bit_Nonzero64(left);
        question = runs_[i].Merge(table, lowest[i] % kPlaces, question);
      }
      asked_ = question - questions_;
    }
    for (const Run& run : std::span(runs_, std::exchange(count_, 0))) {
      out_ = run.Write(out_);
      run.word->tokens_end = out_ - all_tokens_;
    }
    return out_;
  }

 private:
  static constexpr size_t kMostRuns = 32;
  alignas(64) static constexpr auto kAllPlaces = [] {
    std::array<uint32_t, kPlaces> places{};
    std::iota(places.begin(), places.end(), 0);
    return places;
  }();
  static constexpr int32_t kNoId = INT32_MAX;

  static constexpr size_t kMostQuestions = 128;

  // A look-up whose bucket is on its way from memory.
  struct Question {
    uint64_t pair;
    const MergeTable::Bucket* home;
    uint32_t* rank;  // Where the answer goes. The result goes kPlaces after it.

    HWY_INLINE void Ask(MergeTable::View table, int32_t left, int32_t right, uint32_t* answer) {
      pair = MergeTable::PairOf(left, right);
      home = table.buckets + table.HomeOf(pair);
      rank = answer;
      __builtin_prefetch(home);
    }
  };

  // Token i is at place i + 1, between two that merge with nothing.
  struct alignas(64) Run {
    uint32_t ranks[2 * kPlaces];  // Of the merge with the next, and then their results.
    int32_t ids[kPlaces];
    uint64_t places;  // Those that still hold a token.
    const Token* tokens;
    Word* word;

    // With its place in the low bits.
    HWY_INLINE uint32_t LowestRank() const {
      const hn::CappedTag<uint32_t, kPlaces> tag;
      auto lowest = hn::Or(hn::Load(tag, ranks), hn::Load(tag, kAllPlaces.data()));
      for (uint32_t i = hn::Lanes(tag); i < kPlaces; i += hn::Lanes(tag)) {
        lowest = hn::Min(lowest, hn::Or(hn::Load(tag, ranks + i), hn::Load(tag, &kAllPlaces[i])));
      }
      return hn::GetLane(hn::MinOfLanes(tag, lowest));
    }

    // Returns the end of the questions that it raises.
    HWY_INLINE Question* Merge(MergeTable::View table, size_t left, Question* question) {
      const uint64_t after = places & ~uint64_t{1} << left;
      const size_t right = hwy::Num0BitsBelowLS1Bit_Nonzero64(after);
      const size_t next = hwy::Num0BitsBelowLS1Bit_Nonzero64(after & (after - 1));
      const size_t previous =
          63 - hwy::Num0BitsAboveMS1Bit_Nonzero64(places & ((uint64_t{1} << left) - 1));
      const int32_t id = ids[left] = static_cast<int32_t>(ranks[kPlaces + left]);
      places ^= uint64_t{1} << right;
      ranks[left] = ranks[right] = kNoRank;
      question->Ask(table, id, ids[next], &ranks[left]);
      question += ids[next] != kNoId;
      question->Ask(table, ids[previous], id, &ranks[previous]);
      return question + (previous != 0);
    }

    HWY_INLINE Token* Write(Token* out) const {
      size_t first = 0;
      for (uint64_t later = places >> 2; later != 0; later &= later - 1) {
        const size_t last = hwy::Num0BitsBelowLS1Bit_Nonzero64(later);
        *out++ = {ids[first + 1], {tokens[first].span.begin, tokens[last].span.end}};
        first = last + 1;
      }
      return out;
    }
  };

  HWY_INLINE void Answer() {
    for (const Question& question : std::span(questions_, std::exchange(asked_, 0))) {
      const MergeTable::Outcome outcome = OutcomeOf(question.pair, question.home);
      question.rank[0] = outcome.rank;
      question.rank[kPlaces] = outcome.result;
    }
  }

  Run runs_[kMostRuns];
  Question questions_[kMostQuestions];
  size_t asked_ = 0;
  size_t count_ = 0;
  const MergeTable::View table_;
  const Token* const all_tokens_;
  Token* out_;
};

// For a run of any length, and for dropout. Writes the result from `out` on, which is not after the
// tokens.
Token* MergeLongRun(MergeTable::View table, std::span<Token> tokens, Token* out, size_t fewest,
                    ModelScratch& scratch) {
  struct Link {
    uint32_t previous;
    uint32_t next;
    int32_t merged_id;  // What it would become with the next.
  };
  constexpr uint64_t kNoMerge = ~uint64_t{0};
  const uint32_t count = tokens.size();
  scratch.Prepare(count, sizeof(Link) + 2 * sizeof(uint64_t));
  Link* const links = scratch.Take<Link>(count);
  // A tournament tree of rank and position. Unlike a heap, it is updated without branches.
  uint64_t* const tree = scratch.Take<uint64_t>(2 * tokens.size());

  const auto look_up = [&](uint32_t left, uint32_t right) HWY_ATTR {
    const uint64_t pair = MergeTable::PairOf(tokens[left].id, tokens[right].id);
    const MergeTable::Outcome outcome = OutcomeOf(pair, table.buckets + table.HomeOf(pair));
    links[left].merged_id = outcome.result;
    return uint64_t{outcome.rank} << 32 | left;
  };
  const auto update = [&](uint32_t position, uint64_t key) HWY_ATTR {
    for (size_t node = tokens.size() + position; node != 1; node /= 2) {
      tree[node] = key;
      key = std::min(key, tree[node ^ 1]);
    }
    tree[1] = key;
  };

  for (uint32_t position = 0; position < count; ++position) {
    links[position] = {position - 1, position + 1, 0};
    tree[tokens.size() + position] =
        position + 1 < count ? look_up(position, position + 1) : kNoMerge;
  }
  for (size_t node = count - 1; node != 0; --node) {
    tree[node] = std::min(tree[2 * node], tree[2 * node + 1]);
  }
  const double dropout = scratch.sampler.strength;
  for (size_t left_over = count; left_over > fewest && tree[1] >> 32 != kNoRank;) {
    const auto left = static_cast<uint32_t>(tree[1]);
    if (dropout > 0 && scratch.sampler.Uniform() < dropout) {
      update(left, kNoMerge);
      continue;
    }
    --left_over;
    const uint32_t right = links[left].next;
    const uint32_t next = links[left].next = links[right].next;
    tokens[left].id = links[left].merged_id;
    tokens[left].span.end = tokens[right].span.end;
    update(right, kNoMerge);
    if (next != count) links[next].previous = left;
    update(left, next != count ? look_up(left, next) : kNoMerge);
    if (left != 0) update(links[left].previous, look_up(links[left].previous, left));
  }

  for (uint32_t position = 0; position != count; position = links[position].next) {
    *out++ = tokens[position];
  }
  return out;
}

// No merge reaches over an open seam. This is the last one that leaves a run of at most `longest`
// tokens, or else the first one.
HWY_INLINE Token* EndOfRun(const MergeTable& table, Token* start, Token* end, size_t longest) {
  if (static_cast<size_t>(end - start) <= longest) return end;
  for (Token* stop = start + longest; stop != start; --stop) {
    if (!table.MayJoin(stop[-1].id, stop->id)) return stop;
  }
  Token* stop = start + longest + 1;
  while (stop != end && table.MayJoin(stop[-1].id, stop->id)) ++stop;
  return stop;
}

void MergeEachWord(const MergeTable& table, size_t first, ModelScratch& scratch) {
  const size_t longest = scratch.sampler.strength > 0 ? 1 : ShortRuns::kLongest;
  Token* const tokens = scratch.tokens.data();
  Token* start = tokens + first;
  ShortRuns short_runs(table.view(), tokens, start);
  for (Word& word : scratch.words) {
    Token* const end = tokens + word.tokens_end;
    do {
      const std::span<Token> run(start, EndOfRun(table, start, end, longest));
      if (run.size() <= longest) {
        short_runs.Add(run, word);
      } else {
        Token*& out = short_runs.Finish();
        out = MergeLongRun(table.view(), run, out, 1, scratch);
        word.tokens_end = out - tokens;
      }
      start += run.size();
    } while (start != end);
  }
  scratch.tokens.resize(short_runs.Finish() - tokens);
}

void MergeAllToHalves(const MergeTable& table, ModelScratch& scratch) {
  Buffer<Token>& tokens = scratch.tokens;
  if (tokens.size() <= 2) return;
  tokens.resize(MergeLongRun(table.view(), tokens, tokens.begin(), 2, scratch) - tokens.begin());
}

}  // namespace
}  // namespace textmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace textmill {

HWY_EXPORT(MergeEachWord);
HWY_EXPORT(MergeAllToHalves);

void tokenize::MergeWords(const MergeTable& table, size_t first, ModelScratch& scratch) {
  HWY_DYNAMIC_DISPATCH(MergeEachWord)(table, first, scratch);
}

void tokenize::MergeToHalves(const MergeTable& table, ModelScratch& scratch) {
  HWY_DYNAMIC_DISPATCH(MergeAllToHalves)(table, scratch);
}

}  // namespace textmill
#endif  // HWY_ONCE
