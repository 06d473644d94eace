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

// CLI11 would split a value in square brackets, such as a pattern, as a list. No argument has a
// NUL.
constexpr char kGuard = '\0';

Strings Unguarded(Strings values) {
  for (std::string& value : values) {
    if (value.ends_with(kGuard)) value.pop_back();
  }
  return values;
}

// In reverse, as CLI11 takes them. It would let an empty `--flag=` take the next argument.
Strings Stack(const Flags& flags, std::span<const std::string> arguments) {
  Strings stack;
  for (const std::string& argument : arguments) {
    const bool empty_value = std::ranges::any_of(flags.all, [&](const Flag& flag) {
      return flag.option().type != OptionType::kBool && argument == Concat("--", flag.name, '=');
    });
    stack.push_back(argument.substr(0, argument.size() - empty_value));
    if (argument.ends_with(']')) stack.back() += kGuard;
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
  if (flags.inputs.paths != nullptr) *flags.inputs.paths = Unguarded(*flags.inputs.paths);
  for (size_t index = 0; index < parsed.size(); ++index) {
    if (parsed[index]->empty()) continue;
    const Flag& flag = flags.all[index];
    TEXTMILL_RETURN_IF_ERROR(At("--" + flag.name, flag.Set(Unguarded(parsed[index]->results()))));
  }
  return Request::kRun;
}

}  // namespace textmill::cli
