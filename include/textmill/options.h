// Each option is defined once, in the Describe() of its struct. That definition gives the JSON key
// of the C ABI, the flag of the command, the typed options of the bindings and the reference page.
#ifndef TEXTMILL_OPTIONS_H_
#define TEXTMILL_OPTIONS_H_

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "textmill/export.h"

namespace textmill {

using Strings = std::vector<std::string>;
using StringPairs = std::vector<std::pair<std::string, std::string>>;

// std::monostate is an unset option. A choice travels as its name.
using OptionValue =
    std::variant<std::monostate, bool, int64_t, double, std::string, Strings, StringPairs>;

// In the order of OptionValue's alternatives.
enum class OptionType { kBool = 1, kInt, kFloat, kString, kStrings, kStringPairs };

// One option, bound to the struct members that hold its value.
struct Option {
  // A member, with the functions that know its type.
  struct Binding {
    void* member;
    OptionValue (*get)(const void* member);
    void (*set)(void* member, const OptionValue& value);
  };

  std::string_view name;
  std::string_view help;
  OptionType type = OptionType::kBool;
  bool optional = false;
  std::vector<std::string_view> choices;  // In the order of the enum's values.
  int64_t min = std::numeric_limits<int64_t>::min();
  int64_t max = std::numeric_limits<int64_t>::max();
  std::vector<Binding> bindings;
  Strings* given = nullptr;  // If not null, Set() adds the name to it.

  TEXTMILL_API OptionValue Get() const;
  // InvalidArgument, naming the option, if the value is of the wrong type or out of range.
  TEXTMILL_API absl::Status Set(const OptionValue& value) const;
};

namespace internal {

template <class T>
struct OptionMember {
  using Plain = T;
  static constexpr bool kOptional = false;
};
template <class T>
struct OptionMember<std::optional<T>> {
  using Plain = T;
  static constexpr bool kOptional = true;
};

// Enums are stored as their index; Option turns that into a name.
template <class Member>
struct OptionAccess {
  using Plain = typename OptionMember<Member>::Plain;
  using Stored = std::conditional_t<std::is_enum_v<Plain>, int64_t, Plain>;

  static OptionValue Get(const void* member) {
    const std::optional<Plain> value = *static_cast<const Member*>(member);
    return value ? OptionValue(static_cast<Stored>(*value)) : OptionValue();
  }
  static void Set(void* member, const OptionValue& value) {
    const Stored* stored = std::get_if<Stored>(&value);
    *static_cast<Member*>(member) = stored ? Member(static_cast<Plain>(*stored)) : Member();
  }
};

}  // namespace internal

// The options of one or more structs, which must outlive it. Members added under one name are one
// option and are set together. Names and help texts must be literals.
class TEXTMILL_API OptionSet {
 public:
  OptionSet() = default;
  template <class Options>
  explicit OptionSet(Options* options) {
    options->Describe(*this);
  }

  // `member` is a bool, int64_t, double, std::string, Strings or StringPairs, or an optional one.
  template <class Member>
  void Add(std::string_view name, Member* member, std::string_view help) {
    using Plain = typename internal::OptionMember<Member>::Plain;
    Bind(name, member, help).type = static_cast<OptionType>(OptionValue(Plain()).index());
  }

  template <class Member>
  void AddRange(std::string_view name, Member* member, int64_t min, int64_t max,
                std::string_view help) {
    Option& option = Bind(name, member, help);
    option.type = OptionType::kInt;
    option.min = min;
    option.max = max;
  }

  // `member` is an enum whose values count from 0, or an optional one.
  template <class Member>
  void AddChoice(std::string_view name, Member* member,
                 std::initializer_list<std::string_view> choices, std::string_view help) {
    Option& option = Bind(name, member, help);
    option.type = OptionType::kString;
    option.choices = choices;
  }

  // Hides options of an included struct that do not apply.
  void Remove(std::initializer_list<std::string_view> names);

  // Each option that was added so far, once it is set, leaves its name in `given`. That tells a
  // default from the same value given outright.
  void NoteGivenIn(Strings* given) {
    for (Option& option : options_) option.given = given;
  }

  std::span<const Option> options() const { return options_; }

  // Sets the options named in one JSON object; empty text sets none. Refuses unknown keys. A lone
  // value stands for a list of one, a whole number for its digits, and null for unset or "none".
  absl::Status SetFromJson(std::string_view json) const;

  // Checks the current values, for structs that C++ code filled in.
  absl::Status Validate() const;

  // Every option with its value, as one JSON object that SetFromJson() reads back.
  std::string ToJson() const;

  // A JSON array with each option's name, type, choices, range, current value and help.
  std::string Schema() const;

 private:
  template <class Member>
  Option& Bind(std::string_view name, Member* member, std::string_view help) {
    using Access = internal::OptionAccess<Member>;
    return Bind(name, help, internal::OptionMember<Member>::kOptional,
                {member, &Access::Get, &Access::Set});
  }
  Option& Bind(std::string_view name, std::string_view help, bool optional,
               Option::Binding binding);

  std::vector<Option> options_;
};

template <class Options>
absl::StatusOr<Options> OptionsFromJson(std::string_view json) {
  Options options;
  if (absl::Status status = OptionSet(&options).SetFromJson(json); !status.ok()) return status;
  return options;
}

template <class Options>
std::string OptionsToJson(Options options) {
  return OptionSet(&options).ToJson();
}

template <class Options>
absl::Status ValidateOptions(Options options) {
  return OptionSet(&options).Validate();
}

// Options that several jobs share.

enum class InvalidUtf8 { kError, kReplace };

inline void DescribeInvalidUtf8(OptionSet& set, InvalidUtf8* member) {
  set.AddChoice("invalid_utf8", member, {"error", "replace"},
                "Refuse bytes that are not valid text, or replace each with U+FFFD.");
}

inline void DescribeThreads(OptionSet& set, int64_t* member) {
  set.AddRange("threads", member, 0, 1024,
               "Threads to work on; 0 means one for each core. Results do not depend on it.");
}

}  // namespace textmill

#endif  // TEXTMILL_OPTIONS_H_
