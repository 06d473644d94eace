// The flags of a subcommand, made from option sets.
#ifndef TEXTMILL_SRC_CLI_FLAGS_H_
#define TEXTMILL_SRC_CLI_FLAGS_H_

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "textmill/options.h"

namespace textmill::cli {

struct Flag {
  std::string name;  // Without the dashes in front.
  std::string_view section;
  bool required = false;
  std::vector<Option> options;  // All are set together; the first describes the flag.

  const Option& option() const { return options.front(); }

  // `words` are what followed the flag each time that it was given; for a switch, "true" or
  // "false".
  absl::Status Set(const Strings& words) const;
};

// The arguments that are not flags.
struct Inputs {
  Strings* paths = nullptr;  // Null if there may be none.
  bool required = false;
  std::string_view help;
};

struct Flags {
  using Renames = std::initializer_list<std::pair<std::string_view, std::string_view>>;

  // max_length becomes --max-length, unless it is renamed. Options of one name share a flag.
  void Add(std::string_view section, const OptionSet& set, Renames renames = {});
  void Require(std::string_view name);

  std::vector<Flag> all;
  Inputs inputs;
};

}  // namespace textmill::cli

#endif  // TEXTMILL_SRC_CLI_FLAGS_H_
