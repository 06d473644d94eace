#include "boundary.h"

#include <cxxabi.h>

#include <algorithm>
#include <exception>
#include <new>

#include "textmill/version.h"
#include "unicode/utf8_codec.h"

namespace textmill::capi {
namespace {

textmill_status ToC(absl::StatusCode code) {
  switch (code) {
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kFailedPrecondition:
    case absl::StatusCode::kOutOfRange:
      return TEXTMILL_INVALID_ARGUMENT;
    case absl::StatusCode::kResourceExhausted:
      return TEXTMILL_OUT_OF_MEMORY;
    case absl::StatusCode::kNotFound:
      return TEXTMILL_NOT_FOUND;
    case absl::StatusCode::kAlreadyExists:
      return TEXTMILL_ALREADY_EXISTS;
    case absl::StatusCode::kPermissionDenied:
      return TEXTMILL_PERMISSION_DENIED;
    case absl::StatusCode::kUnavailable:
      return TEXTMILL_IO_ERROR;
    case absl::StatusCode::kDataLoss:
      return TEXTMILL_DATA_LOSS;
    case absl::StatusCode::kUnimplemented:
      return TEXTMILL_UNIMPLEMENTED;
    case absl::StatusCode::kCancelled:
      return TEXTMILL_CANCELLED;
    default:
      return TEXTMILL_INTERNAL;
  }
}

}  // namespace

absl::Status Missing(std::string_view argument) { return InvalidArgument(argument, " is NULL"); }

absl::Status OfAnotherKind(std::string_view argument) {
  return InvalidArgument(argument, " is a handle of another kind");
}

absl::StatusOr<Strings> PathsOf(const textmill_text* paths, size_t count) {
  TEXTMILL_ASSIGN_OR_RETURN(const std::span given, CheckedSpan(paths, count, "paths"));
  Strings copies;
  for (const textmill_text path : given) {
    TEXTMILL_REQUIRE(path);
    copies.emplace_back(View(path));
  }
  return copies;
}

textmill_progress ToC(const Progress& progress) {
  return {progress.rows, progress.bytes, progress.total_bytes};
}

absl::StatusOr<Monitor> MonitorOf(const textmill_monitor* monitor) {
  if (monitor == nullptr) return Monitor();
  if (monitor->call == nullptr) return Missing("monitor->call");
  return Monitor([monitor = *monitor](const Progress& progress) {
    const textmill_progress so_far = ToC(progress);
    return monitor.call(monitor.context, &so_far) == 0;
  });
}

textmill_status Fail(textmill_status status, std::string_view message, textmill_error* error) {
  if (error == nullptr) return status;
  constexpr std::string_view kEllipsis = "...";
  constexpr size_t kLongest = sizeof(error->message) - kEllipsis.size() - 1;
  const size_t kept = CharStartAtOrBefore(message, std::min(message.size(), kLongest));
  char* end = std::copy_n(message.begin(), kept, error->message);
  if (kept < message.size()) end = std::ranges::copy(kEllipsis, end).out;
  *end = '\0';
  return status;
}

textmill_status Guard(textmill_error* error, absl::FunctionRef<absl::Status()> body) {
  try {
    const absl::Status status = body();
    return status.ok() ? TEXTMILL_OK : Fail(ToC(status.code()), MessageOf(status), error);
  } catch (const std::bad_alloc&) {
    return Fail(TEXTMILL_OUT_OF_MEMORY, "out of memory", error);
  } catch (const std::exception& exception) {
    return Fail(TEXTMILL_INTERNAL, exception.what(), error);
#ifdef __GLIBCXX__
  } catch (const abi::__forced_unwind&) {
    throw;  // The host is ending this thread, and glibc aborts if that is stopped.
#endif
  } catch (...) {
    return Fail(TEXTMILL_INTERNAL, "a callback threw an exception", error);
  }
}

textmill_status GiveString(textmill_string* out, textmill_error* error,
                           absl::FunctionRef<absl::StatusOr<std::string>()> make) {
  return Give(out, error, [&]() -> absl::StatusOr<textmill_string> {
    TEXTMILL_ASSIGN_OR_RETURN(const std::string text, make());
    const textmill_string copy{new char[text.size() + 1], text.size()};
    std::copy_n(text.c_str(), text.size() + 1, copy.data);
    return copy;
  });
}

}  // namespace textmill::capi

void textmill_string_free(textmill_string* string) {
  if (string != nullptr) delete[] std::exchange(*string, {}).data;
}

const char* textmill_version() { return textmill::Version(); }

int32_t textmill_abi_version() { return TEXTMILL_ABI_VERSION; }
