#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <random>
#include <set>

#include "batch/fixtures.h"
#include "batch/stored_array.h"
#include "core/status.h"
#include "gmock/gmock.h"
#include "textmill/sampler.h"

namespace textmill {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Batches = std::vector<Numbers>;

// Rows that hold only their own number. A length of 0 fails to collate.
class NumberTask final : public Task {
 public:
  explicit NumberTask(std::vector<uint32_t> lengths) : lengths_(std::move(lengths)) {}
  int64_t rows() const override { return std::ssize(lengths_); }
  absl::StatusOr<std::vector<uint32_t>> Lengths() const override { return lengths_; }

  absl::StatusOr<Batch> Collate(std::span<const RowRange> ranges, int64_t) const override {
    Buffer<int64_t> numbers;
    for (const auto [begin, end] : ranges) {
      for (int64_t row = begin; row < end; ++row) {
        if (lengths_.at(row) == 0) return InvalidArgument("row ", row, " is bad");
        numbers.push_back(row);
      }
    }
    Batch batch(numbers.size());
    batch.Add(Field::Of("source_rows", std::move(numbers)));
    return batch;
  }

  Batch Counters() const override {
    Batch counters;
    counters.Count("opened", 1);
    return counters;
  }

 private:
  std::vector<uint32_t> lengths_;
};

absl::StatusOr<Loader> NumberLoader(std::vector<uint32_t> lengths, const OrderOptions& order,
                                    const BatchingOptions& batching) {
  return Loader::Create(std::make_shared<NumberTask>(std::move(lengths)), order, batching);
}

std::vector<uint32_t> Ones(size_t count) { return std::vector<uint32_t>(count, 1); }

Numbers Upto(size_t count) {
  Numbers numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

std::vector<Batch> Take(Epoch& epoch, size_t most = SIZE_MAX) {
  std::vector<Batch> batches;
  while (batches.size() < most) {
    std::optional<Batch> batch = Must(epoch.Next());
    if (!batch) break;
    batches.push_back(*std::move(batch));
  }
  return batches;
}

Batches SourceRows(const std::vector<Batch>& batches) {
  Batches rows;
  for (const Batch& batch : batches) rows.push_back(ToVector(batch.Values<int64_t>("source_rows")));
  return rows;
}

Numbers OrderIn(const absl::StatusOr<Loader>& loader, int64_t epoch) {
  return All(Must(TryEpoch(loader, epoch)), "source_rows");
}

TEST(OrderTest, DrawsAsPythonsRandomModuleDoes) {
  // From CPython: sample(range(rows), kept), then shuffle() twice.
  const struct {
    int64_t seed, rows;
    double fraction;
    Numbers first, second;
  } cases[] = {
      {1234, 8, 1, {1, 3, 2, 4, 5, 6, 0, 7}, {5, 6, 4, 1, 7, 2, 0, 3}},
      {1234, 10, 0.4, {1, 9, 0, 7}, {0, 7, 9, 1}},
      {0, 100, 0.05, {49, 53, 97, 5, 33}, {53, 49, 33, 97, 5}},
      {4294967295, 90, 0.07, {81, 27, 79, 66, 77, 26}, {27, 26, 81, 77, 66, 79}},
  };
  for (const auto& [seed, rows, fraction, first, second] : cases) {
    const auto loader =
        NumberLoader(Ones(rows), {true, seed, fraction, true, Generator::kPython}, {});
    EXPECT_EQ(OrderIn(loader, 1), second) << seed;
    EXPECT_EQ(OrderIn(loader, 0), first) << seed;
  }
}

TEST(OrderTest, ATaskIsShuffledAsTextsAre) {
  for (const int64_t window : {0, 9}) {
    const auto task = NumberLoader(Ones(50), {.shuffle = true, .shuffle_window = window}, {});
    const auto texts = MakeLoader(Csv(NumberedCsv(50)),
                                  Concat(R"({"shuffle": true, "shuffle_window": )", window, '}'));
    for (const int epoch : {0, 3}) EXPECT_EQ(OrderIn(task, epoch), OrderIn(texts, epoch));
  }
}

TEST(OrderTest, AShuffleByBlocksKeepsEachWindowToFewBlocks) {
  constexpr int64_t kRows = 10'007, kWindow = 400, kBlock = 20;
  const auto loader = NumberLoader(Ones(kRows), {.shuffle = true, .shuffle_window = kWindow}, {});
  Numbers order = OrderIn(loader, 0);
  EXPECT_NE(order, OrderIn(loader, 1));
  int64_t neighbours = 0;
  for (int64_t i = 1; i < kRows; ++i) neighbours += order[i] == order[i - 1] + 1 ? 1 : 0;
  EXPECT_LT(neighbours, kRows / 100);
  for (int64_t start = 0; start < kRows - kWindow; start += kWindow) {
    const std::set<int64_t> rows(order.begin() + start, order.begin() + start + kWindow);
    EXPECT_LE(std::ranges::count_if(rows, [&](int64_t row) { return !rows.contains(row - 1); }),
              kWindow / kBlock + 1);
    EXPECT_GT(*rows.rbegin() - *rows.begin(), kRows / 2);
  }
  std::ranges::sort(order);
  EXPECT_EQ(order, Upto(kRows));
}

TEST(OrderTest, VeryManyRowsAreShuffledWithoutAList) {
  struct Endless final : Task {
    int64_t rows() const override { return int64_t{1} << 40; }
    absl::StatusOr<std::vector<uint32_t>> Lengths() const override { return InvalidArgument(); }
    absl::StatusOr<Batch> Collate(std::span<const RowRange> ranges, int64_t) const override {
      return Batch(ranges.size());
    }
  };
  const Loader loader = Must(Loader::Create(std::make_shared<Endless>(), {.shuffle = true}, {}));
  EXPECT_EQ(Must(Must(loader.Start(2))->Next())->rows(), 32U);
}

TEST(BatchingTest, CutsByEachKindOfTokenLimit) {
  const std::pair<TokenLimit, Batches> cases[] = {
      {TokenLimit::kPadded, {{0}, {1}, {2, 3}, {4}, {5}}},
      {TokenLimit::kSum, {{0}, {1, 2}, {3}, {4}, {5}}},
      {TokenLimit::kSumReached, {{0, 1}, {2, 3, 4}, {5}}},
  };
  for (const auto& [limit, expected] : cases) {
    const auto loader =
        NumberLoader({9, 9, 1, 5, 30, 2}, {}, {.max_batch_tokens = 10, .token_limit = limit});
    EXPECT_EQ(SourceRows(Must(TryEpoch(loader))), expected);
  }
}

TEST(BatchingTest, ATokenLimitCountsPaddingAndCutsAsTheBatchHasThem) {
  for (const char* more :
       {"", R"(, "max_length": 9)", R"(, "pad_to_multiple_of": 8)",
        R"(, "padding": "max_length", "max_length": 40)", R"(, "padding": "none")",
        R"(, "pair": "text", "pair_layout": "tuple")"}) {
    const std::vector<Batch> batches =
        Load(Csv(NumberedCsv(300)),
             Concat(R"({"text": "text", "max_batch_tokens": 100, "shuffle": true)", more, '}'));
    for (const Batch& batch : batches) EXPECT_LE(batch.Find("input_ids")->size(), 100U) << more;
    EXPECT_GT(All(batches, "input_ids").size(), 70 * batches.size()) << more;
  }
}

TEST(BatchingTest, GroupingByLengthSavesPaddingAndStillShuffles) {
  const auto loader = MakeLoader(Csv(NumberedCsv(3003)), R"({"batch_size": 10, "shuffle": true,
                                                             "group_by_length": true})");
  const std::vector<Batch> batches = Must(TryEpoch(loader));
  EXPECT_LT(All(batches, "input_ids").size(), Total(batches, "tokens") * 102 / 100);
  EXPECT_EQ(batches.back().rows(), 3U);
  EXPECT_FALSE(std::is_sorted(batches.begin(), batches.begin() + 9, [](auto& a, auto& b) {
    return a.Find("input_ids")->size() > b.Find("input_ids")->size();
  }));
  EXPECT_NE(OrderIn(loader, 0), OrderIn(loader, 1));
}

// Stops at a random step, and goes on at another world size.
TEST(ShardTest, RanksTakeEqualStepsAndAccountForEveryRowOnce) {
  std::mt19937 random(8);
  for (int round = 0; round < 1500; ++round) {
    std::vector<uint32_t> lengths(random() % 60);
    for (uint32_t& length : lengths) length = 1 + random() % 9;
    const OrderOptions order{.shuffle = random() % 2 == 0, .shuffle_window = random() % 3 * 5};
    BatchingOptions options{.batch_size = 1 + random() % 6,
                            .group_by_length = random() % 2 == 0,
                            .prefetch = round % 10 == 0 ? 2 : 0};
    if (random() % 2 == 0) options.max_batch_tokens = 9 + random() % 20;
    const Batches alone = SourceRows(Must(TryEpoch(NumberLoader(lengths, order, options), 1)));
    SCOPED_TRACE(OptionsToJson(options));

    Numbers seen;
    int64_t opened = 0;
    size_t done = 0;
    std::string state = Must(Must(NumberLoader(lengths, order, options)).Start(1))->State();
    for (const size_t most_steps : {size_t{random() % 6}, SIZE_MAX - 1}) {
      options.world_size = 1 + static_cast<int64_t>(random() % 5);
      std::set<std::pair<size_t, std::string>> endings;
      for (options.rank = 0; options.rank < options.world_size; ++options.rank) {
        const auto epoch = Must(Must(NumberLoader(lengths, order, options)).Resume(state));
        const std::vector<Batch> batches =
            Take(*epoch, std::min<size_t>(most_steps, *epoch->steps()));
        endings.emplace(batches.size(), epoch->State());
        for (size_t step = 0; step < batches.size(); ++step) {
          const Numbers rows = SourceRows({batches[step]})[0];
          ASSERT_FALSE(rows.empty());
          if (done + (step + 1) * options.world_size <= alone.size()) {
            ASSERT_EQ(rows, alone[done + step * options.world_size + options.rank]);
          }
          for (const int64_t row : rows) {
            ASSERT_LE(std::ssize(rows) * lengths[row], options.max_batch_tokens.value_or(99));
          }
          seen.insert(seen.end(), rows.begin(),
                      rows.end() - batches[step].counter("rows_repeated"));
        }
        opened += Total(batches, "opened");
      }
      ASSERT_EQ(endings.size(), 1U);
      done += endings.begin()->first * options.world_size;
      state = endings.begin()->second;
    }
    std::ranges::sort(seen);
    ASSERT_EQ(seen, Upto(lengths.size()));
    ASSERT_EQ(opened, lengths.empty() ? 0 : 1);
  }
}

TEST(ShardTest, RepeatsARowOnlyIfTheLastStepHasFewerRowsThanRanks) {
  const auto last = [](size_t rows, int64_t rank) {
    const BatchingOptions options{.batch_size = 4, .rank = rank, .world_size = 3};
    return Must(TryEpoch(NumberLoader(Ones(rows), {}, options))).back();
  };
  EXPECT_EQ(SourceRows({last(15, 0), last(15, 1), last(15, 2)}), (Batches{{12}, {13}, {14}}));
  EXPECT_EQ(last(15, 2).counter("rows_repeated"), 0);
  EXPECT_EQ(last(14, 2).counter("rows_repeated"), 1);
}

TEST(ShardTest, DropLastCountsWhatItLeavesOut) {
  BatchingOptions options{.batch_size = 4, .drop_last = true, .world_size = 2};
  const std::vector<Batch> batches = Must(TryEpoch(NumberLoader(Ones(15), {}, options)));
  EXPECT_EQ(SourceRows(batches), (Batches{{0, 1, 2, 3}}));
  EXPECT_EQ(Total(batches, "rows_dropped"), 7);
  EXPECT_THAT(ErrorOf(NumberLoader(Ones(7), {}, options)), HasSubstr("leave out all 7 rows"));
  options.rank = 2;
  EXPECT_THAT(ErrorOf(NumberLoader(Ones(15), {}, options)), HasSubstr("below \"world_size\""));
}

TEST(ResumeTest, GoesOnWithTheBatchesThatWouldHaveCome) {
  const Dataset dataset = Csv(NumberedCsv(500));
  for (const char* options :
       {"{}", R"({"prefetch": 3})", R"({"label": "y", "test_size": 0.2})",
        R"({"max_batch_tokens": 500, "group_by_length": true, "prefetch": 1})"}) {
    const auto epoch = Must(Must(MakeLoader(dataset, options)).Start(2));
    Take(*epoch, 5);
    const Loader other = Must(MakeLoader(dataset, options));
    const std::vector<Batch> rest = Take(*Must(other.Resume(epoch->State())));
    EXPECT_GT(rest.size(), 4U);
    EXPECT_EQ(Dump(rest), Dump(Take(*epoch))) << options;
    EXPECT_EQ(Dump(Take(*Must(other.Resume(epoch->State())))), Dump(Must(TryEpoch(other, 3))));
  }
}

TEST(ResumeTest, OpensFormatVersion1AndRefusesOtherSettingsByName) {
  const std::string state = ReadWholeFile(SourcePath("tests/batch/state_v1.json"));
  const auto resume = [](int rows, const char* options, std::string_view from) {
    return Must(MakeLoader(Csv(NumberedCsv(rows)), options)).Resume(from);
  };
  constexpr char kSame[] = R"({"batch_size": 2, "store": true})";
  EXPECT_EQ(SourceRows(Take(*Must(resume(7, kSame, state)))), (Batches{{4, 5}, {6}}));
  EXPECT_THAT(ErrorOf(resume(8, kSame, state)), HasSubstr(R"("rows" 7, and this loader has 8)"));
  EXPECT_THAT(ErrorOf(resume(7, "{}", state)), HasSubstr(R"("batch_size" 2)"));
  EXPECT_THAT(ErrorOf(resume(7, kSame, R"({"format_version": 2})")), HasSubstr("version 2"));
  EXPECT_THAT(ErrorOf(resume(7, kSame, state.substr(0, 30))), HasSubstr("not valid JSON"));
}

TEST(ResumeTest, RefusesAsManyOtherRows) {
  const auto loader = [](const char* rows, const char* options) {
    return Must(MakeLoader(Csv(Concat("text,y\n", rows)), options));
  };
  for (const char* options : {R"({"label": "y"})", R"({"shuffle": true})"}) {
    const std::string state = Must(loader("a,1\nb,2\n", options).Start())->State();
    EXPECT_EQ(ErrorOf(loader("a,2\nb,1\n", options).Resume(state)), "no error");
    EXPECT_THAT(ErrorOf(loader("b,2\na,1\n", options).Resume(state)), HasSubstr("\"content\""));
  }
  const TempDir folder;
  const auto prepared = [&](const char* options) {
    Must(RunPrepare(Csv(NumberedCsv(9)), folder.path(), options));
    return Must(MakeLoader(AtPath(folder.path()), "{}"));
  };
  const std::string state = Must(prepared(R"({"test_size": 2})").Start())->State();
  EXPECT_EQ(ErrorOf(prepared(R"({"test_size": 2})").Resume(state)), "no error");
  EXPECT_THAT(ErrorOf(prepared(R"({"test_size": 2, "seed": 1})").Resume(state)),
              HasSubstr("\"content\""));
}

TEST(ResumeTest, ThePassWithNoStepCountsItsDroppedRowsInItsLastState) {
  const auto loader = [](int64_t ranks) {
    return Must(NumberLoader(std::vector<uint32_t>(10, 1), {},
                             {.batch_size = 2, .drop_last = true, .world_size = ranks}));
  };
  const auto first = Must(loader(1).Start());
  Take(*first, 3);
  const auto rest = Must(loader(3).Resume(first->State()));
  EXPECT_EQ(Take(*rest).size(), 0U);
  EXPECT_THAT(rest->State(), HasSubstr(R"("rows_dropped":4)"));
}

TEST(ResumeTest, RefusesOtherLengthsIfTheyShapeTheBatches) {
  const auto loader = [](uint32_t length) {
    return Must(NumberLoader(std::vector<uint32_t>(6, length), {}, {.max_batch_tokens = 6}));
  };
  const std::string state = Must(loader(2).Start())->State();
  EXPECT_TRUE(loader(2).Resume(state).ok());
  EXPECT_THAT(ErrorOf(loader(3).Resume(state)),
              HasSubstr(R"("total_length" 12, and this loader has 18)"));
}

TEST(SeekTest, StoredRowsGoAnywhereAndAStreamOnlyForward) {
  for (const char* prefetch : {R"("prefetch": 0)", R"("prefetch": 2)"}) {
    for (const bool store : {false, true}) {
      const std::string options =
          Concat(R"({"batch_size": 1, "store": )", store ? "true," : "false,", prefetch, '}');
      const auto epoch = Must(Must(MakeLoader(Csv(NumberedCsv(9)), options)).Start());
      Take(*epoch, 1);
      Must(epoch->Seek(7));
      EXPECT_EQ(SourceRows(Take(*epoch)), (Batches{{7}, {8}}));
      EXPECT_EQ(epoch->Seek(3).ok(), store);
      EXPECT_EQ(Take(*epoch).size(), store ? 6U : 0U);
    }
  }
}

TEST(PrefetchTest, AnErrorComesInItsTurnAndRepeats) {
  const auto epoch =
      Must(Must(NumberLoader({1, 1, 0, 1}, {}, {.batch_size = 1, .prefetch = 8})).Start());
  EXPECT_TRUE(absl::IsCancelled(epoch->Next([](const Progress&) { return false; }).status()));
  EXPECT_EQ(SourceRows(Take(*epoch, 2)), (Batches{{0}, {1}}));
  for (int again = 0; again < 2; ++again) EXPECT_EQ(ErrorOf(epoch->Next()), "row 2 is bad");
}

TEST(PrefetchTest, AForkedChildResumesTheEpochThatItCannotGoOnWith) {
  const Loader loader = Must(NumberLoader(Ones(9), {}, {.batch_size = 1, .prefetch = 2}));
  auto epoch = Must(loader.Start());
  Take(*epoch, 1);
  if (fork() == 0) {
    const bool refused = !epoch->Next().ok();
    epoch = Must(loader.Resume(epoch->State()));
    _exit(refused && Take(*epoch).size() == 8 ? 0 : 1);
  }
  int status = -1;
  wait(&status);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(Take(*epoch).size(), 8U);
}

TEST(FileMapTest, AMappedFileThatShrinksIsAnError) {
  const TempDir folder;
  const std::string path = folder.Write("bytes", "headabcdef" + std::string(20'000, 'z'));
  StoredArray array = StoredArray::InFile(DType::kUint8, Must(File::OpenToRead(path)), 4, 20'006);
  Must(array.Map());
  const RowRange ranges[] = {{4, 6}, {0, 1}, {19'000, 19'001}};
  char out[4];
  Must(array.Read(ranges, out));
  EXPECT_THAT(out, ElementsAre('e', 'f', 'a', 'z'));
  for (const size_t size : {19'000, 100}) {
    std::filesystem::resize_file(path, size);
    EXPECT_TRUE(absl::IsDataLoss(array.Read(ranges, out))) << size;
  }
}

}  // namespace
}  // namespace textmill
