#include "batch.h"

#include <dlpack/dlpack.h>

#include <memory>
#include <vector>

#include "boundary.h"

using namespace textmill;
using namespace textmill::capi;

#ifndef DLPACK_MAJOR_VERSION
// Debian 12's header is older than this struct, whose layout the standard fixes.
struct DLManagedTensorVersioned {
  struct {
    uint32_t major, minor;
  } version;
  void* manager_ctx;
  void (*deleter)(DLManagedTensorVersioned*);
  uint64_t flags;
  DLTensor dl_tensor;
};
#endif

// A batch, with its description in C's terms.
struct textmill_batch : HandleOf<HandleKind::kBatch> {
  // If memory runs out, `batch` stays as it was.
  explicit textmill_batch(Batch&& batch) {
    fields.reserve(batch.fields().size());
    counters.reserve(batch.counters().size());
    value = std::move(batch);
    for (const Field& field : value.fields()) {
      const bool ragged = !field.splits.empty();
      fields.push_back({.name = field.name.c_str(),
                        .data = field.data.get(),
                        .size = field.size(),
                        .shape = field.shape.data(),
                        .rank = field.rank,
                        .splits = ragged ? value.Values<int64_t>(field.splits).data() : nullptr,
                        .splits_name = ragged ? field.splits.c_str() : nullptr,
                        .dtype = static_cast<textmill_dtype>(field.dtype)});
    }
    for (const Counter& counter : value.counters()) {
      counters.push_back({counter.name.c_str(), counter.value});
    }
    contents = {value.rows(), fields.data(), fields.size(), counters.data(), counters.size()};
  }
  textmill_batch(const textmill_batch&) = delete;

  Batch value;
  std::vector<textmill_field> fields;
  std::vector<textmill_counter> counters;
  textmill_batch_contents contents;
};

namespace {

// The place of the field or counter called `name`.
template <class Item>
absl::StatusOr<size_t> IndexOf(std::span<const Item> items, textmill_text name,
                               std::string_view kind) {
  TEXTMILL_REQUIRE(name);
  for (size_t index = 0; index < items.size(); ++index) {
    if (items[index].name == View(name)) return index;
  }
  Strings names;
  for (const Item& item : items) names.push_back(item.name);
  return absl::NotFoundError(Concat("the batch has no ", kind, " ", Quote(View(name)), "; it has ",
                                    names.empty() ? "none" : QuoteList(names)));
}

absl::StatusOr<size_t> FieldIndex(const textmill_batch* batch, textmill_text name) {
  TEXTMILL_REQUIRE(batch);
  return IndexOf(batch->value.fields(), name, "field");
}

DLDataType DlpackType(DType dtype) {
  constexpr uint8_t kCodes[] = {kDLUInt,  kDLUInt,  kDLInt, kDLInt,
                                kDLFloat, kDLFloat, kDLInt, kDLInt};
  return {kCodes[static_cast<size_t>(dtype)], static_cast<uint8_t>(8 * SizeOf(dtype)), 1};
}

// `Managed` is either of DLPack's two structs.
template <class Managed>
absl::StatusOr<Managed*> ToDlpack(const textmill_batch* batch, textmill_text name) {
  struct Export {
    Field field;
    std::array<int64_t, Field::kMaxRank> strides;
    Managed managed;
  };
  TEXTMILL_ASSIGN_OR_RETURN(const size_t index, FieldIndex(batch, name));
  auto* held = new Export{batch->value.fields()[index]};
  Field& field = held->field;
  int64_t stride = 1;
  for (size_t axis = field.rank; axis-- > 0; stride *= field.shape[axis]) {
    held->strides[axis] = stride;
  }
  held->managed.dl_tensor = {.data = field.size() == 0 ? nullptr : field.data.get(),
                             .device = {kDLCPU, 0},
                             .ndim = static_cast<int>(field.rank),
                             .dtype = DlpackType(field.dtype),
                             .shape = field.shape.data(),
                             .strides = held->strides.data()};
  held->managed.manager_ctx = held;
  held->managed.deleter = [](Managed* self) { delete static_cast<Export*>(self->manager_ctx); };
  if constexpr (requires { held->managed.version; }) held->managed.version = {1, 0};
  return &held->managed;
}

struct ArrowExport {
  std::shared_ptr<void> splits;
  std::shared_ptr<void> text;
  const void* buffers[3] = {nullptr, splits.get(), text.get()};
};

void ReleaseSchema(ArrowSchema* schema) { schema->release = nullptr; }

void ReleaseArray(ArrowArray* array) {
  delete static_cast<ArrowExport*>(array->private_data);
  array->release = nullptr;
}

}  // namespace

textmill_status capi::GiveBatch(textmill_batch** out, textmill_error* error,
                                absl::FunctionRef<MaybeBatch()> make) {
  return Give(out, error, [&]() -> absl::StatusOr<textmill_batch*> {
    std::optional<Batch> batch;
    return DeliverNext(batch, make);
  });
}

absl::StatusOr<textmill_batch*> capi::DeliverNext(std::optional<Batch>& undelivered,
                                                  absl::FunctionRef<MaybeBatch()> next) {
  if (!undelivered) {
    TEXTMILL_ASSIGN_OR_RETURN(undelivered, next());
  }
  textmill_batch* const batch = undelivered ? new textmill_batch(*std::move(undelivered)) : nullptr;
  undelivered = std::nullopt;
  return batch;
}

const textmill_batch_contents* textmill_batch_view(const textmill_batch* batch) {
  return batch == nullptr || IsOfAnotherKind(batch) ? nullptr : &batch->contents;
}

textmill_status textmill_batch_field(const textmill_batch* batch, textmill_text name,
                                     const textmill_field** out, textmill_error* error) {
  return Give(out, error, [&]() -> absl::StatusOr<const textmill_field*> {
    TEXTMILL_ASSIGN_OR_RETURN(const size_t index, FieldIndex(batch, name));
    return &batch->fields[index];
  });
}

textmill_status textmill_batch_counter(const textmill_batch* batch, textmill_text name,
                                       int64_t* out, textmill_error* error) {
  return Give(out, error, [&]() -> absl::StatusOr<int64_t> {
    TEXTMILL_REQUIRE(batch);
    TEXTMILL_ASSIGN_OR_RETURN(const size_t index,
                              IndexOf(batch->value.counters(), name, "counter"));
    return batch->counters[index].value;
  });
}

textmill_status textmill_batch_to_dlpack_versioned(const textmill_batch* batch, textmill_text name,
                                                   DLManagedTensorVersioned** out,
                                                   textmill_error* error) {
  return Give(out, error, [&] { return ToDlpack<DLManagedTensorVersioned>(batch, name); });
}

textmill_status textmill_batch_to_dlpack(const textmill_batch* batch, textmill_text name,
                                         DLManagedTensor** out, textmill_error* error) {
  return Give(out, error, [&] { return ToDlpack<DLManagedTensor>(batch, name); });
}

textmill_status textmill_batch_to_arrow(const textmill_batch* batch, textmill_text name,
                                        ArrowSchema* schema, ArrowArray* array,
                                        textmill_error* error) {
  if (schema != nullptr) *schema = {};
  return Give(array, error, [&]() -> absl::StatusOr<ArrowArray> {
    TEXTMILL_ASSIGN_OR_RETURN(const size_t index, FieldIndex(batch, name));
    TEXTMILL_REQUIRE(schema);
    const Field& text = batch->value.fields()[index];
    const Field* splits = batch->value.Find(text.splits);
    if (text.dtype != DType::kUtf8 || splits == nullptr) {
      return InvalidArgument("the field ", Quote(text.name), " is not text");
    }
    auto* held = new ArrowExport{splits->data, text.data};
    *schema = {.format = "U", .name = "", .release = ReleaseSchema};
    return ArrowArray{.length = splits->shape[0] - 1,
                      .n_buffers = std::ssize(held->buffers),
                      .buffers = held->buffers,
                      .release = ReleaseArray,
                      .private_data = held};
  });
}

void textmill_batch_free(textmill_batch* batch) { FreeHandle(batch); }
