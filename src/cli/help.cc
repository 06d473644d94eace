#include "cli/help.h"

#include "absl/strings/str_split.h"
#include "core/json_writer.h"
#include "core/status.h"

namespace textmill::cli {
namespace {

constexpr size_t kWidth = 100;
constexpr size_t kHelpColumn = 32;

std::string Synopsis(const Flag& flag) {
  const Option& option = flag.option();
  if (option.type == OptionType::kBool) {
    return Concat(option.Get() == OptionValue(false) ? "--" : "--[no-]", flag.name);
  }
  std::string choices;
  for (const std::string_view choice : option.choices) {
    choices += Concat(choices.empty() ? "" : "|", choice);
  }
  constexpr const char* kByType[] = {"", "", "N", "NUMBER", "TEXT", "LIST", "FROM TO"};
  return Concat("--", flag.name, ' ',
                choices.empty() ? kByType[static_cast<size_t>(option.type)] : choices);
}

std::string Explanation(const Flag& flag) {
  if (flag.required) return Concat(flag.option().help, " Required.");
  const std::string value = ValueText(flag.option());
  if (value.empty() || value == "false") return std::string(flag.option().help);
  return Concat(flag.option().help, " Default: ", value, '.');
}

// A term, with its explanation wrapped in a column beside it.
std::string HelpEntry(std::string_view term, const std::string& explanation) {
  std::string done;
  std::string line = Concat("  ", term);
  bool full = line.size() >= kHelpColumn - 1;
  for (const absl::string_view word : absl::StrSplit(explanation, ' ')) {
    if (full || line.size() + word.size() >= kWidth) done += std::exchange(line, "") + '\n';
    full = false;
    line.resize(std::max(line.size() + 1, kHelpColumn), ' ');
    line.append(word.data(), word.size());
  }
  return done + line + '\n';
}

}  // namespace

std::string ValueText(const Option& option) {
  const std::string json = std::visit(
      [](const auto& value) { return JsonWriter().Value(value).Finish(); }, option.Get());
  return json == "null" || json == "[]" ? "" : json;
}

std::string Help(std::string_view command, std::string_view purpose, const Flags& flags) {
  std::string text = Concat(purpose, "\n\nUsage: ", command, " [FLAGS]");
  if (flags.inputs.paths != nullptr) {
    text += flags.inputs.required ? " FILE...\n\n" : " [FILE...]\n\n";
    text += HelpEntry("FILE", std::string(flags.inputs.help));
  } else {
    text += '\n';
  }
  std::string_view section;
  bool has_lists = false;
  for (const Flag& flag : flags.all) {
    if (std::exchange(section, flag.section) != flag.section) text += Concat('\n', section, ":\n");
    text += HelpEntry(Synopsis(flag), Explanation(flag));
    has_lists |= flag.option().type == OptionType::kStrings;
  }
  if (has_lists) text += "\nA LIST is items between commas, or @FILE with one item a line.\n";
  return text;
}

}  // namespace textmill::cli
