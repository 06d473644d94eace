#ifndef TEXTMILL_CAPI_PYTHON_SRC_NUMPY_ARRAY_H_
#define TEXTMILL_CAPI_PYTHON_SRC_NUMPY_ARRAY_H_

#include "call.h"

namespace textmill::python {

// To be called once, before ToArray().
void ImportNumpy();

// A writable NumPy array over the memory of `field`, which `owner` keeps alive.
nb::object ToArray(const textmill_field& field, nb::handle owner);

}  // namespace textmill::python

#endif  // TEXTMILL_CAPI_PYTHON_SRC_NUMPY_ARRAY_H_
