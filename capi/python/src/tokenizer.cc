#include "bindings.h"
#include "ids.h"

namespace textmill::python {
namespace {

nb::bytes Serialize(const Tokenizer& tokenizer) {
  String bytes;
  Call([&](auto error) {
    return textmill_tokenizer_serialize(tokenizer.get(), bytes.out(), error);
  });
  return bytes.ToBytes();
}

template <auto kDescribe>
nb::object Describe(const Tokenizer& tokenizer) {
  return CallForStr([&](auto out, auto error) { return kDescribe(tokenizer.get(), out, error); });
}

// False for TEXTMILL_NOT_FOUND. Raises any other error.
bool Found(textmill_status status, const textmill_error& error) {
  if (status != TEXTMILL_OK && status != TEXTMILL_NOT_FOUND) Raise(status, error.message);
  return status == TEXTMILL_OK;
}

nb::object TokenToId(const Tokenizer& tokenizer, nb::handle given) {
  const Text token(given, "token");
  int32_t id = 0;
  textmill_error error;
  const auto status = textmill_tokenizer_token_to_id(tokenizer.get(), token.get(), &id, &error);
  return Found(status, error) ? nb::cast(id) : nb::none();
}

nb::object IdToToken(const Tokenizer& tokenizer, int64_t id) {
  textmill_text token{};
  textmill_error error;
  const auto status = textmill_tokenizer_id_to_token(tokenizer.get(), id, &token, &error);
  return Found(status, error) ? ToStr(token) : nb::none();
}

nb::object Decode(const Tokenizer& tokenizer, nb::handle given, const nb::bytes& options) {
  const Ids ids(given);
  String text;
  textmill_error error;
  const textmill_status status = CallOnBytes(
      ids.size() * sizeof(int32_t),
      [&](auto why) {
        return textmill_tokenizer_decode(tokenizer.get(), ids.data(), ids.size(), View(options),
                                         text.out(), why);
      },
      &error);
  if (status != TEXTMILL_OK) Raise(status, error.message);
  return text.ToStr();
}

nb::object Push(Decoder& decoder, nb::handle given) {
  const Ids ids(given);
  return CallForStr([&](auto out, auto error) {
    const auto lock = decoder.Lock();
    return textmill_decoder_push(decoder.get(), ids.data(), ids.size(), out, error);
  });
}

nb::object Finish(Decoder& decoder) {
  return CallForStr([&](auto out, auto error) {
    const auto lock = decoder.Lock();
    return textmill_decoder_finish(decoder.get(), out, error);
  });
}

}  // namespace

void BindTokenizer(nb::module_& module) {
  nb::class_<Tokenizer>(module, "Tokenizer")
      .def("serialize", Serialize)
      .def("fingerprint", Describe<textmill_tokenizer_fingerprint>)
      .def("info", Describe<textmill_tokenizer_info>)
      .def("token_to_id", TokenToId, nb::arg().none())
      .def("id_to_token", IdToToken)
      .def("decode", Decode, nb::arg().none(), nb::arg());
  module.def("load_tokenizer", BuildTokenizer<textmill_tokenizer_load>);
  module.def("tokenizer_from_bytes", BuildTokenizer<textmill_tokenizer_from_bytes>);
  nb::class_<Decoder>(module, "Decoder")
      .def_static("create", BuildOnTokenizer<Decoder, textmill_decoder_create>)
      .def("push", Push, nb::arg().none())
      .def("finish", Finish);
}

}  // namespace textmill::python
