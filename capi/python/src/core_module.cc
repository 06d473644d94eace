#include "bindings.h"

using namespace textmill::python;

NB_MODULE(_core, module) {
  // Daemon threads and reference cycles keep objects past the exit, and that is no leak.
  nb::set_leak_warnings(false);
  module.def("version", textmill_version);
  BindBatch(module);
  BindCleaner(module);
  BindTokenizer(module);
  BindEncoder(module);
  BindDataset(module);
  BindEvaluate(module);
  BindDiacritics(module);
  BindParquet(module);
  BindOptionCache(module);
  BindProfile(module);
  BindCharlm(module);
}
