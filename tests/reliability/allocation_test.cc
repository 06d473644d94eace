#include <filesystem>

#include "reliability/failing_allocations.h"
#include "textmill/arrow_c.h"
#include "textmill/sentencepiece_c.h"
#include "tokenize/toy_tokenizers.h"

namespace textmill {
namespace {

class AllocationTest : public testing::Test {
 protected:
  static Owned<textmill_dataset> Rows(Caller& c) {
    return c.Open<textmill_dataset>(
        textmill_dataset_from_bytes,
        Text("text,y,1/2\nWin!,a,3\n\"rain, é\",b,0.5\nWin!,b,1\nplay,a,\n"), Text("rows.csv"));
  }

  static constexpr textmill_text kRows[] = {Text("Win &amp; <b>play</b>. É 中 www.a.b 12"),
                                            Text("the ﬁnal [SEP]")};
  const textmill_texts texts_ = Refs(kRows);
  const Owned<textmill_tokenizer> tokenizer_ = SampleTokenizer();
  const TempDir folder_;
};

TEST_F(AllocationTest, EncodingOneTextAllocatesNothing) {
  const auto encoder = SampleEncoder();
  int32_t ids[64];
  const auto encode = [&](std::string_view text) {
    return Caller().Get<size_t>(textmill_encode_into, encoder.get(), Text(text), ids,
                                std::size(ids));
  };
  failing_allocation = -1;
  encode("A first and longer text, to make the scratch memory grow: café, 中文, [SEP].");
  allocations = 0;
  EXPECT_EQ(encode("Rain stops play") + encode("é中") + encode("ab"), 6 + 4 + 4);
  EXPECT_EQ(allocations, 0);
}

TEST_F(AllocationTest, EachKindOfTokenizerFile) {
  ToyJson json{R"({"type":"BPE","vocab":{"a":0,"n":1,"an":2},"merges":["a n"]})",
               R"({"type":"NFKC"})", R"({"type":"ByteLevel"})"};
  for (const std::string& file : {std::string("[PAD]\n[UNK]\n[CLS]\n[SEP]\nwin\n"), json.Text(),
                                  ToySentencePieceFile(1, false, true)}) {
    FailEachAllocation([&](Caller& c) {
      const auto tokenizer =
          c.Open<textmill_tokenizer>(textmill_tokenizer_from_bytes, Text(file), kDefaults);
      const auto encoder = c.Open<textmill_encoder>(textmill_encoder_create, tokenizer.get(),
                                                    Text(R"({"padding": "none"})"));
      c.Batch(textmill_encode_batch, encoder.get(), &texts_, nullptr, nullptr, nullptr);
      const int32_t ids[] = {2, 1};
      c.String(textmill_tokenizer_decode, tokenizer.get(), ids, std::size(ids), kDefaults);
      c.String(textmill_tokenizer_serialize, tokenizer.get());
      c.String(textmill_tokenizer_fingerprint, tokenizer.get());
      c.String(textmill_tokenizer_info, tokenizer.get());
    });
  }
}

TEST_F(AllocationTest, CleaningEncodingAndChunking) {
  FailEachAllocation([&](Caller& c) {
    const auto cleaner = c.Open<textmill_cleaner>(
        textmill_cleaner_create,
        Text(R"({"normalize": "nfkc", "strip_tags": true, "numbers": "replace", "stopwords": true,
                 "stopword_list": ["the"]})"));
    c.String(textmill_cleaner_options, cleaner.get());
    c.String(textmill_clean, cleaner.get(), kRows[0]);
    const auto cleaned = c.Batch(textmill_clean_batch, cleaner.get(), &texts_, nullptr);
    ArrowSchema schema;
    auto array = c.Get<ArrowArray>(textmill_batch_to_arrow, cleaned.get(), Text("text"), &schema);
    const std::unique_ptr<ArrowArray, void (*)(ArrowArray*)> releaser(&array, array.release);
    const textmill_texts arrow = {.schema = &schema, .array = &array};

    const auto plain = c.Open<textmill_encoder>(
        textmill_encoder_create, tokenizer_.get(),
        Text(R"({"offsets": true, "max_length": 12, "offset_unit": "characters"})"));
    const auto encoder =
        c.Open<textmill_encoder>(textmill_encoder_with_cleaner, plain.get(), cleaner.get());
    c.Batch(textmill_encode_batch, encoder.get(), &texts_, &arrow, nullptr, nullptr);
    c.Batch(textmill_count_tokens, plain.get(), &arrow, nullptr, nullptr, nullptr);
    const auto chunker = c.Open<textmill_chunker>(textmill_chunker_create, tokenizer_.get(),
                                                  Text(R"({"max_length": 9, "overlap": 2})"));
    c.Batch(textmill_chunk_batch, chunker.get(), &texts_, nullptr);
  });
}

TEST_F(AllocationTest, ADecoderKeepsItsPlace) {
  FailEachAllocation([&](Caller& c) {
    const auto decoder =
        c.Open<textmill_decoder>(textmill_decoder_create, tokenizer_.get(), kDefaults);
    for (const int32_t id : {40, 41, 42}) c.String(textmill_decoder_push, decoder.get(), &id, 1);
    c.String(textmill_decoder_finish, decoder.get());
  });
}

TEST_F(AllocationTest, WordingAnError) {
  const auto encoder = SampleEncoder();
  const textmill_text rows[] = {Text("win"), Text("a\xFF")};
  const textmill_texts texts = Refs(rows);
  FailEachAllocation([&](Caller& c) {
    ExpectFailure(TEXTMILL_INVALID_ARGUMENT, "row 1", [&] {
      c.Batch(textmill_encode_batch, encoder.get(), &texts, nullptr, nullptr, nullptr);
    });
  });
}

TEST_F(AllocationTest, APassOverAFileSkipsNoRow) {
  using namespace std::string_literals;
  folder_.Write("1.csv", "\xFF\xFEt\0e\0x\0t\0\n\0a\0"s);
  folder_.Write("2.jsonl", "{\"text\": \"b\\n\"}\n{\"text\": 1}\n");
  folder_.Write("3.json", R"({"text": ["c", "d"]})");
  const std::string pattern = folder_.Path("*");
  const textmill_text path = Text(pattern);
  FailEachAllocation(
      [&](Caller& c) {
        const auto files = c.Open<textmill_dataset>(textmill_dataset_from_paths, &path, 1);
        c.String(textmill_dataset_columns, files.get(), kDefaults);
        const auto reader = c.Open<textmill_reader>(textmill_reader_open, files.get(), kDefaults);
        while (c.Batch(textmill_reader_next, reader.get()) != nullptr) {
        }
        c.Serve(c.Open<textmill_loader>(textmill_loader_create, Rows(c).get(), tokenizer_.get(),
                                        nullptr, Text(R"({"label": "y", "batch_size": 2})"),
                                        nullptr));
      },
      Retry::kMayFail);
}

TEST_F(AllocationTest, LoadingPairsAndSplitting) {
  FailEachAllocation([&](Caller& c) {
    c.Serve(c.Open<textmill_loader>(
        textmill_loader_create, Rows(c).get(), tokenizer_.get(), nullptr,
        Text(R"({"label": "y", "pair": "y", "test_size": 1, "max_batch_tokens": 9})"), nullptr));
    const int64_t labels[] = {1, 2, 1, 2};
    c.Batch(textmill_stratified_split, textmill_int64s{labels, 4}, Text(R"({"test_size": 1})"));
  });
}

TEST_F(AllocationTest, Prefetching) {
  FailEachAllocation([&](Caller& c) {
    c.Serve(c.Open<textmill_loader>(
        textmill_loader_create, Rows(c).get(), tokenizer_.get(), nullptr,
        Text(R"({"store": true, "batch_size": 1, "prefetch": 2})"), nullptr));
  });
}

TEST_F(AllocationTest, PreparingKeepsEarlierOutput) {
  const std::string out = folder_.Path("set");
  const textmill_text path = Text(out);
  bool ran_before = false;
  const auto prepare = [&](auto... arguments) {
    const textmill_status status = textmill_prepare(arguments...);
    counting = false;
    EXPECT_TRUE(!ran_before || std::filesystem::exists(out + "/all/labels.npy"));
    ran_before = true;
    return status;
  };
  FailEachAllocation([&](Caller& c) {
    c.String(prepare, Rows(c).get(), tokenizer_.get(), nullptr, path,
             Text(R"({"label": "y", "keep": "1/2", "shuffle": true})"), nullptr);
  });
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_.path()), {}), 1);
  FailEachAllocation([&](Caller& c) {
    const auto folder = c.Open<textmill_dataset>(textmill_dataset_from_paths, &path, 1);
    c.Serve(c.Open<textmill_loader>(textmill_loader_create, folder.get(), tokenizer_.get(), nullptr,
                                    Text(R"({"batch_size": 3})"), nullptr));
  });
}

TEST_F(AllocationTest, ProfilingWithFindings) {
  FailEachAllocation([&](Caller& c) {
    const auto rows = Rows(c);
    const auto profile = c.Open<textmill_profile>(
        textmill_profile_create, rows.get(), rows.get(), tokenizer_.get(), nullptr,
        Text(R"({"label": "y", "max_length": 4, "threads": 1})"), nullptr);
    c.String(textmill_profile_report, profile.get(), kDefaults);
  });
}

TEST_F(AllocationTest, SavingMergingAndShowingProfiles) {
  const auto rows = Make<textmill_dataset>(
      textmill_dataset_from_bytes, Text(R"({"a": [1.5], "b": {"c": "d"}})"), Text("f.jsonl"));
  const std::string path = folder_.Path("saved");
  const auto profile = Make<textmill_profile>(textmill_profile_create, rows.get(), nullptr, nullptr,
                                              nullptr, kDefaults, nullptr);
  FailEachAllocation([&](Caller& c) {
    c.Do(textmill_profile_save, profile.get(), Text(path));
    const auto loaded = c.Open<textmill_profile>(textmill_profile_load, Text(path));
    const textmill_profile* const shards[] = {profile.get(), loaded.get()};
    c.String(textmill_profile_to_bytes,
             c.Open<textmill_profile>(textmill_profile_merge, shards, 2).get());
  });
  for (const char* options : {R"({"style": "text"})", R"({"style": "html"})"}) {
    FailEachAllocation(
        [&](Caller& c) { c.String(textmill_profile_report, profile.get(), Text(options)); });
  }
}

TEST_F(AllocationTest, Evaluating) {
  static constexpr float kLogits[] = {1, 0, 0, 1, 0, 1, 0, 1};
  static constexpr int64_t kShape[] = {4, 2};
  static constexpr textmill_tensor kOutput = {kLogits, 8, kShape, 2, TEXTMILL_FLOAT32};
  const textmill_model model = {
      [](void*, textmill_batch* batch, textmill_logits* logits, textmill_error* error) {
        textmill_batch_free(batch);
        return textmill_logits_set(logits, &kOutput, error);
      }};
  const int64_t labels[] = {0, 1, 1, 0};
  const textmill_tensor truth = {labels, 4, nullptr, 0, TEXTMILL_INT64};
  FailEachAllocation([&](Caller& c) {
    const auto rows = Rows(c);
    const auto loader =
        c.Open<textmill_loader>(textmill_loader_create, rows.get(), tokenizer_.get(), nullptr,
                                Text(R"({"label": "y"})"), nullptr);
    c.String(textmill_evaluate, &model, loader.get(), kDefaults, nullptr);
    c.results.resize(c.results.find("runtime"));
    c.String(textmill_score, &truth, &kOutput, kDefaults);
    c.String(textmill_score_dataset, rows.get(), rows.get(),
             Text(R"({"label": "y", "prediction": "y"})"), nullptr);
  });
}

TEST_F(AllocationTest, Diacritics) {
  const textmill_text rows[] = {Text("\u0643\u064E\u062A \u0628")};
  const textmill_texts lines = Refs(rows);
  FailEachAllocation([&](Caller& c) {
    c.Batch(textmill_diacritics_strip, &lines);
    c.Batch(textmill_diacritics_split_words, &lines, kDefaults);
    const auto encoder = c.Open<textmill_diacritics_encoder>(textmill_diacritics_encoder_create,
                                                             tokenizer_.get(), kDefaults);
    const auto batch = c.Batch(textmill_diacritics_encode, encoder.get(), &lines, nullptr);
    const textmill_field& labels = FieldOf(batch, "labels");
    const textmill_tensor classes = {labels.data, labels.size, labels.shape, labels.rank,
                                     labels.dtype};
    c.Batch(textmill_diacritics_restore, encoder.get(), &lines, &classes, nullptr, kDefaults,
            nullptr);
    c.String(textmill_diacritics_score, &lines, &lines, kDefaults, nullptr);
    const auto corpus =
        c.Open<textmill_dataset>(textmill_dataset_from_bytes, rows[0], Text("a.txt"));
    c.Serve(c.Open<textmill_loader>(textmill_diacritics_loader_create, corpus.get(), encoder.get(),
                                    kDefaults, nullptr));
  });
}

TEST_F(AllocationTest, TaggedCorpora) {
  FailEachAllocation([&](Caller& c) {
    const auto corpus = c.Open<textmill_corpus>(
        textmill_corpus_from_bytes, Text("b B-X\nc I-X\n\nd O\n"), Text("f"), kDefaults);
    c.String(textmill_corpus_info, corpus.get());
    c.String(textmill_corpus_validate, corpus.get(), kDefaults);
    const textmill_corpus* const both[] = {corpus.get(), corpus.get()};
    const auto merged = c.Open<textmill_corpus>(textmill_corpus_merge, both, 2, kDefaults);
    c.String(textmill_corpus_write, merged.get(), Text(R"({"format": "json"})"));
    c.Batch(textmill_corpus_spans, corpus.get(), kDefaults);
    c.String(textmill_corpus_score, corpus.get(), merged.get(), kDefaults);
    const auto words = c.Open<textmill_corpus>(textmill_corpus_from_texts, &texts_, kDefaults);
    c.Batch(textmill_corpus_tokens, words.get(), 0, 2);
  });
}

TEST_F(AllocationTest, ServingATagger) {
  const std::string model = ReadWholeFile(SourcePath("tests/charlm/data/zip.pt"));
  const std::string path = folder_.Path("saved");
  const auto corpus =
      Make<textmill_corpus>(textmill_corpus_from_bytes, Text("b B-X\n"), Text("f"), kDefaults);
  FailEachAllocation([&](Caller& c) {
    const auto words =
        c.Open<textmill_vocabulary>(textmill_vocabulary_from_bytes, Text(model), kDefaults);
    const auto batcher =
        c.Open<textmill_batcher>(textmill_batcher_create, corpus.get(), nullptr, nullptr,
                                 words.get(), tokenizer_.get(), kDefaults, nullptr);
    c.Serve(c.Open<textmill_loader>(textmill_batcher_loader, batcher.get()));
    const auto built = c.Open<textmill_vocabulary>(textmill_batcher_vocabulary, batcher.get());
    c.Do(textmill_vocabulary_save, built.get(), Text(path));
    c.String(textmill_vocabulary_to_json,
             c.Open<textmill_vocabulary>(textmill_vocabulary_load, Text(path), kDefaults).get());
    const auto predictions =
        c.Open<textmill_predictions>(textmill_predictions_create, batcher.get(), kDefaults);
    const int64_t row = 0, tag = 4;
    c.Do(textmill_predictions_add_ids, predictions.get(), textmill_int64s{&row, 1},
         textmill_int64s{}, textmill_int64s{&tag, 1});
    c.String(textmill_corpus_write,
             c.Open<textmill_corpus>(textmill_predictions_corpus, predictions.get()).get(),
             kDefaults);
  });
}

class CompanionAllocationTest : public AllocationTest {
 protected:
  CompanionAllocationTest() { sparing_libraries = true; }
  ~CompanionAllocationTest() override { sparing_libraries = false; }
};

TEST_F(CompanionAllocationTest, AModelThatNeedsSentencePiece) {
  const std::string file = ToySentencePieceFile(4, true, true);
  FailEachAllocation([&](Caller& c) {
    const auto tokenizer =
        c.Open<textmill_tokenizer>(textmill_sentencepiece_from_bytes, Text(file), kDefaults);
    const auto encoder = c.Open<textmill_encoder>(textmill_encoder_create, tokenizer.get(),
                                                  Text(R"({"padding": "none"})"));
    c.Batch(textmill_encode_batch, encoder.get(), &texts_, nullptr, nullptr, nullptr);
  });
}

TEST_F(CompanionAllocationTest, Training) {
  const std::string path = folder_.Path("a.model");
  const auto rows =
      Make<textmill_dataset>(textmill_dataset_from_bytes, Text("ab ba"), Text("a.txt"));
  FailEachAllocation([&](Caller& c) {
    c.String(textmill_sentencepiece_train, rows.get(), Text(path),
             Text(R"({"model_type": "char", "vocab_size": 6})"), nullptr);
  });
}

#ifdef TEXTMILL_HAS_ARROW
TEST_F(CompanionAllocationTest, ReadingParquetAndArrowFiles) {
  for (const char* name : {"rows.parquet", "file.arrow", "stream.arrow"}) {
    const std::string file = ReadWholeFile(SourcePath("tests/arrow/data/") + name);
    FailEachAllocation(
        [&](Caller& c) {
          const auto rows =
              c.Open<textmill_dataset>(textmill_arrow_from_bytes, Text(file), textmill_cstr(name));
          const auto reader = c.Open<textmill_reader>(textmill_reader_open, rows.get(), kDefaults);
          while (c.Batch(textmill_reader_next, reader.get()) != nullptr) {
          }
        },
        Retry::kMayFail);
  }
}

TEST_F(CompanionAllocationTest, WritingParquet) {
  const std::string prepared = SourcePath("tests/batch/prepared_v1");
  const std::string out = folder_.Path("rows");
  FailEachAllocation([&](Caller& c) {
    c.Do(textmill_arrow_write_parquet, Text(prepared), Text(out), nullptr);
    c.results += ReadWholeFile(out + "/all.parquet");
  });
}
#endif

}  // namespace
}  // namespace textmill
