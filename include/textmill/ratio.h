#ifndef TEXTMILL_RATIO_H_
#define TEXTMILL_RATIO_H_

#include <type_traits>

namespace textmill::internal {

template <class Part, class Whole>
double RatioOrZero(Part part, Whole whole) {
  using Real = std::common_type_t<double, Part, Whole>;
  return whole == 0 ? 0 : static_cast<double>(static_cast<Real>(part) / static_cast<Real>(whole));
}

}  // namespace textmill::internal

#endif  // TEXTMILL_RATIO_H_
