#ifndef TEXTMILL_SRC_CLI_PARSER_H_
#define TEXTMILL_SRC_CLI_PARSER_H_

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "cli/flags.h"

namespace textmill::cli {

enum class Request { kRun, kHelp };

// Sets what `flags` are bound to from the arguments of a subcommand.
absl::StatusOr<Request> Parse(const Flags& flags, std::span<const std::string> arguments);

}  // namespace textmill::cli

#endif  // TEXTMILL_SRC_CLI_PARSER_H_
