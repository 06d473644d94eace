#include "bindings.h"

namespace textmill::python {
namespace {

Cleaner Create(const nb::bytes& options) {
  return CallFor<Cleaner>(
      [&](auto out, auto error) { return textmill_cleaner_create(View(options), out, error); });
}

nb::object Options(const Cleaner& cleaner) {
  return CallForStr(
      [&](auto out, auto error) { return textmill_cleaner_options(cleaner.get(), out, error); });
}

nb::object Clean(const Cleaner& cleaner, nb::handle given) {
  const Text text(given, "text");
  String cleaned;
  textmill_error error;
  const textmill_status status = text.Run(
      [&](auto why) { return textmill_clean(cleaner.get(), text.get(), cleaned.out(), why); },
      &error);
  if (status != TEXTMILL_OK) RaiseFor(status, error.message, text);
  return cleaned.ToStr();
}

}  // namespace

void BindCleaner(nb::module_& module) {
  nb::class_<Cleaner>(module, "Cleaner")
      .def_static("create", Create)
      .def("options", Options)
      .def("clean", Clean, nb::arg().none())
      .def("clean_batch", RunOnTexts<Cleaner, textmill_clean_batch>, nb::arg().none());
}

}  // namespace textmill::python
