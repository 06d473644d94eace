#ifndef TEXTMILL_SRC_CLI_HELP_H_
#define TEXTMILL_SRC_CLI_HELP_H_

#include <string>
#include <string_view>

#include "cli/flags.h"

namespace textmill::cli {

// An option's present value as JSON, or nothing if it is unset or an empty list.
std::string ValueText(const Option& option);

// What `command --help` prints.
std::string Help(std::string_view command, std::string_view purpose, const Flags& flags);

}  // namespace textmill::cli

#endif  // TEXTMILL_SRC_CLI_HELP_H_
