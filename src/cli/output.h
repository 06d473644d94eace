#ifndef TEXTMILL_SRC_CLI_OUTPUT_H_
#define TEXTMILL_SRC_CLI_OUTPUT_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "textmill/batch.h"

namespace textmill::cli {

// Writes whole lines to standard output, unbuffered. On a terminal, controls in them are escaped.
absl::Status Print(std::string_view lines);

// Writes "textmill: message" to standard error, without allocating. `message` must be printable.
void Report(std::string_view message);

// Adds `text` as one line, with a space for each line break in it.
void AppendLine(std::string_view text, std::string& lines);
// The same for each row of the field "text".
void AppendLines(const Batch& batch, std::string& lines);

}  // namespace textmill::cli

#endif  // TEXTMILL_SRC_CLI_OUTPUT_H_
