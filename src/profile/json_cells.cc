#include "profile/json_cells.h"

namespace textmill::tally {

static_assert(JsonNode::kMostDepth < kMostDepth);

inline void JsonCells::AddValue(const JsonNode& value, Column& column) {
  switch (value.kind) {
    case JsonNode::kNull:
      break;
    case JsonNode::kFalse:
    case JsonNode::kTrue:
      column.bools.Add(value.kind == JsonNode::kTrue);
      break;
    case JsonNode::kInteger:
    case JsonNode::kFloat:
      if (const std::optional<SpelledNumber> number = SpelledNumber::Parse(value.text(), '.')) {
        Made(column.numbers).AddSpelled(*number);
      } else {
        Made(column.numbers).AddText(value.text());
      }
      break;
    case JsonNode::kString:
      Made(column.texts).Add(value.text());
      break;
    case JsonNode::kList: {
      column.list_lengths.Add(value.child_count);
      if (column.items == nullptr) {
        if (stopped()) break;
        --columns_left_;
      }
      Column& items = Made(column.items);
      for (const JsonNode* item = value.children(); item != value.after(); item = item->after()) {
        AddValue(*item, items);
      }
      break;
    }
    case JsonNode::kObject:
      ++column.counted[Column::kDict];
      AddObject(value, column.fields);
      break;
  }
}

void JsonCells::AddObject(const JsonNode& object, Fields& fields) {
  const size_t base = open_.size();
  // Keys mostly come in the order that they had the last time.
  size_t first_field = 0;
  size_t* guess = &first_field;
  for (const JsonNode* value = object.children(); value != object.after(); value = value->after()) {
    if (*guess >= fields.size() || fields[*guess].name != value->key()) [[unlikely]] {
      if (stopped()) break;
      const size_t known = fields.size();
      *guess = fields.IndexOf(value->key());
      columns_left_ -= fields.size() - known;
    }
    Column& column = fields[*guess];
    column.latest_value = value;
    guess = &column.next_field;
    open_.push_back(&column);
  }
  const JsonNode* value = object.children();
  for (size_t i = base, end = open_.size(); i < end; ++i, value = value->after()) {
    // Of a repeated key, the last counts.
    if (open_[i]->latest_value == value) AddValue(*value, *open_[i]);
  }
  open_.resize(base);
}

}  // namespace textmill::tally
