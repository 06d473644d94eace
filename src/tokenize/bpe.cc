// What the two file formats put around byte-pair merging.
#include <algorithm>
#include <bit>
#include <bitset>
#include <map>
#include <utility>

#include "tokenize/bpe_merger.h"
#include "tokenize/model.h"
#include "tokenize/piece_trie.h"

namespace textmill::tokenize {
namespace {

constexpr int32_t kNoPiece = PieceTrie::kNoPiece;

// The ids of the pieces that are one character.
class CharacterIds {
 public:
  explicit CharacterIds(const Vocabulary& vocabulary)
      : vocabulary_(vocabulary), ids_(0x10000, kNoPiece) {
    for (const auto& [text, id] : vocabulary.entries()) {
      const char* end = text.data();
      if (text.empty() || text.size() > 3) continue;
      const char32_t c = DecodeUtf8(end);
      if (end == text.data() + text.size()) ids_[c] = id;
    }
  }

  // Moves past the character at `cursor`.
  int32_t Next(const char*& cursor) const {
    const char* start = cursor;
    const char32_t c = DecodeUtf8(cursor);
    return c < ids_.size() ? ids_[c] : vocabulary_.Find({start, cursor}).value_or(kNoPiece);
  }

 private:
  const Vocabulary& vocabulary_;
  std::vector<int32_t> ids_;
};

// Merges go by id, so the texts of such pieces do not tell what they join.
bool HasSharedIds(const Vocabulary& vocabulary) {
  return std::ranges::any_of(vocabulary.entries(), [&](const Vocabulary::Entry& entry) {
    return vocabulary.TextOf(entry.id)->data() != entry.text.data();
  });
}

// The seams that lie in no piece.
Seams SeamsBetweenPieces(const Vocabulary& vocabulary) {
  std::bitset<size_t{256} * 256> closed;
  for (const auto& [text, id] : vocabulary.entries()) {
    for (size_t at = 1; at < text.size(); ++at) {
      closed.set(static_cast<uint8_t>(text[at - 1]) << 8 | static_cast<uint8_t>(text[at]));
    }
  }
  return Seams::Where([&](size_t left, size_t right) { return !closed[left << 8 | right]; });
}

class Bpe final : public Model {
 public:
  Bpe(const Vocabulary& vocabulary, std::span<const Merge> merges, const BpeSettings& settings)
      : vocabulary_(vocabulary),
        characters_(vocabulary),
        merges_(vocabulary, merges),
        settings_(settings),
        fallback_ids_(vocabulary.ByteIds()) {
    for (int byte = 0; byte < 256; ++byte) {
      char spelling[4];
      const char* cursor = spelling;
      EncodeUtf8(CharacterOfByte(byte), spelling);
      byte_level_ids_[byte] = characters_.Next(cursor);
      const bool in_utf8 = byte < 0xC0 || (byte >= 0xC2 && byte <= 0xF4);
      spells_all_bytes_ &= !in_utf8 || byte_level_ids_[byte] != kNoPiece;
    }
  }

  void Encode(ModelScratch& scratch) const override {
    const size_t first = scratch.tokens.size();
    for (Word& word : scratch.words) {
      AppendSymbols(scratch.TextOf(word), scratch);
      word.tokens_end = scratch.tokens.size();
    }
    MergeWords(merges_, first, scratch);
  }

  CutRules RulesFor(Cuts cuts) const override {
    // Without an unknown token a character may vanish, and others then meet across the cut.
    const bool complete = settings_.unknowns.byte_fallback
                              ? std::ranges::count(fallback_ids_, kNoPiece) == 0
                              : settings_.unknowns.id.has_value();
    if (settings_.byte_level || settings_.ignore_merges || !complete || HasSharedIds(vocabulary_))
      return {};
    return {CutsBetweenPieces(cuts, vocabulary_, settings_.unknowns.byte_fallback)};
  }

  Seams OpenSeams() const override {
    if (settings_.ignore_merges) return {};
    if (settings_.byte_level) {
      if (!spells_all_bytes_) return {};
      return Seams::Where([&](size_t left, size_t right) {
        return !merges_.MayJoin(byte_level_ids_[left], byte_level_ids_[right]);
      });
    }
    // Unknown characters may fuse, and so may the byte tokens of a piece such as <0xB8><0xAD>.
    const auto has_byte_token = [](const Vocabulary::Entry& entry) {
      return entry.text.size() > 6 && entry.text.contains("<0x");
    };
    if (!settings_.unknowns.byte_fallback || std::ranges::count(fallback_ids_, kNoPiece) != 0 ||
        std::ranges::any_of(vocabulary_.entries(), has_byte_token) || HasSharedIds(vocabulary_)) {
      return {};
    }
    return SeamsBetweenPieces(vocabulary_);
  }

  double most_sampling() const override { return 1; }

 private:
  void AppendSymbols(std::string_view word, ModelScratch& scratch) const {
    Buffer<Token>& tokens = scratch.tokens;
    if (settings_.ignore_merges && scratch.sampler.strength == 0) {
      if (const std::optional<int32_t> id = vocabulary_.Find(Spelling(word, scratch))) {
        return tokens.push_back({*id, {0, static_cast<uint32_t>(word.size())}});
      }
    }
    if (settings_.byte_level && spells_all_bytes_) {
      tokens.resize(tokens.size() + word.size());
      Token* const out = tokens.end() - word.size();
      for (uint32_t at = 0; at < word.size(); ++at) {
        out[at] = {byte_level_ids_[static_cast<uint8_t>(word[at])], {at, at + 1}};
      }
      return;
    }
    std::optional<Span> unknown;
    const auto end_unknown = [&] {
      if (unknown) tokens.push_back({*settings_.unknowns.id, *std::exchange(unknown, {})});
    };
    for (const char* cursor = word.data(); cursor < word.data() + word.size();) {
      const auto begin = static_cast<uint32_t>(cursor - word.data());
      const int32_t id = settings_.byte_level ? byte_level_ids_[static_cast<uint8_t>(*cursor++)]
                                              : characters_.Next(cursor);
      const auto end = static_cast<uint32_t>(cursor - word.data());
      if (id != kNoPiece) [[likely]] {
        end_unknown();
        tokens.push_back({id, {begin, end}});
      } else if (settings_.unknowns.byte_fallback &&
                 HasByteTokens(word.substr(begin, end - begin), fallback_ids_)) {
        for (uint32_t at = begin; at < end; ++at) {
          tokens.push_back({fallback_ids_[static_cast<uint8_t>(word[at])], {at, at + 1}});
        }
      } else if (settings_.unknowns.id) {
        if (!settings_.unknowns.fuse) end_unknown();
        unknown = {unknown ? unknown->begin : begin, end};
      }
    }
    end_unknown();
  }

  // `word` as the vocabulary spells it.
  std::string_view Spelling(std::string_view word, ModelScratch& scratch) const {
    if (!settings_.byte_level) return word;
    scratch.Prepare(word.size(), 2);
    char* const start = scratch.Take<char>(word.size() * 2);
    char* end = start;
    for (const uint8_t byte : word) end = EncodeUtf8(CharacterOfByte(byte), end);
    return {start, end};
  }

  const Vocabulary& vocabulary_;
  CharacterIds characters_;
  MergeTable merges_;
  BpeSettings settings_;
  std::array<int32_t, 256> fallback_ids_;
  std::array<int32_t, 256> byte_level_ids_{};
  bool spells_all_bytes_ = true;
};

// From 0 for the highest score on. Equal scores share a rank.
std::vector<uint32_t> RanksOf(std::span<const double> scores) {
  std::vector<uint64_t> order(scores.size());
  for (size_t id = 0; id < scores.size(); ++id) {
    // The bits of a float, arranged to fall as it rises. Adding zero makes -0 equal to 0.
    const auto bits = std::bit_cast<uint32_t>(static_cast<float>(scores[id]) + 0.0F);
    order[id] = uint64_t{bits >> 31 ? bits : 0x7FFFFFFF - bits} << 32 | id;
  }
  std::ranges::sort(order);
  std::vector<uint32_t> ranks(scores.size());
  for (uint32_t i = 1, rank = 0; i < order.size(); ++i) {
    ranks[static_cast<uint32_t>(order[i])] = rank += order[i] >> 32 != order[i - 1] >> 32;
  }
  return ranks;
}

// sentencepiece has no list of merges: any two symbols that spell a piece may join, best score
// first. Characters that are no piece take part too, under ids of their own.
class SentencePieceBpe final : public Model {
 public:
  SentencePieceBpe(const Vocabulary& vocabulary, std::span<const double> scores,
                   std::span<const PieceKind> kinds, Unknowns unknowns)
      : vocabulary_(vocabulary),
        kinds_(kinds.begin(), kinds.end()),
        characters_(vocabulary),
        merges_(vocabulary, MergesOf(scores)),
        unknowns_(unknowns),
        byte_ids_(vocabulary.ByteIds()) {
    std::vector<PieceTrie::Entry> symbols;
    for (const PieceTrie::Entry& entry : vocabulary.entries()) {
      if (kinds_[entry.id] == PieceKind::kUserDefined) symbols.push_back(entry);
    }
    if (!symbols.empty()) user_symbols_.emplace(symbols);

    ModelScratch scratch;
    for (const auto& [text, id] : vocabulary.entries()) {
      if (kinds_[id] != PieceKind::kUnused) continue;
      scratch.tokens.clear();
      AppendSymbols(text, scratch.tokens);
      MergeToHalves(merges_, scratch);
      if (scratch.tokens.size() == 2) halves_[id] = {scratch.tokens[0], scratch.tokens[1]};
    }
  }

  void Encode(ModelScratch& scratch) const override {
    Buffer<Token>& tokens = scratch.tokens;
    const size_t first = tokens.size();
    for (Word& word : scratch.words) {
      AppendSymbols(scratch.TextOf(word), tokens);
      word.tokens_end = tokens.size();
    }
    MergeWords(merges_, first, scratch);

    // The final tokens are written after the merged ones, and then moved over them.
    const size_t merged = tokens.size();
    size_t index = first;
    for (Word& word : scratch.words) {
      for (const size_t word_start = tokens.size(); index < word.tokens_end; ++index) {
        AppendFinal(scratch.TextOf(word), tokens[index], word_start, tokens);
      }
      word.tokens_end = first + tokens.size() - merged;
    }
    tokens.resize(std::copy(tokens.begin() + merged, tokens.end(), tokens.begin() + first) -
                  tokens.begin());
  }

  CutRules RulesFor(Cuts cuts) const override {
    return {CutsBetweenPieces(cuts, vocabulary_, unknowns_.byte_fallback)};
  }

  Seams OpenSeams() const override {
    return unknowns_.byte_fallback ? SeamsBetweenPieces(vocabulary_) : Seams();
  }

  double most_sampling() const override { return 1; }

 private:
  static constexpr int32_t kFirstCharacterId = kMostIds;

  int32_t NextSymbol(const char*& cursor) const {
    const char* start = cursor;
    const int32_t id = characters_.Next(cursor);
    return id != kNoPiece ? id : kFirstCharacterId + static_cast<int32_t>(DecodeUtf8(start));
  }

  void AppendSymbols(std::string_view word, Buffer<Token>& tokens) const {
    for (const char* cursor = word.data(); cursor < word.data() + word.size();) {
      const auto begin = static_cast<uint32_t>(cursor - word.data());
      PieceTrie::Prefix symbol;
      if (user_symbols_) symbol = user_symbols_->Longest(word.substr(begin));
      cursor += symbol.length;
      if (symbol.length == 0) symbol.id = NextSymbol(cursor);
      tokens.push_back({symbol.id, {begin, static_cast<uint32_t>(cursor - word.data())}});
    }
  }

  bool IsMergeable(int32_t id) const {
    return id >= kFirstCharacterId || kinds_[id] == PieceKind::kNormal ||
           kinds_[id] == PieceKind::kUnused;
  }

  std::optional<int32_t> SymbolOf(std::string_view text) const {
    const char* cursor = text.data();
    std::optional<int32_t> id = NextSymbol(cursor);
    if (cursor != text.data() + text.size()) id = vocabulary_.Find(text);
    return id && IsMergeable(*id) ? id : std::nullopt;
  }

  std::vector<Merge> MergesOf(std::span<const double> scores) const {
    const std::vector<uint32_t> ranks = RanksOf(scores);
    std::vector<Merge> merges;
    merges.reserve(2 * scores.size());
    for (const auto& [text, id] : vocabulary_.entries()) {
      if (!IsMergeable(id)) continue;
      for (size_t cut = 1; cut < text.size(); ++cut) {
        if (IsContinuationByte(text[cut])) continue;
        const std::optional<int32_t> left = SymbolOf(text.substr(0, cut));
        const std::optional<int32_t> right = left ? SymbolOf(text.substr(cut)) : std::nullopt;
        if (right) merges.push_back({*left, *right, id, ranks[id]});
      }
    }
    return merges;
  }

  // Appends `token` as the caller sees it, to the word whose tokens start at `first`.
  void AppendFinal(std::string_view word, Token token, size_t first, Buffer<Token>& tokens) const {
    if (token.id < kFirstCharacterId) {
      const auto halves = halves_.find(token.id);
      if (halves == halves_.end()) return tokens.push_back(token);
      for (Token half : halves->second) {
        half.span = {token.span.begin + half.span.begin, token.span.begin + half.span.end};
        AppendFinal(word, half, first, tokens);
      }
    } else if (unknowns_.byte_fallback) {
      AppendByteTokens(word, token.span, byte_ids_, tokens);
    } else if (tokens.size() > first && tokens.back().id == *unknowns_.id) {
      tokens.back().span.end = token.span.end;
    } else {
      tokens.push_back({*unknowns_.id, token.span});
    }
  }

  const Vocabulary& vocabulary_;
  std::vector<PieceKind> kinds_;
  CharacterIds characters_;
  MergeTable merges_;
  std::optional<PieceTrie> user_symbols_;
  std::map<int32_t, std::array<Token, 2>> halves_;  // An unused piece is split again into these.
  Unknowns unknowns_;
  std::array<int32_t, 256> byte_ids_;
};

}  // namespace

ModelPtr BpeModel(const Vocabulary& vocabulary, std::span<const Merge> merges,
                  const BpeSettings& settings) {
  return std::make_unique<Bpe>(vocabulary, merges, settings);
}

ModelPtr SentencePieceBpeModel(const Vocabulary& vocabulary, std::span<const double> scores,
                               std::span<const PieceKind> kinds, Unknowns unknowns) {
  return std::make_unique<SentencePieceBpe>(vocabulary, scores, kinds, unknowns);
}

}  // namespace textmill::tokenize
