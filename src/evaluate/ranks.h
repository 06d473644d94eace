#ifndef TEXTMILL_SRC_EVALUATE_RANKS_H_
#define TEXTMILL_SRC_EVALUATE_RANKS_H_

#include <span>

namespace textmill::evaluate {

// Replaces each finite value with its place in sorted order. Equal values share their mean place.
void ReplaceWithRanks(std::span<double> values);

}  // namespace textmill::evaluate

#endif  // TEXTMILL_SRC_EVALUATE_RANKS_H_
