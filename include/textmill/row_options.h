#ifndef TEXTMILL_ROW_OPTIONS_H_
#define TEXTMILL_ROW_OPTIONS_H_

#include "textmill/labels.h"
#include "textmill/options.h"
#include "textmill/reader.h"

namespace textmill {

// What a Loader or Prepare() takes from each row of a dataset. A bad label makes a bad row.
struct RowOptions : ReaderOptions {
  LabelOptions labels;
  Strings keep;
  Strings keep_int;
  bool keep_text = false;

  void Describe(OptionSet& set) {
    ReaderOptions::Describe(set);
    labels.Describe(set);
    set.Add("keep", &keep, "Columns of numbers to pass through as float64. An empty cell is NaN.");
    set.Add("keep_int", &keep_int, "Columns of whole numbers, such as ids, to pass as int64.");
    set.Add("keep_text", &keep_text, "Also give the text that was tokenized, after any cleaning.");
  }
};

}  // namespace textmill

#endif  // TEXTMILL_ROW_OPTIONS_H_
