#include "profile/number_kernels.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "profile/order_key.h"
#include "profile/spelled_number.h"
#include "unicode/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "profile/number_kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace textmill::tally::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Signed, since AVX2 compares no others.
using WordTag = hn::CappedTag<int64_t, 8>;
using Words = hn::Vec<WordTag>;

HWY_INLINE Words All(uint64_t word) { return hn::Set(WordTag(), static_cast<int64_t>(word)); }
HWY_INLINE Words LoadWords(const uint64_t* at) {
  return hn::LoadU(WordTag(), reinterpret_cast<const int64_t*>(at));
}
HWY_INLINE void StoreWords(Words words, uint64_t* at) {
  hn::StoreU(words, WordTag(), reinterpret_cast<int64_t*>(at));
}
HWY_INLINE uint64_t Total(Words words) { return hn::GetLane(hn::SumOfLanes(WordTag(), words)); }

template <class Lane, class Vector>
HWY_INLINE auto As(Vector vector) {
  return hn::BitCast(hn::Repartition<Lane, WordTag>(), vector);
}

// These shift in zeros.
template <int kBits>
HWY_INLINE Words Down(Words words) {
  return As<int64_t>(hn::ShiftRight<kBits>(As<uint64_t>(words)));
}
HWY_INLINE Words Down(Words words, Words bits) {
  return As<int64_t>(hn::Shr(As<uint64_t>(words), As<uint64_t>(bits)));
}
HWY_INLINE Words Up(Words words, Words bits) {
  return As<int64_t>(hn::Shl(As<uint64_t>(words), As<uint64_t>(bits)));
}

// The products of the low 32 bits.
HWY_INLINE Words Times(Words first, Words second) {
#if HWY_TARGET == HWY_SCALAR
  return All(uint64_t{static_cast<uint32_t>(first.raw)} * static_cast<uint32_t>(second.raw));
#else
  return As<int64_t>(hn::MulEven(As<uint32_t>(first), As<uint32_t>(second)));
#endif
}

#if HWY_TARGET != HWY_SCALAR

// Cells without their signs, as vectors can load them.
struct CellWords {
  static constexpr size_t kLongest = 22;

  uint64_t sizes[kMostCellsAtOnce];  // Doubled, with the sign in the lowest bit.
  uint64_t bytes[3][kMostCellsAtOnce];
  uint64_t factors[kMostCellsAtOnce];  // kFactorsBySize's.
};

// Ten to the number of characters in the second word, and above it likewise for the third.
constexpr std::array<uint64_t, 32> kFactorsBySize = [] {
  std::array<uint64_t, 32> factors{};
  for (size_t size = 0; size <= CellWords::kLongest; ++size) {
    factors[size] = PowersOfTen<uint64_t>()[std::clamp<size_t>(size, 8, 16) - 8] |
                    PowersOfTen<uint64_t>()[std::max<size_t>(size, 16) - 16] << 32;
  }
  return factors;
}();

HWY_INLINE Words EachByte(uint8_t byte) { return All(uint64_t{0x0101010101010101} * byte); }
HWY_INLINE Words Where(hn::Mask<WordTag> mask) { return hn::VecFromMask(WordTag(), mask); }

// The first `count` characters, or all eight, as digits with zeros in front.
HWY_INLINE Words DigitsOf(Words bytes, Words count) {
  const Words unused = hn::And(hn::ShiftLeft<3>(hn::Neg(count)), All(63));
  return Up(hn::Xor(bytes, EachByte('0')), hn::IfThenElseZero(hn::Lt(count, All(8)), unused));
}

// Likewise, but `count` may also be 0 or less.
HWY_INLINE Words DigitsIfAny(Words bytes, Words count) {
  return hn::IfThenElseZero(hn::Gt(count, All(0)), DigitsOf(bytes, count));
}

HWY_INLINE Words OverNine(Words digits) {
  return As<int64_t>(hn::SaturatedSub(As<uint8_t>(digits), As<uint8_t>(EachByte(9))));
}

HWY_INLINE Words ValueOfEight(Words digits) {
  const auto twos =
      hn::ShiftRight<8>(hn::Mul(As<uint16_t>(digits), As<uint16_t>(All(0x0A010A010A010A01))));
  const Words fours = As<int64_t>(
      hn::ShiftRight<16>(hn::Mul(As<uint32_t>(twos), As<uint32_t>(All(0x0064000100640001)))));
  return hn::Add(Times(fours, All(10'000)), Down<32>(fours));
}

// SpelledNumber::ParseAny() for the cells that have any point among their first eight characters,
// and none has more unless kLong. Returns whether only empty ones are left.
template <bool kLong>
HWY_INLINE bool ParseVectors(const CellWords& cells, size_t count, char point, uint64_t* words) {
  const Words zero = All(0);
  Words left = zero;
  for (size_t i = 0; i < count; i += hn::Lanes(WordTag())) {
    const Words size = Down<1>(LoadWords(cells.sizes + i));
    const Words sign = hn::And(LoadWords(cells.sizes + i), All(1));
    const Words head = LoadWords(cells.bytes[0] + i);
    const Words marked = DigitsOf(head, size);
    const Words point_byte = As<int64_t>(
        hn::VecFromMask(hn::Repartition<uint8_t, WordTag>(),
                        hn::Eq(As<uint8_t>(marked), As<uint8_t>(EachByte(point ^ '0')))));
    const Words mark = hn::And(point_byte, EachByte(1));
    const Words no_point = Where(hn::Eq(mark, zero));
    const Words before = hn::AndNot(no_point, hn::Sub(mark, All(1)));
    const Words spaced = hn::AndNot(point_byte, marked);
    const Words digits =
        hn::Or(hn::ShiftLeft<8>(hn::And(before, spaced)), hn::AndNot(before, spaced));
    const Words after = hn::And(hn::Neg(hn::ShiftLeft<8>(mark)), EachByte(1));
    Words scale = As<int64_t>(hn::SumsOf8(As<uint8_t>(after)));
    Words value = ValueOfEight(digits);
    Words wrong = hn::Or(OverNine(digits), hn::And(mark, before));  // Is 0 if all is well.
    if constexpr (kLong) {
      wrong = hn::Or(wrong, Where(hn::Gt(size, All(CellWords::kLongest))));
      const Words past_head = hn::Sub(size, All(8));
      const Words middle = DigitsIfAny(LoadWords(cells.bytes[1] + i), past_head);
      const Words tail = DigitsIfAny(LoadWords(cells.bytes[2] + i), hn::Sub(size, All(16)));
      const Words factors = LoadWords(cells.factors + i);
      const Words high = Times(value, Down<32>(factors));
      value = hn::Add(Times(high, factors), Times(ValueOfEight(middle), Down<32>(factors)));
      value = hn::Add(value, ValueOfEight(tail));
      wrong = hn::Or(wrong, hn::Or(OverNine(middle), OverNine(tail)));
      wrong = hn::Or(wrong, Where(hn::Gt(high, All(999'999'999))));  // Over 17 digits count.
      scale = hn::Add(scale,
                      hn::AndNot(no_point, hn::IfThenElseZero(hn::Gt(past_head, zero), past_head)));
    }
    const Words first = hn::And(head, All(0xFF));
    const auto zero_point = hn::Eq(hn::And(head, All(0xFFFF)), All('0' | point << 8));
    const auto leading_zero =
        hn::AndNot(zero_point, hn::And(hn::Eq(first, All('0')), hn::Gt(size, All(1))));
    const Words empty = Where(hn::Eq(size, zero));
    wrong = hn::Or(wrong, Where(hn::Or(leading_zero, hn::Eq(first, All(point)))));
    wrong = hn::Or(wrong, hn::AndNot(no_point, Where(hn::Eq(scale, zero))));
    const Words flags = hn::Or(sign, All(SpelledNumber::Flags(0, point)));
    const Words word = hn::Or(hn::Or(hn::ShiftLeft<SpelledNumber::kDigitsShift>(value), flags),
                              hn::ShiftLeft<SpelledNumber::kScaleShift>(scale));
    StoreWords(hn::Or(hn::Or(word, empty), hn::Not(Where(hn::Eq(wrong, zero)))), words + i);
    left = hn::Or(left, hn::AndNot(empty, wrong));
  }
  return hn::AllTrue(WordTag(), hn::Eq(left, zero));
}

// Takes a whole number of vectors.
HWY_INLINE bool ParseInVectors(const std::string_view* cells, size_t stride, char point,
                               std::span<uint64_t> words) {
  CellWords loaded;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string_view cell = cells[i * stride];
    const uint64_t negative = uint64_t{*cell.data() == '-'} & uint64_t{!cell.empty()};
    loaded.sizes[i] = 2 * cell.size() - negative;
    std::memcpy(&loaded.bytes[0][i], cell.data() + negative, sizeof(uint64_t));
  }
  uint64_t rounded_up = 0;
  for (size_t i = 0; i < words.size(); ++i) rounded_up |= loaded.sizes[i] / 2 + 7;
  if (rounded_up < 16) return ParseVectors<false>(loaded, words.size(), point, words.data());
  for (size_t i = 0; i < words.size(); ++i) {
    const char* const text = cells[i * stride].data() + loaded.sizes[i] % 2;
    std::memcpy(&loaded.bytes[1][i], text + 8, sizeof(uint64_t));
    std::memcpy(&loaded.bytes[2][i], text + 16, sizeof(uint64_t));
    loaded.factors[i] = kFactorsBySize[loaded.sizes[i] / 2 % 32];
  }
  return ParseVectors<true>(loaded, words.size(), point, words.data());
}

#endif

HWY_FLATTEN bool ParseLoop(const std::string_view* cells, size_t stride, char point,
                           std::span<uint64_t> words) {
  size_t taken = 0;
  bool done = true;
#if HWY_TARGET != HWY_SCALAR
  taken = words.size() - words.size() % hn::Lanes(WordTag());
  done = ParseInVectors(cells, stride, point, words.first(taken));
#endif
  std::ranges::fill(words.subspan(taken), SpelledNumber::kNotPlain);
  for (size_t i = done ? taken : 0; i < words.size(); ++i) {
    if (words[i] != SpelledNumber::kNotPlain || cells[i * stride].empty()) continue;
    words[i] = SpelledNumber::ParseAny(cells[i * stride], point);
  }
  return std::ranges::count(words, SpelledNumber::kNotPlain) == 0;
}

// The compiler vectorizes these loops.
HWY_FLATTEN void KeyLoop(std::span<uint64_t> words) {
  constexpr size_t kBlock = 256;
  double divisors[kBlock];
  for (size_t start = 0; start < words.size(); start += kBlock) {
    const std::span block = words.subspan(start, std::min(kBlock, words.size() - start));
    uint64_t all_bits = 0;
    for (const uint64_t word : block) all_bits |= word;
    if (SpelledNumber(all_bits).scale() == 0) {
      for (uint64_t& word : block) word = OrderKey(SpelledNumber(word).Whole());
      continue;
    }
    for (size_t i = 0; i < block.size(); ++i) divisors[i] = SpelledNumber(block[i]).divisor();
    if (SpelledNumber(all_bits).is_short()) {
      for (size_t i = 0; i < block.size(); ++i) {
        block[i] = OrderKey(SpelledNumber(block[i]).Whole() / divisors[i]);
      }
      continue;
    }
    for (size_t i = 0; i < block.size(); ++i) {
      block[i] = OrderKey(SpelledNumber(block[i]).DividedBy(divisors[i]));
    }
  }
}

// Comparing within pairs first shortens the chains that the loop waits for.
WordRange RangeLoop(std::span<const uint64_t> words) {
  const WordTag tag;
  const size_t lanes = hn::Lanes(tag);
  const Words top = All(kKeyOfZero);
  const Words first = hn::Xor(All(words[0]), top);
  Words least = first;
  Words most = first;
  Words varying = All(0);
  size_t at = 0;
  for (; at + 4 * lanes <= words.size(); at += 4 * lanes) {
    const Words a = hn::Xor(LoadWords(&words[at]), top);
    const Words b = hn::Xor(LoadWords(&words[at + lanes]), top);
    const Words c = hn::Xor(LoadWords(&words[at + 2 * lanes]), top);
    const Words d = hn::Xor(LoadWords(&words[at + 3 * lanes]), top);
    least = hn::Min(least, hn::Min(hn::Min(a, b), hn::Min(c, d)));
    most = hn::Max(most, hn::Max(hn::Max(a, b), hn::Max(c, d)));
    varying = hn::Or(varying, hn::Or(hn::Or(hn::Xor(a, first), hn::Xor(b, first)),
                                     hn::Or(hn::Xor(c, first), hn::Xor(d, first))));
  }
  WordRange range{hn::GetLane(hn::MinOfLanes(tag, least)) ^ kKeyOfZero,
                  hn::GetLane(hn::MaxOfLanes(tag, most)) ^ kKeyOfZero, 0};
  uint64_t each[hn::MaxLanes(tag)] = {};
  StoreWords(varying, each);
  for (const uint64_t bits : each) range.varying |= bits;
  for (const uint64_t word : words.subspan(at)) {
    range = {std::min(range.least, word), std::max(range.most, word),
             range.varying | (word ^ words[0])};
  }
  return range;
}

HWY_FLATTEN LimbSums SumLoop(std::span<uint64_t> keys, uint64_t top_exponent) {
  constexpr int kLimbBits = LimbSums::kLimbBits;
  const WordTag tag;
  const Words limb = All((uint64_t{1} << kLimbBits) - 1);
  const Words zero = All(0);
  Words sums[8] = {zero, zero, zero, zero, zero, zero, zero, zero};
  Words left = zero;
  // The last keys go through a whole vector, filled up with zeros.
  const size_t whole_vectors = keys.size() - keys.size() % hn::Lanes(tag);
  uint64_t last[hn::MaxLanes(tag)];
  std::ranges::fill(last, kKeyOfZero);
  std::ranges::copy(keys.subspan(whole_vectors), last);
  for (size_t i = 0; i < keys.size(); i += hn::Lanes(tag)) {
    uint64_t* const at = i < whole_vectors ? &keys[i] : last;
    const Words number = hn::Xor(LoadWords(at), All(kKeyOfZero));
    const Words sign = hn::BroadcastSignBit(number);
    const auto with_sign = [sign](Words words) { return hn::Sub(hn::Xor(words, sign), sign); };
    const Words magnitude = with_sign(number);
    const Words stored = Down<52>(magnitude);
    // The exponent less one, which is the same for subnormal numbers and the least normal ones.
    const Words exponent = hn::Add(stored, hn::VecFromMask(tag, hn::Gt(stored, zero)));
    const Words mantissa =
        hn::ShiftLeft<LimbSums::kExtraBits>(hn::Sub(magnitude, hn::ShiftLeft<52>(exponent)));
    const Words shift = hn::Min(hn::Sub(All(top_exponent - 1), exponent), All(63));
    const Words shifted = Down(mantissa, shift);
    const auto whole = hn::Eq(Up(shifted, shift), mantissa);
    const Words value = hn::IfThenElseZero(whole, shifted);
    const Words rest = hn::IfThenZeroElse(whole, number);
    StoreWords(hn::Xor(rest, All(kKeyOfZero)), at);
    left = hn::Or(left, rest);
    const Words low = hn::And(value, limb);
    const Words middle = hn::And(Down<kLimbBits>(value), limb);
    const Words high = Down<2 * kLimbBits>(value);
    sums[0] = hn::Add(sums[0], with_sign(low));
    sums[1] = hn::Add(sums[1], with_sign(middle));
    sums[2] = hn::Add(sums[2], with_sign(high));
    sums[3] = hn::Add(sums[3], Times(low, low));
    sums[4] = hn::Add(sums[4], Times(low, middle));
    sums[5] = hn::Add(sums[5], hn::Add(Times(middle, middle), Times(hn::Add(low, low), high)));
    sums[6] = hn::Add(sums[6], Times(middle, high));
    sums[7] = hn::Add(sums[7], Times(high, high));
  }
  std::copy_n(last, keys.size() - whole_vectors, keys.data() + whole_vectors);
  return {{static_cast<int64_t>(Total(sums[0])), static_cast<int64_t>(Total(sums[1])),
           static_cast<int64_t>(Total(sums[2]))},
          {Total(sums[3]), 2 * Total(sums[4]), Total(sums[5]), 2 * Total(sums[6]), Total(sums[7])},
          hn::AllTrue(tag, hn::Eq(left, zero))};
}

}  // namespace textmill::tally::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace textmill::tally {

HWY_EXPORT(ParseLoop);
HWY_EXPORT(KeyLoop);
HWY_EXPORT(RangeLoop);
HWY_EXPORT(SumLoop);

bool ParseSpelledNumbers(const std::string_view* cells, size_t stride, char point,
                         std::span<uint64_t> words) {
  return HWY_DYNAMIC_DISPATCH(ParseLoop)(cells, stride, point, words);
}

void ReplaceSpelledWithKeys(std::span<uint64_t> words) { HWY_DYNAMIC_DISPATCH(KeyLoop)(words); }

WordRange RangeOfWords(std::span<const uint64_t> words) {
  return HWY_DYNAMIC_DISPATCH(RangeLoop)(words);
}

LimbSums TakeMultiples(std::span<uint64_t> keys, uint64_t top_exponent) {
  return HWY_DYNAMIC_DISPATCH(SumLoop)(keys, top_exponent);
}

}  // namespace textmill::tally
#endif
