#ifndef TEXTMILL_LABELS_H_
#define TEXTMILL_LABELS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "textmill/options.h"

namespace textmill {

// What the field "labels" of a batch holds.
enum class LabelType {
  kClass,      // int64, rows: the place of each label among the classes.
  kClassList,  // float32, rows x classes: 1 for each class that the row lists.
  kInt,        // int64, rows.
  kFloat,      // float32, rows.
  kFloatList,  // float32, rows x the length that all the lists have.
};

// The class or integer label of a flagged row. PyTorch's cross-entropy ignores it.
inline constexpr int64_t kIgnoredLabel = -100;

struct LabelOptions {
  std::optional<std::string> label;
  LabelType label_type = LabelType::kClass;
  Strings classes;
  std::string label_separator = ",";

  void Describe(OptionSet& set) {
    set.Add("label", &label, "The column of labels, by name or by position from 1.");
    set.AddChoice("label_type", &label_type, {"class", "class_list", "int", "float", "float_list"},
                  "What a label is: a class, which is mapped to an id from 0; a list of classes, "
                  "served as a multi-hot row; or a number or list of numbers, served as it is.");
    set.Add("classes", &classes,
            "The classes in the order of their ids; any other label is a bad row. By default the "
            "distinct labels, sorted, by value if all are numbers.");
    set.Add("label_separator", &label_separator,
            "What stands between the items of a list of labels that is not in square brackets.");
  }
};

}  // namespace textmill

#endif  // TEXTMILL_LABELS_H_
