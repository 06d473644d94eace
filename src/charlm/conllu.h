// What CoNLL-U shares with Stanza's JSON, which has the same ids and MISC items.
#ifndef TEXTMILL_SRC_CHARLM_CONLLU_H_
#define TEXTMILL_SRC_CHARLM_CONLLU_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "charlm/corpus_builder.h"

namespace textmill::charlm {

// Nothing unless `text` is digits alone.
std::optional<int64_t> ParseCount(std::string_view text);

// 3, the range 3-4, or the empty node 3.1.
struct WordId {
  int64_t first = 0;
  int64_t last = 0;
  bool is_empty_node = false;
};
std::optional<WordId> ParseWordId(std::string_view text);

// The tag among the items of a MISC field. The key "ner" wins over "name", in any letter case.
std::optional<std::string_view> TagInMisc(std::string_view misc, bool or_name = true);

// Adds the tokens of one sentence after another. A range is a token, and the words in it are none.
class RangeReader {
 public:
  explicit RangeReader(CorpusBuilder& builder) : builder_(builder) {}

  // A range that is not `labelled` takes the tags of its first word.
  absl::Status Add(const WordId& id, std::string_view word, std::span<const std::string_view> tags,
                   bool labelled, int64_t line);
  absl::Status EndSentence();

  bool saw_label() const { return saw_label_; }

 private:
  CorpusBuilder& builder_;
  // The words of the open range that are still to come.
  int64_t range_next_ = 1;
  int64_t range_end_ = 0;
  std::optional<std::string> waiting_word_;
  int64_t waiting_line_ = 0;
  bool saw_label_ = false;
};

}  // namespace textmill::charlm

#endif  // TEXTMILL_SRC_CHARLM_CONLLU_H_
