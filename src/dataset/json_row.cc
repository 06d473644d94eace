// Uses simdjson's on-demand parser, which alone keeps numbers as they are written. It does not
// check what it skips, so every value is walked.
#include "dataset/json_row.h"

#include <simdjson.h>

#include <algorithm>
#include <charconv>
#include <new>

#include "core/status.h"

namespace textmill {
namespace {

namespace ondemand = simdjson::ondemand;
using simdjson::error_code;

static_assert(JsonRowParser::kPadding >= simdjson::SIMDJSON_PADDING);

constexpr int kMostDepth = 200;
// Bounds the memory of the names when a long key holds many fields.
constexpr size_t kLongestNestingPath = 1024;

std::string_view WithoutTrailingSpace(std::string_view text) {
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

// simdjson's own check refuses numbers that do not fit in 64 bits.
bool IsJsonNumber(std::string_view text) {
  const auto take = [&](std::string_view choices) {
    const bool found = !text.empty() && std::ranges::count(choices, text[0]) != 0;
    text.remove_prefix(found ? 1 : 0);
    return found;
  };
  const auto take_digits = [&] {
    const size_t before = text.size();
    while (!text.empty() && text[0] >= '0' && text[0] <= '9') text.remove_prefix(1);
    return text.size() != before;
  };
  take("-");
  if (text == "Infinity") return true;
  if (!take("0") && !take_digits()) return false;
  if (take(".") && !take_digits()) return false;
  if (take("eE")) {
    take("+-");
    if (!take_digits()) return false;
  }
  return text.empty();
}

// 0xD800 or 0xDC00 if the first or the second half of a surrogate pair is escaped at `at`.
unsigned SurrogateHalf(std::string_view json, size_t at) {
  if (at + 6 > json.size() || json.substr(at, 2) != "\\u") return 0;
  unsigned unit = 0;
  std::from_chars(json.data() + at + 2, json.data() + at + 6, unit, 16);
  return (unit & 0xF800) == 0xD800 ? unit & 0xFC00 : 0;
}

}  // namespace

class JsonRowParser::Walker {
 public:
  error_code WalkRow(std::string_view json, const Visitor& visit) {
    ondemand::object row;
    SIMDJSON_TRY(parser_.iterate(json.data(), json.size(), json.size() + kPadding).get(document_));
    SIMDJSON_TRY(document_.get_object().get(row));
    path_.clear();
    SIMDJSON_TRY(WalkObject(row, 1, &visit));
    const bool at_end = document_.current_location().error() == simdjson::OUT_OF_BOUNDS;
    return at_end ? simdjson::SUCCESS : simdjson::TRAILING_CONTENT;
  }

 private:
  // `visit` is null inside a list.
  error_code WalkObject(ondemand::object& object, int depth, const Visitor* visit) {
    const size_t prefix = path_.size();
    for (auto field : object) {
      std::string_view key;
      ondemand::value value;
      SIMDJSON_TRY(field.unescaped_key().get(key));
      SIMDJSON_TRY(field.value().get(value));
      SIMDJSON_TRY(WalkValue(value, depth, key, visit));
      path_.resize(prefix);
    }
    return simdjson::SUCCESS;
  }

  error_code WalkValue(ondemand::value& value, int depth, std::string_view key,
                       const Visitor* visit) {
    if (depth > kMostDepth) return simdjson::DEPTH_ERROR;
    const std::string_view token = value.raw_json_token();
    const char first = token.empty() ? ' ' : token[0];
    Cell cell{.kind = Cell::kScalar};
    if (first == '{') {
      ondemand::object object;
      SIMDJSON_TRY(value.get_object().get(object));
      if (path_.size() + key.size() > kLongestNestingPath) visit = nullptr;
      if (visit != nullptr) {
        (*visit)(path_.append(key), Cell{.kind = Cell::kObject});
        path_ += '.';
      }
      return WalkObject(object, depth + 1, visit);
    }
    if (first == '"') {
      SIMDJSON_TRY(value.get_string().get(cell.text));
    } else if (first == '[') {
      const char* end = nullptr;
      SIMDJSON_TRY(WalkList(value, depth + 1));
      if (document_.current_location().get(end)) return simdjson::INCOMPLETE_ARRAY_OR_OBJECT;
      cell = {WithoutTrailingSpace({&token.front(), end}), Cell::kList};
    } else if (const std::string_view word = WithoutTrailingSpace(token);
               word == "true" || word == "false" || IsJsonNumber(word)) {
      cell.text = word;
    } else if (word != "null" && word != "NaN") {
      return simdjson::TAPE_ERROR;
    }
    if (visit != nullptr) (*visit)(path_.empty() ? key : path_.append(key), cell);
    return simdjson::SUCCESS;
  }

  error_code WalkList(ondemand::value& value, int depth) {
    ondemand::array list;
    SIMDJSON_TRY(value.get_array().get(list));
    for (auto element : list) {
      ondemand::value item;
      SIMDJSON_TRY(std::move(element).get(item));
      SIMDJSON_TRY(WalkValue(item, depth, {}, nullptr));
    }
    return simdjson::SUCCESS;
  }

  ondemand::parser parser_;
  ondemand::document document_;
  std::string path_;
};

JsonRowParser::JsonRowParser() : walker_(std::make_unique<Walker>()) {}
JsonRowParser::~JsonRowParser() = default;

absl::Status JsonRowParser::Parse(std::string_view json, Visitor visit) {
  switch (const error_code error = walker_->WalkRow(json, visit)) {
    case simdjson::SUCCESS:
      return absl::OkStatus();
    case simdjson::MEMALLOC:
      throw std::bad_alloc();
    case simdjson::INCORRECT_TYPE:
      return InvalidArgument("not a JSON object; JSON Lines has one on each line");
    case simdjson::INCOMPLETE_ARRAY_OR_OBJECT:
      return InvalidArgument("not valid JSON: the line does not end where its object does");
    case simdjson::TRAILING_CONTENT:
      return InvalidArgument("not valid JSON: there is more on the line after its object");
    case simdjson::DEPTH_ERROR:
      return InvalidArgument("the JSON is nested deeper than the limit of ", kMostDepth);
    default:
      if (error == simdjson::STRING_ERROR && ReplaceLoneSurrogates(json)) {
        return InvalidArgument(
            "a \\u escape is half of a surrogate pair; set invalid_utf8 to replace to go on");
      }
      return InvalidArgument("not valid JSON: ", simdjson::error_message(error));
  }
}

std::optional<std::string> ReplaceLoneSurrogates(std::string_view json) {
  std::optional<std::string> replaced;
  for (size_t at = json.find('\\'); at != std::string_view::npos; at = json.find('\\', at + 2)) {
    const unsigned half = SurrogateHalf(json, at);
    if (half == 0xD800 && SurrogateHalf(json, at + 6) == 0xDC00) {
      at += 6;
    } else if (half != 0) {
      if (!replaced) replaced = json;
      replaced->replace(at + 2, 4, "FFFD");
    }
  }
  return replaced;
}

}  // namespace textmill
