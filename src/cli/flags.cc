#include "cli/flags.h"

#include <algorithm>
#include <optional>

#include "absl/strings/ascii.h"
#include "core/status.h"
#include "dataset/numbers.h"
#include "textmill/reader.h"

namespace textmill::cli {
namespace {

// Cuts at commas. A backslash makes the comma, backslash or @ after it plain.
void AppendItems(std::string_view list, Strings& items) {
  if (list.empty()) return;
  items.emplace_back();
  for (size_t at = 0; at < list.size(); ++at) {
    const std::string_view two = list.substr(at, 2);
    if (two == "\\," || two == "\\\\" || two == "\\@") {
      items.back() += list[++at];
    } else if (list[at] == ',') {
      items.emplace_back();
    } else {
      items.back() += list[at];
    }
  }
}

absl::Status AppendLines(const std::string& path, Strings& items) {
  TEXTMILL_ASSIGN_OR_RETURN(const Dataset file, Dataset::FromPaths({path}));
  TEXTMILL_ASSIGN_OR_RETURN(Reader reader, Reader::Open(file, {.read = {.format = Format::kText}}));
  while (true) {
    TEXTMILL_ASSIGN_OR_RETURN(const std::optional<Batch> batch, reader.Next());
    if (!batch) return absl::OkStatus();
    const TextColumn lines = batch->Texts();
    for (size_t row = 0; row < lines.size(); ++row) {
      std::string line(lines[row]);
      absl::StripAsciiWhitespace(&line);
      if (!line.empty()) items.push_back(std::move(line));
    }
  }
}

absl::StatusOr<OptionValue> ListOf(const Strings& words) {
  Strings items;
  for (const std::string& word : words) {
    if (word.starts_with('@')) {
      TEXTMILL_RETURN_IF_ERROR(AppendLines(word.substr(1), items));
    } else {
      AppendItems(word, items);
    }
  }
  return items;
}

absl::StatusOr<OptionValue> PairsOf(const Strings& words) {
  if (words.size() % 2 != 0) return InvalidArgument("needs two values");
  StringPairs pairs;
  for (size_t at = 0; at < words.size(); at += 2) pairs.emplace_back(words[at], words[at + 1]);
  return pairs;
}

// A word that is not of the type stays a string, for the option to refuse in its own terms.
absl::StatusOr<OptionValue> ValueOf(OptionType type, const Strings& words) {
  const std::string& last = words.back();
  switch (type) {
    case OptionType::kBool:
      if (last == "true" || last == "false") return last == "true";
      break;
    case OptionType::kInt:
      if (const std::optional<int64_t> whole = ParseInt64(last)) return *whole;
      break;
    case OptionType::kFloat:
      if (const std::optional<double> number = ParseFloat64(last)) return *number;
      break;
    case OptionType::kString:
      break;
    case OptionType::kStrings:
      return ListOf(words);
    case OptionType::kStringPairs:
      return PairsOf(words);
  }
  return last;
}

}  // namespace

absl::Status Flag::Set(const Strings& words) const {
  TEXTMILL_ASSIGN_OR_RETURN(const OptionValue value, ValueOf(option().type, words));
  for (const Option& bound : options) TEXTMILL_RETURN_IF_ERROR(bound.Set(value));
  return absl::OkStatus();
}

void Flags::Add(std::string_view section, const OptionSet& set, Renames renames) {
  for (const Option& option : set.options()) {
    std::string name(option.name);
    for (const auto& [from, to] : renames) {
      if (option.name == from) name = to;
    }
    std::ranges::replace(name, '_', '-');
    auto found = std::ranges::find(all, name, &Flag::name);
    if (found == all.end()) found = all.insert(found, {name, section});
    found->options.push_back(option);
  }
}

void Flags::Require(std::string_view name) {
  for (Flag& flag : all) flag.required |= flag.name == name;
}

}  // namespace textmill::cli
