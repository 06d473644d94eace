#include "profile/count_chars.h"

#include <bit>

#include "unicode/simd_targets.h"
#include "unicode/utf8_codec.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "profile/count_chars.cc"
#include <hwy/foreach_target.h>

#include "unicode/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace textmill::HWY_NAMESPACE {

template <size_t kMostLanes>
HWY_INLINE size_t ContinuationBytes(const int8_t* bytes, size_t size) {
  const hn::CappedTag<int8_t, kMostLanes> tag;
  const size_t lanes = hn::Lanes(tag);
  if (size < lanes) {
    if constexpr (kMostLanes > 4) return ContinuationBytes<kMostLanes / 4>(bytes, size);
    size_t count = 0;
    for (size_t i = 0; i < size; ++i) count += IsContinuationByte(static_cast<char>(bytes[i]));
    return count;
  }
  const auto found = [&](size_t at) {
    return hn::Lt(hn::LoadU(tag, bytes + at), hn::Set(tag, -64));
  };
  size_t count = 0;
  size_t at = 0;
  for (; at + lanes < size; at += lanes) count += hn::CountTrue(tag, found(at));
  // The last vector overlaps the one before it.
  const auto counted = hn::FirstN(tag, at + lanes - size);
  return count + hn::CountTrue(tag, hn::AndNot(counted, found(size - lanes)));
}

size_t CountCharsInVectors(std::string_view text) {
  return text.size() -
         ContinuationBytes<kBlockBytes>(reinterpret_cast<const int8_t*>(text.data()), text.size());
}

}  // namespace textmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace textmill {

HWY_EXPORT(CountCharsInVectors);

size_t tally::CountChars(std::string_view text) {
  return HWY_DYNAMIC_DISPATCH(CountCharsInVectors)(text);
}

}  // namespace textmill
#endif
