// Cuts one document. The tokens of the whole say roughly how far a chunk can reach; since a text's
// ends change its tokens, each chunk is then encoded alone, and shortened until it fits.
#ifndef TEXTMILL_SRC_TOKENIZE_CHUNKER_CUTTER_H_
#define TEXTMILL_SRC_TOKENIZE_CHUNKER_CUTTER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "textmill/chunker.h"
#include "tokenize/chunker_boundaries.h"
#include "tokenize/workspace.h"

namespace textmill::tokenize {

class Cutter {
 public:
  struct Chunk {
    size_t begin;
    size_t end;
    size_t tokens;
  };

  // `room` is the budget without special tokens, and is more than the overlap.
  Cutter(const Chunker& chunker, size_t room);

  // `text` is valid UTF-8.
  absl::Status Cut(std::string_view text, absl::FunctionRef<void(const Chunk&)> take);

 private:
  void Encode(size_t begin, size_t end, bool offsets);
  size_t Count(size_t begin, size_t end);
  std::optional<Chunk> Fitting(size_t begin, size_t end, size_t most);

  // These go by the tokens of the whole.
  void FindTokenEnds(size_t begin);
  size_t TokensUpTo(size_t offset) const;
  size_t Reach(size_t offset, size_t tokens) const;

  // The chunk from `begin` to the end of the unit at `fresh`, if it has at most `most` tokens.
  std::optional<Chunk> WholeUnit(Boundaries::Unit unit, size_t begin, size_t fresh, size_t most);
  std::optional<Chunk> Joined(const Chunk& first, const Chunk& second);

  // In these, `fresh` is the first character that no chunk has yet.
  std::optional<Chunk> ChunkAfter(const Chunk& previous, size_t fresh);
  size_t OverlapStart(const Chunk& previous, size_t fresh, size_t most);
  std::optional<Chunk> Fill(size_t begin, size_t fresh, const std::optional<Chunk>& first_word);
  size_t ChooseEnd(size_t fresh, size_t limit);
  size_t EndInsideWord(size_t word, size_t limit) const;

  const Chunker& chunker_;
  const size_t room_;
  const size_t overlap_;
  const WorkspacePool::Lease workspace_;
  std::string_view text_;
  Sequences tokens_;
  Buffer<uint32_t> token_ends_;  // Never falling.
  Boundaries boundaries_;
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_CHUNKER_CUTTER_H_
