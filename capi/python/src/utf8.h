// Python stores a str as one, two or four bytes a character. Its own conversion to UTF-8 is slower
// than tokenizing, and either allocates an object or leaves a copy on the str for good.
#ifndef TEXTMILL_CAPI_PYTHON_SRC_UTF8_H_
#define TEXTMILL_CAPI_PYTHON_SRC_UTF8_H_

#include <Python.h>

#include <cstddef>

namespace textmill::python {

// The room that WriteUtf8() needs for `text`.
size_t Utf8Room(PyObject* text);

// Writes a str to `out` and returns the end. Needs no GIL. A surrogate becomes one invalid byte,
// which the library refuses or replaces as its options say.
char* WriteUtf8(PyObject* text, char* out);

}  // namespace textmill::python

#endif  // TEXTMILL_CAPI_PYTHON_SRC_UTF8_H_
