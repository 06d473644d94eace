// Going through nanobind's arrays takes longer than filling a small batch. So this calls NumPy's C
// API through its table, whose places are the same in every version. No header of NumPy's is
// needed.
#include "numpy_array.h"

namespace textmill::python {
namespace {

constexpr size_t kArrayTypePlace = 2;
constexpr size_t kNewFromDescrPlace = 94;
constexpr size_t kSetBaseObjectPlace = 282;
constexpr int kWritableFlag = 0x400;

// In the order of textmill_dtype.
constexpr const char* kDtypeNames[] = {"uint8",   "uint8",   "int32", "int64",
                                       "float32", "float64", "int8",  "int16"};

// Both functions take over their second argument.
using NewFromDescr = PyObject* (*)(void* type, PyObject* dtype, int rank, const int64_t* shape,
                                   const int64_t* strides, void* data, int flags, PyObject* parent);
using SetBaseObject = int (*)(PyObject* array, PyObject* base);
static_assert(sizeof(Py_intptr_t) == sizeof(int64_t));

void** numpy_table = nullptr;
nb::handle numpy_dtypes[std::size(kDtypeNames)];

}  // namespace

void ImportNumpy() {
  const nb::module_ numpy = nb::module_::import_("numpy");
  const bool first_series = nb::cast<bool>(numpy.attr("__version__").attr("startswith")("1."));
  const nb::module_ core =
      nb::module_::import_(first_series ? "numpy.core.multiarray" : "numpy._core.multiarray");
  numpy_table = static_cast<void**>(PyCapsule_GetPointer(core.attr("_ARRAY_API").ptr(), nullptr));
  if (numpy_table == nullptr) throw nb::python_error();
  for (size_t dtype = 0; dtype < std::size(kDtypeNames); ++dtype) {
    numpy_dtypes[dtype] = numpy.attr("dtype")(kDtypeNames[dtype]).release();
  }
}

nb::object ToArray(const textmill_field& field, nb::handle owner) {
  const auto create = reinterpret_cast<NewFromDescr>(numpy_table[kNewFromDescrPlace]);
  const auto set_base = reinterpret_cast<SetBaseObject>(numpy_table[kSetBaseObjectPlace]);
  nb::object array = Steal(create(
      numpy_table[kArrayTypePlace], numpy_dtypes[field.dtype].inc_ref().ptr(),
      static_cast<int>(field.rank), field.shape, nullptr, field.data, kWritableFlag, nullptr));
  if (set_base(array.ptr(), owner.inc_ref().ptr()) != 0) throw nb::python_error();
  return array;
}

}  // namespace textmill::python
