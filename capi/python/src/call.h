// Calling the C ABI from Python: the GIL, Ctrl-C, errors and strings.
#ifndef TEXTMILL_CAPI_PYTHON_SRC_CALL_H_
#define TEXTMILL_CAPI_PYTHON_SRC_CALL_H_

#include <nanobind/nanobind.h>

#include <chrono>
#include <string_view>

#include "textmill/textmill.h"

namespace textmill::python {

namespace nb = nanobind;

// Raises textmill.Error, or MemoryError.
[[noreturn]] void Raise(textmill_status status, std::string_view message);

// Owns the new reference that a function of Python's returned, or raises what that function set.
nb::object Steal(PyObject* object);

nb::object ToStr(textmill_text text);

inline textmill_text View(const nb::bytes& bytes) {
  return {PyBytes_AS_STRING(bytes.ptr()), static_cast<size_t>(PyBytes_GET_SIZE(bytes.ptr()))};
}

// Lets other threads run while it lives.
class WithoutGil {
 public:
  WithoutGil() : thread_(PyEval_SaveThread()) {}
  WithoutGil(const WithoutGil&) = delete;
  ~WithoutGil() { TakeGil(thread_); }

  static void TakeGil(PyThreadState* thread) noexcept;

 private:
  PyThreadState* thread_;
};

// Runs `function(error)`, and raises the exception with which a Monitor stopped it, if any.
template <class Function>
textmill_status CallWithoutGil(Function function, textmill_error* error) {
  const textmill_status status = [&] {
    const WithoutGil released;
    return function(error);
  }();
  if (PyErr_Occurred()) throw nb::python_error();
  return status;
}

// Runs `function(error)`. For a few `bytes` of input, giving up the GIL would cost more than the
// work.
template <class Function>
textmill_status CallOnBytes(size_t bytes, Function function, textmill_error* error) {
  return bytes < 4096 ? function(error) : CallWithoutGil(function, error);
}

// Runs `function(error)` without the GIL, and raises if it fails.
template <class Function>
void Call(Function function) {
  textmill_error error;
  const textmill_status status = CallWithoutGil(function, &error);
  if (status != TEXTMILL_OK) Raise(status, error.message);
}

// Runs Python's signal handlers during a Call(), and `progress` unless it is None.
class Monitor {
 public:
  explicit Monitor(nb::handle progress = nb::none());
  Monitor(const Monitor&) = delete;

  const textmill_monitor* get() const { return &monitor_; }

 private:
  static int Report(void* context, const textmill_progress* progress);

  textmill_monitor monitor_{Report, this};
  nb::handle progress_;
  PyThreadState* thread_ = PyThreadState_Get();
  std::chrono::steady_clock::time_point next_report_;
};

// A string that the library gives.
class String {
 public:
  String() = default;
  String(const String&) = delete;
  ~String() { textmill_string_free(&string_); }

  textmill_string* out() { return &string_; }
  nb::object ToStr() const { return python::ToStr({string_.data, string_.size}); }
  nb::bytes ToBytes() const { return nb::bytes(string_.data, string_.size); }

 private:
  textmill_string string_{};
};

// As Call(), for `function(out, error)` that gives a string.
template <class Function>
nb::object CallForStr(Function function) {
  String result;
  Call([&](textmill_error* error) { return function(result.out(), error); });
  return result.ToStr();
}

}  // namespace textmill::python

#endif  // TEXTMILL_CAPI_PYTHON_SRC_CALL_H_
