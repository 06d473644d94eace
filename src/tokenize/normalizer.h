// The steps that rewrite a text before it is split into words.
#ifndef TEXTMILL_SRC_TOKENIZE_NORMALIZER_H_
#define TEXTMILL_SRC_TOKENIZE_NORMALIZER_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "textmill/buffer.h"
#include "tokenize/cut_rules.h"
#include "tokenize/pattern.h"
#include "tokenize/text.h"

namespace textmill::tokenize {

// A character of a decomposed text.
struct DecomposedCharacter {
  char32_t c;
  uint32_t replaces;  // How many characters of the source it stands for.
  uint8_t combining_class;
};

struct NormalizerScratch {
  TextWriter writers[2];
  Buffer<DecomposedCharacter> characters;
  Buffer<DecomposedCharacter> sorted;
};

class Normalizer {
 public:
  // How a step depends on what is around a character.
  enum class Reach {
    kBertSafe,    // Never on a neighbour that is white space or punctuation, which it keeps.
    kNeighbours,  // On its neighbours.
    kEnds,        // On where the text starts or ends.
  };

  // Text with none of the traits of `trigger` stays as it is.
  Normalizer(Traits trigger, Reach reach) : trigger_(trigger), reach_(reach) {}
  virtual ~Normalizer() = default;

  // `text` is not empty. The result is a part of it, or lives in `writer`.
  virtual Text Apply(const Text& text, TextWriter& writer, NormalizerScratch& scratch) const = 0;

  virtual Cuts safe_cuts() const { return Cuts::All(); }
  virtual bool bears_seam_cuts() const { return false; }
  Traits trigger() const { return trigger_; }
  Reach reach() const { return reach_; }

 private:
  Traits trigger_;
  Reach reach_;
};

using NormalizerPtr = std::unique_ptr<const Normalizer>;
using Normalizers = std::vector<NormalizerPtr>;

struct BertSteps {
  bool clean = true;
  bool space_out_ideographs = true;
  bool strip_accents = true;
  bool lowercase = true;
};

void AddBertNormalizers(const BertSteps& steps, Normalizers& out);
NormalizerPtr LowercaseNormalizer();
NormalizerPtr StripMarksNormalizer();
NormalizerPtr NmtNormalizer();
NormalizerPtr UnicodeFormNormalizer(bool compatible, bool composed);
NormalizerPtr StripNormalizer(bool left, bool right);
NormalizerPtr PrependNormalizer(std::string prefix);
NormalizerPtr ReplaceNormalizer(PatternPtr pattern, std::string content);

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_NORMALIZER_H_
