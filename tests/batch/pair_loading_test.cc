#include <map>

#include "batch/pair_fixtures.h"

namespace textmill {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr char kPreset[] = R"({"preset": "bicleaner", "keep_text": true})";

std::string Repeated(std::string_view line, int times) {
  std::string lines;
  while (times-- > 0) lines += line;
  return lines;
}

// The ids of both texts of each source row.
std::map<int64_t, Numbers> IdsByRow(const std::vector<Batch>& batches) {
  std::map<int64_t, Numbers> rows;
  for (const Batch& batch : batches) {
    for (size_t row = 0; row < batch.rows(); ++row) {
      Numbers& ids = rows[batch.Values<int64_t>("source_rows")[row]];
      for (const char* field : {"input_ids", "pair_input_ids"}) {
        std::ranges::copy(batch.Row<int64_t>(field, row), std::back_inserter(ids));
      }
    }
  }
  return rows;
}

TEST(PairLoadingTest, ThePresetTakesWeightsIfAnyRowHasOne) {
  const std::pair<std::string, std::vector<double>> cases[] = {
      {"a\tb\t1\t1e-3\nc\td\t0\t+1\n", {0.001, 1}},
      {"a\tb\t1\t-1\tcrawl\n", {-1}},
      {"a\tb\t1\tcrawl\n", {}},
      {"a\tb\t1\n", {}},
  };
  for (const auto& [tsv, weights] : cases) {
    EXPECT_EQ(All<double>(Load(Tsv(tsv), kPreset), "weights"), weights) << tsv;
  }
  EXPECT_THAT(ErrorOf(TryEpoch(MakeLoader(Tsv("a\tb\t1\t0,5\n"), kPreset))),
              HasSubstr("decimal_comma"));
  EXPECT_EQ(Load(Tsv("a\tb\n"), kPreset).at(0).Find("labels"), nullptr);
  const char* const ignoring = R"({"preset": "bicleaner", "weight": null})";
  EXPECT_EQ(Load(Tsv("a\tb\t1\t2\n"), ignoring)[0].Find("weights"), nullptr);
  EXPECT_THAT(ErrorOf(MakeLoader(Piped("a\tb\t1\t2\n").dataset(), kPreset)),
              HasSubstr("name its columns"));
}

TEST(PairLoadingTest, NamesTheLineOfABadWeightLabelOrRow) {
  for (const char* line : {"c\td\t0\tinf", "c\td\t0\t", "c\td\t0", "c\td\t0\tx", "c\td\t0.7\t1",
                           "c\td\t1_0\t1", "c\td", "c", "c\xFF\td\t0\t1", "c\td\t0\t1\t1"}) {
    EXPECT_THAT(ErrorOf(TryEpoch(MakeLoader(Tsv(Concat("a\tb\t1\t1\n\n", line, '\n')), kPreset))),
                HasSubstr("pairs.tsv:3: "))
        << line;
  }
  for (const char* first : {"a\tb\t1\tcrawl\n", "source\ttarget\tlabel\tweight\n"}) {
    EXPECT_THAT(ErrorOf(TryEpoch(MakeLoader(Tsv(Concat(first, "c\td\t0\t2\n")), kPreset))),
                HasSubstr("pairs.tsv:1: "));
  }
}

TEST(PairLoadingTest, AFlaggedRowHasNoWeight) {
  const std::vector<Batch> batches =
      Load(Tsv("a\tb\t1\tnan\nc\td\t0\t2\n"), R"({"preset": "bicleaner", "bad_rows": "flag"})");
  EXPECT_THAT(All<double>(batches, "weights"), ElementsAre(0, 2));
  EXPECT_THAT(All(batches, "labels"), ElementsAre(kIgnoredLabel, 0));
}

TEST(PairLoadingTest, KeepsTheSentencesAsTheyAre) {
  const Batch batch = Load(Tsv("\xEF\xBB\xBF\"a\"\t b\rc \t1.0\r\n\r\n"), kPreset).at(0);
  EXPECT_EQ(batch.Texts("text")[0], "\"a\"");
  EXPECT_EQ(batch.Texts("pair_text")[0], " b\rc ");
  EXPECT_THAT(All({batch}, "labels"), ElementsAre(1));
}

TEST(PairLoadingTest, AnOptionThatIsGivenOverridesThePresetEvenWithItsDefault) {
  const std::vector<Batch> batches = Load(Tsv("from\tto\tgood\na\tb\t1\n"), R"({"header": true,
      "preset": "bicleaner", "pair_layout": "tuple", "padding": "longest"})");
  EXPECT_THAT(All<int32_t>(batches, "pair_input_ids"), ElementsAre(2, 5, 3));
}

TEST(PairLoadingTest, StreamsUnlabelledPairsFromAPipeInOrder) {
  const std::vector<Batch> batches =
      Load(Piped("url\t b\u00A0\ta \nurl\t \tc\n").dataset(),
           R"({"preset": "bicleaner", "text": 3, "pair": 2, "trim": true, "keep_text": true})");
  EXPECT_THAT(All(batches, "input_ids"), ElementsAre(2, 4, 3, 5, 3, 2, 6, 3, 3, 0));
  EXPECT_THAT(All<char>(batches, "text"), ElementsAre('a', 'c'));
  EXPECT_THAT(All<char>(batches, "pair_text"), ElementsAre('b'));
  EXPECT_EQ(batches[0].Find("labels"), nullptr);
}

TEST(PairLoadingTest, CountsARowOnceIfCleaningEmptiesBothTexts) {
  const auto options = Must(OptionsFromJson<LoaderOptions>(TwoColumns()));
  const auto loader =
      Loader::Create(Tsv("!\t?\na\t!\na\t\n"), Letters(), Must(Cleaner::Create()), options);
  EXPECT_EQ(Total(Must(TryEpoch(loader)), "rows_emptied"), 2);
}

TEST(PairLoadingTest, HasNoBatchPastTheEnd) {
  EXPECT_THAT(Load(Tsv(""), kPreset), IsEmpty());
  const Loader loader = Must(MakeLoader(Tsv("a\tb\t1\n"), kPreset));
  const std::unique_ptr<Epoch> epoch = Must(loader.Start());
  EXPECT_TRUE(Must(epoch->Next()));
  EXPECT_FALSE(Must(epoch->Next()));
  EXPECT_THAT(ErrorOf(loader.Start(-1)), HasSubstr("epochs count from 0"));
}

TEST(PairLoadingTest, ThePresetShufflesAsNumPyDoesWhateverTheOrderOfTheEpochs) {
  const Loader loader = Must(
      MakeLoader(Tsv(Repeated("a\tb\t1\n", 10)), R"({"preset": "bicleaner", "shuffle": true})"));
  const auto order = [&](int64_t epoch) {
    return All(Must(TryEpoch(loader, epoch)), "source_rows");
  };
  EXPECT_THAT(order(1), ElementsAre(5, 1, 8, 2, 0, 6, 7, 9, 4, 3));
  EXPECT_THAT(order(0), ElementsAre(7, 2, 9, 1, 0, 8, 4, 5, 6, 3));
  EXPECT_THAT(ErrorOf(loader.Start(int64_t{1} << 40)), HasSubstr("the last epoch"));
}

TEST(LoaderSamplingTest, DependsOnSeedEpochAndRowAlone) {
  const Dataset dataset = Tsv(Repeated("ab a b ab\tab a b ab\n", 100));
  for (const std::string_view rows :
       {R"("pair": [])", R"("pair_layout": "tuple")", R"("pair_layout": "template")",
        R"("pair_layout": "concatenated")"}) {
    const auto drawn = [&](std::string_view more, int64_t epoch) {
      auto options = Must(OptionsFromJson<LoaderOptions>(TwoColumns()));
      Must(OptionSet(&options).SetFromJson(
          Concat(R"({"sampling": 0.1, "padding": "none", )", rows, more, '}')));
      return IdsByRow(Must(TryEpoch(Loader::Create(dataset, Pieces(), {}, options), epoch)));
    };
    SCOPED_TRACE(rows);
    const std::map<int64_t, Numbers> second = drawn("", 1);
    EXPECT_NE(second.at(0), second.at(1));
    EXPECT_EQ(drawn(R"(, "threads": 4, "batch_size": 7)", 1), second);
    EXPECT_EQ(drawn(R"(, "threads": 4, "shuffle": true, "batch_size": 33)", 1), second);
    EXPECT_NE(drawn(R"(, "shuffle": true)", 2), second);
    EXPECT_NE(drawn(R"(, "seed": 1)", 1), second);
  }
}

TEST(LoaderSamplingTest, DrawsWhatAnEncoderDraws) {
  const Strings texts(20, "ab a b ab");
  const Encoder encoder =
      Must(Encoder::Create(Pieces(), {.padding = Padding::kNone, .sampling = 0.1}));
  const Batch expected = Must(encoder.EncodeBatch({.texts = texts, .pairs = texts, .epoch = 3}));
  const auto loader =
      LoaderWith(Pieces(), Tsv(Repeated("ab a b ab\tab a b ab\n", 20)),
                 TwoColumns(R"("pair_layout": "template", "padding": "none", "sampling": 0.1)"));
  EXPECT_EQ(All(Must(TryEpoch(loader, 3)), "input_ids"), All({expected}, "input_ids"));
}

TEST(LoaderSamplingTest, IsRefusedForAPreparedFolder) {
  EXPECT_THAT(
      ErrorOf(LoaderWith({}, AtPath(SourcePath("tests/batch/prepared_v1")), R"({"sampling": 1})")),
      HasSubstr("fixed ids"));
}

}  // namespace
}  // namespace textmill
