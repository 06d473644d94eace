#ifndef TEXTMILL_TESTS_SUPPORT_CHUNK_PROPERTIES_H_
#define TEXTMILL_TESTS_SUPPORT_CHUNK_PROPERTIES_H_

#include <string_view>

#include "textmill/chunker.h"

namespace textmill {

// Chunks `document` and checks all that a chunker promises, with an Encoder as the judge. Returns
// the chunks.
Batch ExpectGoodChunks(const Tokenizer& tokenizer, const ChunkOptions& options,
                       std::string_view document);

}  // namespace textmill

#endif  // TEXTMILL_TESTS_SUPPORT_CHUNK_PROPERTIES_H_
