#include "cli/batch_text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <vector>

#include "batch/layout.h"
#include "cli/columns.h"
#include "cli/decimal.h"
#include "core/json_writer.h"
#include "core/status.h"

namespace textmill::cli {
namespace {

constexpr size_t kLongestNumber = 32;

// A float gets no more digits than it has.
template <class T>
char* WriteNumber(T value, char* out) {
  if constexpr (std::is_floating_point_v<T>) {
    if (!std::isfinite(value)) return std::copy_n("null", 4, out);
    return std::to_chars(out, out + kLongestNumber, value).ptr;
  } else {
    return WriteInteger(value, out);
  }
}

// Items [begin, end) along `axis`, counted through all the axes before it, between commas.
template <class T>
char* WriteItems(const Field& field, size_t axis, size_t begin, size_t end, char* out) {
  if (axis + 1 == field.rank) {
    for (const T value : field.values<T>().subspan(begin, end - begin)) {
      out = WriteNumber(value, out);
      *out++ = ',';
    }
  } else {
    const size_t width = field.shape[axis + 1];
    for (size_t index = begin; index < end; ++index) {
      *out++ = '[';
      out = WriteItems<T>(field, axis + 1, index * width, (index + 1) * width, out);
      out = std::copy_n("],", 2, out);
    }
  }
  return begin == end ? out : out - 1;
}

// A range along an axis of a field of numbers.
struct ItemRange {
  size_t axis;
  size_t begin;
  size_t end;
};

void AppendItems(const Field& field, ItemRange items, Buffer<char>& json) {
  // In the order of DType.
  constexpr std::array kWrite = {WriteItems<uint8_t>, WriteItems<uint8_t>, WriteItems<int32_t>,
                                 WriteItems<int64_t>, WriteItems<float>,   WriteItems<double>,
                                 WriteItems<int8_t>,  WriteItems<int16_t>};
  size_t cells = items.end - items.begin;
  for (size_t axis = items.axis + 1; axis < field.rank; ++axis) {
    cells *= std::max<size_t>(field.shape[axis], 1);
  }
  json.reserve(json.size() + cells * (kLongestNumber + sizeof("[],") * field.rank));
  const auto write = kWrite[static_cast<size_t>(field.dtype)];
  json.resize(write(field, items.axis, items.begin, items.end, json.end()) - json.data());
}

Strings Items(const Field& field, ItemRange range) {
  Strings items;
  Buffer<char> json;
  for (size_t index = range.begin; index < range.end; ++index, json.clear()) {
    AppendItems(field, {range.axis, index, index + 1}, json);
    items.emplace_back(json.data(), json.size());
  }
  return items;
}

// A dense field's first axis need not be the batch's rows.
size_t RowsOfField(const Batch& batch, const Field& field) {
  return field.splits.empty() ? field.shape[0] : batch.rows();
}

std::string TextJson(const Batch& batch, const Field& field, size_t row) {
  return JsonWriter().Value(batch.Texts(field.name)[row]).Finish();
}

// The items of a row, or its only value.
ItemRange RangeOfRow(const Batch& batch, const Field& field, size_t row) {
  if (!field.splits.empty()) {
    const std::span<const int64_t> splits = batch.Values<int64_t>(field.splits);
    return {0, static_cast<size_t>(splits[row]), static_cast<size_t>(splits[row + 1])};
  }
  if (field.rank == 1) return {0, row, row + 1};
  return {1, row * field.shape[1], (row + 1) * field.shape[1]};
}

void AppendCell(const Batch& batch, const Field& field, size_t row, Buffer<char>& json) {
  if (field.dtype == DType::kUtf8) return json.append(TextJson(batch, field, row));
  const bool is_list = field.rank > 1 || !field.splits.empty();
  if (is_list) json.push_back('[');
  AppendItems(field, RangeOfRow(batch, field, row), json);
  if (is_list) json.push_back(']');
}

std::string KeyJson(std::string_view name) { return JsonWriter().Key(name).Finish(); }

std::string FieldTable(const Batch& batch, const Field& field) {
  std::string heading = Printable(field.name);
  std::vector<Strings> rows;
  if (field.splits.empty()) {
    for (size_t axis = 0; axis < field.rank; ++axis) {
      heading += Concat(axis == 0 ? ", " : " x ", field.shape[axis]);
    }
  }
  if (field.rank == 1 && field.splits.empty()) {
    rows.push_back(Items(field, {0, 0, field.size()}));
  } else {
    for (size_t row = 0; row < RowsOfField(batch, field); ++row) {
      rows.push_back(field.dtype == DType::kUtf8 ? Strings{TextJson(batch, field, row)}
                                                 : Items(field, RangeOfRow(batch, field, row)));
    }
  }
  const size_t left_aligned = field.dtype == DType::kUtf8 ? 0 : kNoColumn;
  return Concat(heading, ":\n", Columns(rows, " ", left_aligned));
}

}  // namespace

void AppendJsonLines(const Batch& batch, size_t begin, size_t end, std::string& lines) {
  const std::vector<const Field*> fields = FieldsOfValues(batch);
  Strings keys;
  for (const Field* field : fields)
    keys.push_back(Concat(keys.empty() ? "" : ",", KeyJson(field->name)));
  Buffer<char> json;
  for (size_t row = begin; row < end; ++row, json.clear()) {
    json.push_back('{');
    for (size_t at = 0; at < fields.size(); ++at) {
      json.append(keys[at]);
      AppendCell(batch, *fields[at], row, json);
    }
    lines.append(json.data(), json.size()).append("}\n");
  }
}

void AppendBatchJson(const Batch& batch, std::string& lines) {
  lines += '{';
  Buffer<char> json;
  for (const Field* field : FieldsOfValues(batch)) {
    lines += KeyJson(field->name) + '[';
    for (size_t row = 0; row < RowsOfField(batch, *field); ++row, json.clear()) {
      if (row != 0) json.push_back(',');
      AppendCell(batch, *field, row, json);
      lines.append(json.data(), json.size());
    }
    lines += "],";
  }
  JsonWriter counters;
  counters.Key("counters").BeginObject();
  for (const Counter& counter : batch.counters()) counters.Member(counter.name, counter.value);
  lines += counters.EndObject().Finish() + "}\n";
}

std::string BatchTables(const Batch& batch) {
  std::string text;
  for (const Field* field : FieldsOfValues(batch)) text += FieldTable(batch, *field);
  return text;
}

}  // namespace textmill::cli
