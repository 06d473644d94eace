#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include "bindings.h"
#include "numpy_array.h"

namespace textmill::python {
namespace {

// A ragged field of text.
struct TextField {
  nb::object batch;
  const textmill_field* field;

  const textmill_batch* handle() const { return nb::cast<const Batch&>(batch).get(); }
};

nb::object ToList(const TextField& texts) {
  const size_t rows = textmill_batch_view(texts.handle())->rows;
  const auto* data = static_cast<const char*>(texts.field->data);
  const int64_t* splits = texts.field->splits;
  nb::object list = Steal(PyList_New(static_cast<Py_ssize_t>(rows)));
  for (size_t row = 0; row < rows; ++row) {
    const auto size = static_cast<size_t>(splits[row + 1] - splits[row]);
    PyList_SET_ITEM(list.ptr(), row, ToStr({data + splits[row], size}).release().ptr());
  }
  return list;
}

// Each row as a list of its words, which have one byte between them. Row i has `ends` from
// splits[i] up to splits[i + 1].
nb::list ToWords(const TextField& texts, const Vector<int64_t>& ends,
                 const Vector<int64_t>& splits) {
  const size_t rows = textmill_batch_view(texts.handle())->rows;
  const int64_t* starts = texts.field->splits;
  nb::list lists;
  for (size_t row = 0, word = 0; row < rows && row + 1 < splits.size(); ++row) {
    const std::string_view text(static_cast<const char*>(texts.field->data) + starts[row],
                                starts[row + 1] - starts[row]);
    nb::list words;
    for (size_t start = 0; word < std::min<size_t>(splits(row + 1), ends.size()); ++word) {
      const std::string_view spelling = text.substr(start, ends(word) - start);
      words.append(ToStr({spelling.data(), spelling.size()}));
      start = ends(word) + 1;
    }
    lists.append(words);
  }
  return lists;
}

// A capsule of the Arrow PyCapsule interface, around a zeroed struct.
template <class T>
nb::capsule ArrowCapsule(const char* name) {
  return nb::capsule(new T{}, name, [](void* pointer) noexcept {
    const std::unique_ptr<T> exported(static_cast<T*>(pointer));
    if (exported->release != nullptr) exported->release(exported.get());
  });
}

nb::tuple ToArrow(const TextField& texts, nb::handle /*requested_schema*/) {
  const nb::capsule schema = ArrowCapsule<ArrowSchema>("arrow_schema");
  const nb::capsule array = ArrowCapsule<ArrowArray>("arrow_array");
  textmill_error error;
  const textmill_status status = textmill_batch_to_arrow(
      texts.handle(), textmill_cstr(texts.field->name), static_cast<ArrowSchema*>(schema.data()),
      static_cast<ArrowArray*>(array.data()), &error);
  if (status != TEXTMILL_OK) Raise(status, error.message);
  return nb::make_tuple(schema, array);
}

// Every batch has the same few names, and making them anew would take most of Unpack()'s time.
nb::object NameOf(std::string_view name) {
  static PyObject* made[512];  // Guarded by the GIL.
  PyObject*& slot = made[std::hash<std::string_view>()(name) % std::size(made)];
  if (slot == nullptr || name != nb::borrow<nb::str>(slot).c_str()) {
    nb::object text = ToStr({name.data(), name.size()});
    Py_XSETREF(slot, text.release().ptr());
  }
  return nb::borrow(slot);
}

// In the order of textmill_dtype.
constexpr nb::dlpack::dtype kTypes[] = {
    nb::dtype<uint8_t>(), nb::dtype<uint8_t>(), nb::dtype<int32_t>(), nb::dtype<int64_t>(),
    nb::dtype<float>(),   nb::dtype<double>(),  nb::dtype<int8_t>(),  nb::dtype<int16_t>()};

}  // namespace

textmill_tensor TensorOf(const Numbers& numbers) {
  const auto* found = std::find(kTypes + TEXTMILL_UINT8, std::end(kTypes), numbers.dtype());
  const auto dtype = static_cast<textmill_dtype>(found == std::end(kTypes) ? 0 : found - kTypes);
  return {numbers.data(), numbers.size(), numbers.shape_ptr(), numbers.ndim(), dtype};
}

nb::object Unpack(Batch batch) {
  if (batch.get() == nullptr) return nb::none();
  const textmill_batch_contents& contents = *textmill_batch_view(batch.get());
  const nb::object owner = nb::cast(std::move(batch));
  const std::span all(contents.fields, contents.field_count);

  nb::dict fields, counters;
  for (const textmill_field& field : all) {
    // A text's offsets are not shown: ToList() trusts them, and arrays can be written to.
    const auto is_its_text = [&](const textmill_field& other) {
      return other.dtype == TEXTMILL_UTF8 && std::strcmp(other.splits_name, field.name) == 0;
    };
    if (std::ranges::any_of(all, is_its_text)) continue;
    fields[NameOf(field.name)] =
        field.dtype == TEXTMILL_UTF8 ? nb::cast(TextField{owner, &field}) : ToArray(field, owner);
  }
  for (const auto& [name, value] : std::span(contents.counters, contents.counter_count)) {
    counters[NameOf(name)] = value;
  }
  return nb::make_tuple(contents.rows, fields, counters);
}

void BindBatch(nb::module_& module) {
  ImportNumpy();
  const nb::class_<Batch> memory(module, "BatchMemory");
  nb::class_<TextField>(module, "TextField")
      .def("to_list", ToList)
      .def("to_words", ToWords)
      .def("__arrow_c_array__", ToArrow, nb::arg("requested_schema") = nb::none());
}

}  // namespace textmill::python
