// The parts of a tokenizer.json. Each throws JsonNode::Failure.
#ifndef TEXTMILL_SRC_TOKENIZE_LOAD_JSON_STEPS_H_
#define TEXTMILL_SRC_TOKENIZE_LOAD_JSON_STEPS_H_

#include "tokenize/load/definition.h"
#include "tokenize/load/json_node.h"

namespace textmill::tokenize {

void ReadNormalizer(const JsonNode& node, const TokenizerOptions& options, Pipeline& pipeline);
// Returns whether the model is to see bytes instead of characters.
bool ReadPreTokenizer(const JsonNode& node, Pipeline& pipeline);
void ReadPostProcessor(const JsonNode& node, Definition& definition);
void ReadDecoder(const JsonNode& node, DecoderSteps& decoder);

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_LOAD_JSON_STEPS_H_
