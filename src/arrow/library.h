// Arrow's headers are heavy, so few files include this.
#ifndef TEXTMILL_SRC_ARROW_LIBRARY_H_
#define TEXTMILL_SRC_ARROW_LIBRARY_H_

#include <arrow/memory_pool.h>
#include <arrow/result.h>
#include <parquet/exception.h>

#include <string_view>

#include "absl/status/status.h"
#include "core/status.h"

namespace textmill {

namespace apache = ::arrow;

// The default pool keeps what is freed.
inline apache::MemoryPool* ArrowPool() { return apache::system_memory_pool(); }

// Runs `body`, which gives one of Arrow's statuses. `failure` says what an error means.
template <class Body>
absl::Status CallArrow(std::string_view place, absl::StatusCode code, std::string_view failure,
                       const Body& body) {
  apache::Status status;
  try {
    status = body();
  } catch (const parquet::ParquetException& error) {
    status = apache::Status::IOError(error.what());
  }
  if (status.ok()) return absl::OkStatus();
  if (status.IsNotImplemented() || status.IsOutOfMemory()) {
    code = absl::StatusCode::kUnimplemented;
    failure = "the file is damaged, or more than Arrow can handle";
  }
  const std::string_view message = status.message();
  return At(place, {code, Concat(failure, ": ", Printable(message.substr(0, message.find('\n'))))});
}

}  // namespace textmill

#endif  // TEXTMILL_SRC_ARROW_LIBRARY_H_
