#include "textmill/loader.h"

#include <memory>

#include "batch.h"
#include "boundary.h"
#include "handles.h"

using namespace textmill;
using namespace textmill::capi;

struct textmill_epoch : HandleOf<HandleKind::kEpoch> {
  std::unique_ptr<Epoch> value;
  std::optional<Batch> undelivered;
};

textmill_status textmill_loader_create(const textmill_dataset* dataset,
                                       const textmill_tokenizer* tokenizer,
                                       const textmill_cleaner* cleaner, textmill_text options,
                                       const textmill_monitor* monitor, textmill_loader** out,
                                       textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Loader> {
    TEXTMILL_REQUIRE(dataset);
    TEXTMILL_REQUIRE_IF_GIVEN(tokenizer);
    TEXTMILL_REQUIRE_IF_GIVEN(cleaner);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<LoaderOptions>(options));
    TEXTMILL_ASSIGN_OR_RETURN(const Monitor watch, MonitorOf(monitor));
    return Loader::Create(dataset->value, OptionalValue(tokenizer), OptionalValue(cleaner), parsed,
                          watch);
  });
}

textmill_status textmill_loader_info(const textmill_loader* loader, textmill_string* out,
                                     textmill_error* error) {
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(loader);
    return loader->value.InfoJson();
  });
}

textmill_status textmill_loader_start(const textmill_loader* loader, int64_t epoch,
                                      textmill_epoch** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<std::unique_ptr<Epoch>> {
    TEXTMILL_REQUIRE(loader);
    return loader->value.Start(epoch);
  });
}

textmill_status textmill_loader_resume(const textmill_loader* loader, textmill_text state,
                                       textmill_epoch** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<std::unique_ptr<Epoch>> {
    TEXTMILL_REQUIRE(loader);
    TEXTMILL_REQUIRE(state);
    return loader->value.Resume(View(state));
  });
}

void textmill_loader_free(textmill_loader* loader) { FreeHandle(loader); }

textmill_status textmill_epoch_next(textmill_epoch* epoch, const textmill_monitor* monitor,
                                    textmill_batch** out, textmill_error* error) {
  return Give(out, error, [&]() -> absl::StatusOr<textmill_batch*> {
    TEXTMILL_REQUIRE(epoch);
    TEXTMILL_ASSIGN_OR_RETURN(const Monitor watch, MonitorOf(monitor));
    return DeliverNext(epoch->undelivered, [&] { return epoch->value->Next(watch); });
  });
}

textmill_status textmill_epoch_steps(const textmill_epoch* epoch, int64_t* out,
                                     textmill_error* error) {
  return Give(out, error, [&]() -> absl::StatusOr<int64_t> {
    TEXTMILL_REQUIRE(epoch);
    return epoch->value->steps().value_or(-1);
  });
}

textmill_status textmill_epoch_seek(textmill_epoch* epoch, int64_t step, textmill_error* error) {
  return Guard(error, [&]() -> absl::Status {
    TEXTMILL_REQUIRE(epoch);
    TEXTMILL_RETURN_IF_ERROR(epoch->value->Seek(step));
    epoch->undelivered.reset();
    return absl::OkStatus();
  });
}

textmill_status textmill_epoch_state(const textmill_epoch* epoch, textmill_string* out,
                                     textmill_error* error) {
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(epoch);
    if (epoch->undelivered) {
      return absl::FailedPreconditionError("take the batch that ran out of memory first");
    }
    return epoch->value->State();
  });
}

void textmill_epoch_free(textmill_epoch* epoch) { FreeHandle(epoch); }
