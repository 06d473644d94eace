#ifndef TEXTMILL_SRC_DATASET_JSON_ROW_H_
#define TEXTMILL_SRC_DATASET_JSON_ROW_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "dataset/table_builder.h"

namespace textmill {

// Reads one JSON object at a time as a row of cells.
class JsonRowParser {
 public:
  // The readable bytes that must follow a row. The first must be white space.
  static constexpr size_t kPadding = 64;

  // A field of a nested object has a path such as "a.b".
  using Visitor = absl::FunctionRef<void(std::string_view path, const Cell& cell)>;

  JsonRowParser();
  ~JsonRowParser();

  // Checks all of `json` and visits its fields. The cells are valid until the next call. Python's
  // NaN is a null, and its Infinity a number.
  absl::Status Parse(std::string_view json, Visitor visit);

 private:
  class Walker;
  std::unique_ptr<Walker> walker_;
};

// `json` with U+FFFD for each \u escape that is half of a surrogate pair. Nothing if it has none.
std::optional<std::string> ReplaceLoneSurrogates(std::string_view json);

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_JSON_ROW_H_
