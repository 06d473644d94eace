#include <algorithm>
#include <numeric>

#include "batch/fixtures.h"
#include "core/status.h"

namespace textmill {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::IsNan;

constexpr char kWithBadRows[] = "text,y\na,x\nb,x,too many\nc,\nd,z\n\xFF,only here\n";

Numbers Sorted(Numbers numbers) {
  std::ranges::sort(numbers);
  return numbers;
}

TEST(LoaderTest, PadsEachBatchToItsLongestRow) {
  const std::vector<Batch> batches =
      Load(Csv("text,y\na b,0\n,0\nc ?,1\n"), R"({"batch_size": 2})");
  ASSERT_EQ(batches.size(), 2U);
  EXPECT_THAT(All(batches, "input_ids"), ElementsAre(2, 4, 5, 3, 2, 3, 0, 0, 2, 6, 1, 3));
  EXPECT_THAT(All(batches, "attention_mask"), ElementsAre(1, 1, 1, 1, 1, 1, 0, 0, 1, 1, 1, 1));
  EXPECT_THAT(All(batches, "source_rows"), ElementsAre(0, 1, 2));
  EXPECT_EQ(batches[0].Find("labels"), nullptr);
  EXPECT_EQ(Total(batches, "tokens"), 10);
  EXPECT_EQ(Total(batches, "unknown_tokens"), 1);
}

TEST(LoaderTest, CutsRowsAndCountsThem) {
  const Dataset dataset = Csv("text\na b c d\na b\na b c\n");
  const std::vector<Batch> right = Load(dataset, R"({"max_length": 4})");
  EXPECT_THAT(All(right, "input_ids"), ElementsAre(2, 4, 5, 3, 2, 4, 5, 3, 2, 4, 5, 3));
  EXPECT_EQ(Total(right, "rows_cut"), 2);
  EXPECT_THAT(All(Load(dataset, R"({"max_length": 4, "truncation_side": "left"})"), "input_ids"),
              ElementsAre(2, 6, 7, 3, 2, 4, 5, 3, 2, 5, 6, 3));
}

TEST(LoaderTest, JoinsAndCleansTextOnRequest) {
  const auto options = Must(OptionsFromJson<LoaderOptions>(
      R"({"header": false, "text": [2, 1], "keep_text": true, "padding": "none"})"));
  const std::vector<Batch> batches = Must(
      TryEpoch(Loader::Create(Csv("B!,A?\n!,?\n"), Letters(), Must(Cleaner::Create()), options)));
  EXPECT_EQ(batches[0].Texts()[0], "a b");
  EXPECT_THAT(All(batches, "input_ids"), ElementsAre(2, 4, 5, 3, 2, 3));
  EXPECT_THAT(All(batches, "row_splits"), ElementsAre(0, 4, 6));
  EXPECT_EQ(Total(batches, "rows_emptied"), 1);
}

TEST(LoaderTest, PassesNumbersThroughWithoutLosingDigits) {
  const Dataset dataset = Csv("text,w,id\na,0.5,9007199254740993\nb,,7\n");
  const std::vector<Batch> batches = Load(dataset, R"({"keep": "w", "keep_int": "id"})");
  EXPECT_THAT(All<double>(batches, "w"), ElementsAre(0.5, IsNan()));
  EXPECT_THAT(All(batches, "id"), ElementsAre(9007199254740993, 7));
  EXPECT_THAT(ErrorOf(TryEpoch(MakeLoader(dataset, R"({"keep": "id"})"))),
              HasSubstr("rows.csv:2: float64 cannot hold"));
}

TEST(LoaderTest, ShufflesBySeedAndEpoch) {
  const Loader loader = Must(MakeLoader(Csv(NumberedCsv(10)), R"({"shuffle": true})"));
  const auto order = [&](int64_t epoch) {
    return All(Must(TryEpoch(loader, epoch)), "source_rows");
  };
  const Numbers second = order(1);
  EXPECT_THAT(order(0), ElementsAre(7, 2, 9, 1, 0, 8, 4, 5, 6, 3));
  EXPECT_NE(second, order(0));
  EXPECT_EQ(second, order(1));
  EXPECT_EQ(Sorted(second), Sorted(order(0)));
}

TEST(LoaderTest, SamplesTheSameRowsFromAFileAndAPipe) {
  const std::pair<std::string_view, Numbers> cases[] = {
      {R"("num_samples": 3)", {7, 2, 9}},
      {R"("num_samples": 3, "shuffle": false)", {0, 1, 2}},
      {R"("num_samples": 3, "shuffle": false, "pick": "random")", {2, 7, 9}},
      {R"("num_samples": 99)", {7, 2, 9, 1, 0, 8, 4, 5, 6, 3}},
  };
  for (const auto& [option, rows] : cases) {
    const std::string options = Concat(R"({"format": "csv", "label": "y", )", option, '}');
    const std::vector<Batch> batches = Load(Csv(NumberedCsv(10)), options);
    EXPECT_EQ(All(batches, "source_rows"), rows) << option;
    EXPECT_EQ(Dump(Load(Piped(NumberedCsv(10)).dataset(), options)), Dump(batches)) << option;
  }
}

TEST(LoaderTest, SidesOfASplitNeverOverlapWhateverTheShuffle) {
  const Dataset dataset = Csv(NumberedCsv(200));
  Numbers rows =
      All(Load(dataset, R"({"label": "y", "test_size": 5, "shuffle": true})"), "source_rows");
  const std::vector<Batch> test =
      Load(dataset, R"({"label": "y", "test_size": 5, "shuffle": false, "split": "test"})");
  const Numbers test_rows = All(test, "source_rows");
  EXPECT_TRUE(std::ranges::is_sorted(test_rows));
  for (int id = 0; id < 4; ++id) EXPECT_EQ(std::ranges::count(All(test, "labels"), id), 5);
  rows.insert(rows.end(), test_rows.begin(), test_rows.end());
  Numbers every_row(200);
  std::iota(every_row.begin(), every_row.end(), 0);
  EXPECT_EQ(Sorted(rows), every_row);
}

TEST(LoaderTest, StreamsAcrossTablesWithAnyNumberOfThreads) {
  const Dataset dataset = Csv(NumberedCsv(90000));
  constexpr std::string_view kCommon = R"({"label": "y", "keep_int": "id", "batch_size": 999)";
  const std::vector<Batch> batches = Load(dataset, Concat(kCommon, '}'));
  ASSERT_EQ(batches.size(), 91U);
  const Numbers ids = All(batches, "id");
  for (int64_t row = 0; row < 90000; ++row) ASSERT_EQ(ids[row], 3 * row);
  EXPECT_TRUE(Dump(Load(dataset, Concat(kCommon, R"(, "threads": 3})"))) == Dump(batches));
}

TEST(LoaderTest, SkipsOrFlagsBadRowsAndCountsThem) {
  const Loader skipping = Must(MakeLoader(Csv(kWithBadRows), R"({"label": "y", "bad_rows": "skip",
                                                                 "batch_size": 2})"));
  EXPECT_THAT(skipping.classes(), ElementsAre("x", "z"));
  EXPECT_THAT(skipping.InfoJson(), HasSubstr("rows.csv:4: the label is empty"));
  const std::vector<Batch> skipped = Must(TryEpoch(skipping));
  EXPECT_THAT(All(skipped, "source_rows"), ElementsAre(0, 3));
  EXPECT_THAT(All(skipped, "input_ids"), ElementsAre(2, 4, 3, 2, 7, 3));
  EXPECT_EQ(Total(skipped, "rows_skipped"), 3);

  const std::vector<Batch> flagged =
      Load(Csv(kWithBadRows), R"({"label": "y", "bad_rows": "flag"})");
  EXPECT_THAT(All<uint8_t>(flagged, "bad_rows"), ElementsAre(0, 1, 1, 0, 1));
  EXPECT_THAT(All(flagged, "labels"), ElementsAre(0, -100, -100, 1, -100));
  EXPECT_EQ(Total(flagged, "rows_flagged"), 3);
}

TEST(LoaderTest, CountsSkippedRowsThatFollowTheLastBatch) {
  std::string csv = "text,y\na,x\n";
  for (int row = 0; row < 40000; ++row) csv += "a b c d e f a b c d e f a b c d e f,\n";
  for (const std::string_view more :
       {R"("shuffle": false)", R"("shuffle": true)", R"("threads": 2)"}) {
    const std::string options =
        Concat(R"({"label": "y", "bad_rows": "skip", "batch_size": 1, )", more, '}');
    EXPECT_EQ(Total(Load(Csv(csv), options), "rows_skipped"), 40000) << more;
  }
}

TEST(LoaderTest, ServesTheBatchesBeforeABadRowAndThenRepeatsTheError) {
  const std::unique_ptr<Epoch> epoch =
      Must(Must(MakeLoader(Csv(kWithBadRows), R"({"batch_size": 1, "threads": 2})")).Start());
  EXPECT_TRUE(Must(epoch->Next()).has_value());
  EXPECT_THAT(ErrorOf(epoch->Next()), HasSubstr("rows.csv:3"));
  EXPECT_THAT(ErrorOf(epoch->Next()), HasSubstr("rows.csv:3"));
}

TEST(LoaderTest, GoesOnAfterAnInterrupt) {
  for (const char* options : {"", R"({"shuffle": true})"}) {
    const std::unique_ptr<Epoch> epoch = Must(Must(MakeLoader(Csv("text\na\n"), options)).Start());
    EXPECT_TRUE(absl::IsCancelled(epoch->Next([](const Progress&) { return false; }).status()));
    EXPECT_EQ(Must(epoch->Next()).value().rows(), 1U);
  }
}

TEST(LoaderTest, ServesNothingFromADatasetWithNoRows) {
  for (const char* options :
       {R"({"label": "y"})", R"({"label": "y", "test_size": 0.5})", R"({"num_samples": 2})"}) {
    EXPECT_THAT(Load(Csv("text,y\n"), options), IsEmpty()) << options;
  }
}

TEST(LoaderTest, TellsWhatItKnowsBeforeThePass) {
  EXPECT_EQ(Must(MakeLoader(Csv(NumberedCsv(3)), R"({"label": "y", "batch_size": 2})")).InfoJson(),
            R"({"rows":3,"batches":2,"streams":true,"label_type":"class","classes":["0","1","4"],)"
            R"("small_classes":[],"first_bad_rows":[]})");
  EXPECT_THAT(Must(MakeLoader(Csv(NumberedCsv(3)))).InfoJson(),
              HasSubstr(R"("rows":null,"batches":null,"streams":true,"label_type":null)"));
}

TEST(LoaderTest, RefusesWrongOptionsWhenItIsCreated) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {R"({"text": "body"})", R"("text", "y", "id")"},
      {R"({"split": "test"})", "give \"test_size\""},
      {R"({"split": "all", "test_size": 1})", "the rows are split"},
      {R"({"test_size": 2.5})", "test_size"},
      {R"({"keep": "labels"})", "another field has"},
      {R"({"max_length": 1})", "max_length"},
      {R"({"label": "y", "classes": "x", "bad_rows": "skip", "shuffle": true})", "every other row"},
  };
  for (const auto& [options, message] : cases) {
    EXPECT_THAT(ErrorOf(MakeLoader(Csv(NumberedCsv(3)), options)), HasSubstr(message));
  }
  EXPECT_THAT(ErrorOf(Loader::Create(Csv(""), {}, {}, {})), HasSubstr("needs a tokenizer"));
  EXPECT_THAT(ErrorOf(Loader::Create(Csv(""), Letters(), {}, {.encode = {.stride = 1}})),
              HasSubstr("stride"));
}

}  // namespace
}  // namespace textmill
