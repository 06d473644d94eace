// Turns the chunks of a window into cells. For engine.cc alone.
#ifndef TEXTMILL_SRC_TOKENIZE_WINDOW_ENCODER_H_
#define TEXTMILL_SRC_TOKENIZE_WINDOW_ENCODER_H_

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <span>
#include <string_view>

#include "tokenize/cell.h"
#include "tokenize/tokenizer_impl.h"

namespace textmill::tokenize {

// The byte before each segment. It is a part of the first chunk, so that the cache tells a word
// that starts a row from the same word later on. BERT has no need of that and takes a space.
inline constexpr char kRowMarker = '\xFE';
inline constexpr char kAfterAddedTokenMarker = '\xFD';
// An added token is a chunk too: this marker, and its id as six letters.
inline constexpr char kAddedTokenMarker = '\xFC';
inline constexpr size_t kIdLetters = kIdBits / 4;

constexpr bool IsMarker(char byte) { return static_cast<uint8_t>(byte) >= kLowestMarker; }

// Runs the pipeline on `raw` and leaves the tokens in scratch.model.tokens. Spans count from the
// start of `raw`.
inline void TokenizeNormalized(const Pipeline& pipeline, const Text& text, std::string_view raw,
                               Position position, Scratch& scratch) {
  scratch.model.tokens.clear();
  pipeline.Tokenize(text, scratch);
  if (text.origins == nullptr || !pipeline.trim_offsets) return;
  for (Token& token : scratch.model.tokens) {
    token.span = pipeline.Trimmed(token.span, pipeline.vocabulary->TextOf(token.id).value_or(""),
                                  raw, position == Position::kStartOfRow);
  }
}

// `kScored` is whether the model has a RunningScore.
template <class Cell, bool kScored>
class WindowEncoder {
 public:
  WindowEncoder(const Tokenizer::Impl& tokenizer, Workspace& workspace)
      : pipeline_(tokenizer.pipeline),
        scanner_(tokenizer.scanner),
        window_(workspace.window),
        group_(workspace.group),
        scratch_(workspace.scratch),
        cache_(workspace.cache<Cell>()),
        cells_(workspace.cells<Cell>()),
        cells_before_(workspace.cells_before_chunk) {
    if constexpr (kScored) {
      scores_ = pipeline_.model->running_scores().exact;
      float_scores_ = pipeline_.model->running_scores().floats;
      unk_id_ = *tokenizer.info.unk_id;
    }
  }

  // Returns how many bytes were encoded: all, unless the text is `unfinished`, when its last chunk
  // may be longer than the window shows.
  size_t Run(bool unfinished) {
    window_.bytes[window_.size] = unfinished ? 'a' : kRowMarker;
    scanner_.Scan(window_);
    unfinished_ = unfinished;
    chunks_ = window_.chunks - unfinished;
    cells_.clear();
    cells_.reserve((chunks_ + 1) * kSlotCells);
    cells_before_[0] = 0;
    for (size_t next = 0; next < chunks_;) next = EncodeGroup(next);
    return window_.starts[chunks_];
  }

  // The cells of the chunks before `offset`, which Run() must have reached.
  std::span<const Cell> CellsBefore(size_t offset) const {
    return {cells_.data(), cells_before_[window_.ChunksBefore(offset)]};
  }

 private:
  using Slot = typename ChunkCache<Cell>::Slot;
  static constexpr size_t kSlotCells = ChunkCache<Cell>::kSlotCells;
  // How many chunks ahead a bucket is fetched.
  static constexpr size_t kAhead = KeyGroup::kSlack;
  static constexpr size_t kRecordsAhead = 4;

  Slot* BucketOf(size_t i) { return reinterpret_cast<Slot*>(cache_.buckets() + group_.buckets[i]); }

  size_t EncodeGroup(const size_t first) {
    const size_t count = std::min(KeyGroup::kChunks, chunks_ - first);
    // BERT's chunks end with the spaces after a word, which make no difference.
    const KeySettings settings{static_cast<uint8_t>(scanner_.rules.bert ? ' ' : 0xFF),
                               cache_.bucket_bits(), ChunkCache<Cell>::kBucketSizeBits};
    MakeKeys(window_, first, count, settings, group_);
    for (size_t i = 0; i < std::min(count, kAhead); ++i) {
      __builtin_prefetch(BucketOf(i));
    }
    size_t next = first;
    size_t fetched = 0;
    while ((next = first + CopyHits(first, next - first, count)) < first + count) {
      const size_t i = next - first;
      // Chunks with records come in runs, as in scripts of several bytes a letter.
      for (fetched = std::max(fetched, i + 1); fetched < std::min(i + kRecordsAhead, count);
           ++fetched) {
        cache_.PrefetchRecords(BucketOf(fetched));
      }
      next = EncodeMissed(next, group_.keys[i], BucketOf(i));
      if (next >= std::min(first + count, chunks_)) break;
    }
    return next;
  }

  // Goes on from chunk `first + i` while the slots have the answer. Returns where it stopped.
  size_t CopyHits(size_t first, size_t i, size_t count) {
    const char* const buckets = cache_.buckets();
    const KeyGroup& group = group_;
    const uint16_t* const starts = window_.starts + first;
    uint32_t* const cells_before = cells_before_ + first;
    Cell* const cells = cells_.data();
    size_t used = cells_before[i];
    float sum = scratch_.model.score.sum;
#pragma GCC unroll 2
    for (; i < count; ++i) {
      const char* const ahead = buckets + group.buckets[i + kAhead];
      __builtin_prefetch(ahead);
      if constexpr (kHasPlace<Cell>) __builtin_prefetch(ahead + sizeof(Slot));
      const auto* slot = reinterpret_cast<const Slot*>(buckets + group.buckets[i]);
      size_t found = slot->Compare(group.keys[i]);
      if (found > kSlotCells) [[unlikely]] {
        found = (++slot)->Compare(group.keys[i]);
        if (found > kSlotCells) break;
      }
      if constexpr (kScored) {
        if (IsMarker(window_.bytes[starts[i]])) sum = 0;
        if (!AddSlotScores(slot->cells, sum)) break;
      }
      // All the slot's cells, 16 bytes at a time: the spare ones are overwritten next.
      for (size_t first_cell = 0; first_cell < kSlotCells; first_cell += 16 / sizeof(Cell)) {
        Cell __attribute__((vector_size(16))) some;
        std::memcpy(&some, slot->cells + first_cell, sizeof(some));
        if constexpr (kScored) some &= ~Cell{UINT32_MAX - kIdMask};
        some += SpanShift<Cell>(starts[i]);
        std::memcpy(cells + used + first_cell, &some, sizeof(some));
      }
      cells_before[i + 1] = used += found;
    }
    if (kScored) scratch_.model.score.sum = sum;
    return i;
  }

  std::string_view Bytes(size_t first_chunk, size_t end_chunk) const {
    return {window_.bytes + window_.starts[first_chunk], window_.bytes + window_.starts[end_chunk]};
  }

  // Returns the next chunk to encode, as do the functions that it calls.
  [[gnu::noinline]] size_t EncodeMissed(size_t chunk, const ChunkKey& key, Slot* bucket) {
    std::string_view bytes = Bytes(chunk, chunk + 1);
    if (scanner_.rules.bert && bytes.ends_with(' ') && bytes.size() > 1) bytes.remove_suffix(1);
    std::span<Cell> cells;
    if (const auto record = cache_.Find(bucket, key, bytes)) {
      cells = Room(chunk, record->size());
      std::ranges::copy(*record, cells.begin());
    } else {
      if (bytes.starts_with(kAddedTokenMarker)) {
        cells = Room(chunk, 1);
        cells[0] = CellOf<Cell>({IdOfLetters(&bytes[1]), {}, true});
      } else {
        const Pipeline::Normalized normalized = Normalize(bytes);
        // A chunk that ends with ASCII white space ends its segment, so nothing can follow.
        if (normalized.open_ended && static_cast<uint8_t>(bytes.back()) > ' ') {
          return EncodeOpenEnded(chunk);
        }
        const bool for_cache = bytes.size() <= ChunkCache<Cell>::kLongestChunk;
        cells = Tokenize(chunk, bytes, normalized.text, for_cache);
        if (!for_cache) return Accept(chunk, chunk + 1, cells);
      }
      cache_.Insert(bucket, key, bytes, cells, /*filler=*/scores_.size());
    }
    if (kScored && !AddScores(chunk, cells)) return EncodeUncached(chunk, chunk + 1);
    return Accept(chunk, chunk + 1, cells);
  }

  // Joins the chunk with those after it, up to one that is not open-ended.
  size_t EncodeOpenEnded(size_t chunk) {
    size_t end = chunk + 1;
    for (bool open = true; open && !IsMarker(window_.bytes[window_.starts[end]]); ++end) {
      if (unfinished_ && end == chunks_) return chunks_ = chunk;
      open = Normalize(Bytes(end, end + 1)).open_ended;
    }
    return EncodeUncached(chunk, end);
  }

  [[gnu::noinline]] size_t EncodeUncached(size_t chunk, size_t end) {
    const std::string_view bytes = Bytes(chunk, end);
    return Accept(chunk, end, Tokenize(chunk, bytes, Normalize(bytes).text, false));
  }

  Position PositionOf(std::string_view bytes) const {
    if (bytes.starts_with(kRowMarker)) return Position::kStartOfRow;
    return scanner_.rules.bert || bytes.starts_with(kAfterAddedTokenMarker)
               ? Position::kAfterAddedToken
               : Position::kContinuation;
  }

  Pipeline::Normalized Normalize(std::string_view bytes) {
    return pipeline_.Normalize(bytes.substr(IsMarker(bytes[0])), PositionOf(bytes), kHasPlace<Cell>,
                               scratch_);
  }

  // Spans count from the start of the chunk, its marker included.
  std::span<Cell> Tokenize(size_t chunk, std::string_view bytes, const Text& text, bool for_cache) {
    RunningScore& score = scratch_.model.score;
    const size_t marker = IsMarker(bytes[0]);
    if (marker) score.sum = 0;
    score.for_cache = for_cache;
    TokenizeNormalized(pipeline_, text, bytes.substr(marker), PositionOf(bytes), scratch_);
    const uint8_t limit = kScored && for_cache ? score.exponent_limit : 0;
    const std::span<Cell> cells = Room(chunk, scratch_.model.tokens.size());
    std::ranges::transform(scratch_.model.tokens, cells.begin(), [&](const Token& token) {
      return CellOf<Cell>(token, limit) + SpanShift<Cell>(marker);
    });
    return cells;
  }

  // Where the chunk's cells go. Each later chunk still has room for a whole slot.
  std::span<Cell> Room(size_t chunk, size_t count) {
    cells_.resize(cells_before_[chunk]);
    cells_.reserve(cells_.size() + count + (chunks_ - chunk) * kSlotCells);
    return {cells_.end(), count};
  }

  size_t Accept(size_t chunk, size_t end, std::span<Cell> cells) {
    for (Cell& cell : cells) cell += SpanShift<Cell>(window_.starts[chunk]);
    std::fill(cells_before_ + chunk + 1, cells_before_ + end + 1,
              cells_before_[chunk] + cells.size());
    return end;
  }

  // Carries the running score over cached cells and leaves plain ids in them. False if rounding may
  // have changed the best split.
  bool AddScores(size_t chunk, std::span<Cell> cells) {
    const char first_byte = window_.bytes[window_.starts[chunk]];
    float sum = IsMarker(first_byte) ? 0 : scratch_.model.score.sum;
    uint32_t limit = UINT8_MAX;
    for (Cell& cell : cells) {
      limit = static_cast<uint32_t>(cell) >> kIdBits;
      size_t id = cell & kIdMask;
      if (first_byte != kAddedTokenMarker) [[likely]] {
        if (id >= scores_.size()) [[unlikely]] {
          for (; id > scores_.size() + 1; --id) sum += float_scores_[unk_id_];
          id = unk_id_;
        }
        const float score = float_scores_[id];
        sum = std::isnan(score) ? static_cast<float>(sum + scores_[id]) : sum + score;
      }
      cell = (cell & ~Cell{UINT32_MAX}) | id;
    }
    if (first_byte != kAddedTokenMarker && ExponentOf(sum) >= limit) return false;
    scratch_.model.score.sum = sum;
    return true;
  }

  // As AddScores() for a slot, without a branch on the count. False, with no harm done, for all
  // that is not plain: a score that is no float is NaN here, and fails the test of the exponent.
  bool AddSlotScores(const Cell (&cells)[kSlotCells], float& sum) const {
    const float* const scores = float_scores_.data();
    const size_t last = float_scores_.size() - 1;
    float after = sum;
    for (const Cell cell : cells) after += scores[std::min<size_t>(cell & kIdMask, last)];
    if (ExponentOf(after) >= static_cast<uint32_t>(cells[0]) >> kIdBits) return false;
    sum = after;
    return true;
  }

  static uint32_t ExponentOf(float sum) { return std::bit_cast<uint32_t>(sum) >> 23 & 0xFF; }

  static int32_t IdOfLetters(const char* letters) {
    int32_t id = 0;
    for (size_t i = 0; i < kIdLetters; ++i) id |= (letters[i] - 'a') << 4 * i;
    return id;
  }

  const Pipeline& pipeline_;
  const CutScanner& scanner_;
  Window& window_;
  KeyGroup& group_;
  Scratch& scratch_;
  ChunkCache<Cell>& cache_;
  Buffer<Cell>& cells_;
  uint32_t* cells_before_;
  std::span<const double> scores_;
  std::span<const float> float_scores_;
  size_t unk_id_ = 0;
  size_t chunks_ = 0;
  bool unfinished_ = false;
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_WINDOW_ENCODER_H_
