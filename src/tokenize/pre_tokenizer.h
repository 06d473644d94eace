// The steps that split a normalized text into words.
#ifndef TEXTMILL_SRC_TOKENIZE_PRE_TOKENIZER_H_
#define TEXTMILL_SRC_TOKENIZE_PRE_TOKENIZER_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "tokenize/cut_rules.h"
#include "tokenize/pattern.h"
#include "tokenize/text.h"

namespace textmill::tokenize {

// What the steps so far make of each cut. One that is in neither set is unsafe.
struct CutVerdicts {
  Cuts between_words;
  Cuts undecided;
  bool maybe_between_words = false;  // Whether the undecided ones are depends on the text before.
  bool spaces_are_marks = false;     // What a space has become is no white space.
};

class PreTokenizer {
 public:
  using Next = absl::FunctionRef<void(const Text&)>;

  // Text with none of the traits of `trigger` stays whole.
  explicit PreTokenizer(Traits trigger) : trigger_(trigger) {}
  virtual ~PreTokenizer() = default;

  // Passes each part to `next`. Neither `text` nor a part is empty.
  virtual void Split(const Text& text, TextWriter& writer, Next next) const = 0;

  virtual void Judge(CutVerdicts& verdicts) const = 0;
  virtual bool bears_seam_cuts(bool /*is_last*/) const { return false; }
  Traits trigger() const { return trigger_; }

 private:
  Traits trigger_;
};

using PreTokenizerPtr = std::unique_ptr<const PreTokenizer>;
using PreTokenizers = std::vector<PreTokenizerPtr>;

// What becomes of the matches of a pattern.
enum class Delimiters { kRemoved, kIsolated, kMergedWithPrevious, kMergedWithNext, kContiguous };

PreTokenizerPtr SplitPreTokenizer(PatternPtr pattern, Delimiters delimiters, bool invert = false);

void AddBertPreTokenizers(PreTokenizers& out);

enum class Prefix { kAlways, kFirst, kNever };

// Writes `mark` for each space, and in front unless it is there.
PreTokenizerPtr MarkSpacesPreTokenizer(std::string mark, Prefix prefix, bool split);

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_PRE_TOKENIZER_H_
