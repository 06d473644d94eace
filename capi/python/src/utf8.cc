#include "utf8.h"

#include <cstdint>
#include <cstring>

namespace textmill::python {
namespace {

char* WriteCharacter(uint32_t code, char* out) {
  const auto tail = [&](int shift) { return static_cast<char>(0x80 | (code >> shift & 0x3F)); };
  if (code < 0x80) {
    *out++ = static_cast<char>(code);
    return out;
  }
  if (code < 0x800) {
    *out++ = static_cast<char>(0xC0 | code >> 6);
  } else if (Py_UNICODE_IS_SURROGATE(code)) {
    *out++ = '\xFF';
    return out;
  } else if (code < 0x10000) {
    *out++ = static_cast<char>(0xE0 | code >> 12);
    *out++ = tail(6);
  } else {
    *out++ = static_cast<char>(0xF0 | code >> 18);
    *out++ = tail(12);
    *out++ = tail(6);
  }
  *out++ = tail(0);
  return out;
}

template <class Unit>
char* Write(const Unit* in, size_t length, char* out) {
  for (size_t at = 0; at < length; ++at) out = WriteCharacter(in[at], out);
  return out;
}

}  // namespace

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
