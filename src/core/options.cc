#include "textmill/options.h"

#include <algorithm>
#include <cmath>

#include "core/json_reader.h"
#include "core/json_writer.h"
#include "core/status.h"

namespace textmill {
namespace {

std::string Expectation(const Option& option) {
  if (!option.choices.empty()) {
    return "one of " + QuoteList(Strings(option.choices.begin(), option.choices.end()));
  }
  if (option.min != Option().min) {
    return Concat("a whole number from ", option.min, " to ", option.max);
  }
  constexpr const char* kByType[] = {"",
                                     "true or false",
                                     "a whole number",
                                     "a number",
                                     "a string",
                                     "a list of strings",
                                     "a list of pairs of strings"};
  return kByType[static_cast<size_t>(option.type)];
}

absl::Status Refusal(const Option& option, std::string_view given) {
  return InvalidArgument("option ", Quote(option.name), " must be ", Expectation(option), ", not ",
                         Printable(given.substr(0, 80)));
}

JsonWriter& WriteValue(JsonWriter& json, const OptionValue& value) {
  std::visit([&](const auto& held) { json.Value(held); }, value);
  return json;
}

// The value as the option's members store it, or nothing if the option does not allow it.
std::optional<OptionValue> ToStored(const Option& option, const OptionValue& value) {
  const bool unset = std::holds_alternative<std::monostate>(value);
  if (unset && option.optional) return value;
  if (!option.choices.empty()) {
    const std::string* name = std::get_if<std::string>(&value);
    if (name == nullptr && !unset) return std::nullopt;
    const auto found = std::ranges::find(option.choices, unset ? "none" : *name);
    if (found == option.choices.end()) return std::nullopt;
    return static_cast<int64_t>(found - option.choices.begin());
  }
  if (value.index() != static_cast<size_t>(option.type)) return std::nullopt;
  const int64_t* whole = std::get_if<int64_t>(&value);
  if (whole != nullptr && (*whole < option.min || *whole > option.max)) return std::nullopt;
  const double* number = std::get_if<double>(&value);
  if (number != nullptr && !std::isfinite(*number)) return std::nullopt;
  // GCC 12's copy constructor of a variant crashes if memory runs out.
  return std::visit([](const auto& held) { return OptionValue(held); }, value);
}

bool Read(Json json, bool& out) { return !json.get(out); }
bool Read(Json json, int64_t& out) { return !json.get(out); }
bool Read(Json json, double& out) { return !json.get(out); }

bool Read(Json json, std::string& out) {
  if (int64_t number = 0; Read(json, number)) {
    out = std::to_string(number);
    return true;
  }
  std::string_view text;
  if (json.get(text)) return false;
  out = text;
  return true;
}

bool Read(Json json, std::pair<std::string, std::string>& out) {
  simdjson::dom::array pair;
  return !json.get(pair) && pair.size() == 2 && Read(pair.at(0).value(), out.first) &&
         Read(pair.at(1).value(), out.second);
}

template <class T>
bool Read(Json json, std::vector<T>& out) {
  simdjson::dom::array items;
  if (json.get(items)) return Read(json, out.emplace_back());
  for (const Json item : items) {
    if (!Read(item, out.emplace_back())) return false;
  }
  return true;
}

template <class T>
absl::Status SetAs(const Option& option, Json json) {
  T value{};
  return Read(json, value) ? option.Set(value) : Refusal(option, simdjson::minify(json));
}

absl::Status SetFrom(const Option& option, Json json) {
  if (json.is_null()) return option.Set(std::monostate());
  constexpr decltype(&SetAs<bool>) kByType[] = {
      nullptr,        SetAs<bool>,       SetAs<int64_t>, SetAs<double>, SetAs<std::string>,
      SetAs<Strings>, SetAs<StringPairs>};
  return kByType[static_cast<size_t>(option.type)](option, json);
}

}  // namespace

OptionValue Option::Get() const {
  OptionValue value = bindings.front().get(bindings.front().member);
  const int64_t* index = std::get_if<int64_t>(&value);
  if (index != nullptr && static_cast<size_t>(*index) < choices.size()) {
    return std::string(choices[*index]);
  }
  return value;
}

absl::Status Option::Set(const OptionValue& value) const {
  const std::optional<OptionValue> stored = ToStored(*this, value);
  if (!stored) {
    JsonWriter json;
    return Refusal(*this, WriteValue(json, value).Finish());
  }
  for (const Binding& binding : bindings) binding.set(binding.member, *stored);
  if (given != nullptr && std::ranges::count(*given, name) == 0) given->emplace_back(name);
  return absl::OkStatus();
}

Option& OptionSet::Bind(std::string_view name, std::string_view help, bool optional,
                        Option::Binding binding) {
  auto found = std::ranges::find(options_, name, &Option::name);
  if (found == options_.end()) {
    found = options_.insert(found, {.name = name, .help = help, .optional = optional});
  }
  found->bindings.push_back(binding);
  return *found;
}

void OptionSet::Remove(std::initializer_list<std::string_view> names) {
  std::erase_if(options_,
                [&](const Option& option) { return std::ranges::count(names, option.name) != 0; });
}

absl::Status OptionSet::SetFromJson(std::string_view json) const {
  if (json.empty()) return absl::OkStatus();
  simdjson::dom::parser parser;
  const absl::StatusOr<Json> root = ParseJsonObject(parser, json);
  if (!root.ok()) return At("options", root.status());
  for (const auto [key, value] : simdjson::dom::object(*root)) {
    const auto found = std::ranges::find(options_, key, &Option::name);
    if (found == options_.end()) {
      Strings names;
      for (const Option& option : options_) names.emplace_back(option.name);
      return InvalidArgument("unknown option ", Quote(key), "; the options are ", QuoteList(names));
    }
    TEXTMILL_RETURN_IF_ERROR(SetFrom(*found, value));
  }
  return absl::OkStatus();
}

absl::Status OptionSet::Validate() const {
  for (Option option : options_) {
    option.given = nullptr;
    // Each member of a shared option is checked for itself.
    for (const Option::Binding& binding : std::exchange(option.bindings, {})) {
      option.bindings = {binding};
      TEXTMILL_RETURN_IF_ERROR(option.Set(option.Get()));
    }
  }
  return absl::OkStatus();
}

std::string OptionSet::ToJson() const {
  JsonWriter json;
  json.BeginObject();
  for (const Option& option : options_) WriteValue(json.Key(option.name), option.Get());
  return json.EndObject().Finish();
}

std::string OptionSet::Schema() const {
  constexpr const char* kTypeNames[] = {"",       "bool",    "int",         "float",
                                        "string", "strings", "string_pairs"};
  JsonWriter json;
  json.BeginArray();
  for (const Option& option : options_) {
    json.BeginObject().Member("name", option.name);
    json.Member("type", kTypeNames[static_cast<size_t>(option.type)]);
    json.Member("optional", option.optional);
    if (!option.choices.empty()) json.Member("choices", option.choices);
    if (option.min != Option().min) json.Member("min", option.min).Member("max", option.max);
    WriteValue(json.Key("default"), option.Get()).Member("help", option.help).EndObject();
  }
  return json.EndArray().Finish();
}

}  // namespace textmill
