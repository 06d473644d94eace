// A value in a tokenizer's JSON file, which knows its path. What is missing or of the wrong type
// throws, so that the readers can be written as plain descriptions; Reading() makes that a status.
#ifndef TEXTMILL_SRC_TOKENIZE_LOAD_JSON_NODE_H_
#define TEXTMILL_SRC_TOKENIZE_LOAD_JSON_NODE_H_

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/json_reader.h"
#include "core/status.h"
#include "tokenize/added_tokens.h"
#include "tokenize/vocabulary.h"

namespace textmill::tokenize {

class JsonNode {
 public:
  struct Failure {
    absl::Status status;
  };

  JsonNode(std::optional<Json> value, std::string path) : value_(value), path_(std::move(path)) {}

  // False if absent or null.
  explicit operator bool() const { return value_ && !value_->is_null(); }

  JsonNode operator[](std::string_view key) const {
    Json member;
    const bool found = *this && As<simdjson::dom::object>().at_key(key).get(member) == 0;
    return {found ? std::optional(member) : std::nullopt,
            path_.empty() ? Printable(key) : Concat(path_, '.', Printable(key))};
  }

  std::vector<JsonNode> Items() const {
    std::vector<JsonNode> items;
    for (const Json item : As<simdjson::dom::array>()) {
      items.emplace_back(item, Concat(path_, '[', items.size(), ']'));
    }
    return items;
  }

  template <class T>
  bool Is() const {
    return value_ && value_->is<T>();
  }

  template <class T>
  T As() const {
    if (!*this) Fail("is missing");
    return Part<T>(*value_);
  }

  // A value somewhere inside this one, for lists too long to give each item a path.
  template <class T>
  T Part(simdjson::simdjson_result<Json> part) const {
    T value{};
    if (std::move(part).get(value) != 0) Fail("has a value of the wrong type");
    return value;
  }
  template <class T>
  T Part(Json part) const {
    return Part<T>(simdjson::simdjson_result<Json>(Json(part)));
  }

  template <class T>
  std::optional<T> IfPresent() const {
    return *this ? std::optional(As<T>()) : std::nullopt;
  }

  std::string Text() const { return std::string(As<std::string_view>()); }
  std::string TextOr(std::string_view otherwise) const {
    return std::string(IfPresent<std::string_view>().value_or(otherwise));
  }
  bool FlagOr(bool otherwise) const { return IfPresent<bool>().value_or(otherwise); }

  int32_t Id(int64_t id) const {
    if (id < 0 || id >= kMostIds) Fail("has ", id, ", which is not from 0 to ", kMostIds - 1);
    return static_cast<int32_t>(id);
  }
  int32_t Id() const { return Id(As<int64_t>()); }

  template <class... Parts>
  [[noreturn]] void Fail(const Parts&... parts) const {
    throw Failure{InvalidArgument(path_, ' ', parts...)};
  }

  [[noreturn]] void Refuse(std::string_view what) const {
    throw Failure{absl::UnimplementedError(Concat(path_, ": ", what, " is not supported"))};
  }

  template <class T>
  T Unwrap(absl::StatusOr<T> result) const {
    if (!result.ok()) throw Failure{At(path_, result.status())};
    return *std::move(result);
  }

 private:
  std::optional<Json> value_;
  std::string path_;
};

// Calls `read(root)` on the object in `text`.
template <class Read>
absl::Status Reading(std::string_view text, Read read) {
  simdjson::dom::parser parser;
  TEXTMILL_ASSIGN_OR_RETURN(const Json root, ParseJsonObject(parser, text));
  try {
    read(JsonNode(root, ""));
  } catch (const JsonNode::Failure& failure) {
    return failure.status;
  }
  return absl::OkStatus();
}

inline AddedToken ReadAddedToken(const JsonNode& node) {
  const bool special = node["special"].FlagOr(false);
  return {.content = node["content"].Text(),
          .special = special,
          .normalized = node["normalized"].FlagOr(!special),
          .single_word = node["single_word"].FlagOr(false),
          .lstrip = node["lstrip"].FlagOr(false),
          .rstrip = node["rstrip"].FlagOr(false)};
}

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_LOAD_JSON_NODE_H_
