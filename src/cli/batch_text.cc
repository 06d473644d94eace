#include "cli/batch_text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <vector>

#include "cli/columns.h"
#include "core/json_writer.h"
#include "core/status.h"

namespace textmill::cli {
namespace {

std::vector<const Field*> ShownFields(const Batch& batch) {
  std::vector<const Field*> shown;
  for (const Field& field : batch.fields()) {
    if (std::ranges::count(batch.fields(), field.name, &Field::splits) == 0) {
      shown.push_back(&field);
    }
  }
  return shown;
}

// With no more digits than a float has.
std::string FloatJson(float value) {
  char text[32];
  if (!std::isfinite(value)) return "null";
  return {text, std::to_chars(text, std::end(text), value).ptr};
}

std::string ElementJson(const Field& field, size_t index) {
  switch (field.dtype) {
    case DType::kInt8:
      return std::to_string(field.values<int8_t>()[index]);
    case DType::kInt16:
      return std::to_string(field.values<int16_t>()[index]);
    case DType::kInt32:
      return std::to_string(field.values<int32_t>()[index]);
    case DType::kInt64:
      return std::to_string(field.values<int64_t>()[index]);
    case DType::kFloat32:
      return FloatJson(field.values<float>()[index]);
    case DType::kFloat64:
      return JsonWriter().Value(field.values<double>()[index]).Finish();
    default:
      return std::to_string(static_cast<const uint8_t*>(field.data.get())[index]);
  }
}

std::string ListJson(const Strings& items) {
  JsonWriter json;
  json.BeginArray();
  for (const std::string& item : items) json.Raw(item);
  return json.EndArray().Finish();
}

// Items [begin, end) along `axis`, counted through all the axes before it.
Strings Items(const Field& field, size_t axis, size_t begin, size_t end) {
  Strings items;
  for (size_t index = begin; index < end; ++index) {
    if (axis + 1 == field.rank) {
      items.push_back(ElementJson(field, index));
    } else {
      const size_t width = field.shape[axis + 1];
      items.push_back(ListJson(Items(field, axis + 1, index * width, (index + 1) * width)));
    }
  }
  return items;
}

bool IsListPerRow(const Field& field) {
  return field.dtype != DType::kUtf8 && (field.rank > 1 || !field.splits.empty());
}

// The items of a row, or its only value.
Strings RowItems(const Batch& batch, const Field& field, size_t row) {
  if (field.dtype == DType::kUtf8) {
    return {JsonWriter().Value(batch.Texts(field.name)[row]).Finish()};
  }
  if (!field.splits.empty()) {
    const std::span<const int64_t> splits = batch.Values<int64_t>(field.splits);
    return Items(field, 0, splits[row], splits[row + 1]);
  }
  if (field.rank == 1) return {ElementJson(field, row)};
  return Items(field, 1, row * field.shape[1], (row + 1) * field.shape[1]);
}

std::string CellJson(const Batch& batch, const Field& field, size_t row) {
  const Strings items = RowItems(batch, field, row);
  return IsListPerRow(field) ? ListJson(items) : items.front();
}

std::string FieldTable(const Batch& batch, const Field& field) {
  std::string heading = Printable(field.name);
  std::vector<Strings> rows;
  if (field.splits.empty()) {
    for (size_t axis = 0; axis < field.rank; ++axis) {
      heading += Concat(axis == 0 ? ", " : " x ", field.shape[axis]);
    }
  }
  if (field.rank == 1 && field.splits.empty()) {
    rows.push_back(Items(field, 0, 0, field.size()));
  } else {
    for (size_t row = 0; row < batch.rows(); ++row) rows.push_back(RowItems(batch, field, row));
  }
  const size_t left_aligned = field.dtype == DType::kUtf8 ? 0 : kNoColumn;
  return Concat(heading, ":\n", Columns(rows, " ", left_aligned));
}

}  // namespace

std::string RowJson(const Batch& batch, size_t row) {
  JsonWriter json;
  json.BeginObject();
  for (const Field* field : ShownFields(batch)) {
    json.Key(field->name).Raw(CellJson(batch, *field, row));
  }
  return json.EndObject().Finish();
}

std::string BatchJson(const Batch& batch) {
  JsonWriter json;
  json.BeginObject();
  for (const Field* field : ShownFields(batch)) {
    json.Key(field->name).BeginArray();
    for (size_t row = 0; row < batch.rows(); ++row) json.Raw(CellJson(batch, *field, row));
    json.EndArray();
  }
  json.Key("counters").BeginObject();
  for (const Counter& counter : batch.counters()) json.Member(counter.name, counter.value);
  return json.EndObject().EndObject().Finish();
}

std::string BatchTables(const Batch& batch) {
  std::string text;
  for (const Field* field : ShownFields(batch)) text += FieldTable(batch, *field);
  return text;
}

}  // namespace textmill::cli
