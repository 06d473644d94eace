#include <algorithm>

#include "core/status.h"
#include "support/records.h"
#include "support/testing.h"
#include "textmill/loader.h"
#include "textmill/prepare.h"
#include "textmill/random.h"

namespace textmill {
namespace {

using ::testing::ElementsAreArray;

Dataset AgNews() { return Must(Dataset::FromPaths({DataPath("classify/agnews-test.csv.gz")})); }

Tokenizer SciBert() {
  return Must(Tokenizer::Load(DataPath("tokenizers/scibert-uncased-vocab.txt")));
}

Cleaner OriginalCleaner() { return Must(Cleaner::Create({.preset = CleanPreset::kAscii})); }

RowOptions AgNewsColumns() {
  return Must(OptionsFromJson<RowOptions>(R"({"header": false, "text": [2, 3], "label": 1})"));
}

// All the rows of one split of a prepared folder, unpadded.
Batch ReadPrepared(const std::string& folder, LoaderOptions options) {
  options.batching.batch_size = 7600;
  options.encode.padding = Padding::kNone;
  const Loader loader = Must(Loader::Create(Must(Dataset::FromPaths({folder})), {}, {}, options));
  return Must(Must(loader.Start())->Next()).value();
}

std::vector<int64_t> Flatten(Json rows) {
  std::vector<int64_t> values;
  for (const Json row : simdjson::dom::array(rows)) {
    std::ranges::copy(ItemsOf<int64_t>(row), std::back_inserter(values));
  }
  return values;
}

TEST(BatchReferenceTest, PermutationsAreNumPys) {
  const auto check = [](Json record) {
    EXPECT_THAT(RandomState(uint64_t{record["seed"]}).Permutation(uint64_t{record["n"]}),
                ElementsAreArray(ItemsOf<int64_t>(record["permutation"].value())));
  };
  EXPECT_EQ(ForEachRecord(DataPath("classify/expected-permutations.jsonl"), check), 18U);
}

TEST(BatchReferenceTest, SplitsAreScikitLearns) {
  const std::string csv = ReadUnzipped(DataPath("classify/agnews-test.csv.gz"));
  const auto check = [&](Json record) {
    size_t end = 0;
    std::vector<uint32_t> classes;
    for (; classes.size() < uint64_t{record["rows"]}; end = csv.find('\n', end) + 1) {
      classes.push_back(csv[end + 1] - '1');
    }
    const SelectionOptions selection{.shuffle = bool{record["shuffle"]},
                                     .seed = int64_t{record["seed"]},
                                     .test_size = double{record["test_size"]}};
    const SplitRows rows =
        Must(StratifiedSplit(classes, *selection.test_size, selection.seed,
                             *selection.shuffle ? Pick::kRandom : Pick::kInOrder));
    const TempDir out;
    Must(Prepare(Dataset::FromBytes(csv.substr(0, end), "agnews.csv"), SciBert(), {}, out.path(),
                 {AgNewsColumns(), selection}));
    for (const Split split : {Split::kTrain, Split::kTest}) {
      const bool train = split == Split::kTrain;
      std::vector<int64_t> expected = ItemsOf<int64_t>(record[train ? "train" : "test"].value());
      EXPECT_THAT(train ? rows.train : rows.test, ElementsAreArray(expected));
      std::vector<int64_t> stored =
          ToVector(ReadPrepared(out.path(), {.split = split}).Values<int64_t>("source_rows"));
      std::ranges::sort(stored);
      std::ranges::sort(expected);
      EXPECT_EQ(stored, expected);
    }
  };
  EXPECT_EQ(ForEachRecord(DataPath("classify/expected-split.jsonl.gz"), check), 5U);
}

TEST(BatchReferenceTest, BatchesAreTheOriginals) {
  const Loader loader =
      Must(Loader::Create(AgNews(), SciBert(), OriginalCleaner(),
                          {AgNewsColumns(), {.shuffle = false, .num_samples = 70}}));
  const std::unique_ptr<Epoch> epoch = Must(loader.Start());
  const auto check = [&](Json record) {
    const Batch batch = Must(epoch->Next()).value();
    EXPECT_EQ(batch.Values<int64_t>("source_rows")[0], int64_t{record["first_row"]});
    EXPECT_EQ(ToVector(batch.Values<int64_t>("input_ids")), Flatten(record["ids"].value()));
    EXPECT_EQ(ToVector(batch.Values<int64_t>("attention_mask")), Flatten(record["masks"].value()));
    std::vector<int64_t> targets;
    for (const int64_t id : batch.Values<int64_t>("labels")) {
      targets.push_back(std::stoi(loader.classes().at(id)));
    }
    EXPECT_EQ(targets, ItemsOf<int64_t>(record["targets"].value()));
  };
  EXPECT_EQ(ForEachRecord(DataPath("classify/expected-batches.jsonl.gz"), check), 3U);
  EXPECT_FALSE(Must(epoch->Next()).has_value());
}

TEST(BatchReferenceTest, PreparedAgNewsHasThePublishedSums) {
  RowOptions columns = AgNewsColumns();
  columns.keep_text = true;
  const TempDir out;
  const PrepareSummary summary = Must(
      Prepare(AgNews(), SciBert(), OriginalCleaner(), out.path(), {columns, {}, {.threads = 2}}));
  EXPECT_EQ(summary.tokens, 290287);
  EXPECT_THAT(summary.rows_by_class, ::testing::ElementsAre(1900, 1900, 1900, 1900));

  const Batch batch = ReadPrepared(out.path(), {columns});
  std::string texts;
  std::string ids;
  for (size_t row = 0; row < batch.rows(); ++row) {
    texts += Concat(batch.Texts()[row], '\n');
    for (const int64_t id : batch.Row<int64_t>("input_ids", row)) ids += Concat(id, ' ');
    ids.back() = '\n';
  }
  EXPECT_EQ(Sha256(texts), "3b54598b8624197599dad99f7a75ee66069c9f32384f786f0e121ddc9f960756");
  EXPECT_EQ(Sha256(ids), "08ed6875550888725945a979b7a7d98dc9e2fe9e14797db9e8a9c805dacd1909");
}

}  // namespace
}  // namespace textmill
