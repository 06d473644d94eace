// The step that turns words into tokens.
#ifndef TEXTMILL_SRC_TOKENIZE_MODEL_H_
#define TEXTMILL_SRC_TOKENIZE_MODEL_H_

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "textmill/buffer.h"
#include "textmill/random.h"
#include "tokenize/cut_rules.h"
#include "tokenize/text.h"
#include "tokenize/vocabulary.h"

namespace textmill::tokenize {

struct Token {
  // Stands for a word that has no token, so that later words keep their numbers.
  static constexpr int32_t kNothing = 0xFFFFFF;

  int32_t id;
  Span span;  // A model gives bytes of its word; the pipeline turns them into the caller's.
  uint32_t starts_word = 0;  // Not a bool, whose padding makes copies stall.
};

// Draws subwords at random. SplitMix64, so that the draws are the same everywhere.
struct Sampler {
  double strength = 0;
  uint64_t state = 0;

  uint64_t Next() { return LazyPermutation::Mix(std::exchange(state, state + 0x9E3779B97F4A7C15)); }
  double Uniform() { return static_cast<double>(Next() >> 11) * 0x1p-53; }
};

// sentencepiece's Unigram sums a whole row's scores in a float, so the best split of a word depends
// on the rounding of all before it. This is that sum, and what the cache needs in order to tell
// whether a split still holds.
struct RunningScore {
  float sum = 0;
  // Encode for the cache: ignore and keep `sum`, set each word's `exponent_limit`, and give a run
  // of n unknown characters the id `vocabulary size + n`.
  bool for_cache = false;
};

// A word that waits for the model, which sets the last two fields.
struct Word {
  size_t begin = 0;  // In the queued text.
  size_t end = 0;
  bool continues = false;  // As in Text.
  // The split holds while the running score after it has a lower biased exponent than this.
  uint8_t exponent_limit = 0;
  size_t tokens_end = 0;
};

// What each id adds to the running score. Empty if the model has none.
struct PieceScores {
  std::span<const double> exact;
  std::span<const float> floats;  // NaN where a float is not exact; then a 0, and a last NaN.
};

struct ModelScratch {
  Buffer<char> text;
  Buffer<Span> origins;  // Of the text, if offsets were asked for.
  Buffer<Word> words;
  Buffer<Token> tokens;
  Buffer<uint64_t> memory;  // Each model lays out its own arrays here.
  Sampler sampler;
  RunningScore score;

  std::string_view TextOf(const Word& word) const {
    return {text.data() + word.begin, word.end - word.begin};
  }
  void ClearWords() {
    text.clear();
    origins.clear();
    words.clear();
  }
  void Clear() {
    ClearWords();
    tokens.clear();
  }

  // Makes room for arrays of `count` elements, of `bytes_each` together.
  void Prepare(size_t count, size_t bytes_each) {
    memory.clear();
    memory.reserve((count * bytes_each + 64) / sizeof(uint64_t));
  }
  template <class T>
  T* Take(size_t count) {
    void* start = memory.end();
    memory.resize(memory.size() + (count * sizeof(T) + sizeof(uint64_t) - 1) / sizeof(uint64_t));
    return new (start) T[count];
  }
};

class Model {
 public:
  virtual ~Model() = default;

  // Appends the tokens of scratch.words, of which none is empty, to scratch.tokens. With many words
  // at once, a model can wait for the cache misses of all at the same time.
  virtual void Encode(ModelScratch& scratch) const = 0;

  // Those of `cuts` at which a word may be cut.
  virtual CutRules RulesFor(Cuts /*cuts*/) const { return {}; }
  virtual Seams OpenSeams() const { return {}; }
  virtual PieceScores running_scores() const { return {}; }
  // The highest value of the sampling option; 0 if the model cannot sample.
  virtual double most_sampling() const { return 0; }
};

class WordByWordModel : public Model {
 public:
  void Encode(ModelScratch& scratch) const final {
    for (Word& word : scratch.words) {
      EncodeWord(word, scratch);
      word.tokens_end = scratch.tokens.size();
    }
  }

 private:
  virtual void EncodeWord(Word& word, ModelScratch& scratch) const = 0;
};

// A model borrows its vocabulary.
using ModelPtr = std::unique_ptr<const Model>;

ModelPtr WordPieceModel(const Vocabulary& vocabulary, int32_t unk_id, std::string_view prefix,
                        size_t longest_word);

// What a piece of a .model file is. The values are the file's.
enum class PieceKind : uint8_t { kNormal = 1, kUnknown, kControl, kUserDefined, kUnused, kByte };

// How a model writes what its vocabulary lacks.
struct Unknowns {
  std::optional<int32_t> id;
  bool byte_fallback = false;
  bool fuse = true;
};

// `kinds` is empty for a tokenizer.json. For a .model it is given, and the result is
// sentencepiece's.
ModelPtr UnigramModel(const Vocabulary& vocabulary, std::vector<double> scores,
                      std::span<const PieceKind> kinds, Unknowns unknowns);

inline constexpr size_t kMostMerges = size_t{1} << 26;

struct Merge {
  int32_t left;
  int32_t right;
  int32_t result;
  uint32_t rank;  // The lowest goes first. Below kMostMerges.
};

struct BpeSettings {
  Unknowns unknowns;
  bool byte_level = false;
  bool ignore_merges = false;
};

ModelPtr BpeModel(const Vocabulary& vocabulary, std::span<const Merge> merges,
                  const BpeSettings& settings);
ModelPtr SentencePieceBpeModel(const Vocabulary& vocabulary, std::span<const double> scores,
                               std::span<const PieceKind> kinds, Unknowns unknowns);

// Those of `cuts` that lie in no piece, and before a character that is never unknown.
Cuts CutsBetweenPieces(Cuts cuts, const Vocabulary& vocabulary, bool byte_fallback);

// Appends bytes [begin, end) of `word` as sentencepiece does: only a character's last byte covers
// it.
void AppendByteTokens(std::string_view word, Span span, const std::array<int32_t, 256>& byte_ids,
                      Buffer<Token>& tokens);

// Whether each byte of `text` has an id.
bool HasByteTokens(std::string_view text, const std::array<int32_t, 256>& byte_ids);

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_MODEL_H_
