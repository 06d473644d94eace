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

// Items [begin, end) along `axis`, counted through all the axes before it, between commas.
template <class T>
void AppendItemsOf(const Field& field, size_t axis, size_t begin, size_t end, std::string& out) {
  const T* const values = static_cast<const T*>(field.data.get());
  for (size_t index = begin; index < end; ++index) {
    if (index != begin) out += ',';
    if (axis + 1 != field.rank) {
      const size_t width = field.shape[axis + 1];
      out += '[';
      AppendItemsOf<T>(field, axis + 1, index * width, (index + 1) * width, out);
      out += ']';
    } else if constexpr (std::is_same_v<T, float>) {
      out += FloatJson(values[index]);
    } else if constexpr (std::is_same_v<T, double>) {
      out += JsonWriter().Value(values[index]).Finish();
    } else {
      char digits[24];
      const char* const last = std::to_chars(digits, std::end(digits), values[index]).ptr;
      for (const char* digit = digits; digit != last; ++digit) out += *digit;
    }
  }
}

std::string ItemJson(const Field& field, size_t axis, size_t index) {
  // In the order of DType.
  constexpr std::array kAppend = {AppendItemsOf<uint8_t>, AppendItemsOf<uint8_t>,
                                  AppendItemsOf<int32_t>, AppendItemsOf<int64_t>,
                                  AppendItemsOf<float>,   AppendItemsOf<double>,
                                  AppendItemsOf<int8_t>,  AppendItemsOf<int16_t>};
  std::string json;
  kAppend[static_cast<size_t>(field.dtype)](field, axis, index, index + 1, json);
  return json;
}

std::string ListJson(const Strings& items) {
  JsonWriter json;
  json.BeginArray();
  for (const std::string& item : items) json.Raw(item);
  return json.EndArray().Finish();
}

Strings Items(const Field& field, size_t axis, size_t begin, size_t end) {
  Strings items;
  for (size_t index = begin; index < end; ++index) items.push_back(ItemJson(field, axis, index));
  return items;
}

// A dense field's first axis need not be the batch's rows.
size_t RowsOfField(const Batch& batch, const Field& field) {
  return field.splits.empty() ? field.shape[0] : batch.rows();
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
  if (field.rank == 1) return {ItemJson(field, 0, row)};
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
    for (size_t row = 0; row < RowsOfField(batch, field); ++row)
      rows.push_back(RowItems(batch, field, row));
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
    for (size_t row = 0; row < RowsOfField(batch, *field); ++row)
      json.Raw(CellJson(batch, *field, row));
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
