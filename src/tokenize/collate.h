// Turns rows of tokens into the tensors of a Batch.
#ifndef TEXTMILL_SRC_TOKENIZE_COLLATE_H_
#define TEXTMILL_SRC_TOKENIZE_COLLATE_H_

#include <cstdint>
#include <span>

#include "absl/status/status.h"
#include "textmill/batch.h"
#include "textmill/encoder.h"

namespace textmill {

// Whether batches can be made with these options for this model.
absl::Status CheckEncodeOptions(const EncodeOptions& options, const TokenizerInfo& info);

// `rows` hold their special tokens already, which are kept when a row is cut.
Batch CollateTokens(std::span<const std::span<const int32_t>> rows, const EncodeOptions& options,
                    const TokenizerInfo& info);

}  // namespace textmill

#endif  // TEXTMILL_SRC_TOKENIZE_COLLATE_H_
