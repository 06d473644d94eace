#include "textmill/evaluate.h"

#include <cstring>
#include <variant>

#include "batch.h"
#include "boundary.h"
#include "handles.h"
#include "tensor.h"
#include "textmill/evaluate_c.h"

using namespace textmill;
using namespace textmill::capi;

struct textmill_logits : HandleOf<HandleKind::kLogits> {
  std::optional<Tensor> value;
};

namespace {

absl::StatusOr<std::string> JsonOf(const absl::StatusOr<Evaluation>& evaluation) {
  if (!evaluation.ok()) return evaluation.status();
  return evaluation->ToJson();
}

// Calls a C model, and keeps its failure in C's terms.
struct ModelCaller {
  absl::StatusOr<Tensor> Call(const textmill_model& model, const Batch& batch) {
    textmill_batch* given = nullptr;
    status = GiveBatch(&given, &error, [&]() -> MaybeBatch { return batch; });
    textmill_logits logits;
    if (status == TEXTMILL_OK) status = model.call(model.context, given, &logits, &error);
    if (status != TEXTMILL_OK) return Interrupted();
    if (!logits.value) return InvalidArgument("batch ", calls, ": the model set no logits");
    ++calls;
    return *std::move(logits.value);
  }

  int64_t calls = 0;
  textmill_status status = TEXTMILL_OK;
  textmill_error error = {"the model failed"};
};

}  // namespace

textmill_status textmill_logits_set(textmill_logits* logits, const textmill_tensor* values,
                                    textmill_error* error) {
  return Guard(error, [&]() -> absl::Status {
    TEXTMILL_REQUIRE(logits);
    TEXTMILL_ASSIGN_OR_RETURN(const Tensor borrowed, CheckTensor(values, "values"));
    const auto copy = [&](auto numbers) {
      return Tensor(std::vector(numbers.begin(), numbers.end()), borrowed.shape());
    };
    logits->value = std::visit(copy, borrowed.values());
    return absl::OkStatus();
  });
}

textmill_status textmill_evaluate(const textmill_model* model, const textmill_loader* loader,
                                  textmill_text options, const textmill_monitor* monitor,
                                  textmill_string* out, textmill_error* error) {
  ModelCaller caller;
  const textmill_status status = GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(model);
    TEXTMILL_REQUIRE(model->call);
    TEXTMILL_REQUIRE(loader);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<EvaluateOptions>(options));
    TEXTMILL_ASSIGN_OR_RETURN(const Monitor watch, MonitorOf(monitor));
    const auto call = [&](const Batch& batch) { return caller.Call(*model, batch); };
    return JsonOf(Evaluate(call, loader->value, parsed, watch));
  });
  if (caller.status == TEXTMILL_OK) return status;
  const char* message = caller.error.message;
  return Fail(caller.status, {message, strnlen(message, sizeof(caller.error.message))}, error);
}

textmill_status textmill_score(const textmill_tensor* labels, const textmill_tensor* predictions,
                               textmill_text options, textmill_string* out, textmill_error* error) {
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<EvaluateOptions>(options));
    TEXTMILL_ASSIGN_OR_RETURN(const Tensor truth, CheckTensor(labels, "labels"));
    TEXTMILL_ASSIGN_OR_RETURN(const Tensor predicted, CheckTensor(predictions, "predictions"));
    return JsonOf(Score(truth, predicted, parsed));
  });
}

textmill_status textmill_score_dataset(const textmill_dataset* predictions,
                                       const textmill_dataset* gold, textmill_text options,
                                       const textmill_monitor* monitor, textmill_string* out,
                                       textmill_error* error) {
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(predictions);
    TEXTMILL_REQUIRE_IF_GIVEN(gold);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<ScoreOptions>(options));
    TEXTMILL_ASSIGN_OR_RETURN(const Monitor watch, MonitorOf(monitor));
    return JsonOf(ScoreDataset(predictions->value, OptionalValue(gold), parsed, watch));
  });
}
