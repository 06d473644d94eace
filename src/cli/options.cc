#include <algorithm>
#include <vector>

#include "absl/strings/str_replace.h"
#include "capi/option_kinds.h"
#include "cli/help.h"
#include "cli/subcommand.h"
#include "core/status.h"

namespace textmill::cli {
namespace {

constexpr std::string_view kIntroduction = R"(# Options

<!-- Written by `textmill options --markdown`. To change it, edit the options' Describe(). -->

An option has one name everywhere: `max_length` is the member of a C++ struct, the key in the C
ABI's JSON, and the flag `--max-length`. An option with no default is unset, and its text says what
happens then. In JSON, `null` unsets an option and a lone value stands for a list of one.
)";

std::string ValuesText(const Option& option) {
  std::string choices;
  for (const std::string_view choice : option.choices) {
    choices += Concat(choices.empty() ? "`" : ", `", choice, '`');
  }
  if (!choices.empty()) return choices;
  if (option.min != Option().min) {
    return option.max == Option().max ? Concat(option.min, " or more")
                                      : Concat(option.min, " to ", option.max);
  }
  constexpr const char* kByType[] = {
      "", "boolean", "integer", "number", "string", "list of strings", "list of string pairs"};
  return kByType[static_cast<size_t>(option.type)];
}

std::string TableRow(const Option& option) {
  const std::string value = ValueText(option);
  const std::string help = absl::StrReplaceAll(
      std::string(option.help),
      {{"\\", "\\\\"}, {"|", "\\|"}, {"<", "\\<"}, {"&", "\\&"}, {"*", "\\*"}, {"$", "\\$"}});
  return Concat("| `", option.name, "` | ", ValuesText(option), " | ",
                value.empty() ? "" : Concat('`', value, "` "), "| ", help, " |\n");
}

// A kind that has every option of an earlier one refers to it instead of repeating it.
std::string Markdown() {
  std::string page(kIntroduction);
  std::vector<std::pair<std::string_view, Strings>> latest_first;
  capi::ForEachOptionKind([&](const capi::OptionKind& kind) {
    page += Concat("\n## ", kind.name, "\n\n", kind.purpose);
    Strings rows;
    for (const Option& option : kind.defaults.options()) rows.push_back(TableRow(option));
    Strings own_rows = rows;
    const auto is_own = [&](const std::string& row) {
      return std::ranges::count(own_rows, row) != 0;
    };
    for (const auto& [name, its_rows] : latest_first) {
      if (!std::ranges::all_of(its_rows, is_own)) continue;
      page += Concat(" It also has the options of [", name, "](#", name, ").");
      for (const std::string& row : its_rows) std::erase(own_rows, row);
    }
    page += "\n\n| Option | Values | Default | Meaning |\n|---|---|---|---|\n";
    for (const std::string& row : own_rows) page += row;
    latest_first.emplace(latest_first.begin(), kind.name, std::move(rows));
  });
  return page;
}

class OptionsCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    OptionSet set;
    set.Add("markdown", &markdown_, "Print the reference page instead of the JSON schemas.");
    flags.Add("Output", set);
  }

  absl::Status Run() override {
    return Print(markdown_ ? Markdown() : capi::OptionSchemas() + '\n');
  }

 private:
  bool markdown_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> MakeOptions() { return std::make_unique<OptionsCommand>(); }

}  // namespace textmill::cli
