#include <exception>

#include "bindings.h"
#include "textmill/evaluate_c.h"

namespace textmill::python {
namespace {

// Calls a Python model from inside a Call(), and keeps what it raises.
struct PythonModel {
  static textmill_status Run(void* context, textmill_batch* given, textmill_logits* logits,
                             textmill_error* error) {
    PythonModel& self = *static_cast<PythonModel*>(context);
    Batch batch;
    *batch.out() = given;
    textmill_status status = TEXTMILL_CANCELLED;
    WithoutGil::TakeGil(self.thread);
    try {
      const auto answer = nb::cast<Numbers>(self.function(Unpack(std::move(batch))));
      const textmill_tensor tensor = TensorOf(answer);
      status = textmill_logits_set(logits, &tensor, error);
    } catch (nb::python_error& raised) {
      raised.restore();
    } catch (const std::bad_alloc&) {
      status = TEXTMILL_OUT_OF_MEMORY;
    } catch (const std::exception& exception) {
      PyErr_SetString(PyExc_RuntimeError, exception.what());
    }
    PyEval_SaveThread();
    return status;
  }

  nb::handle function;
  PyThreadState* thread = PyThreadState_Get();
};

nb::object Evaluate(nb::handle function, const Loader& loader, const nb::bytes& options,
                    nb::handle progress) {
  PythonModel python{function};
  const textmill_model model{PythonModel::Run, &python};
  const Monitor monitor(progress);
  return CallForStr([&](auto out, auto error) {
    return textmill_evaluate(&model, loader.get(), View(options), monitor.get(), out, error);
  });
}

nb::object Score(const Numbers& labels, const Numbers& predictions, const nb::bytes& options) {
  const textmill_tensor truth = TensorOf(labels);
  const textmill_tensor predicted = TensorOf(predictions);
  return CallForStr([&](auto out, auto error) {
    return textmill_score(&truth, &predicted, View(options), out, error);
  });
}

nb::object ScoreDataset(const Dataset& predictions, const Dataset* gold, const nb::bytes& options,
                        nb::handle progress) {
  const Monitor monitor(progress);
  return CallForStr([&](auto out, auto error) {
    return textmill_score_dataset(predictions.get(), GetIfAny(gold), View(options), monitor.get(),
                                  out, error);
  });
}

}  // namespace

void BindEvaluate(nb::module_& module) {
  constexpr auto kOrNone = nb::arg().none();
  module.def("evaluate", Evaluate, nb::arg(), nb::arg(), nb::arg(), kOrNone);
  module.def("score", Score);
  module.def("score_dataset", ScoreDataset, nb::arg(), kOrNone, nb::arg(), kOrNone);
}

}  // namespace textmill::python
