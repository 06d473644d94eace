// What every C function does at its edge: check arguments, stop exceptions, hand results over.
#ifndef TEXTMILL_CAPI_BOUNDARY_H_
#define TEXTMILL_CAPI_BOUNDARY_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/status.h"
#include "handle_kind.h"
#include "textmill/monitor.h"
#include "textmill/options.h"
#include "textmill/textmill.h"

// Refuses a handle of another kind.
#define TEXTMILL_REQUIRE_IF_GIVEN(argument)              \
  do {                                                   \
    if (::textmill::capi::IsOfAnotherKind(argument)) {   \
      return ::textmill::capi::OfAnotherKind(#argument); \
    }                                                    \
  } while (false)

// Also refuses a null pointer, or a text or an array that has a size but no data.
#define TEXTMILL_REQUIRE(argument)                                                          \
  do {                                                                                      \
    if (::textmill::capi::IsMissing(argument)) return ::textmill::capi::Missing(#argument); \
    TEXTMILL_REQUIRE_IF_GIVEN(argument);                                                    \
  } while (false)

namespace textmill::capi {

template <class T>
bool IsMissing(T* pointer) {
  return pointer == nullptr;
}
inline bool IsMissing(textmill_text text) { return text.data == nullptr && text.size != 0; }
inline bool IsMissing(textmill_int64s array) { return array.data == nullptr && array.size != 0; }
absl::Status Missing(std::string_view argument);
absl::Status OfAnotherKind(std::string_view argument);

inline std::string_view View(textmill_text text) { return {text.data, text.size}; }
inline std::span<const int64_t> View(textmill_int64s array) { return {array.data, array.size}; }

template <class T>
absl::StatusOr<std::span<T>> CheckedSpan(T* data, size_t count, std::string_view argument) {
  if (data == nullptr && count != 0) return Missing(argument);
  return std::span<T>(data, count);
}

absl::StatusOr<Strings> PathsOf(const textmill_text* paths, size_t count);

template <class Options>
absl::StatusOr<Options> ParseOptions(textmill_text options) {
  TEXTMILL_REQUIRE(options);
  if (options.size == 0 || View(options) == "{}") return Options();
  return OptionsFromJson<Options>(View(options));
}

// The value of a handle that may be null.
template <class Handle>
auto OptionalValue(const Handle* handle) {
  return handle == nullptr ? std::nullopt : std::optional(handle->value);
}

textmill_progress ToC(const Progress& progress);
absl::StatusOr<Monitor> MonitorOf(const textmill_monitor* monitor);

// Fills in `error`, without allocating, and returns `status`.
textmill_status Fail(textmill_status status, std::string_view message, textmill_error* error);

// Runs `body`, and turns its status or exception into the C ABI's.
textmill_status Guard(textmill_error* error, absl::FunctionRef<absl::Status()> body);

// Guards `make`, and stores its result in `*out`, which is zero after a failure.
template <class T, class Make>
textmill_status Give(T* out, textmill_error* error, Make make) {
  return Guard(error, [&]() -> absl::Status {
    TEXTMILL_REQUIRE(out);
    *out = T{};
    TEXTMILL_ASSIGN_OR_RETURN(*out, make());
    return absl::OkStatus();
  });
}

template <class Handle, class Make>
textmill_status GiveHandle(Handle** out, textmill_error* error, Make make) {
  return Give(out, error, [&]() -> absl::StatusOr<Handle*> {
    TEXTMILL_ASSIGN_OR_RETURN(auto value, make());
    return new Handle{{}, std::move(value)};
  });
}

textmill_status GiveString(textmill_string* out, textmill_error* error,
                           absl::FunctionRef<absl::StatusOr<std::string>()> make);

// Releases an Arrow stream that is still the caller's when a call ends, as after an early error.
class StreamReleaser {
 public:
  explicit StreamReleaser(ArrowArrayStream* stream) : stream_(stream) {}
  explicit StreamReleaser(const textmill_texts* texts) : stream_(texts ? texts->stream : nullptr) {}
  StreamReleaser(const StreamReleaser&) = delete;
  ~StreamReleaser() {
    if (stream_ != nullptr && stream_->release != nullptr) stream_->release(stream_);
  }

 private:
  ArrowArrayStream* stream_;
};

}  // namespace textmill::capi

#endif  // TEXTMILL_CAPI_BOUNDARY_H_
