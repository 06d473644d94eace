// The most likely split of a word, for both file formats.
#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>

#include "tokenize/model.h"
#include "tokenize/piece_trie.h"

namespace textmill::tokenize {
namespace {

constexpr double kUnknownPenalty = 10;
constexpr double kImpossible = -std::numeric_limits<double>::infinity();

struct Piece {
  uint32_t from;
  int32_t id;
};

// A place between two characters, with the best path that ends there.
struct Node {
  double score;
  double runner_up;
  Piece last;
  uint32_t next;    // The code of the character after it.
  uint32_t offset;  // In bytes.
  uint32_t index;   // In characters.
};

// How the scores of a path are summed.
enum class Sum { kDouble, kDoubleWithMargin, kFloat };

class Unigram final : public WordByWordModel {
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
    scores_.insert(scores_.begin(), kImpossible);
  }

  void EncodeWord(Word& queued, ModelScratch& scratch) const override {
    const std::string_view word = scratch.TextOf(queued);
    scratch.Prepare(word.size() + 1, sizeof(Node));
    Node* const first = scratch.Take<Node>(word.size() + 1);
    Node* last = first;
    uint32_t index = 0;
    bool after_stranger = false;
    for (const char* cursor = word.data(); cursor < word.data() + word.size(); ++index) {
      const auto offset = static_cast<uint32_t>(cursor - word.data());
      const uint32_t code = trie_.CodeOf(DecodeUtf8(cursor));
      // Characters that are in no piece leave no choice, so a run of them needs one node.
      if (std::exchange(after_stranger, code == PieceTrie::kNoCode) && after_stranger) continue;
      *last++ = {kImpossible, kImpossible, {}, code, offset, index};
    }
    *last = {kImpossible, kImpossible, {}, PieceTrie::kNoCode, static_cast<uint32_t>(word.size()),
             index};
    const std::span<Node> nodes(first, last + 1);

    if (scratch.sampler.strength > 0) {
      DrawPath(nodes, scratch.sampler);
    } else if (!sentencepiece_) {
      FindBestPath<Sum::kDouble>(nodes, 0);
    } else if (scratch.score.for_cache) {
      FindBestPath<Sum::kDoubleWithMargin>(nodes, 0);
      queued.exponent_limit = ExponentLimit(nodes);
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
    // A piece that is unused, or a control, is unknown in text.
    for (char c = 0; c < 0x7F; ++c) {
      if (trie_.Longest(c == ' ' ? kSpaceMark : std::string_view(&c, 1)).length == 0)
        cuts.Set(c, false);
    }
    return {CutsBetweenPieces(cuts, vocabulary_, false), !sentencepiece_};
  }

  PieceScores running_scores() const override {
    return sentencepiece_ ? PieceScores{std::span(scores_).subspan(1), float_scores_}
                          : PieceScores();
  }

  double most_sampling() const override { return 100; }

 private:
  void ScoreAsSentencePiece(std::span<const PieceKind> kinds) {
    float lowest = FLT_MAX;
    float highest = FLT_MIN;
    std::vector<PieceTrie::Entry> entries;
    entries.reserve(scores_.size());
    float_scores_.reserve(scores_.size() + 2);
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
      const auto rounded = static_cast<float>(scores_[id]);
      float_scores_.push_back(rounded == scores_[id] ? rounded : NAN);
    }
    float_scores_.insert(float_scores_.end(), {0, NAN});
  }

  // Calls `visit(end, id, score)` for each piece that starts at `start`, and with an impossible
  // score for each other prefix of one.
  template <class Visit>
  void ForEachPiece(Node* start, Visit visit) const {
    uint32_t node = PieceTrie::kRoot;
    const bool known = trie_.Step(node, start->next);
    const int32_t id = known ? trie_.IdAt(node) : PieceTrie::kNoPiece;
    if (id == PieceTrie::kNoPiece) {
      visit(start + 1, unk_id_, unknown_score_);
      if (!known) return;
    } else {
      visit(start + 1, id, scores_[id + 1]);
    }
    for (Node* end = start + 1; trie_.Step(node, end->next);) {
      visit(++end, trie_.IdAt(node), scores_[trie_.IdAt(node) + 1]);
    }
  }

  // The score of `node`, with those of all but the last unknown character up to `next`.
  template <Sum kSum>
  double AfterAllButLast(const Node& node, const Node& next) const {
    if (node.next != PieceTrie::kNoCode) return node.score;
    std::conditional_t<kSum == Sum::kFloat, float, double> sum = node.score;
    for (uint32_t index = node.index + 1; index < next.index; ++index) {
      sum += static_cast<decltype(sum)>(unknown_score_);
    }
    return sum;
  }

  template <Sum kSum>
  void FindBestPath(std::span<Node> nodes, double score_before) const {
    nodes[0].score = score_before;
    for (uint32_t from = 0; from + 1 < nodes.size(); ++from) {
      const double so_far = AfterAllButLast<kSum>(nodes[from], nodes[from + 1]);
      ForEachPiece(&nodes[from], [&](Node* end, int32_t id, double score) {
        double sum = so_far + score;
        if (kSum == Sum::kFloat && id == unk_id_) sum = static_cast<float>(sum);
        if (kSum == Sum::kDoubleWithMargin) {
          end->runner_up = std::max(end->runner_up, std::min(sum, end->score));
        }
        // Without a branch, which could not be predicted.
        const uint64_t better = -static_cast<uint64_t>(sum > end->score);
        const auto old_piece = std::bit_cast<uint64_t>(end->last);
        end->last = std::bit_cast<Piece>((std::bit_cast<uint64_t>(Piece{from, id}) & better) |
                                         (old_piece & ~better));
        end->score = std::max(end->score, kSum == Sum::kFloat ? static_cast<float>(sum) : sum);
      });
    }
  }

  // Each piece of the best path and of a rival rounds by at most half a unit in the last place.
  static uint8_t ExponentLimit(std::span<const Node> nodes) {
    double margin = -kImpossible;
    size_t roundings = nodes.back().index;
    for (size_t at = nodes.size() - 1; at != 0; at = nodes[at].last.from, ++roundings) {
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
        if (score == kImpossible) return;
        const double term = weight(end, score);
        total = std::max(total, term) + std::log1p(std::exp(-std::abs(total - term)));
      });
    }
    for (Node* start = nodes.data(); start != &nodes.back();) {
      double left = sampler.Uniform();
      Node* chosen = nullptr;
      ForEachPiece(start, [&](Node* end, int32_t id, double score) {
        if (left < 0 || score == kImpossible) return;
        left -= std::exp(weight(end, score) - start->score);
        chosen = end;
        end->last.id = id;
      });
      chosen->last.from = start - nodes.data();
      start = chosen;
    }
  }

  void AppendPath(std::string_view word, std::span<const Node> nodes, ModelScratch& scratch) const {
    Buffer<Token>& tokens = scratch.tokens;
    const size_t first = tokens.size();
    for (size_t end = nodes.size() - 1, from = 0; end != 0; end = from) {
      from = nodes[end].last.from;
      if (nodes[end].last.id != unk_id_) {
        tokens.push_back({nodes[end].last.id, {nodes[from].offset, nodes[end].offset}});
        continue;
      }
      while (from != 0 && nodes[from].last.id == unk_id_) from = nodes[from].last.from;
      const size_t unknown = tokens.size();
      AppendUnknown(word, {nodes[from].offset, nodes[end].offset},
                    nodes[end].index - nodes[from].index, scratch);
      std::reverse(tokens.begin() + unknown, tokens.end());
    }
    std::reverse(tokens.begin() + first, tokens.end());
  }

  void AppendUnknown(std::string_view word, Span span, size_t characters,
                     ModelScratch& scratch) const {
    const std::string_view text = word.substr(span.begin, span.end - span.begin);
    if (sentencepiece_) {
      if (byte_fallback_) return AppendByteTokens(word, span, byte_ids_, scratch.tokens);
      const size_t id = scratch.score.for_cache ? vocabulary_.size() + characters : unk_id_;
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
  std::vector<double> scores_;  // By id + 1, once built, so that no piece has one too.
  std::vector<float> float_scores_;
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
