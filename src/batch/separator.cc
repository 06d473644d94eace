#include "batch/separator.h"

#include <algorithm>
#include <string_view>

#include "batch/label_list.h"
#include "core/status.h"
#include "textmill/encoder.h"
#include "unicode/utf8_codec.h"

namespace textmill {

absl::StatusOr<Separator> Separator::Create(const Tokenizer& tokenizer, const std::string& text,
                                            bool split_special_tokens) {
  const auto refusal = [&](std::string_view why) {
    return InvalidArgument("the \"pair_separator\" ", Quote(text), why);
  };
  const auto encode = [&](std::string_view probe,
                          bool split) -> absl::StatusOr<std::vector<int32_t>> {
    TEXTMILL_ASSIGN_OR_RETURN(
        const Encoder encoder,
        Encoder::Create(tokenizer, {.add_special_tokens = false, .split_special_tokens = split}));
    return encoder.Encode(probe);
  };
  if (!IsValidUtf8(text)) return refusal(" is not UTF-8");
  const std::string_view token = WithoutOuterSpace(text);
  const std::optional<int32_t> id = tokenizer.TokenToId(token);
  const std::string between_letters = Concat('a', text, 'a');
  TEXTMILL_ASSIGN_OR_RETURN(std::vector<int32_t> ids, encode(between_letters, false));
  if (!id || std::ranges::count(ids, *id) != 1) {
    return refusal(" is not a token that the model finds in a text");
  }
  Separator separator{text, *id};
  if (!split_special_tokens) return separator;

  TEXTMILL_ASSIGN_OR_RETURN(ids, encode(between_letters, true));
  separator.is_split = std::ranges::count(ids, *id) == 0;
  if (separator.is_split) return separator;
  // Whole separators keep the two halves of this one apart, and from counting as a word's start.
  const size_t half = ValidCharLength(token);
  if (half == token.size()) return refusal(" is one character, so it cannot also be plain text");
  TEXTMILL_ASSIGN_OR_RETURN(
      ids, encode(Concat(token, token.substr(0, half), token, token.substr(half)), true));
  std::remove_copy(std::ranges::find(ids, *id), ids.end(), std::back_inserter(separator.spelling),
                   *id);
  return separator;
}

}  // namespace textmill
