#include "tokenize/bpe_merger.h"

#include <algorithm>
#include <bit>

#include "tokenize/characters.h"

namespace textmill::tokenize {

struct BpeMerger::Link {
  uint32_t previous;
  uint32_t next;
  int32_t merged_id;  // What it would become with the next.
};

BpeMerger::BpeMerger(const Vocabulary& vocabulary, std::span<const Merge> merges)
    : slots_(std::bit_ceil(merges.size() * 2 + 16)),
      shift_(64 - std::countr_zero(slots_.size())),
      filter_((slots_.size() << kFilterBits) / 64) {
  std::ranges::fill(slots_, Slot());
  for (const auto& [text, id] : vocabulary.entries()) {
    if (text.empty()) continue;
    const char* cursor = text.data();
    edges_.resize(std::max<size_t>(edges_.size(), id + 1));
    edges_[id] = {static_cast<uint16_t>(DecodeUtf8(cursor) * 0x9E3779B1U >> 16),
                  static_cast<uint16_t>(LastCharacter(text) * 0x85EBCA77U >> 16)};
  }
  edges_.emplace_back();
  for (const auto& [left, right, result, rank] : merges) {
    const uint64_t pair = PairOf(left, right);
    slots_[SlotOf(pair)] = {pair, {rank, result}};
    const size_t bit = HashOf(pair) >> (shift_ - kFilterBits);
    filter_[bit / 64] |= uint64_t{1} << bit % 64;
    seams_.set(SeamOf(left, right));
    // Seams tell nothing if even one merge changes an edge, as with an id that has no text.
    if (EdgesOf(result).first != EdgesOf(left).first ||
        EdgesOf(result).last != EdgesOf(right).last) {
      edges_.assign(1, {});
      seams_.set(0);
    }
  }
}

// The slot of the pair, or the empty one that it would take.
inline size_t BpeMerger::SlotOf(uint64_t pair) const {
  for (size_t slot = HashOf(pair) >> shift_;; ++slot) {
    slot &= slots_.size() - 1;
    if (slots_[slot].pair == pair || slots_[slot].pair == kNoPair) return slot;
  }
}

[[gnu::always_inline]] inline BpeMerger::Outcome BpeMerger::OutcomeOf(int32_t left,
                                                                      int32_t right) const {
  const uint64_t pair = PairOf(left, right);
  const size_t bit = HashOf(pair) >> (shift_ - kFilterBits);
  if ((filter_[bit / 64] >> bit % 64 & 1) == 0) return {};
  return slots_[SlotOf(pair)].outcome;
}

// Writes the result from `out` on, which is not after the tokens. With `kLeaves` fixed, and not 0,
// the loops over the tree unroll.
template <uint32_t kLeaves>
Token* BpeMerger::MergeRun(std::span<Token> tokens, Token* out, size_t fewest,
                           ModelScratch& scratch) const {
  const uint32_t count = kLeaves == 2 ? 2 : tokens.size();
  const size_t leaves = kLeaves != 0 ? kLeaves : count;
  Link few_links[kLeaves + 1];
  // A tournament tree of rank and position. Unlike a heap, it is updated without branches.
  uint64_t small_tree[2 * kLeaves + 1];
  if (kLeaves == 0) scratch.Prepare(count, sizeof(Link) + 2 * sizeof(uint64_t));
  Link* const links = kLeaves != 0 ? few_links : scratch.Take<Link>(count);
  uint64_t* const tree = kLeaves != 0 ? small_tree : scratch.Take<uint64_t>(2 * leaves);

  const auto look_up = [&](uint32_t left, uint32_t right) {
    const Outcome outcome = OutcomeOf(tokens[left].id, tokens[right].id);
    links[left].merged_id = outcome.result;
    return uint64_t{outcome.rank} << 32 | left;
  };
  const auto update = [&](uint32_t position, uint64_t key) {
    size_t node = leaves + position;
    for (uint32_t level = 1; kLeaves != 0 ? level < kLeaves : node != 1; level *= 2, node /= 2) {
      tree[node] = key;
      key = std::min(key, tree[node ^ 1]);
    }
    tree[1] = key;
  };

  std::fill_n(tree + leaves, leaves, kNoPair);
  for (uint32_t position = 0; position + 1 < count; ++position) {
    links[position] = {position - 1, position + 1, 0};
    tree[leaves + position] = look_up(position, position + 1);
  }
  links[count - 1] = {count - 2, count, 0};
  for (size_t node = leaves - 1; node != 0; --node) {
    tree[node] = std::min(tree[2 * node], tree[2 * node + 1]);
  }
  const double dropout = scratch.sampler.strength;
  for (size_t left_over = count; left_over > fewest && tree[1] >> 32 != kNoRank;) {
    const auto left = static_cast<uint32_t>(tree[1]);
    if (dropout > 0 && scratch.sampler.Uniform() < dropout) {
      update(left, kNoPair);
      continue;
    }
    --left_over;
    const uint32_t right = links[left].next;
    const uint32_t next = links[left].next = links[right].next;
    tokens[left].id = links[left].merged_id;
    tokens[left].span.end = tokens[right].span.end;
    update(right, kNoPair);
    if (next != count) links[next].previous = left;
    update(left, next != count ? look_up(left, next) : kNoPair);
    if (left != 0) update(links[left].previous, look_up(links[left].previous, left));
  }

  for (uint32_t position = 0; position != count; position = links[position].next) {
    *out++ = tokens[position];
  }
  return out;
}

// No merge reaches over an open seam, so the runs between those are merged apart.
void BpeMerger::Run(size_t first, ModelScratch& scratch) const {
  Token* out = scratch.tokens.begin() + first;
  Token* const end = scratch.tokens.end();
  for (Token* start = out; start != end;) {
    Token* stop = start + 1;
    while (stop != end && seams_[SeamOf(stop[-1].id, stop->id)]) ++stop;
    const std::span<Token> run(start, stop);
    if (run.size() == 1) {
      *out++ = *start;
    } else if (run.size() == 2) {
      out = MergeRun<2>(run, out, 1, scratch);
    } else if (run.size() <= 4) {
      out = MergeRun<4>(run, out, 1, scratch);
    } else if (run.size() <= 16) {
      out = MergeRun<16>(run, out, 1, scratch);
    } else {
      out = MergeRun<0>(run, out, 1, scratch);
    }
    start = stop;
  }
  scratch.tokens.resize(out - scratch.tokens.begin());
}

void BpeMerger::RunToHalves(ModelScratch& scratch) const {
  Buffer<Token>& tokens = scratch.tokens;
  if (tokens.size() > 2)
    tokens.resize(MergeRun<0>(tokens, tokens.begin(), 2, scratch) - tokens.begin());
}

}  // namespace textmill::tokenize
