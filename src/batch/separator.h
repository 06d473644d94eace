#ifndef TEXTMILL_SRC_BATCH_SEPARATOR_H_
#define TEXTMILL_SRC_BATCH_SEPARATOR_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "textmill/tokenizer.h"

namespace textmill {

// The token between concatenated texts.
struct Separator {
  // InvalidArgument unless `text`, apart from its outer white space, stays one token among others.
  static absl::StatusOr<Separator> Create(const Tokenizer& tokenizer, const std::string& text,
                                          bool split_special_tokens);

  std::string text;
  int32_t id = 0;
  // True if split_special_tokens would take it for plain text. The texts are then encoded apart,
  // as they would be around any special token.
  bool is_split = false;
  // What it becomes within a text, if split_special_tokens asks for plain text and cannot split it.
  std::vector<int32_t> spelling;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_SEPARATOR_H_
