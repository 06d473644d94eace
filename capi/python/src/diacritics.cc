#include "bindings.h"
#include "textmill/diacritics_c.h"

namespace textmill::python {
namespace {

using DiacriticsEncoder = Handle<textmill_diacritics_encoder, textmill_diacritics_encoder_free>;

nb::object StripMarks(nb::handle given) {
  Texts lines(given, "lines");
  Batch batch;
  CallOn([&](auto error) { return textmill_diacritics_strip(lines.Convert(), batch.out(), error); },
         lines);
  return Unpack(std::move(batch));
}

nb::object SplitArabicWords(nb::handle given, const nb::bytes& options) {
  Texts lines(given, "lines");
  Batch batch;
  CallOn(
      [&](auto error) {
        return textmill_diacritics_split_words(lines.Convert(), View(options), batch.out(), error);
      },
      lines);
  return Unpack(std::move(batch));
}

nb::object ScoreMarks(nb::handle given_gold, nb::handle given_predicted, const nb::bytes& options) {
  Texts gold(given_gold, "gold");
  Texts predicted(given_predicted, "predicted");
  const Monitor monitor;
  String scores;
  CallOn(
      [&](auto error) {
        return textmill_diacritics_score(gold.Convert(), predicted.Convert(), View(options),
                                         monitor.get(), scores.out(), error);
      },
      gold, predicted);
  return scores.ToStr();
}

DiacriticsEncoder CreateDiacriticsEncoder(const Tokenizer* tokenizer, const nb::bytes& options) {
  return CallFor<DiacriticsEncoder>([&](auto out, auto error) {
    return textmill_diacritics_encoder_create(GetIfAny(tokenizer), View(options), out, error);
  });
}

nb::object DiacriticsOptions(const DiacriticsEncoder& encoder) {
  return CallForStr([&](auto out, auto error) {
    return textmill_diacritics_encoder_options(encoder.get(), out, error);
  });
}

nb::object RestoreMarks(const DiacriticsEncoder& encoder, nb::handle given,
                        const Numbers& predictions, const Numbers& mask, const nb::bytes& options) {
  Texts lines(given, "lines");
  const textmill_tensor values = TensorOf(predictions);
  const auto chosen = mask.is_valid() ? TensorOf(mask) : textmill_tensor{};
  const Monitor monitor;
  Batch batch;
  CallOn(
      [&](auto error) {
        return textmill_diacritics_restore(encoder.get(), lines.Convert(), &values,
                                           mask.is_valid() ? &chosen : nullptr, View(options),
                                           monitor.get(), batch.out(), error);
      },
      lines);
  return Unpack(std::move(batch));
}

Loader CreateDiacriticsLoader(const DiacriticsEncoder& encoder, const Dataset& dataset,
                              const nb::bytes& options, nb::handle progress) {
  const Monitor monitor(progress);
  return CallFor<Loader>([&](auto out, auto error) {
    return textmill_diacritics_loader_create(dataset.get(), encoder.get(), View(options),
                                             monitor.get(), out, error);
  });
}

}  // namespace

void BindDiacritics(nb::module_& module) {
  constexpr auto kOrNone = nb::arg().none();
  nb::class_<DiacriticsEncoder>(module, "Diacritics")
      .def_static("strip", StripMarks, kOrNone)
      .def_static("split_words", SplitArabicWords, kOrNone, nb::arg())
      .def_static("score", ScoreMarks, kOrNone, kOrNone, nb::arg())
      .def_static("create", CreateDiacriticsEncoder, kOrNone, nb::arg())
      .def("options", DiacriticsOptions)
      .def("encode", RunOnTexts<DiacriticsEncoder, textmill_diacritics_encode>, kOrNone)
      .def("restore", RestoreMarks, kOrNone, nb::arg(), kOrNone, nb::arg())
      .def("loader", CreateDiacriticsLoader, nb::arg(), nb::arg(), kOrNone);
}

}  // namespace textmill::python
