// The only file that includes CLI11, whose header is heavy.
#include "cli/parser.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "core/status.h"

namespace textmill::cli {
namespace {

const CLI::Option* Register(CLI::App& app, const Flag& flag) {
  const OptionType type = flag.option().type;
  CLI::Option* added =
      type == OptionType::kBool
          ? app.add_flag(Concat("--", flag.name, ",!--no-", flag.name))
          : app.add_option("--" + flag.name)->type_size(type == OptionType::kStringPairs ? 2 : 1);
  return added->take_all()->required(flag.required);
}

// In reverse, as CLI11 takes them. It would let an empty `--flag=` take the next argument.
Strings Stack(const Flags& flags, std::span<const std::string> arguments) {
  Strings stack;
  for (const std::string& argument : arguments) {
    const bool empty_value = std::ranges::any_of(flags.all, [&](const Flag& flag) {
      return flag.option().type != OptionType::kBool && argument == Concat("--", flag.name, '=');
    });
    stack.push_back(argument.substr(0, argument.size() - empty_value));
    if (empty_value) stack.emplace_back();
  }
  std::ranges::reverse(stack);
  return stack;
}

}  // namespace

absl::StatusOr<Request> Parse(const Flags& flags, std::span<const std::string> arguments) {
  CLI::App app;
  std::vector<const CLI::Option*> parsed;
  parsed.reserve(flags.all.size());
  for (const Flag& flag : flags.all) parsed.push_back(Register(app, flag));
  if (flags.inputs.paths != nullptr) {
    app.add_option("FILE", *flags.inputs.paths)->required(flags.inputs.required);
  }
  try {
    app.parse(Stack(flags, arguments));
  } catch (const CLI::CallForHelp&) {
    return Request::kHelp;
  } catch (const CLI::ParseError& error) {
    return InvalidArgument(Printable(error.what()));
  }
  for (size_t index = 0; index < parsed.size(); ++index) {
    if (parsed[index]->empty()) continue;
    const Flag& flag = flags.all[index];
    TEXTMILL_RETURN_IF_ERROR(At("--" + flag.name, flag.Set(parsed[index]->results())));
  }
  return Request::kRun;
}

}  // namespace textmill::cli
