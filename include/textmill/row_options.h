#ifndef TEXTMILL_ROW_OPTIONS_H_
#define TEXTMILL_ROW_OPTIONS_H_

#include <optional>
#include <string>

#include "textmill/labels.h"
#include "textmill/options.h"
#include "textmill/pairs.h"
#include "textmill/reader.h"

namespace textmill {

enum class RowPreset { kBicleaner };

// What a Loader or Prepare() takes from each row of a dataset. A bad label or weight makes a
// bad row.
struct RowOptions : ReaderOptions {
  LabelOptions labels;
  Strings keep;
  Strings keep_int;
  bool keep_text = false;
  bool trim = false;
  PairOptions pairs;
  std::optional<std::string> weight;
  std::optional<RowPreset> preset;
  // The options that the preset leaves alone even at their default. Those that are set by name,
  // from JSON or a flag, are added.
  Strings given;

  void Describe(OptionSet& set) {
    ReaderOptions::Describe(set);
    set.Add("trim", &trim, "Drop the white space around each text.");
    pairs.Describe(set);
    labels.Describe(set);
    set.Add("weight", &weight, "The column of sample weights, which must be finite numbers.");
    set.Add("keep", &keep, "Columns of numbers to pass through as float64. An empty cell is NaN.");
    set.Add("keep_int", &keep_int, "Columns of whole numbers, such as ids, to pass as int64.");
    set.Add("keep_text", &keep_text, "Also give the text that was tokenized, after any cleaning.");
    set.AddChoice("preset", &preset, {"bicleaner"},
                  "Give the options that are not set the values that read Bicleaner AI's files and "
                  "give its batches.");
  }
};

}  // namespace textmill

#endif  // TEXTMILL_ROW_OPTIONS_H_
