// The parts of textmill._core. _core.pyi describes what they define.
#ifndef TEXTMILL_CAPI_PYTHON_SRC_BINDINGS_H_
#define TEXTMILL_CAPI_PYTHON_SRC_BINDINGS_H_

#include "handles.h"
#include "texts.h"

namespace textmill::python {

void BindBatch(nb::module_& module);
void BindCharlm(nb::module_& module);
void BindCleaner(nb::module_& module);
void BindDataset(nb::module_& module);
void BindDiacritics(nb::module_& module);
void BindEncoder(nb::module_& module);
void BindEvaluate(nb::module_& module);
void BindOptionCache(nb::module_& module);
void BindParquet(nb::module_& module);
void BindProfile(nb::module_& module);
void BindTokenizer(nb::module_& module);

// These datasets read Parquet and Arrow IPC through pyarrow.
Dataset FromPaths(const nb::tuple& given);
Dataset FromBytes(const nb::bytes& bytes, const nb::bytes& name);

using Numbers = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;

// A type that the C ABI lacks becomes TEXTMILL_UTF8, which no function takes.
textmill_tensor TensorOf(const Numbers& numbers);

// The tuple (rows, fields, counters), whose fields share the batch's memory. None for no batch.
nb::object Unpack(Batch batch);

// Binds a function of the C ABI that builds a handle from a tokenizer and options.
template <class Owner, auto kBuild>
Owner BuildOnTokenizer(const Tokenizer& tokenizer, const nb::bytes& options) {
  return CallFor<Owner>(
      [&](auto out, auto error) { return kBuild(tokenizer.get(), View(options), out, error); });
}

// Binds a function of the C ABI that makes a batch of texts.
template <class Owner, auto kRun>
nb::object RunOnTexts(const Owner& owner, nb::handle given) {
  Texts texts(given, "texts");
  const Monitor monitor;
  Batch batch;
  CallOn(
      [&](auto error) {
        return kRun(owner.get(), texts.Convert(), monitor.get(), batch.out(), error);
      },
      texts);
  return Unpack(std::move(batch));
}

}  // namespace textmill::python

#endif  // TEXTMILL_CAPI_PYTHON_SRC_BINDINGS_H_
