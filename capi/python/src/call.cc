#include "call.h"

#include <unistd.h>

#include <new>

namespace textmill::python {
namespace {

// Taking the GIL can mean waiting for another thread's turn to end, so it is done seldom.
constexpr std::chrono::milliseconds kReportInterval(50);

}  // namespace

void Raise(textmill_status status, std::string_view message) {
  if (status == TEXTMILL_OUT_OF_MEMORY) throw std::bad_alloc();
  const nb::module_ errors = nb::module_::import_("textmill._errors");
  const nb::object type = errors.attr("Error");
  const nb::object error = type(ToStr({message.data(), message.size()}),
                                errors.attr("Status")(static_cast<int>(status)));
  PyErr_SetObject(type.ptr(), error.ptr());
  throw nb::python_error();
}

nb::object Steal(PyObject* object) {
  if (object == nullptr) throw nb::python_error();
  return nb::steal(object);
}

nb::object ToStr(textmill_text text) {
  return Steal(PyUnicode_DecodeUTF8(text.data, static_cast<Py_ssize_t>(text.size), "replace"));
}

void WithoutGil::TakeGil(PyThreadState* thread) noexcept {
  try {
    PyEval_RestoreThread(thread);
  } catch (...) {
    // Before 3.14, an exiting Python ends a daemon thread here by unwinding it, which would abort
    // the process in nanobind's frames. Wait for the exit instead, as 3.14 does.
    for (;;) pause();
  }
}

Monitor::Monitor(nb::handle progress) : progress_(progress) {
  if (progress.is_none()) next_report_ = std::chrono::steady_clock::now() + kReportInterval;
}

int Monitor::Report(void* context, const textmill_progress* progress) {
  Monitor& self = *static_cast<Monitor*>(context);
  if (std::chrono::steady_clock::now() < self.next_report_) return 0;
  WithoutGil::TakeGil(self.thread_);
  bool stop = PyErr_Occurred() != nullptr || PyErr_CheckSignals() != 0;
  if (!stop && !self.progress_.is_none()) {
    const nb::object result = nb::steal(PyObject_CallFunction(
        self.progress_.ptr(), "LLL", progress->rows, progress->bytes, progress->total_bytes));
    stop = !result.is_valid();
  }
  PyEval_SaveThread();
  if (!stop) self.next_report_ = std::chrono::steady_clock::now() + kReportInterval;
  return stop;
}

}  // namespace textmill::python
