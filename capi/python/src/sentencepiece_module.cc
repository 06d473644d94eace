// What needs the sentencepiece library, whose protobuf must stay out of programs that do not use
// it. The handles are those of textmill._core: both extensions link the same archive.
#include "handles.h"
#include "textmill/sentencepiece_c.h"

namespace textmill::python {
namespace {

nb::object Train(const Dataset& dataset, const nb::bytes& path, const nb::bytes& options,
                 nb::handle progress) {
  const Monitor monitor(progress);
  return CallForStr([&](auto out, auto error) {
    return textmill_sentencepiece_train(dataset.get(), View(path), View(options), monitor.get(),
                                        out, error);
  });
}

}  // namespace

NB_MODULE(_sentencepiece, module) {
  module.def("load_tokenizer", BuildTokenizer<textmill_sentencepiece_load>);
  module.def("tokenizer_from_bytes", BuildTokenizer<textmill_sentencepiece_from_bytes>);
  module.def("train", Train, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace textmill::python
