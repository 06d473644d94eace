#include <dlpack/dlpack.h>

#include "capi/c_testing.h"

#ifndef DLPACK_MAJOR_VERSION
// From the standard, since Debian 12's header lacks it.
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

namespace textmill {
namespace {

using testing::ElementsAre;

constexpr textmill_text kRows[] = {Text("The mills"), Text("win")};
constexpr textmill_text kData = Text("..The millswin");
constexpr int32_t kOffsets32[] = {2, 11, 14};
constexpr int64_t kOffsets64[] = {2, 11, 14};

Int64s PaddedIds() { return {2, 231, 173, 83, 3, 2, 243, 3, 0, 0}; }

// The two rows as an Arrow array, and as a stream of that array.
struct ArrowRows {
  ArrowRows() = default;
  ArrowRows(const ArrowRows&) = delete;

  static ArrowRows& Of(ArrowArrayStream* self) {
    return *static_cast<ArrowRows*>(self->private_data);
  }

  const void* buffers[3] = {nullptr, kOffsets32, kData.data};
  ArrowSchema schema{.format = "u", .release = [](ArrowSchema* self) { self->release = nullptr; }};
  ArrowArray array{
      .length = 2, .n_buffers = 3, .buffers = buffers, .release = [](ArrowArray* self) {
        self->release = nullptr;
      }};
  int releases = 0;
  ArrowArrayStream stream{
      .get_schema = [](ArrowArrayStream* self,
                       ArrowSchema* out) { return *out = Of(self).schema, 0; },
      .get_next = [](ArrowArrayStream* self,
                     ArrowArray* out) { return *out = std::exchange(Of(self).array, {}), 0; },
      .get_last_error = [](ArrowArrayStream*) -> const char* { return nullptr; },
      .release =
          [](ArrowArrayStream* self) {
            ++Of(self).releases;
            self->release = nullptr;
          },
      .private_data = this};
};

TEST(CEncoderTest, TakesTextsInEachForm) {
  const auto encoder = SampleEncoder();
  ArrowRows arrow;
  const textmill_texts forms[] = {
      Refs(kRows),
      {.rows = 2, .data = kData, .offsets32 = kOffsets32},
      {.rows = 2, .data = kData, .offsets64 = kOffsets64},
      {.schema = &arrow.schema, .array = &arrow.array},
      {.stream = &arrow.stream},
  };
  for (const textmill_texts& texts : forms)
    EXPECT_EQ(IdsOf(Encode(encoder.get(), texts)), PaddedIds());
  EXPECT_EQ(arrow.releases, 1);
  EXPECT_EQ(textmill_batch_view(Encode(encoder.get(), {}).get())->rows, 0);
}

TEST(CEncoderTest, RefusesTextsThatDoNotFitTogether) {
  const auto encoder = SampleEncoder();
  const ArrowRows arrow;
  const textmill_text no_data[] = {{nullptr, 0}, {nullptr, 3}}, not_utf8[] = {Text("a\xFF")};
  const int32_t backwards[] = {2, 1}, negative[] = {-1, 1};
  const struct {
    textmill_texts texts;
    std::string_view error;
  } cases[] = {
      {{.rows = 2}, "texts: set exactly one"},
      {{.rows = 2, .refs = kRows, .offsets32 = kOffsets32}, "exactly one"},
      {Refs(no_data), "refs[1].data is NULL"},
      {Refs(not_utf8), "UTF-8"},
      {{.rows = 2, .data = {kData.data, 13}, .offsets64 = kOffsets64}, "offsets[2] is 14"},
      {{.rows = 2, .data = {nullptr, 14}, .offsets64 = kOffsets64}, "data is NULL"},
      {{.rows = 1, .data = kData, .offsets32 = backwards}, "offsets[1] is 1"},
      {{.rows = 1, .data = kData, .offsets32 = negative}, "offsets[0] is -1"},
      {{.array = &arrow.array}, "schema is NULL"},
      {{.rows = 3, .schema = &arrow.schema, .array = &arrow.array}, "rows is 3"},
  };
  for (const auto& bad : cases) {
    ExpectFailure(TEXTMILL_INVALID_ARGUMENT, bad.error, [&] { Encode(encoder.get(), bad.texts); });
  }
}

TEST(CEncoderTest, ReleasesStreamsAfterAnEarlyError) {
  ArrowRows first, second, third;
  const textmill_texts pairs = {.stream = &second.stream};
  ExpectFailure(TEXTMILL_INVALID_ARGUMENT, "encoder is NULL",
                [&] { Encode(nullptr, {.stream = &first.stream}, &pairs); });
  EXPECT_EQ(textmill_dataset_from_arrow(&third.stream, nullptr, nullptr),
            TEXTMILL_INVALID_ARGUMENT);
  EXPECT_THAT((Int64s{first.releases, second.releases, third.releases}), ElementsAre(1, 1, 1));
}

TEST(CEncoderTest, EncodesPairsAndWordsAndCountsTokens) {
  const auto encoder = SampleEncoder();
  const textmill_texts both = Refs(kRows), first = Refs({kRows, 1}), second = Refs({kRows + 1, 1});
  const auto pair = Encode(encoder.get(), first, &second);
  EXPECT_THAT(IdsOf(pair), ElementsAre(2, 231, 173, 83, 3, 243, 3));
  EXPECT_THAT(IdsOf(pair, "token_type_ids"), ElementsAre(0, 0, 0, 0, 0, 1, 1));
  ExpectFailure(TEXTMILL_INVALID_ARGUMENT, "", [&] { Encode(encoder.get(), both, &second); });

  const int64_t splits[] = {0, 2};
  const textmill_row_details details = {.word_splits = {splits, 2}};
  EXPECT_THAT(IdsOf(Encode(encoder.get(), both, nullptr, &details)),
              ElementsAre(2, 231, 173, 83, 243, 3));

  const auto counts =
      Make<textmill_batch>(textmill_count_tokens, encoder.get(), &both, nullptr, nullptr, nullptr);
  EXPECT_THAT(IdsOf(counts, "lengths"), ElementsAre(5, 3));
}

TEST(CEncoderTest, EncodesIntoTheCallersBuffer) {
  const auto encoder = SampleEncoder();
  int32_t ids[5];
  size_t count = 0;
  EXPECT_EQ(textmill_encode_into(encoder.get(), kRows[0], nullptr, 0, &count, nullptr),
            TEXTMILL_BUFFER_TOO_SMALL);
  EXPECT_EQ(count, 5);
  EXPECT_EQ(Call<size_t>(textmill_encode_into, encoder.get(), kRows[0], ids, 5), 5);
  EXPECT_THAT(ids, ElementsAre(2, 231, 173, 83, 3));
}

TEST(CBatchTest, GivesFieldsAndCountersByNameAndByIndex) {
  const auto batch =
      Encode(SampleEncoder(R"({"max_length": 4, "padding": "none"})").get(), Refs(kRows));
  const textmill_batch_contents& contents = *textmill_batch_view(batch.get());
  EXPECT_EQ(contents.rows, 2);
  ASSERT_EQ(contents.field_count, 2);
  const textmill_field& ids = FieldOf(batch, "input_ids");
  EXPECT_EQ(&ids, contents.fields);
  EXPECT_STREQ(ids.splits_name, "row_splits");
  EXPECT_THAT(Int64s(ids.splits, ids.splits + 3), ElementsAre(0, 4, 7));
  EXPECT_EQ(contents.fields[1].splits, nullptr);

  EXPECT_EQ(Call<int64_t>(textmill_batch_counter, batch.get(), Text("rows_cut")), 1);
  EXPECT_THAT(ToVector(std::span(contents.counters, contents.counter_count)),
              testing::Contains(testing::FieldsAre(testing::StrEq("tokens"), 7)));
  ExpectFailure(TEXTMILL_NOT_FOUND, R"(it has "input_ids", "row_splits")",
                [&] { FieldOf(batch, "ids"); });
}

TEST(CBatchTest, ADlpackTensorSharesTheMemoryAndOutlivesTheBatch) {
  const auto encoder = SampleEncoder();
  auto batch = Encode(encoder.get(), Refs(kRows));
  auto* managed = Call<DLManagedTensor*>(textmill_batch_to_dlpack, batch.get(), Text("input_ids"));
  const DLTensor& tensor = managed->dl_tensor;
  EXPECT_EQ(tensor.data, FieldOf(batch, "input_ids").data);
  batch.reset();
  const textmill_text others[] = {Text("a a a"), Text("b b b")};
  batch = Encode(encoder.get(), Refs(others));  // Would take the memory, were it free.

  ASSERT_EQ(tensor.ndim, 2);
  EXPECT_THAT(Int64s(tensor.shape, tensor.shape + 2), ElementsAre(2, 5));
  EXPECT_THAT(Int64s(tensor.strides, tensor.strides + 2), ElementsAre(5, 1));
  EXPECT_THAT(tensor.dtype, testing::FieldsAre(kDLInt, 64, 1));
  EXPECT_EQ(tensor.device.device_type, kDLCPU);
  const auto* ids = static_cast<const int64_t*>(tensor.data);
  EXPECT_EQ(Int64s(ids, ids + 10), PaddedIds());
  managed->deleter(managed);
}

TEST(CBatchTest, AVersionedDlpackTensorHasTheStandardLayoutAndNoDataIfEmpty) {
  const auto encoder = SampleEncoder();
  for (const size_t rows : {2, 0}) {
    const auto batch = Encode(encoder.get(), {.rows = rows, .refs = kRows});
    auto* managed = Call<DLManagedTensorVersioned*>(textmill_batch_to_dlpack_versioned, batch.get(),
                                                    Text("input_ids"));
    EXPECT_EQ(managed->version.major, 1);
    EXPECT_EQ(managed->flags, 0) << "it may be written to, and is no copy";
    EXPECT_EQ(managed->dl_tensor.shape[0], rows);
    EXPECT_EQ(managed->dl_tensor.data, rows == 0 ? nullptr : FieldOf(batch, "input_ids").data);
    managed->deleter(managed);
  }
}

TEST(CBatchTest, CleanedTextLeavesAsArrowAndComesBack) {
  const auto cleaner = Make<textmill_cleaner>(textmill_cleaner_create, kDefaults);
  const textmill_text raw[] = {Text("<b>The</b> MILLS!"), Text("Win?")};
  const textmill_texts texts = Refs(raw);
  auto batch = Make<textmill_batch>(textmill_clean_batch, cleaner.get(), &texts, nullptr);
  ArrowSchema schema;
  ExpectFailure(TEXTMILL_INVALID_ARGUMENT, "is not text", [&] {
    Call<ArrowArray>(textmill_batch_to_arrow, batch.get(), Text("text_splits"), &schema);
  });
  EXPECT_EQ(schema.release, nullptr);

  auto array = Call<ArrowArray>(textmill_batch_to_arrow, batch.get(), Text("text"), &schema);
  EXPECT_EQ(array.buffers[2], FieldOf(batch, "text").data);
  batch.reset();
  EXPECT_EQ(IdsOf(Encode(SampleEncoder().get(), {.schema = &schema, .array = &array})),
            PaddedIds());
  schema.release(&schema);
  array.release(&array);
  EXPECT_EQ(array.release, nullptr);
}

TEST(CCleanerTest, AnEncoderWithOneGivesOffsetsIntoTheRawText) {
  const auto encoder = Make<textmill_encoder>(
      textmill_encoder_with_cleaner, SampleEncoder(R"({"offsets": true})").get(),
      Make<textmill_cleaner>(textmill_cleaner_create, kDefaults).get());
  const textmill_text raw[] = {Text("<b>Win</b>!")};
  const auto batch = Encode(encoder.get(), Refs(raw));
  EXPECT_THAT(IdsOf(batch), ElementsAre(2, 243, 3));
  EXPECT_THAT(IdsOf(batch, "offset_mapping"), ElementsAre(0, 0, 3, 6, 0, 0));
}

TEST(CCleanerTest, ItsOptionsBuildAnEqualCleaner) {
  const auto first = Make<textmill_cleaner>(textmill_cleaner_create, Text(R"({"preset":"ascii"})"));
  const std::string options = StringFrom(textmill_cleaner_options, first.get());
  const auto second = Make<textmill_cleaner>(textmill_cleaner_create, Text(options));
  EXPECT_EQ(StringFrom(textmill_clean, second.get(), Text("The naïve mill")), "na ve mill");
}

}  // namespace
}  // namespace textmill
