#ifndef TEXTMILL_CHUNKER_H_
#define TEXTMILL_CHUNKER_H_

#include <cstdint>
#include <span>
#include <utility>

#include "absl/status/statusor.h"
#include "textmill/batch.h"
#include "textmill/encoder.h"
#include "textmill/export.h"
#include "textmill/monitor.h"
#include "textmill/options.h"
#include "textmill/text_column.h"
#include "textmill/tokenizer.h"

namespace textmill {

enum class ChunkBoundary { kParagraph, kSentence, kWord };

struct ChunkOptions {
  int64_t max_length = 512;
  int64_t overlap = 0;
  ChunkBoundary boundary = ChunkBoundary::kParagraph;
  bool add_special_tokens = true;
  bool split_special_tokens = false;
  OffsetUnit offset_unit = OffsetUnit::kBytes;
  int64_t threads = 1;

  void Describe(OptionSet& set) {
    set.AddRange("max_length", &max_length, 1, EncodeOptions::kLongestRow,
                 "The most tokens in a chunk when it is encoded alone, special tokens included.");
    set.AddRange("overlap", &overlap, 0, EncodeOptions::kLongestRow,
                 "The most tokens that a chunk repeats from the end of the one before it.");
    set.AddChoice("boundary", &boundary, {"paragraph", "sentence", "word"},
                  "The largest part of a text to keep whole. Smaller ones give fuller chunks.");
    set.Add("add_special_tokens", &add_special_tokens,
            "Leave room in each chunk for the model's special tokens, such as [CLS] and [SEP].");
    set.Add("split_special_tokens", &split_special_tokens,
            "Count strings such as [SEP] in the text as plain text.");
    set.AddChoice("offset_unit", &offset_unit, {"bytes", "characters"}, "What ranges count.");
    DescribeThreads(set, &threads);
  }
};

// Cuts documents into chunks that each fit a token budget when they are encoded again. Immutable
// and cheap to copy; threads may share one.
class TEXTMILL_API Chunker {
 public:
  // InvalidArgument if the special tokens and the overlap leave no room for new text.
  static absl::StatusOr<Chunker> Create(Tokenizer tokenizer, const ChunkOptions& options = {});

  // A row for each chunk, in order: the ragged "text", with its offsets in "text_splits", and the
  // int64 fields "ranges" (a start and an end in its document), "source_rows" (the document's row
  // in `texts`) and "lengths" (its tokens, special tokens included). A document of white space
  // alone has no chunk. Counters: "tokens", and "rows_blank" for such documents.
  // InvalidArgument, naming the row and the byte, for text that is not UTF-8 or a character that
  // is over the budget on its own. `row_numbers`, if given, stand for the rows in both places.
  absl::StatusOr<Batch> ChunkBatch(TextColumn texts, const Monitor& monitor = {},
                                   std::span<const int64_t> row_numbers = {}) const;

  const Tokenizer& tokenizer() const { return tokenizer_; }
  const ChunkOptions& options() const { return options_; }

 private:
  Chunker(Tokenizer tokenizer, const ChunkOptions& options)
      : tokenizer_(std::move(tokenizer)), options_(options) {}

  Tokenizer tokenizer_;
  ChunkOptions options_;
};

}  // namespace textmill

#endif  // TEXTMILL_CHUNKER_H_
