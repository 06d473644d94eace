#ifndef TEXTMILL_ROW_OPTIONS_H_
#define TEXTMILL_ROW_OPTIONS_H_

#include <string>

#include "textmill/dataset.h"
#include "textmill/labels.h"
#include "textmill/options.h"

namespace textmill {

// What a Loader or Prepare() takes from each row of a dataset.
struct RowOptions {
  Strings text;
  std::string text_separator = " ";
  LabelOptions labels;
  Strings keep;
  Strings keep_int;
  bool keep_text = false;
  BadRows bad_rows = BadRows::kError;  // A row with a bad label is a bad row too.
  ReadOptions read;

  void Describe(OptionSet& set) {
    set.Add("text", &text,
            "The columns of text, by name or by position from 1; several are joined. By default "
            "the only column, or the one called \"text\".");
    set.Add("text_separator", &text_separator, "What goes between joined columns of text.");
    labels.Describe(set);
    set.Add("keep", &keep, "Columns of numbers to pass through as float64. An empty cell is NaN.");
    set.Add("keep_int", &keep_int, "Columns of whole numbers, such as ids, to pass as int64.");
    set.Add("keep_text", &keep_text, "Also give the text that was tokenized, after any cleaning.");
    DescribeBadRows(set, &bad_rows);
    read.Describe(set);
  }
};

}  // namespace textmill

#endif  // TEXTMILL_ROW_OPTIONS_H_
