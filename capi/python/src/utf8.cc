#include "utf8.h"

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

#include "unicode/simd_targets.h"
#include "unicode/utf8_codec.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "capi/python/src/utf8.cc"
#include <hwy/foreach_target.h>
#include "unicode/simd-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace textmill::HWY_NAMESPACE {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr size_t kBlock = 16;

template <class Unit>
HWY_INLINE bool IsAscii(const Unit* block) {
  constexpr uint64_t kEachUnit = ~uint64_t{0} / static_cast<Unit>(~Unit{0});
  uint64_t any = 0;
  for (size_t at = 0; at < kBlock; at += sizeof(any) / sizeof(Unit)) {
    uint64_t units;
    std::memcpy(&units, block + at, sizeof(units));
    any |= units;
  }
  return (any & ~(kEachUnit * 0x7F)) == 0;
}

template <class Unit>
char* WriteEach(const Unit* in, size_t count, char* out) {
  for (const char32_t c : std::span(in, count)) {
    if (Py_UNICODE_IS_SURROGATE(c)) {
      *out++ = '\xFF';
    } else {
      out = EncodeUtf8(c, out);
    }
  }
  return out;
}

#if HWY_TARGET == HWY_SCALAR

template <class Unit>
HWY_INLINE char* WriteMixedBlock(const Unit* block, char* out) {
  return WriteEach(block, kBlock, out);
}

#else

// Which bytes of four lanes are their characters. Bits i and 4 + i of the index are the low and the
// high bit of lane i's length less one.
struct Packings {
  alignas(16) uint8_t bytes[256][16];
  uint8_t sizes[256];
};

constexpr Packings kPackings = [] {
  Packings packings{};
  for (size_t index = 0; index < 256; ++index) {
    for (size_t lane = 0; lane < 4; ++lane) {
      for (size_t byte = 0; byte <= (index >> lane & 1) + 2 * (index >> (4 + lane) & 1); ++byte) {
        packings.bytes[index][packings.sizes[index]++] = 4 * lane + byte;
      }
    }
  }
  return packings;
}();

// Writes up to 12 bytes past the end that it returns.
template <class Unit>
HWY_INLINE char* WriteMixedBlock(const Unit* block, char* out) {
  const hn::CappedTag<int32_t, 8> tag;
  const hn::Full128<uint8_t> quad_tag;
  const auto all = [&](int32_t value) HWY_ATTR { return hn::Set(tag, value); };
  const auto continuation = [&](auto bits)
                                HWY_ATTR { return hn::Or(hn::And(bits, all(0x3F)), all(0x80)); };
  for (size_t at = 0; at < kBlock; at += hn::Lanes(tag)) {
    auto code = hn::Zero(tag);
    if constexpr (sizeof(Unit) == 4) {
      code = hn::LoadU(tag, reinterpret_cast<const int32_t*>(block + at));
    } else {
      code = hn::PromoteTo(tag, hn::LoadU(hn::Rebind<Unit, decltype(tag)>(), block + at));
    }
    // Each lane gets its character's bytes, the first one lowest.
    auto bytes = code;
    auto tail = hn::Zero(tag);
    auto rest = code;
    const auto lengthen = [&](int32_t above, int32_t lead) HWY_ATTR {
      tail = hn::ShiftLeft<8>(hn::Or(tail, continuation(rest)));
      rest = hn::ShiftRight<6>(rest);
      const auto longer = hn::Gt(code, all(above));
      bytes = hn::IfThenElse(longer, hn::Or(hn::Or(rest, all(lead)), tail), bytes);
      return BitsOf(tag, longer);
    };
    uint64_t even = lengthen(0x7F, 0xC0);
    uint64_t over_two = 0;
    if constexpr (sizeof(Unit) > 1) {
      if (HWY_UNLIKELY(!hn::AllFalse(tag, hn::Eq(hn::ShiftRight<11>(code), all(0xD800 >> 11))))) {
        return WriteEach(block + at, kBlock - at, out);
      }
      even ^= over_two = lengthen(0x7FF, 0xE0);
    }
    if constexpr (sizeof(Unit) > 2) even ^= lengthen(0xFFFF, 0xF0);

    alignas(32) int32_t lanes[8];
    hn::Store(bytes, tag, lanes);
    for (size_t first = 0; first < hn::Lanes(tag); first += 4) {
      const size_t index = (even >> first & 15) | (over_two >> first & 15) << 4;
      const auto quad = hn::Load(quad_tag, reinterpret_cast<const uint8_t*>(lanes + first));
      hn::StoreU(hn::TableLookupBytes(quad, hn::Load(quad_tag, kPackings.bytes[index])), quad_tag,
                 reinterpret_cast<uint8_t*>(out));
      out += kPackings.sizes[index];
    }
  }
  return out;
}

#endif

template <class Unit>
HWY_INLINE char* WriteBlock(const Unit* __restrict block, char* __restrict out) {
  if (!IsAscii(block)) return WriteMixedBlock(block, out);
  for (size_t at = 0; at < kBlock; ++at) out[at] = static_cast<char>(block[at]);
  return out + kBlock;
}

template <class Unit>
HWY_INLINE char* Write(const Unit* in, size_t length, char* out) {
  for (; length >= kBlock; in += kBlock, length -= kBlock) out = WriteBlock(in, out);
  Unit last[kBlock] = {};
  std::memcpy(last, in, length * sizeof(Unit));
  return WriteBlock(last, out) - (kBlock - length);
}

char* WriteStr(PyObject* text, char* out) {
  const size_t length = PyUnicode_GET_LENGTH(text);
  switch (PyUnicode_KIND(text)) {
    case PyUnicode_1BYTE_KIND:
      return Write(PyUnicode_1BYTE_DATA(text), length, out);
    case PyUnicode_2BYTE_KIND:
      return Write(PyUnicode_2BYTE_DATA(text), length, out);
    default:
      return Write(PyUnicode_4BYTE_DATA(text), length, out);
  }
}

}  // namespace
}  // namespace textmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace textmill {

HWY_EXPORT(WriteStr);

size_t python::Utf8Room(PyObject* text) {
  constexpr size_t kSpare = 32;  // A block of padding, and a vector.
  const size_t unit = PyUnicode_KIND(text);
  const size_t longest_character = unit == 4 ? 4 : unit + 1;
  return longest_character * PyUnicode_GET_LENGTH(text) + kSpare;
}

char* python::WriteUtf8(PyObject* text, char* out) {
  return HWY_DYNAMIC_DISPATCH(WriteStr)(text, out);
}

}  // namespace textmill
#endif  // HWY_ONCE
