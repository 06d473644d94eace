#include <cstring>
#include <tuple>
#include <type_traits>

#include "capi/c_testing.h"
#include "textmill/diacritics_c.h"

namespace textmill {
namespace {

// A null pointer, or a text that has a size but no data. Numbers are 1.
template <class T>
T Absent() {
  if constexpr (std::is_class_v<T>) {
    return {nullptr, 1};
  } else if constexpr (std::is_pointer_v<T>) {
    return nullptr;
  } else {
    return 1;
  }
}

// Handles are the types that a caller cannot see into.
template <class T>
concept IsHandle = std::is_pointer_v<T> && !requires { sizeof(std::remove_pointer_t<T>); };

// Calls `function` with nothing at all, then with only its output and its error, and then with a
// handle of another kind.
template <class... Parameters>
void ExpectRefusals(textmill_status (*function)(Parameters...)) {
  std::tuple<Parameters...> arguments(Absent<Parameters>()...);
  EXPECT_EQ(std::apply(function, arguments), TEXTMILL_INVALID_ARGUMENT);

  constexpr size_t kCount = sizeof...(Parameters);
  using Out = std::remove_pointer_t<std::tuple_element_t<kCount - 2, decltype(arguments)>>;
  Out out[1];
  std::memset(static_cast<void*>(out), 0xFF, sizeof(out));
  textmill_error error{};
  std::get<kCount - 2>(arguments) = out;
  std::get<kCount - 1>(arguments) = &error;
  EXPECT_EQ(std::apply(function, arguments), TEXTMILL_INVALID_ARGUMENT);
  EXPECT_THAT(error.message, testing::EndsWith(" is NULL"));
  EXPECT_EQ(std::string_view(reinterpret_cast<char*>(out), sizeof(out)),
            std::string(sizeof(out), '\0'));

  using First = std::tuple_element_t<0, decltype(arguments)>;
  if constexpr (IsHandle<First>) {
    const auto cleaner = Make<textmill_cleaner>(textmill_cleaner_create, kDefaults);
    const auto dataset = Make<textmill_dataset>(textmill_dataset_from_bytes, kDefaults, kDefaults);
    std::get<0>(arguments) = std::is_same_v<First, const textmill_cleaner*>
                                 ? reinterpret_cast<First>(dataset.get())
                                 : reinterpret_cast<First>(cleaner.get());
    EXPECT_EQ(std::apply(function, arguments), TEXTMILL_INVALID_ARGUMENT);
    EXPECT_THAT(error.message, testing::EndsWith(" is a handle of another kind"));
  }
}

template <class... Functions>
void ExpectAllToRefuse(Functions... functions) {
  (ExpectRefusals(functions), ...);
}

TEST(CNullArgumentsTest, AreErrorsThatLeaveNothingToFree) {
  ExpectAllToRefuse(
      textmill_batch_field, textmill_batch_counter, textmill_batch_to_dlpack,
      textmill_batch_to_dlpack_versioned, textmill_batch_to_arrow, textmill_tokenizer_load,
      textmill_tokenizer_from_bytes, textmill_tokenizer_serialize, textmill_tokenizer_fingerprint,
      textmill_tokenizer_info, textmill_tokenizer_token_to_id, textmill_tokenizer_id_to_token,
      textmill_tokenizer_decode, textmill_decoder_create, textmill_decoder_push,
      textmill_decoder_finish, textmill_encoder_create, textmill_encoder_with_cleaner,
      textmill_encode_batch, textmill_count_tokens, textmill_encode_into, textmill_cleaner_create,
      textmill_cleaner_options, textmill_clean, textmill_clean_batch, textmill_dataset_from_paths,
      textmill_dataset_from_bytes, textmill_dataset_from_arrow, textmill_dataset_columns,
      textmill_reader_open, textmill_reader_next, textmill_reader_progress, textmill_loader_create,
      textmill_loader_info, textmill_loader_start, textmill_epoch_next, textmill_prepare,
      textmill_stratified_split, textmill_chunker_create, textmill_chunk_batch);
  ExpectAllToRefuse(textmill_diacritics_strip, textmill_diacritics_split_words,
                    textmill_diacritics_encoder_create, textmill_diacritics_encoder_options,
                    textmill_diacritics_encode, textmill_diacritics_restore,
                    textmill_diacritics_score, textmill_diacritics_loader_create);
  ExpectAllToRefuse(
      textmill_corpus_load, textmill_corpus_from_bytes, textmill_corpus_from_sentences,
      textmill_corpus_from_texts, textmill_corpus_info, textmill_corpus_tokens,
      textmill_corpus_write, textmill_corpus_validate, textmill_corpus_convert,
      textmill_corpus_merge, textmill_corpus_spans, textmill_corpus_score, textmill_vocabulary_load,
      textmill_vocabulary_from_bytes, textmill_vocabulary_to_json, textmill_batcher_create,
      textmill_batcher_loader, textmill_batcher_vocabulary, textmill_invert_order,
      textmill_predictions_create, textmill_predictions_corpus);
  ExpectAllToRefuse(textmill_loader_resume, textmill_epoch_steps, textmill_epoch_state,
                    textmill_evaluate, textmill_score, textmill_score_dataset,
                    textmill_profile_create, textmill_profile_merge, textmill_profile_report,
                    textmill_profile_to_bytes, textmill_profile_load, textmill_profile_from_bytes);
  for (const textmill_status status :
       {textmill_epoch_seek(nullptr, 0, nullptr), textmill_logits_set(nullptr, nullptr, nullptr),
        textmill_profile_save(nullptr, {}, nullptr), textmill_vocabulary_save(nullptr, {}, nullptr),
        textmill_predictions_add_ids(nullptr, {}, {}, {}, nullptr),
        textmill_predictions_add_logits(nullptr, {}, {}, nullptr, 0, 0, nullptr)}) {
    EXPECT_EQ(status, TEXTMILL_INVALID_ARGUMENT);
  }
  EXPECT_EQ(textmill_option_schemas(nullptr, nullptr), TEXTMILL_INVALID_ARGUMENT);
  EXPECT_EQ(textmill_batch_view(nullptr), nullptr);
}

TEST(CNullArgumentsTest, AHandleOfAnotherKindIsNotTakenForAnOptionalOneNorFreed) {
  const auto tokenizer = SampleTokenizer();
  const auto dataset =
      Make<textmill_dataset>(textmill_dataset_from_bytes, Text("a"), Text("a.txt"));
  auto* const cleaner = reinterpret_cast<textmill_cleaner*>(tokenizer.get());
  textmill_cleaner_free(cleaner);
  ExpectFailure(TEXTMILL_INVALID_ARGUMENT, "cleaner is a handle of another kind", [&] {
    Make<textmill_loader>(textmill_loader_create, dataset.get(), tokenizer.get(), cleaner,
                          kDefaults, nullptr);
  });
  EXPECT_EQ(textmill_batch_view(reinterpret_cast<textmill_batch*>(tokenizer.get())), nullptr);
}

TEST(CNullArgumentsTest, AreRefusedBesideAGoodHandle) {
  const auto tokenizer = SampleTokenizer();
  const auto encoder = SampleEncoder();
  const textmill_text absent = Absent<textmill_text>();
  const textmill_row_details details = {.row_numbers = Absent<textmill_int64s>()};
  const std::function<void()> calls[] = {
      [&] { Call<int32_t>(textmill_tokenizer_token_to_id, tokenizer.get(), absent); },
      [&] { StringFrom(textmill_tokenizer_decode, tokenizer.get(), nullptr, 1, kDefaults); },
      [&] { Make<textmill_encoder>(textmill_encoder_create, tokenizer.get(), absent); },
      [&] { Call<size_t>(textmill_encode_into, encoder.get(), absent, nullptr, 0); },
      [&] { Call<size_t>(textmill_encode_into, encoder.get(), Text("a"), nullptr, 8); },
      [&] { Encode(encoder.get(), {}, nullptr, &details); },
      [&] { Make<textmill_dataset>(textmill_dataset_from_paths, &absent, 1); },
  };
  for (const auto& call : calls) ExpectFailure(TEXTMILL_INVALID_ARGUMENT, " is NULL", call);
}

}  // namespace
}  // namespace textmill
