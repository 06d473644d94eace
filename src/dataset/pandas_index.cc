#include "dataset/pandas_index.h"

#include "dataset/json_parser.h"

namespace textmill {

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

}  // namespace textmill
