#ifndef TEXTMILL_CAPI_PYTHON_SRC_IDS_H_
#define TEXTMILL_CAPI_PYTHON_SRC_IDS_H_

#include <cstdint>
#include <vector>

#include "call.h"

namespace textmill::python {

// A copy of one row of token ids. For ints, lists and plain arrays, a call of NumPy's would take
// longer than decoding them, so to_vector() in _arguments.py gets only the rest, and all errors.
class Ids {
 public:
  explicit Ids(nb::handle given);

  const int32_t* data() const { return ids_.data(); }
  size_t size() const { return ids_.size(); }

 private:
  bool TakeInts(PyObject* const* items, size_t count);
  bool TakeArray(nb::handle given);
  template <class T>
  bool TakeValues(const Py_buffer& array);

  std::vector<int32_t> ids_;
};

}  // namespace textmill::python

#endif  // TEXTMILL_CAPI_PYTHON_SRC_IDS_H_
