#include "batch/row_store.h"

#include <algorithm>

#include "core/status.h"

namespace textmill {
namespace {

absl::Status AppendElements(const StoredArray& array, std::span<const RowRange> ranges,
                            Buffer<char>& out) {
  const size_t before = out.size();
  out.resize(before + TotalLength(ranges) * SizeOf(array.dtype()));
  return array.Read(ranges, out.data() + before);
}

// Extends `splits` by the rows of `ranges`, and returns where their values are.
absl::StatusOr<Buffer<RowRange>> AppendOffsets(const RowStore& store, const FieldSpec& field,
                                               std::span<const RowRange> ranges,
                                               Buffer<int64_t>& splits) {
  Buffer<RowRange> places(ranges.size());
  for (size_t i = 0; i < ranges.size(); ++i) places[i] = {ranges[i].begin, ranges[i].end + 1};
  Buffer<int64_t> stored(TotalLength(places));
  TEXTMILL_RETURN_IF_ERROR(store.array(field.splits).Read(places, stored.data()));

  const int64_t limit = store.array(field.name).size();
  const size_t before = splits.size();
  splits.resize(before + stored.size() - ranges.size());
  int64_t* out = splits.data() + before;
  const int64_t* offsets = stored.data();
  for (RowRange& place : places) {
    const int64_t* const last = offsets + (place.end - place.begin - 1);
    if (*offsets < 0 || *last > limit || !std::is_sorted(offsets, last + 1)) {
      return absl::DataLossError(
          Concat(Quote(field.splits), " has a wrong offset near row ", place.begin));
    }
    place = {*offsets, *last};
    const int64_t shift = out[-1] - *offsets;
    while (++offsets <= last) *out++ = *offsets + shift;
  }
  return places;
}

}  // namespace

RowStore RowStore::Viewing(const Batch& batch) {
  Arrays arrays;
  for (const Field& field : batch.fields()) arrays.emplace(field.name, StoredArray::Viewing(field));
  return {static_cast<int64_t>(batch.rows()), std::move(arrays)};
}

absl::StatusOr<RowStore> RowStore::Create(
    const Layout& layout, absl::FunctionRef<absl::StatusOr<StoredArray>(const FieldSpec&)> make) {
  RowStore store(0, {});
  for (const FieldSpec& spec : ArraysOf(layout)) {
    TEXTMILL_ASSIGN_OR_RETURN(StoredArray array, make(spec));
    store.arrays_.emplace(spec.name, std::move(array));
  }
  constexpr int64_t kFirstOffset = 0;
  for (const FieldSpec& field : layout) {
    if (field.ragged())
      TEXTMILL_RETURN_IF_ERROR(store.array(field.splits).Write(0, &kFirstOffset, 1));
  }
  return store;
}

absl::StatusOr<RowStore> RowStore::Temporary(const Layout& layout, size_t memory_bytes,
                                             const std::string& folder) {
  return Create(layout, [&](const FieldSpec& spec) -> absl::StatusOr<StoredArray> {
    return StoredArray::Temporary(spec.dtype, memory_bytes, folder);
  });
}

int64_t RowStore::bytes() const {
  int64_t total = 0;
  for (const auto& [name, array] : arrays_) total += array.bytes();
  return total;
}

absl::Status RowStore::Write(const Layout& layout, int64_t first_row, const Batch& batch) {
  const auto count = static_cast<int64_t>(batch.rows());
  for (const FieldSpec& spec : layout) {
    int64_t first = first_row;
    if (spec.ragged()) {
      StoredArray& splits = array(spec.splits);
      TEXTMILL_RETURN_IF_ERROR(splits.Read({first_row, first_row + 1}, &first));
      const std::span<const int64_t> offsets = batch.Values<int64_t>(spec.splits);
      Buffer<int64_t> shifted(count);
      for (int64_t row = 0; row < count; ++row) shifted[row] = first + offsets[row + 1];
      TEXTMILL_RETURN_IF_ERROR(splits.Write(first_row + 1, shifted.data(), count));
    }
    const Field& field = *batch.Find(spec.name);
    TEXTMILL_RETURN_IF_ERROR(array(spec.name).Write(first, field.data.get(), field.shape[0]));
  }
  if (first_row + count > rows_) rows_ = first_row + count;
  return absl::OkStatus();
}

absl::StatusOr<Batch> RowStore::Read(const Layout& layout, std::span<const RowRange> ranges) const {
  RowGatherer gatherer(layout);
  TEXTMILL_RETURN_IF_ERROR(gatherer.Add(*this, ranges));
  return std::move(gatherer).Finish();
}

RowGatherer::RowGatherer(const Layout& layout) : layout_(layout), fields_(layout.size()) {
  for (size_t i = 0; i < layout.size(); ++i) {
    if (layout[i].ragged()) fields_[i].splits.push_back(0);
  }
}

absl::Status RowGatherer::Add(const RowStore& store, std::span<const RowRange> ranges) {
  for (size_t i = 0; i < layout_.size(); ++i) {
    const FieldSpec& spec = layout_[i];
    Buffer<RowRange> places;
    if (spec.ragged()) {
      TEXTMILL_ASSIGN_OR_RETURN(places, AppendOffsets(store, spec, ranges, fields_[i].splits));
    }
    TEXTMILL_RETURN_IF_ERROR(AppendElements(
        store.array(spec.name), spec.ragged() ? std::span<const RowRange>(places) : ranges,
        fields_[i].values));
  }
  rows_ += TotalLength(ranges);
  return absl::OkStatus();
}

Batch RowGatherer::Finish() && {
  Batch batch(rows_);
  for (size_t i = 0; i < layout_.size(); ++i) {
    const FieldSpec& spec = layout_[i];
    const size_t count = fields_[i].values.size() / SizeOf(spec.dtype);
    Field field = Field::Of(spec.name, std::move(fields_[i].values), {count});
    field.dtype = spec.dtype;
    field.splits = spec.splits;
    batch.Add(std::move(field));
    if (spec.ragged()) batch.Add(Field::Of(spec.splits, std::move(fields_[i].splits)));
  }
  return batch;
}

absl::Status ForEachStretch(
    const StoredArray& array,
    absl::FunctionRef<absl::Status(int64_t first, std::span<int64_t> values)> visit) {
  constexpr int64_t kStretch = int64_t{1} << 15;
  Buffer<int64_t> values;
  for (int64_t first = 0; first < array.size(); first += kStretch) {
    const int64_t end = std::min(array.size(), first + kStretch);
    values.resize(end - first);
    TEXTMILL_RETURN_IF_ERROR(array.Read({first, end}, values.data()));
    TEXTMILL_RETURN_IF_ERROR(visit(first, values));
  }
  return absl::OkStatus();
}

}  // namespace textmill
