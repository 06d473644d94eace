// What all findings share: a count, and example rows.
#ifndef TEXTMILL_SRC_PROFILE_FINDINGS_FINDING_H_
#define TEXTMILL_SRC_PROFILE_FINDINGS_FINDING_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "core/json_writer.h"
#include "profile/findings/rows.h"
#include "textmill/options.h"
#include "textmill/ratio.h"

namespace textmill::findings {

// Where in a text the point of an example is, or npos.
using Locator = std::function<size_t(std::string_view)>;

// At most about 200 bytes of `text`, around `focus`, with an ellipsis for what is left out.
std::string Excerpt(std::string_view text, size_t focus = 0);

// An open JSON object with a row's number, place, texts and label. The caller may add to it.
JsonWriter BeginExample(const Rows& rows, size_t row, const Locator& locate = {});

class Finding {
 public:
  explicit Finding(int64_t most_examples) : most_examples_(most_examples) {}

  bool wants_example() const { return examples_.size() < most_examples_; }
  void AddExample(JsonWriter& example) { examples_.push_back(example.EndObject().Finish()); }
  void AddExample(std::string example) { examples_.push_back(std::move(example)); }

  // Counts a row, which may also serve as an example.
  void AddRow(const Rows& rows, size_t row, const Locator& locate = {});

  // Opens the object `name` and writes "count", "total" and "share". The caller may add to it.
  JsonWriter& Begin(JsonWriter& json, std::string_view name, int64_t total) const;
  // Writes "examples" and closes the object.
  void End(JsonWriter& json) const;

  int64_t count = 0;

 private:
  size_t most_examples_;
  Strings examples_;
};

using internal::RatioOrZero;

}  // namespace textmill::findings

#endif  // TEXTMILL_SRC_PROFILE_FINDINGS_FINDING_H_
