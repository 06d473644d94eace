#ifndef TEXTMILL_SRC_TOKENIZE_SEQUENCES_H_
#define TEXTMILL_SRC_TOKENIZE_SEQUENCES_H_

#include <cstddef>
#include <cstdint>

#include "textmill/buffer.h"
#include "tokenize/text.h"

namespace textmill::tokenize {

// Where a token came from.
struct Place {
  Span span;
  int32_t word;
};

// Some tokens of one text. `places` is null unless offsets were asked for.
struct TokenRun {
  const int32_t* ids = nullptr;
  const Place* places = nullptr;
  size_t size = 0;

  TokenRun Slice(size_t begin, size_t count) const {
    return {ids + begin, places ? places + begin : nullptr, count};
  }
};

// The tokens of many texts, end to end, without special tokens.
struct Sequences {
  Buffer<int32_t> ids;
  Buffer<Place> places;
  Buffer<size_t> ends;

  size_t BeginOf(size_t text) const { return text == 0 ? 0 : ends[text - 1]; }
  TokenRun operator[](size_t text) const {
    const TokenRun all{ids.data(), places.empty() ? nullptr : places.data()};
    return all.Slice(BeginOf(text), ends[text] - BeginOf(text));
  }
  void clear() {
    ids.clear();
    places.clear();
    ends.clear();
  }
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_SEQUENCES_H_
