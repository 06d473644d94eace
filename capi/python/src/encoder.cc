#include <memory>
#include <span>

#include "bindings.h"

namespace textmill::python {
namespace {

Encoder WithCleaner(const Encoder& encoder, const Cleaner& cleaner) {
  return CallFor<Encoder>([&](auto out, auto error) {
    return textmill_encoder_with_cleaner(encoder.get(), cleaner.get(), out, error);
  });
}

// Making and freeing an int for each id would cost more than encoding, so each is made once.
nb::object ToInt(int32_t id) {
  static PyObject* made[size_t{1} << 18];  // Guarded by the GIL.
  if (static_cast<size_t>(id) >= std::size(made)) return Steal(PyLong_FromLong(id));
  if (made[id] == nullptr) made[id] = Steal(PyLong_FromLong(id)).release().ptr();
  return nb::borrow(made[id]);
}

nb::object ToList(std::span<const int32_t> ids) {
  nb::object list = Steal(PyList_New(std::ssize(ids)));
  for (size_t at = 0; at < ids.size(); ++at) {
    PyList_SET_ITEM(list.ptr(), at, ToInt(ids[at]).release().ptr());
  }
  return list;
}

nb::object Encode(const Encoder& encoder, nb::handle given) {
  const Text text(given, "text");
  int32_t few[1024];
  std::unique_ptr<int32_t[]> many;
  // Few texts have more tokens than bytes, and room that is not written to costs nothing.
  for (size_t count = text.get().size + 16;;) {
    const size_t capacity = count;
    if (capacity > std::size(few)) many = std::make_unique_for_overwrite<int32_t[]>(capacity);
    int32_t* ids = many ? many.get() : few;
    textmill_error error;
    const textmill_status status = text.Run(
        [&](auto why) {
          return textmill_encode_into(encoder.get(), text.get(), ids, capacity, &count, why);
        },
        &error);
    if (status == TEXTMILL_OK) return ToList({ids, count});
    if (status != TEXTMILL_BUFFER_TOO_SMALL) RaiseFor(status, error.message, text);
  }
}

template <auto kRun>
nb::object RunOnRows(const Encoder& encoder, nb::handle given_texts, nb::handle given_pairs,
                     const Vector<int64_t>& word_splits, const Vector<int64_t>& pair_word_splits,
                     const Vector<int64_t>& row_numbers, int64_t epoch) {
  const bool paired = !given_pairs.is_none();
  Texts texts(given_texts, "texts");
  Texts pairs = paired ? Texts(given_pairs, "pairs") : Texts();
  const textmill_row_details details{View(word_splits), View(pair_word_splits), View(row_numbers),
                                     epoch};
  const Monitor monitor;
  Batch batch;
  CallOn(
      [&](auto error) {
        return kRun(encoder.get(), texts.Convert(), paired ? pairs.Convert() : nullptr, &details,
                    monitor.get(), batch.out(), error);
      },
      texts, pairs);
  return Unpack(std::move(batch));
}

}  // namespace

void BindEncoder(nb::module_& module) {
  constexpr auto kOrNone = nb::arg().none();
  nb::class_<Encoder>(module, "Encoder")
      .def_static("create", BuildOnTokenizer<Encoder, textmill_encoder_create>)
      .def("with_cleaner", WithCleaner)
      .def("encode", Encode, kOrNone)
      .def("encode_batch", RunOnRows<textmill_encode_batch>, kOrNone, kOrNone, kOrNone, kOrNone,
           kOrNone, nb::arg())
      .def("count_tokens", RunOnRows<textmill_count_tokens>, kOrNone, kOrNone, kOrNone, kOrNone,
           kOrNone, nb::arg());
  nb::class_<Chunker>(module, "Chunker")
      .def_static("create", BuildOnTokenizer<Chunker, textmill_chunker_create>)
      .def("chunk_batch", RunOnTexts<Chunker, textmill_chunk_batch>, kOrNone);
}

}  // namespace textmill::python
