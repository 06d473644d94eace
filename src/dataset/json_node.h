#ifndef TEXTMILL_SRC_DATASET_JSON_NODE_H_
#define TEXTMILL_SRC_DATASET_JSON_NODE_H_

#include <cstdint>
#include <string_view>
#include <vector>

namespace textmill {

// A parsed JSON value. The values inside it follow it in memory, depth first:
//   for (const JsonNode* child = node.children(); child != node.after(); child = child->after())
struct JsonNode {
  static constexpr int kMostDepth = 200;

  // Python's NaN is a null, and its Infinity a float. An integer has no point and no exponent, and
  // may have any number of digits.
  enum Kind : uint32_t { kNull, kFalse, kTrue, kInteger, kFloat, kString, kList, kObject };

  // Unescaped. Empty in a list. An object may repeat a key, and then the last counts.
  std::string_view key() const { return {key_data, key_size}; }
  // A string unescaped, and any other value as it is written. Empty for a null.
  std::string_view text() const { return {text_data, text_size}; }
  const JsonNode* children() const { return this + 1; }
  const JsonNode* after() const { return this + 1 + descendants; }
  // For code that is not hot.
  std::vector<const JsonNode*> ChildList() const {
    std::vector<const JsonNode*> list;
    for (const JsonNode* child = children(); child != after(); child = child->after()) {
      list.push_back(child);
    }
    return list;
  }

  const char* key_data;
  const char* text_data;
  uint32_t key_size;
  uint32_t text_size;
  uint32_t descendants;
  Kind kind : 3;
  uint32_t child_count : 29;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_JSON_NODE_H_
