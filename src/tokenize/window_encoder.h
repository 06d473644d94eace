// Turns the chunks of a window into cells. For engine.cc alone.
#ifndef TEXTMILL_SRC_TOKENIZE_WINDOW_ENCODER_H_
#define TEXTMILL_SRC_TOKENIZE_WINDOW_ENCODER_H_

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>

#include "tokenize/chunk_tokenizer.h"

namespace textmill::tokenize {

// `kScored` is whether the model has a RunningScore.
template <class Cell, bool kScored>
class WindowEncoder {
 public:
  // A cell without a place ends up as a plain id.
  using Output = Buffer<std::conditional_t<kHasPlace<Cell>, Cell, int32_t>>;

  WindowEncoder(const Tokenizer::Impl& tokenizer, Workspace& workspace, Output& out)
      : pipeline_(tokenizer.pipeline),
        scanner_(tokenizer.scanner),
        window_(workspace.window),
        probes_(workspace.probes),
        scratch_(workspace.scratch),
        table_(workspace.cache<Cell>().table()),
        tokenizer_(tokenizer, workspace),
        out_(out),
        cells_before_(workspace.cells_before_chunk) {
    if constexpr (kScored) {
      scores_ = pipeline_.model->running_scores().exact;
      float_scores_ = pipeline_.model->running_scores().floats;
      unk_id_ = *tokenizer.info.unk_id;
    }
  }

  // Appends the window's cells to the output. Returns how many bytes were encoded: all, unless the
  // text is `unfinished`, when its last chunk may be longer than the window shows.
  size_t Run(bool unfinished) {
    window_.bytes[window_.size] = unfinished ? 'a' : kRowMarker;
    scanner_.Scan(window_, /*keep_words=*/kHasPlace<Cell>);
    unfinished_ = unfinished;
    chunks_ = window_.chunks - unfinished;
    ProbeCache(window_, chunks_, scanner_.rules.bert ? ' ' : 0xFF, table_, probes_);
    tokenizer_.FillUnfound();

    first_cell_ = out_.size();
    cells_before_[0] = 0;
    Room(0, 0);
    const Probes::Unfound* unfound = probes_.unfound;
    probes_.unfound[probes_.unfound_count].chunk = UINT16_MAX;
    for (size_t next = 0; next < chunks_;) {
      while (unfound->chunk < next) ++unfound;
      next = CopySlots(next, std::min<size_t>(unfound->chunk, chunks_));
      if (next == chunks_) break;
      if (kScored && next != unfound->chunk) {
        const Slot& slot = *reinterpret_cast<const Slot*>(table_.bytes + probes_.slots[next]);
        next = CopyCells(next, slot.cells, slot.count());
      } else {
        const Probes::Unfound& twin = probes_.unfound[unfound++->twin];
        next = twin.cells ? CopyCells(next, static_cast<const Cell*>(twin.cells), twin.count)
                          : EncodeInTurn(next);
      }
    }
    out_.resize(first_cell_ + cells_before_[chunks_]);
    tokenizer_.UpdateCache(/*filler=*/scores_.size());
    return window_.starts[chunks_];
  }

  // How many cells the chunks before `offset` gave. Run() must have reached it.
  size_t CellsBefore(size_t offset) const { return cells_before_[window_.ChunksBefore(offset)]; }

 private:
  using Slot = typename ChunkCache<Cell>::Slot;
  static constexpr size_t kSlotCells = ChunkCache<Cell>::kSlotCells;

  // A slot's worth of cells, 16 bytes at a time. The spare ones are overwritten next.
  static void CopyFew(const Cell* from, Cell* to, Cell keep, size_t chunk_start) {
    for (size_t first = 0; first < kSlotCells; first += 16 / sizeof(Cell)) {
      Cell __attribute__((vector_size(16))) some;
      std::memcpy(&some, from + first, sizeof(some));
      some = (some & keep) + SpanShift<Cell>(chunk_start);
      std::memcpy(to + first, &some, sizeof(some));
    }
  }

  // Returns where it stopped, which is before `end` only if the running score needs care.
  size_t CopySlots(size_t chunk, size_t end) {
    constexpr Cell kKeep = kScored ? ~Cell{UINT32_MAX - kIdMask} : ~Cell{0};
    const char* const table = table_.bytes;
    const uint32_t* const slots = probes_.slots;
    const uint16_t* const starts = window_.starts;
    uint32_t* const cells_before = cells_before_;
    Cell* const cells = reinterpret_cast<Cell*>(out_.data()) + first_cell_;
    size_t used = cells_before[chunk];
    float sum = scratch_.model.score.sum;
#pragma GCC unroll 2
    for (; chunk < end; ++chunk) {
      const Slot& slot = *reinterpret_cast<const Slot*>(table + slots[chunk]);
      if constexpr (kScored) {
        if (IsMarker(window_.bytes[starts[chunk]])) sum = 0;
        if (!AddSlotScores(slot.cells, sum)) break;
      }
      const size_t count = slot.count();
      CopyFew(slot.cells, cells + used, kKeep, starts[chunk]);
      cells_before[chunk + 1] = used += count;
    }
    if (kScored) scratch_.model.score.sum = sum;
    return chunk;
  }

  // Returns the next chunk to encode, as do the three functions below.
  size_t CopyCells(size_t chunk, const Cell* cells, size_t count) {
    Cell* const out = Room(chunk, count);
    size_t copied = 0;
    do {
      CopyFew(cells + copied, out + copied, ~Cell{0}, window_.starts[chunk]);
    } while ((copied += kSlotCells) < count);
    if (kScored && !AddScores(chunk, {out, count})) return EncodeInTurn(chunk);
    cells_before_[chunk + 1] = cells_before_[chunk] + count;
    return chunk + 1;
  }

  // Without the cache, and joined with the chunks after it up to one that is not open-ended.
  [[gnu::noinline]] size_t EncodeInTurn(size_t chunk) {
    size_t end = chunk + 1;
    std::string_view bytes = tokenizer_.Bytes(chunk, end);
    scratch_.model.Clear();
    if (bytes.starts_with(kAddedTokenMarker)) {
      scratch_.model.tokens.push_back({IdOfLetters(&bytes[1]), {}, true});
      return AcceptTokens(chunk, end);
    }
    Pipeline::Normalized normalized = tokenizer_.Normalize(bytes);
    for (; normalized.open_ended && !IsMarker(window_.bytes[window_.starts[end]]); ++end) {
      if (unfinished_ && end == chunks_) return chunks_ = chunk;
      normalized = tokenizer_.Normalize(tokenizer_.Bytes(end, end + 1));
    }
    if (end != chunk + 1) normalized = tokenizer_.Normalize(tokenizer_.Bytes(chunk, end));
    if (IsMarker(bytes[0])) scratch_.model.score.sum = 0;
    pipeline_.Tokenize(normalized.text, scratch_);
    return AcceptTokens(chunk, end);
  }

  size_t AcceptTokens(size_t chunk, size_t end) {
    const std::span<Token> tokens = scratch_.model.tokens;
    Cell* const cells = Room(chunk, tokens.size());
    tokenizer_.WriteCells(tokenizer_.Bytes(chunk, end), tokens, 0, cells);
    for (Cell& cell : std::span(cells, tokens.size())) {
      cell += SpanShift<Cell>(window_.starts[chunk]);
    }
    std::fill(cells_before_ + chunk + 1, cells_before_ + end + 1,
              cells_before_[chunk] + tokens.size());
    return end;
  }

  // Where the chunk's cells go. Each chunk from it on has room for a whole slot besides.
  Cell* Room(size_t chunk, size_t count) {
    out_.resize(first_cell_ + cells_before_[chunk]);
    out_.reserve(out_.size() + count + (chunks_ - chunk) * kSlotCells);
    return reinterpret_cast<Cell*>(out_.end());
  }

  // Carries the running score over cached cells and leaves plain ids in them. False if rounding may
  // have changed the best split.
  bool AddScores(size_t chunk, std::span<Cell> cells) {
    float sum = IsMarker(window_.bytes[window_.starts[chunk]]) ? 0 : scratch_.model.score.sum;
    uint32_t limit = UINT8_MAX;
    for (Cell& cell : cells) {
      limit = static_cast<uint32_t>(cell) >> kIdBits;
      size_t id = cell & kIdMask;
      if (id >= scores_.size()) [[unlikely]] {
        for (; id > scores_.size() + 1; --id) sum += float_scores_[unk_id_];
        id = unk_id_;
      }
      const float score = float_scores_[id];
      sum = std::isnan(score) ? static_cast<float>(sum + scores_[id]) : sum + score;
      cell = (cell & ~Cell{UINT32_MAX}) | id;
    }
    if (ExponentOf(sum) >= limit) return false;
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
  Probes& probes_;
  Scratch& scratch_;
  const SlotTable table_;
  ChunkTokenizer<Cell> tokenizer_;
  Output& out_;
  uint32_t* cells_before_;
  std::span<const double> scores_;
  std::span<const float> float_scores_;
  size_t unk_id_ = 0;
  size_t first_cell_ = 0;
  size_t chunks_ = 0;
  bool unfinished_ = false;
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_WINDOW_ENCODER_H_
