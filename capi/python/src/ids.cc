#include "ids.h"

#include <cstring>
#include <memory>

namespace textmill::python {

Ids::Ids(nb::handle given) {
  PyObject* object = given.ptr();
  const bool listed = PyList_CheckExact(object) || PyTuple_CheckExact(object);
  if (listed ? TakeInts(PySequence_Fast_ITEMS(object), PySequence_Fast_GET_SIZE(object))
             : TakeInts(&object, 1) || TakeArray(given)) {
    return;
  }
  const nb::object to_vector = nb::module_::import_("textmill._arguments").attr("to_vector");
  if (!TakeArray(to_vector(given, "int32", "ids"))) throw nb::cast_error();
}

bool Ids::TakeInts(PyObject* const* items, size_t count) {
  if (count != 0 && !PyLong_CheckExact(items[0])) return false;
  ids_.resize(count);
  for (size_t at = 0; at < count; ++at) {
    if (!PyLong_CheckExact(items[at])) return false;
    int overflow = 0;
    const int64_t id = PyLong_AsLongLongAndOverflow(items[at], &overflow);
    ids_[at] = static_cast<int32_t>(id);
    if (overflow != 0 || ids_[at] != id) return false;
  }
  return true;
}

bool Ids::TakeArray(nb::handle given) {
  Py_buffer array;
  if (PyObject_GetBuffer(given.ptr(), &array, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) != 0) {
    PyErr_Clear();
    return false;
  }
  const std::unique_ptr<Py_buffer, void (*)(Py_buffer*)> release(&array, PyBuffer_Release);
  const std::string_view format = array.format;
  if (array.ndim > 1 || !(format == "i" || format == "=i" || format == "l" || format == "q")) {
    return false;
  }
  return array.itemsize == sizeof(int32_t) ? TakeValues<int32_t>(array)
                                           : TakeValues<int64_t>(array);
}

template <class T>
bool Ids::TakeValues(const Py_buffer& array) {
  ids_.resize(array.len / sizeof(T));
  T changed = 0;
  for (size_t at = 0; at < ids_.size(); ++at) {
    T id;
    std::memcpy(&id, static_cast<const char*>(array.buf) + at * sizeof(T), sizeof(T));
    ids_[at] = static_cast<int32_t>(id);
    changed |= ids_[at] ^ id;
  }
  return changed == 0;
}

}  // namespace textmill::python
