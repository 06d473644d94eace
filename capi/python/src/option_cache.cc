// Looking keywords up with functools.lru_cache takes longer than encoding a short text.
#include <vector>

#include "bindings.h"

namespace textmill::python {
namespace {

// True and 1, or 1 and 1.0, are equal but not the same option.
bool IsSame(nb::handle a, nb::handle b) { return a.is(b) || (a.type().is(b.type()) && a.equal(b)); }

bool AreSame(const nb::dict& a, const nb::dict& b) {
  if (a.size() != b.size()) return false;
  Py_ssize_t places[2] = {};
  PyObject *names[2], *values[2];
  while (PyDict_Next(a.ptr(), places, names, values) &&
         PyDict_Next(b.ptr(), places + 1, names + 1, values + 1)) {
    if (!IsSame(names[0], names[1]) || !IsSame(values[0], values[1])) return false;
  }
  return true;
}

// Any other value, such as a tensor, may change after it is stored.
bool CanBeKept(const nb::dict& options) {
  for (const auto [name, held] : options) {
    PyObject* const value = held.ptr();
    if (value != Py_None && !PyBool_Check(value) && !PyLong_Check(value) && !PyFloat_Check(value) &&
        !PyUnicode_Check(value)) {
      return false;
    }
  }
  return true;
}

// Guarded by the GIL, which building and comparing may give up. So entries are used through copies.
class OptionCache {
 public:
  explicit OptionCache(nb::object build) : build_(std::move(build)) {}

  nb::object Get(nb::handle owner, const nb::dict& options) {
    for (size_t at = 0; at < entries_.size(); ++at) {  // NOLINT(modernize-loop-convert)
      const Entry entry = entries_[at];
      if (entry.owner.is(owner) && AreSame(entry.options, options)) return entry.built;
    }
    nb::object built = build_(owner, options);
    if (!CanBeKept(options)) return built;
    entries_.insert(entries_.begin(), {nb::borrow(owner), options, built});
    if (entries_.size() > kMostEntries) {
      const Entry oldest = std::move(entries_.back());
      entries_.pop_back();
    }
    return built;
  }

  // For the garbage collector, since an owner may refer to the cache's tokenizer.
  static int VisitOwners(PyObject* self, visitproc visit, void* arg) {
    Py_VISIT(Py_TYPE(self));
    if (!nb::inst_ready(self)) return 0;
    for (const Entry& entry : nb::inst_ptr<OptionCache>(self)->entries_)
      Py_VISIT(entry.owner.ptr());
    return 0;
  }

 private:
  static constexpr size_t kMostEntries = 64;

  struct Entry {
    nb::object owner;
    nb::dict options;
    nb::object built;
  };

  nb::object build_;
  std::vector<Entry> entries_;
};

}  // namespace

void BindOptionCache(nb::module_& module) {
  static const PyType_Slot kSlots[] = {
      {Py_tp_traverse, reinterpret_cast<void*>(OptionCache::VisitOwners)}, {}};
  nb::class_<OptionCache>(module, "OptionCache", nb::type_slots(kSlots))
      .def(nb::init<nb::object>())
      .def("get", &OptionCache::Get, nb::arg().none(), nb::arg());
}

}  // namespace textmill::python
