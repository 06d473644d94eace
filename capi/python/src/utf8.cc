#include "utf8.h"

#include <bit>
#include <cstdint>
#include <cstring>

namespace textmill::python {
namespace {

static_assert(std::endian::native == std::endian::little);

// The loops over a block have no branches, so that the compiler makes SIMD of them on any CPU.
constexpr size_t kBlock = 16;

template <class Unit>
bool IsAscii(const Unit* block) {
  constexpr uint64_t kEachUnit = ~uint64_t{0} / static_cast<Unit>(~Unit{0});
  uint64_t any = 0;
  for (size_t at = 0; at < kBlock; at += sizeof(any) / sizeof(Unit)) {
    uint64_t units;
    std::memcpy(&units, block + at, sizeof(units));
    any |= units;
  }
  return (any & ~(kEachUnit * 0x7F)) == 0;
}

using Lanes = int32_t __attribute__((vector_size(16)));

// Writes up to three bytes past the end that it returns.
template <class Unit>
char* WriteMixedBlock(const Unit* block, char* out) {
  int32_t codes[kBlock];
  for (size_t at = 0; at < kBlock; ++at) codes[at] = static_cast<int32_t>(block[at]);
  for (size_t at = 0; at < kBlock; at += 4) {
    Lanes code;
    std::memcpy(&code, codes + at, sizeof(code));
    // Each lane gets its character's bytes, the first one lowest. A true comparison is -1.
    Lanes tail = 0x80 | (code & 0x3F);
    Lanes bytes = code >= 0x80 ? (0xC0 | code >> 6 | tail << 8) : code;
    Lanes sizes = 1 - (code >= 0x80);
    if constexpr (sizeof(Unit) > 1) {
      const Lanes surrogate = code >> 11 == 0xD800 >> 11;
      tail = 0x80 | (code >> 6 & 0x3F) | tail << 8;
      bytes = code >= 0x800 ? (0xE0 | code >> 12 | tail << 8 | (surrogate & 0xFF)) : bytes;
      sizes += 2 * surrogate - (code >= 0x800);
    }
    if constexpr (sizeof(Unit) > 2) {
      tail = 0x80 | (code >> 12 & 0x3F) | tail << 8;
      bytes = code >= 0x10000 ? (0xF0 | code >> 18 | tail << 8) : bytes;
      sizes -= code >= 0x10000;
    }
    for (int lane = 0; lane < 4; ++lane) {
      const int32_t character = bytes[lane];
      std::memcpy(out, &character, sizeof(character));
      out += sizes[lane];
    }
  }
  return out;
}

template <class Unit>
char* WriteBlock(const Unit* __restrict block, char* __restrict out) {
  if (!IsAscii(block)) return WriteMixedBlock(block, out);
  for (size_t at = 0; at < kBlock; ++at) out[at] = static_cast<char>(block[at]);
  return out + kBlock;
}

template <class Unit>
char* Write(const Unit* in, size_t length, char* out) {
  for (; length >= kBlock; in += kBlock, length -= kBlock) out = WriteBlock(in, out);
  Unit last[kBlock] = {};
  std::memcpy(last, in, length * sizeof(Unit));
  return WriteBlock(last, out) - (kBlock - length);
}

}  // namespace

size_t Utf8Room(PyObject* text) {
  const size_t unit = PyUnicode_KIND(text);
  const size_t longest_character = unit == 4 ? 4 : unit + 1;
  return longest_character * PyUnicode_GET_LENGTH(text) + kBlock + 3;
}

char* WriteUtf8(PyObject* text, char* out) {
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

}  // namespace textmill::python
