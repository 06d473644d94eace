#ifndef TEXTMILL_SRC_CLI_LONG_JOB_H_
#define TEXTMILL_SRC_CLI_LONG_JOB_H_

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "textmill/monitor.h"

namespace textmill::cli {

// Runs `job` with a monitor that shows its progress on a terminal. Ctrl-C, SIGTERM or SIGHUP stops
// the job through that monitor, and ends the process only once the job has cleared up.
absl::Status RunLongJob(absl::FunctionRef<absl::Status(const Monitor&)> job);

}  // namespace textmill::cli

#endif  // TEXTMILL_SRC_CLI_LONG_JOB_H_
