#include "tokenize/bpe_merger.h"

#include <algorithm>
#include <bit>

namespace textmill::tokenize {
namespace {

struct Link {
  uint32_t previous;
  uint32_t next;
  int32_t merged_id;  // What it would become with the next.
};

}  // namespace

BpeMerger::BpeMerger(std::span<const Merge> merges)
    : slots_(std::bit_ceil(merges.size() * 2 + 2)), shift_(64 - std::countr_zero(slots_.size())) {
  std::ranges::fill(slots_, Slot());
  for (const auto& [left, right, result, rank] : merges) {
    slots_[SlotOf(PairOf(left, right))] = {PairOf(left, right), rank, result};
  }
}

void BpeMerger::Run(size_t first, ModelScratch& scratch, size_t fewest) const {
  const uint32_t count = scratch.tokens.size() - first;
  if (count < 2) return;
  Token* const tokens = &scratch.tokens[first];
  scratch.Prepare(count, sizeof(Link) + 2 * sizeof(uint64_t));
  Link* const links = scratch.Take<Link>(count);
  // A tournament tree of rank and position. Unlike a heap, it is updated without branches.
  uint64_t* const tree = scratch.Take<uint64_t>(size_t{2} * count);

  const auto look_up = [&](uint32_t left) {
    if (links[left].next == count) return kNoPair;
    const Slot& slot = slots_[SlotOf(PairOf(tokens[left].id, tokens[links[left].next].id))];
    links[left].merged_id = slot.result;
    return uint64_t{slot.rank} << 32 | left;
  };
  const auto update = [&](uint32_t position, uint64_t key) {
    for (size_t node = size_t{count} + position; node != 1; node /= 2) {
      tree[node] = key;
      key = std::min(key, tree[node ^ 1]);
    }
    tree[1] = key;
  };

  for (uint32_t position = 0; position < count; ++position) {
    links[position] = {position - 1, position + 1, 0};
    tree[size_t{count} + position] = look_up(position);
  }
  for (size_t node = count - 1; node != 0; --node) {
    tree[node] = std::min(tree[2 * node], tree[2 * node + 1]);
  }
  for (size_t left_over = count; left_over > fewest && tree[1] >> 32 != kNoRank;) {
    const auto left = static_cast<uint32_t>(tree[1]);
    if (scratch.sampler.strength > 0 && scratch.sampler.Uniform() < scratch.sampler.strength) {
      update(left, kNoPair);
      continue;
    }
    --left_over;
    const uint32_t right = links[left].next;
    tokens[left].id = links[left].merged_id;
    tokens[left].span.end = tokens[right].span.end;
    links[left].next = links[right].next;
    if (links[left].next != count) links[links[left].next].previous = left;
    update(right, kNoPair);
    update(left, look_up(left));
    if (left != 0) update(links[left].previous, look_up(links[left].previous));
  }

  size_t kept = 0;
  for (uint32_t position = 0; position != count; position = links[position].next) {
    tokens[kept++] = tokens[position];
  }
  scratch.tokens.resize(first + kept);
}

}  // namespace textmill::tokenize
