// Owners and short calls for tests of the C ABI. The ids in these tests are those that Hugging Face
// tokenizers gives with the sample's vocabulary.
#ifndef TEXTMILL_TESTS_CAPI_C_TESTING_H_
#define TEXTMILL_TESTS_CAPI_C_TESTING_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "support/testing.h"
#include "textmill/charlm_c.h"
#include "textmill/diacritics_c.h"
#include "textmill/evaluate_c.h"
#include "textmill/profile_c.h"
#include "textmill/textmill.h"

namespace textmill {

struct Freer {
  void operator()(textmill_batch* batch) const { textmill_batch_free(batch); }
  void operator()(textmill_tokenizer* tokenizer) const { textmill_tokenizer_free(tokenizer); }
  void operator()(textmill_decoder* decoder) const { textmill_decoder_free(decoder); }
  void operator()(textmill_encoder* encoder) const { textmill_encoder_free(encoder); }
  void operator()(textmill_chunker* chunker) const { textmill_chunker_free(chunker); }
  void operator()(textmill_cleaner* cleaner) const { textmill_cleaner_free(cleaner); }
  void operator()(textmill_diacritics_encoder* encoder) const {
    textmill_diacritics_encoder_free(encoder);
  }
  void operator()(textmill_dataset* dataset) const { textmill_dataset_free(dataset); }
  void operator()(textmill_reader* reader) const { textmill_reader_free(reader); }
  void operator()(textmill_loader* loader) const { textmill_loader_free(loader); }
  void operator()(textmill_epoch* epoch) const { textmill_epoch_free(epoch); }
  void operator()(textmill_corpus* corpus) const { textmill_corpus_free(corpus); }
  void operator()(textmill_vocabulary* vocabulary) const { textmill_vocabulary_free(vocabulary); }
  void operator()(textmill_batcher* batcher) const { textmill_batcher_free(batcher); }
  void operator()(textmill_predictions* predictions) const {
    textmill_predictions_free(predictions);
  }
  void operator()(textmill_profile* profile) const { textmill_profile_free(profile); }
};

template <class T>
using Owned = std::unique_ptr<T, Freer>;
using Int64s = std::vector<int64_t>;

constexpr textmill_text Text(std::string_view text) { return {text.data(), text.size()}; }
inline constexpr textmill_text kDefaults = {};

// What the helpers below throw. It allocates nothing, so that tests can run out of memory.
struct Failure : std::exception {
  const char* what() const noexcept override { return error.message; }

  textmill_status status;
  textmill_error error;
};

// Calls `function(arguments..., &out, &error)` and returns `out`.
template <class Out, class Function, class... Arguments>
Out Call(Function function, Arguments... arguments) {
  Out out;
  Failure failure;
  failure.status = function(arguments..., &out, &failure.error);
  if (failure.status != TEXTMILL_OK) throw Failure(failure);
  return out;
}

template <class T, class... Arguments>
Owned<T> Make(Arguments... arguments) {
  return Owned<T>(Call<T*>(arguments...));
}

template <class... Arguments>
std::string StringFrom(Arguments... arguments) {
  textmill_string owned = Call<textmill_string>(arguments...);
  std::string copy(owned.data, owned.size);
  EXPECT_EQ(owned.data[owned.size], '\0');
  textmill_string_free(&owned);
  return copy;
}

inline void ExpectFailure(textmill_status status, std::string_view message,
                          const std::function<void()>& body) {
  try {
    body();
    ADD_FAILURE() << "no error, instead of " << message;
  } catch (const Failure& failure) {
    EXPECT_EQ(failure.status, status) << failure.what();
    EXPECT_THAT(failure.what(), testing::HasSubstr(message));
  }
}

inline Owned<textmill_tokenizer> SampleTokenizer() {
  return Make<textmill_tokenizer>(textmill_tokenizer_load,
                                  Text(SourcePath("examples/data/vocab.txt")), kDefaults);
}

inline Owned<textmill_encoder> SampleEncoder(std::string_view options = "") {
  return Make<textmill_encoder>(textmill_encoder_create, SampleTokenizer().get(), Text(options));
}

inline textmill_texts Refs(std::span<const textmill_text> rows) {
  return {.rows = rows.size(), .refs = rows.data()};
}

inline Owned<textmill_batch> Encode(const textmill_encoder* encoder, const textmill_texts& texts,
                                    const textmill_texts* pairs = nullptr,
                                    const textmill_row_details* details = nullptr,
                                    const textmill_monitor* monitor = nullptr) {
  return Make<textmill_batch>(textmill_encode_batch, encoder, &texts, pairs, details, monitor);
}

inline const textmill_field& FieldOf(const Owned<textmill_batch>& batch, std::string_view name) {
  return *Call<const textmill_field*>(textmill_batch_field, batch.get(), Text(name));
}

inline Int64s IdsOf(const Owned<textmill_batch>& batch, std::string_view name = "input_ids") {
  const textmill_field& field = FieldOf(batch, name);
  if (field.dtype != TEXTMILL_INT64) throw std::runtime_error("the field is not int64");
  const auto* values = static_cast<const int64_t*>(field.data);
  return {values, values + field.size};
}

}  // namespace textmill

#endif  // TEXTMILL_TESTS_CAPI_C_TESTING_H_
