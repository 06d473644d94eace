#include "tokenize/chunker_cutter.h"

#include <algorithm>

#include "core/status.h"
#include "tokenize/engine.h"
#include "tokenize/tokenizer_impl.h"

namespace textmill::tokenize {
namespace {

constexpr size_t kBlockBytes = size_t{64} << 10;
// A document with up to this many bytes for each token of the budget is first tried whole.
constexpr size_t kBytesPerToken = 4;
// More than a text's tokens alone and in its document differ by.
constexpr size_t kSlackTokens = 16;

Boundaries::Unit LargestUnit(ChunkBoundary boundary) {
  return boundary == ChunkBoundary::kParagraph  ? Boundaries::kParagraph
         : boundary == ChunkBoundary::kSentence ? Boundaries::kSentence
                                                : Boundaries::kWord;
}

}  // namespace

Cutter::Cutter(const Chunker& chunker, size_t room)
    : chunker_(chunker),
      room_(room),
      overlap_(chunker.options().overlap),
      workspace_(chunker.tokenizer().impl().workspaces) {}

absl::Status Cutter::Cut(std::string_view text, absl::FunctionRef<void(const Chunk&)> take) {
  text_ = text.substr(0, text.size() - TrailingSpace(text));
  if (text_.empty()) return absl::OkStatus();
  const size_t start = LeadingSpace(text_);
  if (text_.size() - start <= room_ * kBytesPerToken) {
    if (const std::optional<Chunk> whole = Fitting(start, text_.size(), room_)) {
      take(*whole);
      return absl::OkStatus();
    }
  }
  FindTokenEnds(start);
  boundaries_.Find(text_);
  Chunk previous{start, start};
  while (previous.end < text_.size()) {
    const size_t fresh = boundaries_.SkipSpace(previous.end);
    const std::optional<Chunk> chunk = ChunkAfter(previous, fresh);
    if (!chunk) {
      const std::string_view character = text_.substr(fresh, ValidCharLength(text_.substr(fresh)));
      return InvalidArgument("at byte ", fresh, ", ", Quote(character), " alone has ",
                             Count(fresh, fresh + character.size()),
                             " tokens, but max_length leaves room for ", room_);
    }
    const std::optional<Chunk> joined = previous.end == start ? chunk : Joined(previous, *chunk);
    if (!joined) take(previous);
    previous = joined.value_or(*chunk);
  }
  take(previous);
  return absl::OkStatus();
}

void Cutter::Encode(size_t begin, size_t end, bool offsets) {
  tokens_.clear();
  const Request request{.offsets = offsets,
                        .split_special_tokens = chunker_.options().split_special_tokens};
  RunEngine(chunker_.tokenizer().impl(), request, *workspace_, tokens_,
            [&](Engine& engine) { engine.AddRow(text_.substr(begin, end - begin), 0); });
}

size_t Cutter::Count(size_t begin, size_t end) {
  Encode(begin, end, /*offsets=*/false);
  return tokens_.ids.size();
}

std::optional<Cutter::Chunk> Cutter::Fitting(size_t begin, size_t end, size_t most) {
  const Chunk chunk{begin, end, Count(begin, end)};
  return chunk.tokens <= most ? std::optional(chunk) : std::nullopt;
}

// In blocks, so that only four bytes a token are kept.
void Cutter::FindTokenEnds(size_t begin) {
  token_ends_.clear();
  uint32_t highest = 0;
  for (size_t end = 0; begin < text_.size(); begin = end) {
    end = std::min(text_.find_first_of(" \n", begin + kBlockBytes), text_.size());
    Encode(begin, end, /*offsets=*/true);
    token_ends_.resize(token_ends_.size() + tokens_.places.size());
    uint32_t* out = token_ends_.end() - tokens_.places.size();
    for (const Place& place : tokens_.places) {
      // A token that covers nothing, such as a character's first byte, goes with what follows.
      const size_t token_end = begin + std::max(place.span.end, place.span.begin + 1);
      *out++ = highest = std::max(highest, static_cast<uint32_t>(std::min(token_end, end)));
    }
  }
}

size_t Cutter::TokensUpTo(size_t offset) const {
  return std::ranges::upper_bound(token_ends_, offset) - token_ends_.begin();
}

// The last offset before one more than `tokens` tokens have ended after `offset`.
size_t Cutter::Reach(size_t offset, size_t tokens) const {
  const size_t index = TokensUpTo(offset) + tokens;
  return index < token_ends_.size() ? token_ends_[index] - 1 : text_.size();
}

std::optional<Cutter::Chunk> Cutter::WholeUnit(Boundaries::Unit unit, size_t begin, size_t fresh,
                                               size_t most) {
  const auto end = boundaries_.FirstEnd(unit, fresh, Reach(begin, most + kSlackTokens));
  return end ? Fitting(begin, *end, most) : std::nullopt;
}

// A short sentence between a paragraph's end and a long sentence would otherwise stand alone.
std::optional<Cutter::Chunk> Cutter::Joined(const Chunk& first, const Chunk& second) {
  if (second.end > Reach(first.begin, room_)) return std::nullopt;
  return Fitting(first.begin, second.end, room_);
}

// The overlap gives way to a word that fits without it, and to a single character.
std::optional<Cutter::Chunk> Cutter::ChunkAfter(const Chunk& previous, size_t fresh) {
  for (size_t overlap = overlap_;; overlap /= 2) {
    const size_t begin = OverlapStart(previous, fresh, overlap);
    const std::optional<Chunk> word = WholeUnit(Boundaries::kWord, begin, fresh, room_);
    if (begin == fresh) return Fill(begin, fresh, word);
    if (!word && WholeUnit(Boundaries::kWord, fresh, fresh, room_)) continue;
    if (const std::optional<Chunk> chunk = Fill(begin, fresh, word)) return chunk;
  }
}

size_t Cutter::OverlapStart(const Chunk& previous, size_t fresh, size_t most) {
  if (most == 0 || previous.begin == previous.end) return fresh;
  const size_t last = TokensUpTo(previous.end);
  const size_t earliest = previous.begin + ValidCharLength(text_.substr(previous.begin));
  for (size_t dropped = 0; dropped < most;) {
    const size_t kept = most - dropped;
    const size_t token_end = last > kept ? token_ends_[last - kept - 1] : 0;
    const size_t offset = std::max(earliest, CharStartAtOrBefore(text_, token_end));
    if (offset >= previous.end) break;
    const size_t begin = boundaries_.OverlapStart(previous.begin, offset, previous.end);
    if (begin >= previous.end) break;
    const size_t tokens = Count(begin, previous.end);
    if (tokens <= most) return begin;
    dropped += std::max(tokens - most, dropped);
  }
  return fresh;
}

std::optional<Cutter::Chunk> Cutter::Fill(size_t begin, size_t fresh,
                                          const std::optional<Chunk>& first_word) {
  const size_t least = first_word ? first_word->end : fresh + ValidCharLength(text_.substr(fresh));
  // The first word is where a chunk's tokens differ most from the document's.
  size_t limit = first_word ? Reach(least, room_ - first_word->tokens) : Reach(begin, room_);
  for (size_t dropped = 0;;) {
    const size_t end = ChooseEnd(fresh, std::max(limit, least));
    const size_t tokens = Count(begin, end);
    if (tokens <= room_) return Chunk{begin, end, tokens};
    if (end <= least) return std::nullopt;
    dropped = std::max(tokens - room_, 2 * dropped);
    const size_t last = TokensUpTo(end);
    limit = last > TokensUpTo(fresh) + dropped ? token_ends_[last - dropped] - 1
                                               : fresh + (end - fresh) / 2;
  }
}

// Takes the last end of the largest unit, unless that leaves the chunk under half full while the
// next such unit has to be cut anyway.
size_t Cutter::ChooseEnd(size_t fresh, size_t limit) {
  if (limit == text_.size()) return limit;
  std::optional<size_t> end;
  for (int level = LargestUnit(chunker_.options().boundary); level <= Boundaries::kWord; ++level) {
    const auto unit = static_cast<Boundaries::Unit>(level);
    end = boundaries_.LastEnd(unit, fresh, limit);
    if (!end) continue;
    if (2 * TokensUpTo(*end) >= TokensUpTo(fresh) + TokensUpTo(limit)) return *end;
    const size_t next = boundaries_.SkipSpace(*end);
    const size_t most = unit == Boundaries::kWord ? room_ : room_ - overlap_;
    if (WholeUnit(unit, next, next, most)) return *end;
  }
  const size_t word = boundaries_.SkipSpace(end.value_or(fresh));
  const size_t inside = EndInsideWord(word, limit);
  return end && inside <= word ? *end : inside;
}

// After a token and a grapheme cluster if possible, and always after a character.
size_t Cutter::EndInsideWord(size_t word, size_t limit) const {
  const size_t tokens = TokensUpTo(limit);
  size_t end = CharStartAtOrBefore(text_, tokens == 0 ? 0 : token_ends_[tokens - 1]);
  if (end <= word) end = CharStartAtOrBefore(text_, limit);
  if (end <= word) return end;
  const size_t cluster = boundaries_.ClusterStart(word, end);
  return cluster > word ? cluster : end;
}

}  // namespace textmill::tokenize
