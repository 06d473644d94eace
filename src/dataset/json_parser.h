#ifndef TEXTMILL_SRC_DATASET_JSON_PARSER_H_
#define TEXTMILL_SRC_DATASET_JSON_PARSER_H_

#include <string>
#include <string_view>

#include "dataset/json_node.h"
#include "dataset/marks.h"
#include "textmill/buffer.h"

namespace textmill {

// Parses the rows of a dataset where they lie. Unlike simdjson, it starts anywhere in a text that
// is cut off anywhere, keeps numbers as they are written, takes Python's NaN and Infinity, and
// copies only the strings that have escapes. It does not check for valid UTF-8.
class JsonParser {
 public:
  // With `one_line`, a value ends on the line where it starts.
  explicit JsonParser(bool one_line) : one_line_(one_line) {}

  // A block of LF bytes must follow `text`. Ends the life of the nodes that it has made.
  void Reset(std::string_view text);

  // Adds the value that starts at `at` to `nodes`, and returns its end. Null if it is not valid.
  // Each part of the text may be parsed once.
  const char* Parse(const char* at, Buffer<JsonNode>& nodes);

  const char* SkipSpace(const char* at) const {
    while (static_cast<unsigned char>(*at) <= ' ' && IsSpace(at)) ++at;
    return at;
  }

  // These are about the last call of Parse().
  bool replaced_lone_surrogate() const { return replaced_lone_surrogate_; }
  const char* fault_place() const { return fault_place_; }
  std::string Fault() const;
  // Whether more text could cure the fault.
  bool FaultIsAtEnd() const;

 private:
  bool IsSpace(const char* at) const {
    return *at == ' ' || *at == '\t' || (!one_line_ && at != end_ && (*at == '\n' || *at == '\r'));
  }

  // Each returns where it ends, or null.
  const char* ParseValue(const char* at, std::string_view key, int depth);
  const char* ParseContainer(const char* at, std::string_view key, int depth);
  const char* ParseString(const char* quote, std::string_view& text);
  const char* Unescape(const char* begin, const char* mark, std::string_view& text);
  const char* UnescapeCodePoint(const char* escape, char*& out);
  const char* ParseBareValue(const char* at, JsonNode::Kind& kind);
  const char* Fail(const char* at, const char* expected);

  bool one_line_;
  const char* end_ = nullptr;
  Marks marks_;
  Buffer<char> unescaped_;
  Buffer<JsonNode>* nodes_ = nullptr;
  bool replaced_lone_surrogate_ = false;
  const char* fault_place_ = nullptr;
  const char* expected_ = nullptr;  // Null if the fault is the depth.
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_JSON_PARSER_H_
