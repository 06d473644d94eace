// What the two file formats put around byte-pair merging.
#include <algorithm>
#include <bit>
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

class Bpe final : public Model {
 public:
  Bpe(const Vocabulary& vocabulary, std::span<const Merge> merges, const BpeSettings& settings)
      : vocabulary_(vocabulary),
        characters_(vocabulary),
        merger_(vocabulary, merges),
        settings_(settings),
        fallback_ids_(vocabulary.ByteIds()) {
    for (int byte = 0; byte < 256; ++byte) {
      char spelling[4];
      const char* cursor = spelling;
      EncodeUtf8(CharacterOfByte(byte), spelling);
      byte_level_ids_[byte] = characters_.Next(cursor);
    }
  }

  void Encode(std::string_view word, ModelScratch& scratch) const override {
    Buffer<Token>& tokens = scratch.tokens;
    if (settings_.ignore_merges && scratch.sampler.strength == 0) {
      if (const std::optional<int32_t> id = vocabulary_.Find(Spelling(word, scratch))) {
        return tokens.push_back({*id, {0, static_cast<uint32_t>(word.size())}});
      }
    }
    const size_t first = tokens.size();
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
    merger_.Run(first, scratch);
  }

  CutRules RulesFor(Cuts cuts) const override {
    // Without an unknown token a character may vanish, and others then meet across the cut.
    const bool complete = settings_.unknowns.byte_fallback
                              ? std::ranges::count(fallback_ids_, kNoPiece) == 0
                              : settings_.unknowns.id.has_value();
    if (settings_.byte_level || settings_.ignore_merges || !complete) return {};
    return {CutsBetweenPieces(cuts, vocabulary_, settings_.unknowns.byte_fallback)};
  }

  double most_sampling() const override { return 1; }

 private:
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
  BpeMerger merger_;
  BpeSettings settings_;
  std::array<int32_t, 256> fallback_ids_;
  std::array<int32_t, 256> byte_level_ids_{};
};

// sentencepiece has no list of merges: any two symbols that spell a piece may join, best score
// first. Characters that are no piece take part too, under ids of their own.
class SentencePieceBpe final : public Model {
 public:
  SentencePieceBpe(const Vocabulary& vocabulary, std::span<const double> scores,
                   std::span<const PieceKind> kinds, Unknowns unknowns)
      : vocabulary_(vocabulary),
        kinds_(kinds.begin(), kinds.end()),
        characters_(vocabulary),
        merger_(vocabulary, MergesOf(scores)),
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
      merger_.RunToHalves(scratch);
      if (scratch.tokens.size() == 2) halves_[id] = {scratch.tokens[0], scratch.tokens[1]};
    }
  }

  void Encode(std::string_view word, ModelScratch& scratch) const override {
    Buffer<Token>& tokens = scratch.tokens;
    const size_t first = tokens.size();
    AppendSymbols(word, tokens);
    merger_.Run(first, scratch);

    const size_t merged = tokens.size();
    for (size_t index = first; index < merged; ++index) {
      AppendFinal(word, tokens[index], merged, tokens);
    }
    tokens.resize(std::copy(tokens.begin() + merged, tokens.end(), &tokens[first]) -
                  tokens.begin());
  }

  CutRules RulesFor(Cuts cuts) const override {
    return {CutsBetweenPieces(cuts, vocabulary_, unknowns_.byte_fallback)};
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
    std::vector<Merge> merges;
    for (const auto& [text, id] : vocabulary_.entries()) {
      if (!IsMergeable(id)) continue;
      // The bits of a float, arranged to fall as it rises. Adding zero makes -0 equal to 0.
      const auto bits = std::bit_cast<uint32_t>(static_cast<float>(scores[id]) + 0.0F);
      const uint32_t rank = bits >> 31 ? bits : 0x7FFFFFFF - bits;
      for (size_t cut = 1; cut < text.size(); ++cut) {
        if (IsContinuationByte(text[cut])) continue;
        const std::optional<int32_t> left = SymbolOf(text.substr(0, cut));
        const std::optional<int32_t> right = left ? SymbolOf(text.substr(cut)) : std::nullopt;
        if (right) merges.push_back({*left, *right, id, rank});
      }
    }
    return merges;
  }

  // Appends `token` as the caller sees it, after the `first` tokens that are not final.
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
  BpeMerger merger_;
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
