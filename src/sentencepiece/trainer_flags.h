#ifndef TEXTMILL_SRC_SENTENCEPIECE_TRAINER_FLAGS_H_
#define TEXTMILL_SRC_SENTENCEPIECE_TRAINER_FLAGS_H_

#include "absl/status/statusor.h"
#include "sentencepiece/library.h"
#include "textmill/sentencepiece.h"

namespace textmill::sentencepiece {

// Checks the options, so that a mistake is found before the text is read.
absl::StatusOr<TrainerFlags> FlagsOf(TrainOptions options);

}  // namespace textmill::sentencepiece

#endif  // TEXTMILL_SRC_SENTENCEPIECE_TRAINER_FLAGS_H_
