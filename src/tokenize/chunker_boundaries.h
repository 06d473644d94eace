// Where the paragraphs, sentences, lines and words of a document end.
#ifndef TEXTMILL_SRC_TOKENIZE_CHUNKER_BOUNDARIES_H_
#define TEXTMILL_SRC_TOKENIZE_CHUNKER_BOUNDARIES_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "textmill/buffer.h"

namespace textmill::tokenize {

// An end is the offset after a unit's last character, before any white space. The end of a unit is
// also an end of each smaller one.
class Boundaries {
 public:
  enum Unit { kParagraph, kSentence, kLine, kWord };

  // `text` is valid UTF-8 that does not end with white space. It is borrowed.
  void Find(std::string_view text);

  // The first or last end in (after, limit]. `after` is where a character starts.
  std::optional<size_t> FirstEnd(Unit unit, size_t after, size_t limit) const;
  std::optional<size_t> LastEnd(Unit unit, size_t after, size_t limit) const;

  size_t SkipSpace(size_t offset) const;

  // The start of the grapheme cluster that holds `offset`, given that one starts at `known`.
  size_t ClusterStart(size_t known, size_t offset) const;

  // The first place from `offset` on where an overlap with chunk [begin, end) may start: a word,
  // or a cluster if words are not spaced out there. May be at or past `end`.
  size_t OverlapStart(size_t begin, size_t offset, size_t end) const;

 private:
  void Add(Unit unit, size_t end);
  // Each takes the character at `offset` and what belongs to it, and returns where to go on.
  size_t TakeLineBreaks(size_t offset);
  size_t TakeMarks(size_t offset);
  bool EndsSentence(size_t mark, size_t marks_end, size_t end) const;
  bool EndsSpacedWord(size_t offset) const;

  std::string_view text_;
  // For words, only the ends that no white space shows.
  std::array<Buffer<uint32_t>, kWord + 1> ends_;
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_CHUNKER_BOUNDARIES_H_
