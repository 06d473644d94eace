// The most likely split of a word, for both file formats.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <limits>
#include <utility>

#include "tokenize/model.h"
#include "tokenize/piece_trie.h"

namespace textmill::tokenize {
namespace {

constexpr double kUnknownPenalty = 10;
constexpr double kImpossible = -std::numeric_limits<double>::infinity();
constexpr char32_t kEndOfWord = 0x110000;

// A place between two characters, with the best path that ends there.
struct Node {
  double score;
  double runner_up;
  uint32_t from;
  int32_t id;
  char32_t next;    // The character after it.
  uint32_t offset;  // In bytes.
};

// How the scores of a path are summed.
enum class Sum { kDouble, kDoubleWithMargin, kFloat };

class Unigram final : public Model {
 public:
  Unigram(const Vocabulary& vocabulary, std::vector<double> scores,
          std::span<const PieceKind> kinds, Unknowns unknowns)
      : vocabulary_(vocabulary),
        scores_(std::move(scores)),
        byte_ids_(vocabulary.ByteIds()),
        unk_id_(*unknowns.id),
        byte_fallback_(unknowns.byte_fallback),
        sentencepiece_(!kinds.empty()) {
    if (sentencepiece_) {
      ScoreAsSentencePiece(kinds);
    } else {
      trie_ = PieceTrie(vocabulary.entries());
      unknown_score_ = std::ranges::min(scores_) - kUnknownPenalty;
    }
  }

  void Encode(std::string_view word, ModelScratch& scratch) const override {
    scratch.Prepare(word.size() + 1, sizeof(Node));
    Node* const first = scratch.Take<Node>(word.size() + 1);
    Node* last = first;
    for (const char* cursor = word.data(); cursor < word.data() + word.size(); ++last) {
      const auto offset = static_cast<uint32_t>(cursor - word.data());
      *last = {kImpossible, kImpossible, 0, 0, DecodeUtf8(cursor), offset};
    }
    *last = {kImpossible, kImpossible, 0, 0, kEndOfWord, static_cast<uint32_t>(word.size())};
    const std::span<Node> nodes(first, last + 1);

    if (scratch.sampler.strength > 0) {
      DrawPath(nodes, scratch.sampler);
    } else if (!sentencepiece_) {
      FindBestPath<Sum::kDouble>(nodes, 0);
    } else if (scratch.score.for_cache) {
      FindBestPath<Sum::kDoubleWithMargin>(nodes, 0);
      scratch.score.exponent_limit = ExponentLimit(nodes);
    } else {
      FindBestPath<Sum::kFloat>(nodes, scratch.score.sum);
      scratch.score.sum = static_cast<float>(last->score);
    }
    AppendPath(word, nodes, scratch);
  }

  CutRules RulesFor(Cuts cuts) const override {
    // Rounding breaks ties, and here nothing makes up for a sum that starts later: only a last
    // character, which has no tie, may go.
    if (!sentencepiece_) cuts = cuts & Cuts::AtPunctuation();
    // The running score's guard assumes that the sum only grows in size.
    if (sentencepiece_ && std::ranges::max(scores_) > 0) return {};
    return {CutsBetweenPieces(cuts, vocabulary_, false), !sentencepiece_};
  }

  std::span<const double> running_scores() const override {
    return sentencepiece_ ? scores_ : std::span<const double>();
  }

  double most_sampling() const override { return 100; }

 private:
  void ScoreAsSentencePiece(std::span<const PieceKind> kinds) {
    float lowest = FLT_MAX;
    float highest = FLT_MIN;
    std::vector<PieceTrie::Entry> entries;
    for (const PieceTrie::Entry& entry : vocabulary_.entries()) {
      const PieceKind kind = kinds[entry.id];
      if (kind == PieceKind::kNormal || kind == PieceKind::kUserDefined) entries.push_back(entry);
      if (kind != PieceKind::kNormal) continue;
      lowest = std::min(lowest, static_cast<float>(scores_[entry.id]));
      highest = std::max(highest, static_cast<float>(scores_[entry.id]));
    }
    trie_ = PieceTrie(entries);
    unknown_score_ = lowest - static_cast<float>(kUnknownPenalty);
    for (const auto& [text, id] : vocabulary_.entries()) {
      if (kinds[id] == PieceKind::kUserDefined) {
        scores_[id] = static_cast<float>(text.size()) * highest - 0.1;
      } else if (kinds[id] != PieceKind::kNormal) {
        // An unknown character scores once, however many byte tokens spell it.
        scores_[id] = IsContinuationByte(ByteOfToken(text).value_or(0)) ? 0 : unknown_score_;
      }
    }
  }

  // Calls `visit(end, id, score)` for each piece that starts at `start`.
  template <class Visit>
  void ForEachPiece(Node* start, Visit visit) const {
    PieceTrie::Cursor cursor;
    const bool known = trie_.Step(cursor, start->next);
    if (cursor.id == PieceTrie::kNoPiece) visit(start + 1, unk_id_, unknown_score_);
    if (!known) return;
    Node* end = start + 1;
    do {
      if (cursor.id != PieceTrie::kNoPiece) visit(end, cursor.id, scores_[cursor.id]);
    } while (end->next != kEndOfWord && trie_.Step(cursor, (end++)->next));
  }

  template <Sum kSum>
  void FindBestPath(std::span<Node> nodes, double score_before) const {
    nodes[0].score = score_before;
    for (uint32_t from = 0; from + 1 < nodes.size(); ++from) {
      const double so_far = nodes[from].score;
      ForEachPiece(&nodes[from], [&](Node* end, int32_t id, double score) {
        double sum = so_far + score;
        if (kSum == Sum::kFloat && id == unk_id_) sum = static_cast<float>(sum);
        if (kSum == Sum::kDoubleWithMargin) {
          end->runner_up = std::max(end->runner_up, std::min(sum, end->score));
        }
        if (sum > end->score) {
          end->score = kSum == Sum::kFloat ? static_cast<float>(sum) : sum;
          end->from = from;
          end->id = id;
        }
      });
    }
  }

  // Each piece of the best path and of a rival rounds by at most half a unit in the last place.
  static uint8_t ExponentLimit(std::span<const Node> nodes) {
    double margin = -kImpossible;
    size_t roundings = nodes.size() - 1;
    for (size_t at = nodes.size() - 1; at != 0; at = nodes[at].from, ++roundings) {
      margin = std::min(margin, nodes[at].score - nodes[at].runner_up);
    }
    constexpr int kExponentOfHalfUnitOne = 151;
    const double most_error = std::clamp(margin / static_cast<double>(roundings), 1e-60, 1e60);
    return std::clamp(kExponentOfHalfUnitOne + std::ilogb(most_error), 0, 255);
  }

  // Draws a path with a chance in proportion to exp(strength * score).
  void DrawPath(std::span<Node> nodes, Sampler& sampler) const {
    const auto weight = [&](const Node* end, double score) {
      return sampler.strength * score + end->score;
    };
    // Here a node's score is the logarithm of the weight of all paths from it to the end.
    nodes.back().score = 0;
    for (size_t at = nodes.size() - 1; at-- > 0;) {
      double& total = nodes[at].score;
      ForEachPiece(&nodes[at], [&](Node* end, int32_t, double score) {
        const double term = weight(end, score);
        total = std::max(total, term) + std::log1p(std::exp(-std::abs(total - term)));
      });
    }
    for (Node* start = nodes.data(); start != &nodes.back();) {
      double left = sampler.Uniform();
      Node* chosen = nullptr;
      ForEachPiece(start, [&](Node* end, int32_t id, double score) {
        if (left < 0) return;
        left -= std::exp(weight(end, score) - start->score);
        chosen = end;
        end->id = id;
      });
      chosen->from = start - nodes.data();
      start = chosen;
    }
  }

  void AppendPath(std::string_view word, std::span<const Node> nodes, ModelScratch& scratch) const {
    Buffer<Token>& tokens = scratch.tokens;
    const size_t first = tokens.size();
    for (size_t end = nodes.size() - 1, from = 0; end != 0; end = from) {
      from = nodes[end].from;
      if (nodes[end].id != unk_id_) {
        tokens.push_back({nodes[end].id, {nodes[from].offset, nodes[end].offset}});
        continue;
      }
      while (from != 0 && nodes[from].id == unk_id_) from = nodes[from].from;
      const size_t unknown = tokens.size();
      AppendUnknown(word, {nodes[from].offset, nodes[end].offset}, end - from, scratch);
      std::reverse(tokens.begin() + unknown, tokens.end());
    }
    std::reverse(tokens.begin() + first, tokens.end());
  }

  void AppendUnknown(std::string_view word, Span span, size_t characters,
                     ModelScratch& scratch) const {
    const std::string_view text = word.substr(span.begin, span.end - span.begin);
    if (sentencepiece_) {
      if (byte_fallback_) return AppendByteTokens(word, span, byte_ids_, scratch.tokens);
      const size_t id = scratch.score.for_cache ? scores_.size() + characters : unk_id_;
      scratch.tokens.push_back({static_cast<int32_t>(id), span});
    } else if (const std::optional<int32_t> id = vocabulary_.Find(text)) {
      scratch.tokens.push_back({*id, span});
    } else if (byte_fallback_ && HasByteTokens(text, byte_ids_)) {
      for (const uint8_t byte : text) scratch.tokens.push_back({byte_ids_[byte], span});
    } else {
      scratch.tokens.push_back({unk_id_, span});
    }
  }

  const Vocabulary& vocabulary_;
  PieceTrie trie_;
  std::vector<double> scores_;
  std::array<int32_t, 256> byte_ids_;
  double unknown_score_ = 0;
  int32_t unk_id_;
  bool byte_fallback_;
  bool sentencepiece_;
};

}  // namespace

ModelPtr UnigramModel(const Vocabulary& vocabulary, std::vector<double> scores,
                      std::span<const PieceKind> kinds, Unknowns unknowns) {
  return std::make_unique<Unigram>(vocabulary, std::move(scores), kinds, unknowns);
}

}  // namespace textmill::tokenize
