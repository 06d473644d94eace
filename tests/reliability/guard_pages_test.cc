// Each buffer that a caller hands in lies against a page that cannot be read, so that one byte too
// many ends the test with a signal.
#include <deque>
#include <numeric>

#include "capi/c_testing.h"
#include "tokenize/toy_tokenizers.h"

namespace textmill {
namespace {

constexpr size_t kLongestGuarded = 260;  // Four of the widest vectors, and a little.

// Guarded copies, all on the same side.
class Guards {
 public:
  explicit Guards(GuardedText::Side side) : side_(side) {}

  textmill_text Of(std::string_view text) { return Text(copies_.emplace_back(text, side_).view()); }

  template <class T>
  T* Of(const std::vector<T>& values) {
    const textmill_text copy =
        Of({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
    return reinterpret_cast<T*>(const_cast<char*>(copy.data));
  }

 private:
  GuardedText::Side side_;
  std::deque<GuardedText> copies_;
};

void ForEachLength(const std::function<void(size_t length, Guards& guards)>& body) {
  ForEachSimdTarget([&] {
    for (size_t length = 0; length <= kLongestGuarded; ++length) {
      for (const GuardedText::Side side : {GuardedText::kAfter, GuardedText::kBefore}) {
        Guards guards(side);
        body(length, guards);
      }
    }
  });
}

// It may end inside a character.
std::string Repeated(std::string_view unit, size_t length) {
  std::string text;
  while (text.size() < length) text += unit;
  return text.substr(0, length);
}

// Plain words, one long word, and all that a scanner looks ahead or back for.
constexpr std::string_view kUnits[] = {
    "ab cde ", "a", "\u0643\u064E\u0651\u062A \u0644\u0627",
    "\u0301É中😀 &amp;&#65;<b>http://a.b c@d.ef 1,5's\\n[SEP]\r\n\u200D  "};

// Calls a function whose input may be refused, and counts the successes.
class GuardPagesTest : public testing::Test {
 protected:
  ~GuardPagesTest() override { EXPECT_GT(successes_, kLongestGuarded); }

  template <class Out>
  void Try(auto function, auto... arguments) {
    Out out;
    if (function(arguments..., &out, nullptr) != TEXTMILL_OK) return;
    ++successes_;
    if constexpr (std::is_pointer_v<Out>) Freer()(out);
    if constexpr (std::is_same_v<Out, textmill_string>) textmill_string_free(&out);
  }

  void ForEachText(const std::function<void(textmill_text, const textmill_texts*)>& body) {
    ForEachLength([&](size_t length, Guards& guards) {
      for (const std::string_view unit : kUnits) {
        const textmill_text text = guards.Of(Repeated(unit, length));
        const textmill_texts texts = Refs({&text, 1});
        body(text, &texts);
      }
    });
  }

  const Owned<textmill_tokenizer> tokenizer_ = SampleTokenizer();
  size_t successes_ = 0;
};

TEST_F(GuardPagesTest, TextsToEncodeAndChunk) {
  std::vector<Owned<textmill_encoder>> encoders;
  for (const ToyModel& model : ToyModels()) {
    const auto tokenizer =
        Make<textmill_tokenizer>(textmill_tokenizer_from_bytes, Text(model.file), kDefaults);
    for (
        const char* options :
        {R"({"padding": "none"})",
         R"({"padding": "none", "offsets": true, "offset_unit": "characters", "invalid_utf8": "replace"})"}) {
      encoders.push_back(
          Make<textmill_encoder>(textmill_encoder_create, tokenizer.get(), Text(options)));
    }
  }
  const auto chunker = Make<textmill_chunker>(textmill_chunker_create, tokenizer_.get(),
                                              Text(R"({"max_length": 40, "overlap": 4})"));
  ForEachText([&](textmill_text text, const textmill_texts* texts) {
    for (const auto& encoder : encoders) {
      Try<textmill_batch*>(textmill_encode_batch, encoder.get(), texts, nullptr, nullptr, nullptr);
    }
    Try<textmill_batch*>(textmill_count_tokens, encoders[0].get(), texts, texts, nullptr, nullptr);
    Try<textmill_batch*>(textmill_chunk_batch, chunker.get(), texts, nullptr);
    Try<int32_t>(textmill_tokenizer_token_to_id, tokenizer_.get(), text);
  });
}

TEST_F(GuardPagesTest, TextsToClean) {
  std::vector<Owned<textmill_cleaner>> cleaners;
  for (const char* options :
       {"", R"({"preset": "ascii"})", R"({"preset": "none", "lowercase": true})",
        R"({"strip_tags": true, "normalize": "nfkc", "strip_accents": true, "links": "drop",
            "emails": "replace", "numbers": "replace", "stopwords": true, "alignment": true,
            "replacements": [["d+", "x"]], "invalid_utf8": "replace"})"}) {
    cleaners.push_back(Make<textmill_cleaner>(textmill_cleaner_create, Text(options)));
  }
  ForEachText([&](textmill_text text, const textmill_texts* texts) {
    for (const auto& cleaner : cleaners) {
      Try<textmill_string>(textmill_clean, cleaner.get(), text);
      Try<textmill_batch*>(textmill_clean_batch, cleaner.get(), texts, nullptr);
    }
  });
}

TEST_F(GuardPagesTest, TextsForDiacriticsAndNer) {
  const auto encoder = Make<textmill_diacritics_encoder>(textmill_diacritics_encoder_create,
                                                         tokenizer_.get(), kDefaults);
  const int64_t splits[] = {0, 1};
  ForEachText([&](textmill_text, const textmill_texts* texts) {
    Try<textmill_batch*>(textmill_diacritics_strip, texts);
    Try<textmill_batch*>(textmill_diacritics_split_words, texts, kDefaults);
    Try<textmill_batch*>(textmill_diacritics_encode, encoder.get(), texts, nullptr);
    Try<textmill_string>(textmill_diacritics_score, texts, texts, kDefaults, nullptr);
    Try<textmill_corpus*>(textmill_corpus_from_texts, texts, kDefaults);
    Try<textmill_corpus*>(textmill_corpus_from_sentences, texts, texts, textmill_int64s{splits, 2},
                          textmill_int64s{}, textmill_int64s{});
  });
}

TEST_F(GuardPagesTest, FilesAndOptionsFromBytes) {
  Strings files = {ToyJson{ToyWordPieceModel()}.Text(), ToySentencePieceFile(1, false, true)};
  for (const char* path : {"examples/data/news.csv", "examples/data/entities.bio",
                           "tests/profile/version-1.profile", "tests/charlm/data/version-1.json",
                           "tests/charlm/data/legacy.pt", "tests/batch/state_v1.json"}) {
    files.push_back(ReadWholeFile(SourcePath(path)));
  }
  ForEachLength([&](size_t length, Guards& guards) {
    for (const std::string_view file : files) {
      const textmill_text bytes =
          guards.Of(length == kLongestGuarded ? file : file.substr(0, length));
      if (file == files[0] || file == files[1]) {
        Try<textmill_tokenizer*>(textmill_tokenizer_from_bytes, bytes, kDefaults);
      }
      Try<textmill_dataset*>(textmill_dataset_from_bytes, bytes, bytes);
      Try<textmill_corpus*>(textmill_corpus_from_bytes, bytes, bytes, kDefaults);
      Try<textmill_vocabulary*>(textmill_vocabulary_from_bytes, bytes, kDefaults);
      Try<textmill_profile*>(textmill_profile_from_bytes, bytes);
    }
    const textmill_text options = guards.Of(std::string(length, ' ') + R"({"max_length": 8})");
    Try<textmill_encoder*>(textmill_encoder_create, tokenizer_.get(), options);
  });
}

TEST_F(GuardPagesTest, IdsAndLogits) {
  const auto encoder = SampleEncoder();
  const auto arabic = Make<textmill_diacritics_encoder>(textmill_diacritics_encoder_create, nullptr,
                                                        Text(R"({"layout": "flat"})"));
  ForEachLength([&](size_t length, Guards& guards) {
    int32_t* const ids = guards.Of(std::vector<int32_t>(length, 1));
    Try<textmill_string>(textmill_tokenizer_decode, tokenizer_.get(), ids, length, kDefaults);
    const textmill_int64s labels = {guards.Of(std::vector<int64_t>(length, 0)), length};
    Try<textmill_batch*>(textmill_stratified_split, labels, Text(R"({"test_size": 0.5})"));
    Try<textmill_batch*>(textmill_invert_order, labels);

    const auto rows = static_cast<int64_t>(length);
    const textmill_tensor truth = {labels.data, length, nullptr, 0, TEXTMILL_INT64};
    const textmill_tensor logits = {guards.Of(std::vector<float>(3 * length, 1)), 3 * length,
                                    guards.Of(std::vector<int64_t>{rows, 3}), 2, TEXTMILL_FLOAT32};
    const textmill_tensor numbers = {guards.Of(std::vector<double>(length, 0.5)), length, nullptr,
                                     0, TEXTMILL_FLOAT64};
    const textmill_tensor classes = {ids, length, nullptr, 0, TEXTMILL_INT32};
    Try<textmill_string>(textmill_score, &truth, &logits, kDefaults);
    Try<textmill_string>(textmill_score, &truth, &classes, kDefaults);
    Try<textmill_string>(textmill_score, &numbers, &numbers, Text(R"({"task": "regression"})"));

    if (length < 2) return;
    const std::string words = Repeated("a ", 2 * (length - 2));
    EXPECT_EQ(Call<size_t>(textmill_encode_into, encoder.get(), Text(words), ids, length), length);

    const textmill_text line = guards.Of(Repeated("\u0628", 2 * (length / 24 + 1)));
    const textmill_texts lines = Refs({&line, 1});
    const auto batch =
        Make<textmill_batch>(textmill_diacritics_encode, arabic.get(), &lines, nullptr);
    const textmill_field& field = FieldOf(batch, "labels");
    const int64_t shape[] = {field.shape[0], field.shape[1], 15};
    const textmill_tensor marks = {guards.Of(std::vector<float>(15 * field.size, 1)),
                                   15 * field.size, shape, 3, TEXTMILL_FLOAT32};
    Make<textmill_batch>(textmill_diacritics_restore, arabic.get(), &lines, &marks, nullptr,
                         kDefaults, nullptr);

    const std::string tagged = Repeated("a O\n", 4 * length);
    const auto corpus =
        Make<textmill_corpus>(textmill_corpus_from_bytes, Text(tagged), Text("f"), kDefaults);
    const auto batcher = Make<textmill_batcher>(textmill_batcher_create, corpus.get(), nullptr,
                                                nullptr, nullptr, nullptr, kDefaults, nullptr);
    const auto predictions =
        Make<textmill_predictions>(textmill_predictions_create, batcher.get(), kDefaults);
    const textmill_int64s first = {labels.data, 1};
    EXPECT_EQ(textmill_predictions_add_ids(predictions.get(), first, {}, labels, nullptr),
              TEXTMILL_OK);
    EXPECT_EQ(textmill_predictions_add_logits(predictions.get(), first, {},
                                              guards.Of(std::vector<float>(5 * length, 1)),
                                              5 * length, 5, nullptr),
              TEXTMILL_OK);
  });
}

// An array, and a stream that has it as its only chunk.
struct ArrowChunk {
  ArrowChunk(const char* format, size_t length, std::vector<const void*> given)
      : buffers(std::move(given)),
        schema{.format = format, .name = "text", .release = Release<ArrowSchema>},
        array{.length = static_cast<int64_t>(length),
              .null_count = buffers[0] == nullptr ? 0 : -1,
              .n_buffers = std::ssize(buffers),
              .buffers = buffers.data(),
              .release = Release<ArrowArray>} {}

  Owned<textmill_dataset> AsDataset() {
    given_out = false;
    ArrowArrayStream stream = {.get_schema =
                                   [](ArrowArrayStream* self, ArrowSchema* out) {
                                     *out = static_cast<ArrowChunk*>(self->private_data)->schema;
                                     return 0;
                                   },
                               .get_next =
                                   [](ArrowArrayStream* self, ArrowArray* out) {
                                     auto& chunk = *static_cast<ArrowChunk*>(self->private_data);
                                     *out = std::exchange(chunk.given_out, true) ? ArrowArray{}
                                                                                 : chunk.array;
                                     return 0;
                                   },
                               .get_last_error = [](ArrowArrayStream*) { return ""; },
                               .release = Release<ArrowArrayStream>,
                               .private_data = this};
    return Make<textmill_dataset>(textmill_dataset_from_arrow, &stream);
  }

  template <class T>
  static void Release(T* object) {
    object->release = nullptr;
  }

  std::vector<const void*> buffers;
  ArrowSchema schema;
  ArrowArray array;
  bool given_out = false;
};

TEST_F(GuardPagesTest, ArrowBuffers) {
  const auto encoder = SampleEncoder();
  const auto cleaner = Make<textmill_cleaner>(textmill_cleaner_create, kDefaults);
  ForEachLength([&](size_t length, Guards& guards) {
    const auto size = static_cast<int32_t>(length);
    const char* const digits = guards.Of(Repeated("1234.5", length)).data;
    const char* const nulls = guards.Of(Repeated("\xF7", (length + 7) / 8)).data;
    std::vector<int32_t> rising(length + 1);
    std::iota(rising.begin(), rising.end(), 0);
    const int32_t* const offsets = guards.Of(rising);
    // Short views hold their text, and long ones its first four bytes.
    const int32_t start = 0x34333231;
    const auto* view = guards.Of(std::vector<int32_t>{size, start, 0, 0});
    const auto* ends = guards.Of(std::vector<int64_t>{0, size});

    std::deque<ArrowChunk> chunks;
    const auto add = [&](const char* format, size_t rows, std::vector<const void*> buffers) {
      return &chunks.emplace_back(format, rows, std::move(buffers));
    };
    add("u", length, {nullptr, offsets, digits});
    add("u", length, {nulls, offsets, digits});
    ArrowChunk* const whole = add("U", 1, {nullptr, ends, digits});
    add("vu", 1, {nullptr, view, digits, ends + 1});
    ArrowChunk* const coded = add("c", length, {nulls, guards.Of(std::string(length, '\0')).data});
    coded->schema.dictionary = &whole->schema;
    coded->array.dictionary = &whole->array;
    for (ArrowChunk& chunk : chunks) {
      const textmill_texts texts = {.schema = &chunk.schema, .array = &chunk.array};
      Encode(encoder.get(), texts);
      Make<textmill_batch>(textmill_clean_batch, cleaner.get(), &texts, nullptr);
      Try<textmill_batch*>(textmill_diacritics_strip, &texts);
    }

    add("b", length, {nulls, nulls});
    for (const auto& [format, width] :
         {std::pair("C", 1), {"s", 2}, {"i", 4}, {"l", 8}, {"f", 4}, {"g", 8}}) {
      const char* const values = guards.Of(Repeated("@AB", width * length)).data;
      add(format, length, {length % 2 == 0 ? nullptr : nulls, values});
    }
    for (ArrowChunk& chunk : chunks) {
      Make<textmill_profile>(textmill_profile_create, chunk.AsDataset().get(), nullptr, nullptr,
                             nullptr, Text(R"({"threads": 1})"), nullptr);
      const auto reader =
          Make<textmill_reader>(textmill_reader_open, chunk.AsDataset().get(), kDefaults);
      Make<textmill_batch>(textmill_reader_next, reader.get());
    }
  });
}

}  // namespace
}  // namespace textmill
