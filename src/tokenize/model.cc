#include "tokenize/model.h"

#include <algorithm>

namespace textmill::tokenize {

Cuts CutsBetweenPieces(Cuts cuts, const Vocabulary& vocabulary, bool byte_fallback) {
  if (cuts.empty()) return cuts;
  for (const Vocabulary::Entry& entry : vocabulary.entries()) cuts.KeepWhole(entry.text);
  const std::array<int32_t, 256> byte_ids = vocabulary.ByteIds();
  for (char c = 0; c < 0x7F; ++c) {
    const std::string_view text = c == ' ' ? kSpaceMark : std::string_view(&c, 1);
    if (!vocabulary.Find(text) && !(byte_fallback && HasByteTokens(text, byte_ids))) {
      cuts.Set(c, false);
    }
  }
  return cuts;
}

void AppendByteTokens(std::string_view word, Span span, const std::array<int32_t, 256>& byte_ids,
                      Buffer<Token>& tokens) {
  for (uint32_t offset = span.begin, start = offset; offset < span.end; ++offset) {
    const bool last = offset + 1 == span.end || !IsContinuationByte(word[offset + 1]);
    tokens.push_back(
        {byte_ids[static_cast<uint8_t>(word[offset])], {start, last ? offset + 1 : start}});
    if (last) start = offset + 1;
  }
}

bool HasByteTokens(std::string_view text, const std::array<int32_t, 256>& byte_ids) {
  return std::ranges::all_of(text, [&](uint8_t byte) { return byte_ids[byte] >= 0; });
}

}  // namespace textmill::tokenize
