#include "dataset/json_parser.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <optional>

#include "core/status.h"
#include "unicode/utf8_codec.h"

namespace textmill {
namespace {

constexpr ptrdiff_t kUnitEscapeBytes = 6;
// No token that is cut off fails further from the end than this.
constexpr ptrdiff_t kLongestToken = 2 * kUnitEscapeBytes;

bool IsJsonDigit(char c) { return c >= '0' && c <= '9'; }

// Null unless there is at least one.
const char* AfterDigits(const char* at) {
  if (!IsJsonDigit(*at)) return nullptr;
  while (IsJsonDigit(*++at)) {
  }
  return at;
}

bool HasWord(const char* at, std::string_view word) {
  return std::memcmp(at, word.data(), word.size()) == 0;
}

// The UTF-16 unit of a \u escape.
std::optional<char32_t> EscapedUnit(const char* at) {
  uint16_t unit = 0;
  const char* end = at + kUnitEscapeBytes;
  if (!HasWord(at, "\\u") || std::from_chars(at + 2, end, unit, 16).ptr != end) return std::nullopt;
  return unit;
}

// What a backslash and `letter` stand for, or 0.
char EscapedByte(char letter) {
  constexpr std::string_view kLetters = "n\"\\/trbf";
  constexpr std::string_view kBytes = "\n\"\\/\t\r\b\f";
  const auto* found = std::ranges::find(kLetters, letter);
  return found == kLetters.end() ? '\0' : kBytes[found - kLetters.begin()];
}

// Member by member: copying a node that was just put together would stall on its narrow stores.
inline void SetNode(JsonNode& node, std::string_view key, std::string_view text,
                    JsonNode::Kind kind, size_t descendants = 0, uint32_t children = 0) {
  node.key_data = key.data();
  node.text_data = text.data();
  node.key_size = static_cast<uint32_t>(key.size());
  node.text_size = static_cast<uint32_t>(text.size());
  node.descendants = static_cast<uint32_t>(descendants);
  node.kind = kind;
  node.child_count = children;
}

}  // namespace

void JsonParser::Reset(std::string_view text) {
  end_ = text.data() + text.size();
  marks_.ResetForJson(end_);
  unescaped_.clear();
  unescaped_.reserve(text.size() + MarkBlock::kBytes);  // Nodes point into it, so it cannot move.
}

const char* JsonParser::Fail(const char* at, const char* expected) {
  fault_place_ = at;
  expected_ = expected;
  return nullptr;
}

bool JsonParser::FaultIsAtEnd() const { return end_ - fault_place_ <= kLongestToken; }

std::string JsonParser::Fault() const {
  if (expected_ == nullptr) {
    return Concat("the JSON is nested deeper than the limit of ", JsonNode::kMostDepth);
  }
  constexpr ptrdiff_t kShownBytes = 20;
  std::string_view found(fault_place_, std::min(end_ - fault_place_, kShownBytes));
  found = found.substr(0, found.find_first_of("\r\n"));
  const char* what_ends = one_line_ || fault_place_ != end_ ? "line" : "file";
  return Concat("not valid JSON: expected ", expected_, ", but ",
                found.empty() ? Concat("the ", what_ends, " ends") : "found " + Quote(found));
}

const char* JsonParser::UnescapeCodePoint(const char* escape, char*& out) {
  std::optional<char32_t> code = EscapedUnit(escape);
  if (!code) return Fail(escape, "a valid escape");
  const char* next = escape + kUnitEscapeBytes;
  if ((*code & 0xF800) == 0xD800) {
    const char32_t low = EscapedUnit(next).value_or(0);
    if (*code < 0xDC00 && (low & 0xFC00) == 0xDC00) {
      code = 0x10000 + ((*code - 0xD800) << 10) + (low - 0xDC00);
      next += kUnitEscapeBytes;
    } else {
      code = 0xFFFD;
      replaced_lone_surrogate_ = true;
    }
  }
  out = EncodeUtf8(*code, out);
  return next;
}

const char* JsonParser::Unescape(const char* begin, const char* mark, std::string_view& text) {
  char* out = unescaped_.end();
  for (const char* at = begin;; mark = *at == '\\' ? at : marks_.NextInJsonString(at)) {
    out = std::copy(at, mark, out);
    if (*mark == '"') break;
    if (*mark != '\\') return Fail(mark, "a closing quote mark or an escape");
    if (const char byte = mark[1] == 'u' ? '\0' : EscapedByte(mark[1])) {
      *out++ = byte;
      at = mark + 2;
    } else {
      at = UnescapeCodePoint(mark, out);
      if (at == nullptr) return nullptr;
    }
  }
  text = {unescaped_.end(), out};
  unescaped_.resize(out - unescaped_.data());
  return mark + 1;
}

[[gnu::always_inline]] inline const char* JsonParser::ParseString(const char* quote,
                                                                  std::string_view& text) {
  const char* const mark = marks_.NextInJsonString(quote + 1);
  if (*mark != '"') [[unlikely]] {
    std::string_view unescaped;  // So that `text` can stay in registers.
    const char* const end = Unescape(quote + 1, mark, unescaped);
    text = unescaped;
    return end;
  }
  text = {quote + 1, mark};
  return mark + 1;
}

inline const char* JsonParser::ParseBareValue(const char* at, JsonNode::Kind& kind) {
  const char* end = at + (*at == '-');
  if (IsJsonDigit(*end)) {
    end = *end == '0' ? end + 1 : AfterDigits(end);
    const char* const integer_end = end;
    if (*end == '.') end = AfterDigits(end + 1);
    if (end != nullptr && (*end | 0x20) == 'e') {
      end = AfterDigits(end + (end[1] == '+' || end[1] == '-' ? 2 : 1));
    }
    kind = end == integer_end ? JsonNode::kInteger : JsonNode::kFloat;
    if (end != nullptr) return end;
    return Fail(at + std::strspn(at, "0123456789+-.eE"), "a digit");
  }
  static constexpr std::pair<std::string_view, JsonNode::Kind> kWords[] = {
      {"null", JsonNode::kNull}, {"true", JsonNode::kTrue},      {"false", JsonNode::kFalse},
      {"NaN", JsonNode::kNull},  {"Infinity", JsonNode::kFloat}, {"-Infinity", JsonNode::kFloat}};
  for (const auto& [word, word_kind] : kWords) {
    if (!HasWord(at, word)) continue;
    kind = word_kind;
    return at + word.size();
  }
  return Fail(at, "a value");
}

[[gnu::always_inline]] inline const char* JsonParser::ParseValue(const char* at,
                                                                 std::string_view key, int depth) {
  if (*at == '{' || *at == '[') return ParseContainer(at, key, depth);
  JsonNode::Kind kind = JsonNode::kString;
  std::string_view text;
  const char* const end = *at == '"' ? ParseString(at, text) : ParseBareValue(at, kind);
  if (end == nullptr) return nullptr;
  if (kind != JsonNode::kString) text = {at, kind == JsonNode::kNull ? at : end};
  nodes_->resize(nodes_->size() + 1);
  SetNode(nodes_->back(), key, text, kind);
  return end;
}

const char* JsonParser::ParseContainer(const char* at, std::string_view key, int depth) {
  if (depth == JsonNode::kMostDepth) return Fail(at, nullptr);
  const char* const begin = at;
  const bool object = *at == '{';
  const char closing = object ? '}' : ']';
  const size_t index = nodes_->size();
  nodes_->resize(index + 1);
  uint32_t children = 0;
  for (at = SkipSpace(at + 1); children != 0 || *at != closing; at = SkipSpace(at + 1)) {
    std::string_view child_key(at, at);
    if (object) {
      if (*at != '"') return Fail(at, "a key in double quotes");
      at = ParseString(at, child_key);
      if (at == nullptr) return nullptr;
      at = SkipSpace(at);
      if (*at != ':') return Fail(at, "a colon");
      at = SkipSpace(at + 1);
    }
    at = ParseValue(at, child_key, depth + 1);
    if (at == nullptr) return nullptr;
    ++children;
    at = SkipSpace(at);
    if (*at == closing) break;
    if (*at != ',') return Fail(at, object ? "a comma or }" : "a comma or ]");
  }
  SetNode((*nodes_)[index], key, {begin, at + 1}, object ? JsonNode::kObject : JsonNode::kList,
          nodes_->size() - index - 1, children);
  return at + 1;
}

const char* JsonParser::Parse(const char* at, Buffer<JsonNode>& nodes) {
  nodes_ = &nodes;
  replaced_lone_surrogate_ = false;
  const size_t before = nodes.size();
  const char* const end = ParseValue(at, {at, at}, 0);
  if (end == nullptr) nodes.resize(before);
  return end;
}

}  // namespace textmill
