#ifndef TEXTMILL_SRC_DATASET_JSON_OBJECT_H_
#define TEXTMILL_SRC_DATASET_JSON_OBJECT_H_

#include "dataset/record_input.h"

namespace textmill {

// Reads on until unread() has all of the object that it starts with, or a fault for the parser to
// name. It parses nothing, so an object past the limits is refused before its values take memory.
absl::Status ReadWholeJsonObject(RecordInput& input);

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_JSON_OBJECT_H_
