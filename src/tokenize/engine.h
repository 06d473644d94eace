// Encodes rows, whatever the model. Rows are copied into a window, SIMD finds where they may be
// cut, and each chunk's tokens come from the cache or, the first time, from the pipeline.
#ifndef TEXTMILL_SRC_TOKENIZE_ENGINE_H_
#define TEXTMILL_SRC_TOKENIZE_ENGINE_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "textmill/text_column.h"
#include "textmill/tokenizer.h"
#include "tokenize/sequences.h"
#include "tokenize/workspace.h"

namespace textmill::tokenize {

struct Request {
  bool offsets = false;
  bool split_special_tokens = false;
  // A row that has more tokens than this may end anywhere after them.
  size_t enough_tokens = SIZE_MAX;
  double sampling = 0;
};

class Engine {
 public:
  // Adds one sequence. `text` is valid UTF-8 and is read only during the call.
  virtual void AddRow(std::string_view text, uint64_t sampling_seed) = 0;

  // As AddRow() for each of many texts, which need not be valid, with no sampling. Those that are
  // not plain, and their neighbours, go to `add_one`, which returns whether to go on.
  virtual void AddRows(TextColumn texts, absl::FunctionRef<bool(size_t)> add_one) = 0;

  // As AddRow() for each of many short texts that lie end to end, with no sampling. kWordBytes more
  // must be readable after them.
  static constexpr size_t kWordBytes = 32;
  virtual void AddWords(const char* text, std::span<const uint32_t> ends) = 0;

 protected:
  ~Engine() = default;
};

// Puts the vocabulary's own words in the first cache of that kind, once. Vocabularies list common
// words early, and the first word in a bucket is found soonest.
void WarmCache(const Tokenizer::Impl& tokenizer, bool offsets);

// Appends to `out` the tokens of the rows that `feed` adds.
void RunEngine(const Tokenizer::Impl& tokenizer, const Request& request, Workspace& workspace,
               Sequences& out, absl::FunctionRef<void(Engine&)> feed);

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_ENGINE_H_
