#ifndef TEXTMILL_SRC_SENTENCEPIECE_LIBRARY_MODEL_H_
#define TEXTMILL_SRC_SENTENCEPIECE_LIBRARY_MODEL_H_

#include "absl/status/statusor.h"
#include "tokenize/load/sentencepiece_file.h"
#include "tokenize/model.h"

namespace textmill::sentencepiece {

// A model that takes whole rows, which the library normalizes and splits.
absl::StatusOr<tokenize::ModelPtr> LibraryModel(const tokenize::SentencePieceFile& file,
                                                int32_t unk_id);

}  // namespace textmill::sentencepiece

#endif  // TEXTMILL_SRC_SENTENCEPIECE_LIBRARY_MODEL_H_
