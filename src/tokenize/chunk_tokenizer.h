// Runs the pipeline on the chunks of a window that the cache lacks. For the engine alone.
#ifndef TEXTMILL_SRC_TOKENIZE_CHUNK_TOKENIZER_H_
#define TEXTMILL_SRC_TOKENIZE_CHUNK_TOKENIZER_H_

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

template <class Cell>
class ChunkTokenizer {
 public:
  ChunkTokenizer(const Tokenizer::Impl& tokenizer, Workspace& workspace)
      : pipeline_(tokenizer.pipeline),
        bert_(tokenizer.scanner.rules.bert),
        scored_(!pipeline_.model->running_scores().exact.empty()),
        window_(workspace.window),
        probes_(workspace.probes),
        scratch_(workspace.scratch),
        cache_(workspace.cache<Cell>()),
        new_chunks_(workspace.new_chunks),
        new_cells_(workspace.new_cells<Cell>()),
        latest_(workspace.latest_new_chunk) {}

  // Gives each unfound chunk a twin that has its cells, from a record or else from the model, which
  // takes all the new words at once. The cells are null for a chunk that must be encoded in turn.
  void FillUnfound() {
    const std::span<Probes::Unfound> all(probes_.unfound, probes_.unfound_count);
    new_chunks_.clear();
    scratch_.model.Clear();
    for (size_t i = 0, fetched = 0; i < all.size(); ++i) {
      for (; fetched < std::min(i + kRecordsAhead, all.size()); ++fetched) {
        cache_.PrefetchRecords(BucketOf(all[fetched]));
      }
      FindOrQueue(all[i], i);
    }
    if (new_chunks_.empty()) return;

    scratch_.model.score.for_cache = true;
    pipeline_.EncodeQueued(scratch_);
    const std::span<const Word> words = scratch_.model.words;
    const std::span<Token> all_tokens = scratch_.model.tokens;
    new_cells_.clear();
    new_cells_.reserve(all_tokens.size() + ChunkCache<Cell>::kSpareCells);
    // Plain ids take one loop for all chunks, whose lengths could not be predicted.
    if (!kHasPlace<Cell>) WriteCells({}, all_tokens, 0, new_cells_.data());
    size_t begin = 0;
    for (const auto [index, words_end] : new_chunks_) {
      const Word last = words_end == 0 ? Word() : words[words_end - 1];
      const std::span<Token> tokens = all_tokens.subspan(begin, last.tokens_end - begin);
      if (kHasPlace<Cell> || last.exponent_limit != 0) {
        WriteCells(TextOf(all[index]), tokens, last.exponent_limit, new_cells_.data() + begin);
      }
      all[index].cells = new_cells_.data() + begin;
      all[index].count = tokens.size();
      begin = last.tokens_end;
    }
  }

  // For when the window's slots and records have been read. Spare cells get `filler`.
  void UpdateCache(Cell filler) {
    for (const uint32_t bucket :
         std::span(probes_.second_slot_hits, probes_.second_slot_hit_count)) {
      cache_.SwapSlots(bucket);
    }
    for (const NewChunk& chunk : new_chunks_) {
      const Probes::Unfound& unfound = probes_.unfound[chunk.index];
      cache_.Insert(BucketOf(unfound), unfound.key, TextOf(unfound),
                    {static_cast<const Cell*>(unfound.cells), unfound.count}, filler);
    }
  }

  std::string_view Bytes(size_t first_chunk, size_t end_chunk) const {
    return {window_.bytes + window_.starts[first_chunk], window_.bytes + window_.starts[end_chunk]};
  }

  Pipeline::Normalized Normalize(std::string_view bytes) {
    Pipeline::Normalized normalized = pipeline_.Normalize(
        bytes.substr(IsMarker(bytes[0])), PositionOf(bytes), kHasPlace<Cell>, scratch_);
    // A chunk that ends with ASCII white space ends its segment, so nothing can follow.
    normalized.open_ended &= static_cast<uint8_t>(bytes.back()) > ' ';
    return normalized;
  }

  // Spans count from the start of the chunk, its marker included.
  void WriteCells(std::string_view bytes, std::span<Token> tokens, uint8_t exponent_limit,
                  Cell* out) const {
    const size_t marker = kHasPlace<Cell> && IsMarker(bytes[0]);
    if (kHasPlace<Cell>) pipeline_.Trim(tokens, bytes.substr(marker), PositionOf(bytes));
    for (const Token& token : tokens) {
      *out++ = CellOf<Cell>(token, exponent_limit) + SpanShift<Cell>(marker);
    }
  }

 private:
  static constexpr size_t kRecordsAhead = 6;

  uint32_t BucketOf(const Probes::Unfound& unfound) const { return probes_.slots[unfound.chunk]; }

  // BERT's chunks end with the spaces after a word, which make no difference.
  std::string_view TextOf(const Probes::Unfound& unfound) const {
    std::string_view bytes = Bytes(unfound.chunk, unfound.chunk + 1);
    bytes.remove_suffix(bert_ & (bytes.back() == ' ') & (bytes.size() > 1));
    return bytes;
  }

  Position PositionOf(std::string_view bytes) const {
    if (bytes.starts_with(kRowMarker)) return Position::kStartOfRow;
    return bert_ || bytes.starts_with(kAfterAddedTokenMarker) ? Position::kAfterAddedToken
                                                              : Position::kContinuation;
  }

  void FindOrQueue(Probes::Unfound& unfound, size_t index) {
    const std::string_view bytes = TextOf(unfound);
    unfound.twin = index;
    unfound.cells = nullptr;
    if (const auto record = cache_.FindRecord(BucketOf(unfound), unfound.key, bytes)) {
      unfound.cells = record->data();
      unfound.count = record->size();
      return;
    }
    // A long chunk's split seldom holds under a running score.
    const bool in_turn = scored_ && bytes.size() > ChunkCache<Cell>::kLongestChunk;
    if (in_turn || bytes[0] == kAddedTokenMarker) return;

    uint16_t& latest = latest_[(BucketOf(unfound) >> 7) % latest_.size()];
    const Probes::Unfound& earlier = probes_.unfound[std::min<size_t>(latest, index)];
    if ((latest < index) & (earlier.key.low == unfound.key.low) && TextOf(earlier) == bytes) {
      unfound.twin = earlier.twin;
      return;
    }
    latest = index;
    const Pipeline::Normalized normalized = Normalize(bytes);
    if (normalized.open_ended) return;
    pipeline_.QueueWords(normalized.text, scratch_);
    new_chunks_.push_back(
        {static_cast<uint32_t>(index), static_cast<uint32_t>(scratch_.model.words.size())});
  }

  const Pipeline& pipeline_;
  const bool bert_;
  const bool scored_;
  const Window& window_;
  Probes& probes_;
  Scratch& scratch_;
  ChunkCache<Cell>& cache_;
  Buffer<NewChunk>& new_chunks_;
  Buffer<Cell>& new_cells_;
  std::span<uint16_t, Workspace::kLatestNewChunks> latest_;
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_CHUNK_TOKENIZER_H_
