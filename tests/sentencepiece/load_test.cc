#include "capi/c_testing.h"
#include "core/status.h"
#include "sentencepiece/small_models.h"
#include "support/chunk_properties.h"
#include "textmill/sentencepiece_c.h"
#include "tokenize/load/sentencepiece_file.h"

namespace textmill {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string CharModel() { return TrainedModel(R"({"model_type":"char"})"); }

Strings TokensOf(const Tokenizer& tokenizer, std::string_view text) {
  Strings tokens;
  for (const int32_t id : Must(Must(Encoder::Create(tokenizer)).Encode(text))) {
    tokens.emplace_back(tokenizer.IdToToken(id).value_or(""));
  }
  return tokens;
}

TEST(LoadTest, ReadsWhatTheCoreRefusesAndWhatItSerialized) {
  const TempDir folder;
  folder.Write("spiece.model", CharModel());
  EXPECT_THAT(ErrorOf(Tokenizer::Load(folder.path())), HasSubstr("textmill::sentencepiece"));
  const Tokenizer loaded = Must(sentencepiece::Load(folder.path(), {.add_eos = true}));
  const Tokenizer copy = Must(sentencepiece::FromBytes(loaded.Serialize()));
  EXPECT_EQ(copy.Fingerprint(), loaded.Fingerprint());
  EXPECT_THAT(TokensOf(copy, "ka"), ElementsAre("▁", "k", "a", "</s>"));
  EXPECT_THAT(TokensOf(Must(sentencepiece::Load(SourcePath("examples/data/vocab.txt"))), "win"),
              ElementsAre("[CLS]", "win", "[SEP]"));
}

TEST(LoadTest, NumbersWordsOnEitherSideOfTheSpace) {
  for (const char* suffix : {"false", "true"}) {
    const Tokenizer tokenizer = Must(sentencepiece::FromBytes(TrainedModel(
        Concat(R"({"model_type":"char","treat_whitespace_as_suffix":)", suffix, "}"))));
    const Batch batch =
        Must(Must(Encoder::Create(tokenizer, {.padding = Padding::kNone, .offsets = true}))
                 .EncodeBatch(TextColumn(Strings{"ka s"})));
    EXPECT_THAT(ToVector(batch.Values<int64_t>("word_ids")), ElementsAre(0, 0, 0, 1, 1));
    std::mt19937 random(3);
    ExpectGoodChunks(tokenizer, {.max_length = 20, .overlap = 5}, MadeUpWords(random, 200));
  }
}

// The library itself fails on the first, and takes quadratic time on the second.
TEST(LoadTest, TakesAControlPieceAndALongUnknownRunAsUnknown) {
  const Tokenizer words = Must(sentencepiece::FromBytes(
      TrainedModel(R"({"model_type":"word","vocab_size":50,"add_dummy_prefix":false})")));
  EXPECT_THAT(TokensOf(words, "<s>"), ElementsAre("<unk>"));
  EXPECT_THAT(TokensOf(Must(sentencepiece::FromBytes(CharModel())), std::string(500'000, 'Z')),
              ElementsAre("▁", "<unk>"));
}

TEST(LoadTest, RefusesADamagedModel) {
  std::string model = CharModel();
  EXPECT_THAT(ErrorOf(sentencepiece::FromBytes(model.substr(0, 999))), HasSubstr("damaged"));
  const std::string_view table = Must(tokenize::SentencePieceFile::Parse(model)).normalizer.table;
  model.replace(table.data() - model.data() + 4, 4, "\xFF\xFF\xFF\x7F");
  EXPECT_THAT(ErrorOf(sentencepiece::FromBytes(model)), HasSubstr("table is damaged"));
}

TEST(LoadTest, IsAllThereInC) {
  const TempDir folder;
  const std::string path = folder.Path("c.model");
  const auto dataset =
      Make<textmill_dataset>(textmill_dataset_from_bytes, Text("aaab aab\n\n"), Text("a.txt"));
  EXPECT_EQ(StringFrom(textmill_sentencepiece_train, dataset.get(), Text(path),
                       Text(R"({"model_type":"char"})"), nullptr),
            R"({"vocab_size":6,"rows":1,"bytes":8,"rows_bad":0,"rows_repaired":0})");
  const auto loaded = Make<textmill_tokenizer>(textmill_sentencepiece_load, Text(path), kDefaults);
  const auto copy = Make<textmill_tokenizer>(
      textmill_sentencepiece_from_bytes,
      Text(StringFrom(textmill_tokenizer_serialize, loaded.get())), kDefaults);
  EXPECT_EQ(Call<int32_t>(textmill_tokenizer_token_to_id, copy.get(), Text("a")), 3);
  ExpectFailure(TEXTMILL_INVALID_ARGUMENT, "dataset is NULL", [&] {
    StringFrom(textmill_sentencepiece_train, nullptr, Text(path), kDefaults, nullptr);
  });
}

}  // namespace
}  // namespace textmill
