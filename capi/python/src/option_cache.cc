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

// A value that cannot be hashed may change after it is stored.
bool CanBeKept(const nb::dict& options) {
  for (const auto [name, value] : options) {
    if (PyObject_Hash(value.ptr()) != -1) continue;
    PyErr_Clear();
    return false;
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
  nb::class_<OptionCache>(module, "OptionCache")
      .def(nb::init<nb::object>())
      .def("get", &OptionCache::Get, nb::arg().none(), nb::arg());
}

}  // namespace textmill::python
