#ifndef TEXTMILL_PAIRS_H_
#define TEXTMILL_PAIRS_H_

#include <optional>
#include <string>

#include "textmill/options.h"

namespace textmill {

// How the two texts of a row are put into a batch.
enum class PairLayout {
  kTemplate,      // One row, in the tokenizer's template for pairs.
  kTuple,         // Each text alone. The second has the fields of the first, after "pair_".
  kConcatenated,  // One row: the texts with a separator between them, encoded as one string.
};

struct PairOptions {
  Strings pair;
  std::optional<PairLayout> layout;
  std::string separator = "[SEP]";
  bool cut_special_tokens = false;

  void Describe(OptionSet& set) {
    set.Add("pair", &pair,
            "The columns of each row's second text, by name or by position from 1. Several are "
            "joined.");
    set.AddChoice("pair_layout", &layout, {"template", "tuple", "concatenated"},
                  "Put a pair into the tokenizer's template, encode each text alone, or encode "
                  "both as one string with pair_separator between them. By default the template, "
                  "if it keeps the texts apart.");
    set.Add("pair_separator", &separator,
            "What stands between concatenated texts. It must be one token of the model.");
    set.Add("cut_special_tokens", &cut_special_tokens,
            "Cut a long tuple or concatenated row as a whole, as Bicleaner does, so that it may "
            "lose its special tokens and its second text.");
  }
};

}  // namespace textmill

#endif  // TEXTMILL_PAIRS_H_
