// Byte-pair merging: again and again, join the neighbours of lowest rank, leftmost first.
#ifndef TEXTMILL_SRC_TOKENIZE_BPE_MERGER_H_
#define TEXTMILL_SRC_TOKENIZE_BPE_MERGER_H_

#include <cstddef>
#include <span>

#include "tokenize/merge_table.h"
#include "tokenize/model.h"

namespace textmill::tokenize {

// Merges the tokens of each of scratch.words in place, and moves its `tokens_end`. The first word's
// start at `first`. A word takes n log n steps.
void MergeWords(const MergeTable& table, size_t first, ModelScratch& scratch);

// Merges all of scratch.tokens as one word, but stops at two.
void MergeToHalves(const MergeTable& table, ModelScratch& scratch);

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_BPE_MERGER_H_
