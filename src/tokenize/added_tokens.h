// Tokens that are found in the text before anything else, and are never split.
#ifndef TEXTMILL_SRC_TOKENIZE_ADDED_TOKENS_H_
#define TEXTMILL_SRC_TOKENIZE_ADDED_TOKENS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "tokenize/cut_scanner.h"
#include "tokenize/piece_trie.h"

namespace textmill::tokenize {

struct AddedToken {
  std::string content;
  int32_t id = -1;
  bool special = false;
  bool normalized = false;  // It is looked for in the normalized text.
  bool single_word = false;
  bool lstrip = false;
  bool rstrip = false;
};

class AddedTokenFinder {
 public:
  static constexpr int32_t kPlainText = -1;

  // Bytes [begin, end) are the token `id`, or plain text.
  using Visit = absl::FunctionRef<void(size_t begin, size_t end, int32_t id)>;

  explicit AddedTokenFinder(std::vector<AddedToken> tokens = {});

  bool empty() const { return tokens_.empty(); }

  bool all_special() const {
    return std::ranges::all_of(tokens_, [](const AddedToken& token) { return token.special; });
  }

  // False only if `text` has no token.
  bool MayOccurIn(std::string_view text) const {
    return !empty() && NextCandidate(text, 0) < text.size();
  }

  // Visits the tokens of `text`, leftmost and longest first, and the text between them.
  void Split(std::string_view text, bool skip_special, Visit visit) const;

 private:
  size_t NextCandidate(std::string_view text, size_t from) const;

  std::vector<AddedToken> tokens_;
  PieceTrie trie_;
  ByteSet first_bytes_;
  ByteSet second_bytes_;
  bool one_first_byte_ = true;
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_ADDED_TOKENS_H_
