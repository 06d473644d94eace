#include "tokenize/engine.h"

#include <algorithm>
#include <cstring>

#include "tokenize/window_encoder.h"

namespace textmill::tokenize {
namespace {

template <class Cell, bool kScored>
class CachingEngine final : public Engine {
 public:
  CachingEngine(const Tokenizer::Impl& tokenizer, const Request& request, Workspace& workspace,
                Sequences& out)
      : tokenizer_(tokenizer),
        pipeline_(tokenizer.pipeline),
        rules_(tokenizer.scanner.rules),
        request_(request),
        workspace_(workspace),
        window_(workspace.window),
        segments_(workspace.segments),
        scratch_(workspace.scratch),
        encoder_(tokenizer, workspace, CellsOf(workspace, out)),
        out_(out),
        cached_(!rules_.cuts.empty() && request.sampling == 0),
        piece_bytes_(std::min(Window::kCapacity - 1,
                              std::min(request.enough_tokens, Window::kCapacity) * 6 + 128)) {
    window_.size = 0;
    segments_.clear();
    scratch_.model.sampler.strength = request.sampling;
  }

  void AddRow(std::string_view text, uint64_t sampling_seed) override {
    row_ = text;
    scratch_.model.sampler.state = sampling_seed;
    if (tokenizer_.raw_tokens.MayOccurIn(text)) [[unlikely]] {
      tokenizer_.raw_tokens.Split(text, request_.split_special_tokens,
                                  [&](size_t begin, size_t end, int32_t id) {
                                    id < 0 ? AddGap(begin, end) : AddToken(begin, end, id);
                                  });
    } else if (!text.empty()) {
      AddGap(0, text.size());
    }
    if (segments_.empty() || segments_.back().ends_row) {
      if (segments_.size() >= Window::kCapacity) Flush();
      segments_.push_back({.end = static_cast<uint32_t>(window_.size)});
    }
    segments_.back().ends_row = true;
  }

  void AddRows(TextColumn texts, absl::FunctionRef<bool(size_t)> add_one) override {
    const bool in_bulk =
        cached_ && (tokenizer_.normalized_tokens.empty() || pipeline_.normalizers.empty());
    for (size_t row = 0; row < texts.size();) {
      size_t end = row + 1;
      if (in_bulk && IsStagedWhole(texts[row])) {
        if (!HasRoomFor(texts[row])) {
          FetchMeanwhile(texts.Slice(row, texts.size()));
          Flush();
        }
        if (StagePlainRows(texts, row, end)) row = end;
      }
      for (; row < end; ++row) {
        if (!add_one(row)) return;
      }
    }
  }

  void AddWords(const char* text, std::span<const uint32_t> ends) override {
    const auto finds_none = [&](const AddedTokenFinder& finder) {
      return finder.empty() || (request_.split_special_tokens && finder.all_special());
    };
    const bool plain =
        cached_ && finds_none(tokenizer_.raw_tokens) && finds_none(tokenizer_.normalized_tokens);
    const char marker = MarkerOf(Position::kStartOfRow);
    size_t begin = 0;
    for (const size_t end : ends) {
      const size_t start = window_.size + 1;
      const size_t size = end - begin;
      if (plain && size != 0 && size <= kWordBytes && start + kWordBytes <= Window::kCapacity) {
        window_.bytes[start - 1] = marker;
        std::memcpy(window_.bytes + start, text + begin, kWordBytes);
        EndSegment(start + size, -start).ends_row = true;
      } else {
        AddRow({text + begin, size}, 0);
      }
      begin = end;
    }
  }

  void Flush() { Flush(false); }

 private:
  static constexpr bool kOffsets = kHasPlace<Cell>;

  static auto& CellsOf(Workspace& workspace, Sequences& out) {
    if constexpr (kOffsets) {
      return workspace.placed_cells;
    } else {
      return out.ids;
    }
  }

  static Position PositionAt(size_t begin) {
    return begin == 0 ? Position::kStartOfRow : Position::kAfterAddedToken;
  }

  bool IsStagedWhole(std::string_view text) const {
    // A little spare text costs less than the two flushes of a piece.
    return !text.empty() && text.size() <= std::min(2 * piece_bytes_, Window::kCapacity - 1);
  }

  // Sets `end` after the rows that fit in the window. They are checked there all at once, and taken
  // out again if one is not UTF-8 or may have an added token.
  bool StagePlainRows(TextColumn texts, size_t begin, size_t& end) {
    const size_t bytes_before = window_.size;
    const size_t segments_before = segments_.size();
    for (end = begin; end < texts.size(); ++end) {
      const std::string_view text = texts[end];
      if (!IsStagedWhole(text) || !HasRoomFor(text)) break;
      Put(' ', text, 0).ends_row = true;
    }
    const std::string_view staged(window_.bytes + bytes_before, window_.size - bytes_before);
    if (!IsValidUtf8(staged) || tokenizer_.raw_tokens.MayOccurIn(staged) ||
        tokenizer_.normalized_tokens.MayOccurIn(staged)) {
      window_.size = bytes_before;
      segments_.resize(segments_before);
      return false;
    }
    const char marker = MarkerOf(Position::kStartOfRow);
    size_t start = bytes_before;
    for (const Segment& segment : std::span(segments_).subspan(segments_before)) {
      window_.bytes[std::exchange(start, segment.end)] = marker;
    }
    return true;
  }

  // Text between raw added tokens, where normalized ones may be.
  void AddGap(size_t begin, size_t end) {
    const AddedTokenFinder& finder = tokenizer_.normalized_tokens;
    if (finder.empty()) [[likely]] {
      return AddText(begin, end);
    }
    const std::string_view raw = row_.substr(begin, end - begin);
    NoteLength(raw);
    const std::string_view normal =
        pipeline_.Normalize(raw, PositionAt(begin), false, scratch_).text.bytes;
    bool found = false;
    if (finder.MayOccurIn(normal)) {
      finder.Split(normal, request_.split_special_tokens,
                   [&](size_t, size_t, int32_t id) { found |= id >= 0; });
    }
    if (!found) return AddText(begin, end);
    const auto looks_at_ends = [](const NormalizerPtr& step) {
      return step->reach() == Normalizer::Reach::kEnds;
    };
    if (normal != raw || std::ranges::any_of(pipeline_.normalizers, looks_at_ends)) {
      return AddNormalizedParts(begin, raw);
    }
    finder.Split(raw, request_.split_special_tokens, [&](size_t from, size_t to, int32_t id) {
      id < 0 ? AddText(begin + from, begin + to) : AddToken(begin + from, begin + to, id);
    });
  }

  // The cache is keyed by raw text, so it is of no use for these parts.
  void AddNormalizedParts(size_t begin, std::string_view raw) {
    Flush();
    const Text text = pipeline_.Normalize(raw, PositionAt(begin), kOffsets, scratch_).text;
    tokenizer_.normalized_tokens.Split(
        text.bytes, request_.split_special_tokens, [&](size_t from, size_t to, int32_t id) {
          if (id < 0) return EmitTokensOf(text.Slice(from, to), begin, raw, PositionAt(begin));
          const size_t first = text.OriginOf(from).begin;
          const size_t last = std::max<size_t>(first, text.OriginOf(to - 1).end);
          const std::string_view token = text.bytes.substr(from, to - from);
          Emit({id, AddedSpan(begin + first, begin + last, token), true}, 0);
        });
  }

  Span AddedSpan(size_t begin, size_t end, std::string_view token) const {
    const Span span{static_cast<uint32_t>(begin), static_cast<uint32_t>(end)};
    return kOffsets && pipeline_.trim_offsets ? pipeline_.Trimmed(span, token, row_, true) : span;
  }

  void AddToken(size_t begin, size_t end, int32_t id) {
    const Span span = AddedSpan(begin, end, row_.substr(begin, end - begin));
    if (!cached_) {
      Flush();
      return Emit({id, span, true}, 0);
    }
    char chunk[1 + kIdLetters] = {kAddedTokenMarker};
    for (size_t i = 0; i < kIdLetters; ++i)
      chunk[1 + i] = static_cast<char>('a' + (id >> 4 * i & 15));
    Stage(rules_.bert ? ' ' : '\0', {chunk, sizeof(chunk)}, 0);
    segments_.back().added_token = span;
    segments_.back().is_added_token = true;
  }

  void AddText(size_t begin, size_t end) {
    Position position = PositionAt(begin);
    if (!cached_) return AddUncached(begin, end, position);
    while (end - begin > piece_bytes_) [[unlikely]] {
      Flush();
      if (out_.ids.size() - out_.BeginOf(out_.ends.size()) > request_.enough_tokens) return;
      const size_t piece_end = CharStartAtOrBefore(row_, begin + piece_bytes_);
      const char marker = MarkerOf(position);
      Stage(marker, row_.substr(begin, piece_end - begin), begin);
      const std::string_view rest = row_.substr(piece_end);
      FetchMeanwhile(std::span(&rest, 1));
      const size_t encoded = Flush(/*unfinished=*/true);
      if (encoded > (marker != 0)) {
        begin += encoded - (marker != 0);
      } else {
        const size_t cut = NextSafeCut(begin, end);
        AddUncached(std::exchange(begin, cut), cut, position);
      }
      position = rules_.bert ? Position::kAfterAddedToken : Position::kContinuation;
    }
    if (begin < end) Stage(MarkerOf(position), row_.substr(begin, end - begin), begin);
  }

  // A continuation needs none, since it starts its window.
  char MarkerOf(Position position) const {
    if (rules_.bert) return ' ';
    if (position == Position::kContinuation) return '\0';
    return position == Position::kStartOfRow ? kRowMarker : kAfterAddedTokenMarker;
  }

  // For text in which a whole window showed no cut to take.
  size_t NextSafeCut(size_t begin, size_t end) {
    const auto is_solid = [&](size_t at) { return static_cast<uint8_t>(row_[at]) > ' '; };
    for (size_t at = begin + 1, chunk = begin; at < end; ++at) {
      if (!tokenizer_.scanner.spaces.Has(row_[at]) || !is_solid(at - 1)) continue;
      const std::string_view raw = row_.substr(chunk, at - chunk);
      NoteLength(raw);
      if (!pipeline_.Normalize(raw, Position::kContinuation, false, scratch_).open_ended) {
        return at;
      }
      chunk = at;
    }
    return end;
  }

  void AddUncached(size_t begin, size_t end, Position position) {
    Flush();
    const std::string_view raw = row_.substr(begin, end - begin);
    NoteLength(raw);
    EmitTokensOf(pipeline_.Normalize(raw, position, kOffsets, scratch_).text, begin, raw, position);
  }

  void NoteLength(std::string_view raw) {
    workspace_.longest_text = std::max(workspace_.longest_text, raw.size());
  }

  void EmitTokensOf(const Text& text, size_t begin, std::string_view raw, Position position) {
    if (position != Position::kContinuation) scratch_.model.score.sum = 0;
    pipeline_.Tokenize(text, scratch_);
    if (kOffsets) pipeline_.Trim(scratch_.model.tokens, raw, position);
    for (const Token& token : scratch_.model.tokens) Emit(token, begin);
  }

  void Emit(const Token& token, uint32_t shift) {
    if constexpr (kOffsets) {
      word_ += token.starts_word;
      if (token.id == Token::kNothing) return;
      out_.places.push_back({{token.span.begin + shift, token.span.end + shift}, word_});
    }
    out_.ids.push_back(token.id);
  }

  bool HasRoomFor(std::string_view text) const {
    return window_.size + 1 + text.size() <= Window::kCapacity;
  }

  // Has the next flush fetch a window's worth of `upcoming`.
  void FetchMeanwhile(TextColumn upcoming) {
    constexpr size_t kLine = 64;
    constexpr size_t kLinesAtOnce = 8;  // Too many, rather than a branch on each row's length.
    size_t lines = 0;
    for (size_t row = 0;
         row < std::min(upcoming.size(), Window::kBlocks) && lines < Window::kBlocks; ++row) {
      const std::string_view text = upcoming[row];
      auto address = reinterpret_cast<uintptr_t>(text.data());
      const size_t end =
          std::min(lines + (address % kLine + text.size()) / kLine + 1, Window::kBlocks);
      do {
        for (size_t i = 0; i < kLinesAtOnce; ++i, address += kLine)
          window_.upcoming[lines++] = address;
      } while (lines < end);
      lines = end;
    }
  }

  // `text` starts at `begin` in its row. A NUL is no marker.
  void Stage(char marker, std::string_view text, size_t begin) {
    if (!HasRoomFor(text)) Flush();
    Put(marker, text, begin);
  }

  Segment& Put(char marker, std::string_view text, size_t begin) {
    window_.bytes[window_.size] = marker;
    const size_t start = window_.size + (marker != 0);
    std::memcpy(window_.bytes + start, text.data(), text.size());
    return EndSegment(start + text.size(), begin - start);
  }

  // Member by member: a whole Segment would be built on the stack, and stall on being read back.
  Segment& EndSegment(size_t end, size_t shift) {
    window_.size = end;
    segments_.resize(segments_.size() + 1);
    Segment& segment = segments_.back() = {};
    segment.end = static_cast<uint32_t>(end);
    segment.shift = static_cast<uint32_t>(shift);
    return segment;
  }

  // Encodes the window and empties it. Returns how many of its bytes were encoded.
  size_t Flush(bool unfinished) {
    const size_t before = out_.ids.size();
    workspace_.placed_cells.clear();
    const size_t encoded = window_.size == 0 ? 0 : encoder_.Run(unfinished);
    size_t delivered = 0;
    for (const Segment& segment : segments_) {
      if (encoded != 0) {
        const size_t end = encoder_.CellsBefore(std::min<size_t>(segment.end, encoded));
        if constexpr (kOffsets) {
          EmitCells({workspace_.placed_cells.data() + delivered, end - delivered}, segment);
        }
        delivered = end;
      }
      if (!segment.ends_row) continue;
      out_.ends.push_back(kOffsets ? out_.ids.size() : before + delivered);
      word_ = -1;
    }
    segments_.clear();
    window_.size = 0;
    return encoded;
  }

  void EmitCells(std::span<const Cell> cells, const Segment& segment) {
    if (segment.is_added_token) return Emit({TokenOf(cells[0]).id, segment.added_token, true}, 0);
    size_t count = out_.ids.size();
    out_.ids.reserve(count + cells.size());
    out_.places.reserve(count + cells.size());
    int32_t* const ids = out_.ids.data();
    Place* const places = out_.places.data();
    const uint32_t shift = segment.shift;
    int32_t word = word_;
    for (const Cell cell : cells) {
      const Token token = TokenOf(cell);
      word += token.starts_word;
      ids[count] = token.id;
      places[count] = {{token.span.begin + shift, token.span.end + shift}, word};
      if (token.id != Token::kNothing) [[likely]] {
        ++count;
      }
    }
    word_ = word;
    out_.ids.resize(count);
    out_.places.resize(count);
  }

  const Tokenizer::Impl& tokenizer_;
  const Pipeline& pipeline_;
  const CutRules& rules_;
  const Request& request_;
  Workspace& workspace_;
  Window& window_;
  Buffer<Segment>& segments_;
  Scratch& scratch_;
  WindowEncoder<Cell, kScored> encoder_;
  Sequences& out_;
  const bool cached_;
  // A longer text is encoded piece by piece, until its row has enough tokens.
  const size_t piece_bytes_;
  std::string_view row_;
  int32_t word_ = -1;
};

template <class Cell, bool kScored>
void Run(const Tokenizer::Impl& tokenizer, const Request& request, Workspace& workspace,
         Sequences& out, absl::FunctionRef<void(Engine&)> feed) {
  CachingEngine<Cell, kScored> engine(tokenizer, request, workspace, out);
  feed(engine);
  engine.Flush();
}

}  // namespace

void WarmCache(const Tokenizer::Impl& tokenizer, bool offsets) {
  const CutRules& rules = tokenizer.scanner.rules;
  if (rules.cuts.empty() || tokenizer.warmed[offsets].exchange(true)) return;
  const Vocabulary& vocabulary = *tokenizer.pipeline.vocabulary;
  const std::span<const Vocabulary::Entry> pieces = vocabulary.entries();
  // More of SentencePiece's words would double the time to load, and gain 4% on a first pass.
  const size_t most_pieces = vocabulary.Find(kSpaceMark) && !rules.bert ? 4000 : 1 << 15;
  std::string words;
  for (auto [text, id] : pieces.first(std::min(pieces.size(), most_pieces))) {
    if (!rules.bert) {
      const std::string_view mark = text.starts_with(kSpaceMark) ? kSpaceMark : "Ġ";
      text = text.starts_with(mark) ? text.substr(mark.size()) : "";
    }
    if (!text.empty() && std::ranges::all_of(text, IsAsciiLetter)) (words += ' ') += text;
  }
  const WorkspacePool::Lease workspace(tokenizer.workspaces);
  Sequences unused;
  RunEngine(tokenizer, {.offsets = offsets}, *workspace, unused,
            [&](Engine& engine) { engine.AddRow(words, 0); });
}

void RunEngine(const Tokenizer::Impl& tokenizer, const Request& request, Workspace& workspace,
               Sequences& out, absl::FunctionRef<void(Engine&)> feed) {
  const bool scored = !tokenizer.pipeline.model->running_scores().exact.empty();
  const auto run = request.offsets ? (scored ? Run<uint64_t, true> : Run<uint64_t, false>)
                                   : (scored ? Run<uint32_t, true> : Run<uint32_t, false>);
  run(tokenizer, request, workspace, out, feed);
}

}  // namespace textmill::tokenize
