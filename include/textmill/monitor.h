#ifndef TEXTMILL_MONITOR_H_
#define TEXTMILL_MONITOR_H_

#include <cstdint>
#include <functional>

namespace textmill {

// How far a long call has come.
struct Progress {
  int64_t rows = 0;
  int64_t bytes = 0;         // Of input.
  int64_t total_bytes = -1;  // -1 if not known.
};

// Called now and then during a long call, always on the caller's thread. Returning false ends the
// call with a Cancelled status. May be empty.
using Monitor = std::function<bool(const Progress&)>;

}  // namespace textmill

#endif  // TEXTMILL_MONITOR_H_
