// No record of the pairs' data is left out. The small files follow "right", not "original".
#include <map>

#include "core/status.h"
#include "support/hex.h"
#include "support/records.h"
#include "support/testing.h"
#include "textmill/loader.h"
#include "textmill/prepare.h"

namespace textmill {
namespace {

using Rows = std::vector<std::vector<int64_t>>;

template <class T>
Rows PaddedRows(const Batch& batch, std::string_view field) {
  Rows rows;
  for (size_t row = 0; row < batch.rows(); ++row) {
    const std::span<const T> values = batch.Row<T>(field, row);
    rows.emplace_back(values.begin(), values.end());
  }
  return rows;
}

Loader PairLoader(const Dataset& dataset, const std::optional<Tokenizer>& tokenizer,
                  std::string_view more) {
  const std::string options = Concat(R"({"preset": "bicleaner", )", more, '}');
  return Must(
      Loader::Create(dataset, tokenizer, {}, Must(OptionsFromJson<LoaderOptions>(options))));
}

Tokenizer PairModel(std::string_view name, const TokenizerOptions& options = {}) {
  return Must(Tokenizer::Load(DataPath(name), options));
}

Tokenizer PairBert() { return PairModel("tokenizers/bert-base-uncased-vocab.txt"); }

void ExpectBatch(const Batch& batch, Json expected) {
  const std::map<std::string_view, std::string_view> matrices = {{"x", "input_ids"},
                                                                 {"x1", "input_ids"},
                                                                 {"x2", "pair_input_ids"},
                                                                 {"ids", "input_ids"},
                                                                 {"mask", "attention_mask"}};
  size_t fields = 2;
  for (const auto [key, value] : simdjson::dom::object(expected)) {
    if (key == "w") {
      ++fields;
      ASSERT_EQ(ToVector(batch.Values<double>("weights")), ItemsOf<double>(value));
    } else if (key == "rows" || key == "y") {
      ASSERT_EQ(ToVector(batch.Values<int64_t>(key == "y" ? "labels" : "source_rows")),
                ItemsOf<int64_t>(value));
    } else if (key != "epoch" && key != "batch") {
      ++fields;
      Rows rows;
      for (const Json row : simdjson::dom::array(value)) rows.push_back(ItemsOf<int64_t>(row));
      ASSERT_EQ(key.starts_with('x') ? PaddedRows<int32_t>(batch, matrices.at(key))
                                     : PaddedRows<int64_t>(batch, matrices.at(key)),
                rows);
    }
  }
  EXPECT_EQ(batch.fields().size(), fields);
}

void ExpectEpochs(const Loader& loader, std::string_view name, size_t batches) {
  std::unique_ptr<Epoch> epoch;
  const auto check = [&](Json record) {
    if (record["batch"].get_int64().value() == 0) {
      EXPECT_FALSE(epoch && Must(epoch->Next()));
      epoch = Must(loader.Start(record["epoch"].get_int64().value()));
    }
    ExpectBatch(Must(epoch->Next()).value(), record);
  };
  EXPECT_EQ(ForEachRecord(DataPath(Concat("pairs/expected-", name, ".jsonl.gz")), check), batches);
  EXPECT_FALSE(Must(epoch->Next()));
}

TEST(PairsReferenceTest, ThePresetGivesTheOriginalsBatchesAlsoFromAFolder) {
  const Tokenizer concat =
      PairModel("pairs/pairs-concat-8k.model", {.add_bos = true, .add_eos = true});
  const struct {
    std::string_view name, file, layout;
    Tokenizer tokenizer;
    int batch_size, max_length;
    size_t batches;
  } cases[] = {
      {"tuple", "en-fr", "tuple", PairModel("pairs/pairs-tuple-8k.model"), 64, 100, 32},
      {"concat", "en-fr", "concatenated", concat, 64, 200, 32},
      {"hf", "en-fr", "template", PairBert(), 16, 150, 125},
      {"concat-short", "en-fr-weighted", "concatenated", concat, 32, 32, 5},
      {"hf-short", "en-fr-weighted", "template", PairBert(), 16, 32, 10},
      {"tuple-t5-shuffled", "en-fr-weighted", "tuple",
       PairModel("tokenizers/t5-spiece.model", {.add_eos = true}), 32, 48, 15},
  };
  for (const auto& [name, file, layout, tokenizer, batch_size, max_length, batches] : cases) {
    SCOPED_TRACE(name);
    const Dataset dataset = Must(Dataset::FromPaths({DataPath(Concat("pairs/", file, ".tsv"))}));
    const std::string rows =
        Concat(R"("pair_layout": ")", layout, R"(", "max_length": )", max_length);
    const std::string order = Concat(R"("batch_size": )", batch_size, R"(, "shuffle": )",
                                     name.ends_with("shuffled") ? "true" : "false");
    ExpectEpochs(PairLoader(dataset, tokenizer, Concat(rows, ", ", order)), name, batches);

    const TempDir folder;
    Must(Prepare(
        dataset, tokenizer, {}, folder.path(),
        Must(OptionsFromJson<PrepareOptions>(Concat(R"({"preset": "bicleaner", )", rows, '}')))));
    ExpectEpochs(PairLoader(Must(Dataset::FromPaths({folder.path()})), {}, order), name, batches);
  }
}

TEST(PairsReferenceTest, LoadsEachSmallFileAsIsRight) {
  const Tokenizer bert = PairBert();
  const auto check = [&](Json record) {
    SCOPED_TRACE(StringOf(record["name"]));
    const Dataset dataset = Dataset::FromBytes(BytesOfHex(StringOf(record["hex"])), "small");
    const auto next = Must(PairLoader(dataset, bert, R"("keep_text": true)").Start())->Next();
    if (int64_t line = 0; !record["right"]["error_line"].get(line)) {
      EXPECT_THAT(ErrorOf(next), testing::StartsWith(Concat("small:", line, ':')));
      return;
    }
    const Batch batch = Must(next).value_or(Batch());
    const simdjson::dom::array rows = record["right"];
    ASSERT_EQ(batch.rows(), rows.size());
    for (size_t row = 0; row < rows.size(); ++row) {
      const Json right = rows.at(row);
      EXPECT_EQ(batch.Texts("text")[row], StringOf(right["text1"]));
      EXPECT_EQ(batch.Texts("pair_text")[row], StringOf(right["text2"]));
      EXPECT_EQ(batch.Values<int64_t>("labels")[row], right["label"].get_int64().value());
      std::vector<double> weight;
      if (double given = 0; !right["weight"].get(given)) weight = {given};
      EXPECT_EQ(ToVector(batch.Row<double>("weights", row)), weight);
    }
  };
  EXPECT_EQ(ForEachRecord(DataPath("pairs/expected-loading.jsonl"), check), 24U);
}

TEST(PairsReferenceTest, SamplesSubwordsWithTheOriginalsChances) {
  constexpr int kRows = 20000;
  std::string tsv;
  for (int row = 0; row < kRows; ++row) tsv += "the\tthe\t1\n";
  const Tokenizer tokenizer = PairModel("pairs/pairs-tuple-8k.model");
  const Loader loader = PairLoader(Dataset::FromBytes(tsv, "the"), tokenizer, R"("sampling": 0.1,
      "pair_layout": "tuple", "padding": "none", "shuffle": true, "batch_size": 20000)");
  const Batch batch = Must(Must(loader.Start())->Next()).value();
  std::map<std::string, double> shares;
  for (size_t row = 0; row < batch.rows(); ++row) {
    std::string pieces;
    for (const int32_t id : batch.Row<int32_t>("pair_input_ids", row)) {
      pieces += Concat(tokenizer.IdToToken(id).value(), ' ');
    }
    shares[pieces] += 1.0 / kRows;
    ASSERT_EQ(Must(tokenizer.Decode(batch.Row<int32_t>("input_ids", row))), "the");
  }
  EXPECT_EQ(shares.size(), 8U);
  EXPECT_NEAR(shares["▁the "], 0.328, 0.015);
  EXPECT_NEAR(shares["▁ the "], 0.142, 0.015);
  EXPECT_NEAR(shares["▁th e "], 0.117, 0.015);
  EXPECT_NEAR(shares["▁ th e "], 0.108, 0.015);
}

}  // namespace
}  // namespace textmill
