#include "dataset/pandas_index.h"

#include <cstring>
#include <utility>

#include "dataset/json_parser.h"

namespace textmill {
namespace {

std::string_view MetadataValue(const ArrowSchema& schema, std::string_view key) {
  const char* at = schema.metadata;
  if (at == nullptr) return {};
  const auto take_size = [&] {
    int32_t size = 0;
    std::memcpy(&size, std::exchange(at, at + sizeof(size)), sizeof(size));
    return size;
  };
  const auto take_text = [&] {
    const int32_t size = take_size();
    return std::string_view(std::exchange(at, at + size), size);
  };
  for (int32_t pairs = take_size(); pairs > 0; --pairs) {
    const bool found = take_text() == key;
    if (const std::string_view value = take_text(); found) return value;
  }
  return {};
}

}  // namespace

Strings PandasIndexColumns(std::string_view metadata) {
  if (metadata.empty()) return {};
  const std::string padded = std::string(metadata).append(MarkBlock::kBytes, '\n');
  JsonParser parser(/*one_line=*/false);
  parser.Reset({padded.data(), metadata.size()});
  Buffer<JsonNode> nodes;
  Strings names;
  if (parser.Parse(padded.data(), nodes) == nullptr) return names;
  for (const JsonNode* field : nodes[0].ChildList()) {
    if (field->key() != "index_columns") continue;
    for (const JsonNode* column : field->ChildList()) {
      if (column->kind == JsonNode::kString) names.emplace_back(column->text());
    }
  }
  return names;
}

Strings PandasIndexColumns(const ArrowSchema& schema) {
  return PandasIndexColumns(MetadataValue(schema, "pandas"));
}

}  // namespace textmill
