#ifndef TEXTMILL_SRC_CHARLM_SUBWORDS_H_
#define TEXTMILL_SRC_CHARLM_SUBWORDS_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "charlm/corpus_data.h"
#include "textmill/encoder.h"

namespace textmill::charlm {

// Tokenizes each sentence as one text, with a space between its words, as a model meets running
// text. Encoding them apart would lose the space that byte-level models mark a word's start with.
class SubwordEncoder {
 public:
  static absl::StatusOr<SubwordEncoder> Create(const Tokenizer& tokenizer, std::string space);

  // How many subwords each sentence has, special tokens aside.
  absl::StatusOr<std::vector<int64_t>> Count(const Sentences& text,
                                             std::span<const uint32_t> sentences,
                                             const Monitor& monitor) const;

  // Adds "input_ids", its companions and "first_pieces". Unless `label_ids` is empty, "labels" has
  // what it gives for the `tags`. The first sentence must be the longest.
  absl::Status AddFields(const Sentences& text, std::span<const uint32_t> sentences,
                         std::span<const uint32_t> tags, std::span<const int32_t> label_ids,
                         Batch& batch) const;

 private:
  SubwordEncoder(Encoder encoder, std::string space)
      : encoder_(std::move(encoder)), space_(std::move(space)) {}

  // Adds where each word ends in its row to `ends`.
  TextField Join(const Sentences& text, std::span<const uint32_t> sentences,
                 std::vector<int64_t>& ends) const;

  Encoder encoder_;
  std::string space_;
};

}  // namespace textmill::charlm

#endif  // TEXTMILL_SRC_CHARLM_SUBWORDS_H_
