// Figures with many digits are those of scikit-learn and SciPy.
#include "textmill/evaluate.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "evaluate/ranks.h"
#include "support/testing.h"

namespace textmill {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Optional;
using enum EvaluationTask;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

auto Near(double value) { return Optional(DoubleNear(value, 1e-12)); }
Tensor Whole(std::vector<int64_t> values) { return Tensor(std::move(values)); }
Tensor Real(std::vector<double> values, std::vector<int64_t> shape = {}) {
  return Tensor(std::move(values), std::move(shape));
}

TEST(ScoreTest, GivesEachClassAndTheirMeans) {
  const Evaluation got =
      Must(Score(Whole({0, 0, 0, 1, 1, 2, -100}), Whole({0, 0, 1, 1, 3, 0, 2}), {.num_labels = 5}));
  EXPECT_EQ(got.loss, std::nullopt);
  EXPECT_EQ(got.f1, std::nullopt);
  EXPECT_EQ(got.accuracy, 0.5);
  EXPECT_THAT(got.macro_f1, Near((2.0 / 3 + 0.5) / 4));  // The last class does not occur.
  EXPECT_THAT(got.weighted_f1, Near(0.5));
  EXPECT_THAT(got.matthews_correlation, Near(0.22727272727272727));
  EXPECT_THAT(got.confusion[1], ElementsAre(0, 1, 0, 1, 0));
  EXPECT_EQ(got.samples, 6);
  EXPECT_EQ(got.rows_ignored, 1);
}

TEST(ScoreTest, ATaskAveragesItsMetrics) {
  const Tensor labels = Whole({1, 1, 0, 0});
  const Tensor logits = Real({0, 1, -kInfinity, 0, 2, 3, 1, 1}, {4, 2});
  const Evaluation mrpc = Must(Score(labels, logits, {.task = kMrpc}));
  EXPECT_THAT(mrpc.loss, Near((2 * std::log(1 + std::exp(1)) - 1 + std::log(2)) / 4));
  EXPECT_THAT(mrpc.combined_score, Near((0.75 + 0.8) / 2));
  EXPECT_THAT(Must(Score(labels, logits, {.task = kCola})).combined_score, Near(1 / std::sqrt(3)));
  EXPECT_EQ(Must(Score(labels, logits)).combined_score, std::nullopt);
}

TEST(ScoreTest, AConstantHasNoCorrelation) {
  const Evaluation got = Must(Score(Real({1, 2, 3}), Real({0.1, 0.1, 0.1}, {3, 1})));
  EXPECT_THAT(got.loss, Near((0.81 + 3.61 + 8.41) / 3));
  EXPECT_THAT(got.ToJson(), HasSubstr(R"("eval_pearson":null,"eval_spearmanr":null)"));
}

TEST(ScoreTest, ManyClassesHaveNoConfusionTable) {
  const Evaluation got = Must(Score(Whole({3, 5000}), Whole({3, 1})));
  EXPECT_EQ(got.accuracy, 0.5);
  EXPECT_EQ(got.class_counts.size(), 5001);
  EXPECT_TRUE(got.confusion.empty());
}

TEST(ScoreTest, NamesWhatIsWrong) {
  const Tensor two = Whole({0, 1});
  const struct {
    Tensor labels, predictions;
    EvaluateOptions options;
    std::string_view message;
  } cases[] = {
      {two, Real({1, 2, 3}, {2, 2}), {}, "3 values do not make the shape [2, 2]"},
      {two, Tensor(std::vector<int8_t>{0, 1}), {}, "must be int32, int64"},
      {two, Real({1, 2}, {1, 2}), {}, "the shape [1, 2], but logits need [2, 2]"},
      {two, Real({1, 2, 3, 4}, {2, 2}), {.task = kMnli}, "logits need [2, 3]"},
      {two, Real({1, 2, 3, 4}, {2, 1, 2}), {}, "the shape [2, 1, 2]"},
      {two, Real({0.2, 0.9}), {}, "suits only regression"},
      {two, Real({1, 2, 3, kNan}, {2, 2}), {}, "row 1: a logit is NaN"},
      {two, Real({kInfinity, 2, 3, 4}, {2, 2}), {}, "row 0: the largest logit is infinite"},
      {Whole({0, 2}), Real({1, 2, 3, 4}, {2, 2}), {}, "row 1: the label is 2, but class ids"},
      {Real({0, 0.5}), Real({1, 2, 3, 4}, {2, 2}), {}, "row 1: the label is 0.5"},
      {two, Whole({0, -1}), {}, "row 1: the prediction is -1"},
      {two, Real({1, kNan}), {.task = kStsb}, "row 1: the prediction is NaN"},
      {two, two, {.task = kMrpc, .num_labels = 3}, "is 3, but the task has 2"},
      {Whole({}), Whole({}), {}, "no labelled row"},
  };
  for (const auto& [labels, predictions, options, message] : cases) {
    EXPECT_THAT(ErrorOf(Score(labels, predictions, options)), HasSubstr(message));
  }
}

TEST(RanksTest, EqualThoseFoundByCounting) {
  std::mt19937_64 draw(1);
  for (const size_t size : {0, 1, 24, 25, 3000, 3001, 3002}) {
    std::vector<double> values(size);
    for (double& value : values) {
      const auto whole = static_cast<double>(draw() % 41) - 20;
      const double spread = std::ldexp(whole, static_cast<int>(draw() % 2000) - 1000);
      const double kinds[] = {whole * (draw() % 2 == 0 ? 1 : -1), spread, 1 + whole * 0x1p-52};
      value = kinds[size % 3];
    }
    std::vector<double> ranks = values;
    evaluate::ReplaceWithRanks(ranks);
    std::vector<double> sorted = values;
    std::ranges::sort(sorted);
    for (size_t row = 0; row < size; ++row) {
      const auto [begin, end] = std::ranges::equal_range(sorted, values[row]);
      ASSERT_EQ(2 * ranks[row], (begin - sorted.begin()) + (end - sorted.begin()) + 1) << size;
    }
  }
}

Loader LoaderOf(std::string csv, std::string_view options) {
  return Must(Loader::Create(Dataset::FromBytes(std::move(csv), "rows.csv"),
                             Must(Tokenizer::Load(SourcePath("examples/data/vocab.txt"))), {},
                             Must(OptionsFromJson<LoaderOptions>(options))));
}

Loader FiveRows(std::string_view more_options = "") {
  return LoaderOf("text,y\nrain,no\nrain stops,yes\nmoon,yes\nthe moon,yes\nplay,no\n",
                  R"({"label": "y", "batch_size": 2)" + std::string(more_options) + "}");
}

// Says yes to a text of two tokens.
absl::StatusOr<Tensor> LengthModel(const Batch& batch) {
  std::vector<float> logits;
  for (size_t row = 0; row < batch.rows(); ++row) {
    const auto tokens = std::ranges::count(batch.Row<int64_t>("attention_mask", row), 1);
    logits.insert(logits.end(), {0, tokens > 3 ? 1.0F : -1.0F});
  }
  return Tensor(std::move(logits), {static_cast<int64_t>(batch.rows()), 2});
}

TEST(EvaluateTest, ScoresEachRowOnce) {
  const Evaluation got = Must(Evaluate(LengthModel, FiveRows(R"(, "shuffle": true)")));
  EXPECT_THAT(got.classes, ElementsAre("no", "yes"));
  EXPECT_THAT(got.confusion, ElementsAre(ElementsAre(2, 0), ElementsAre(1, 2)));
  EXPECT_THAT(got.loss, Near(std::log(1 + std::exp(1)) - 0.8));
  EXPECT_THAT(got.f1, Near(0.8));
  EXPECT_NEAR(got.samples_per_second.value_or(0) / got.steps_per_second.value_or(1), 5.0 / 3, 1e-2);
}

TEST(EvaluateTest, RanksScoreNoRowTwice) {
  int64_t samples = 0;
  int64_t seen = 0;
  const auto model = [&](const Batch& batch) {
    seen += static_cast<int64_t>(batch.rows());
    return LengthModel(batch);
  };
  for (const std::string rank : {"0", "1"}) {
    samples += Must(Evaluate(model, FiveRows(R"(, "world_size": 2, "rank": )" + rank))).samples;
  }
  EXPECT_GT(seen, 5);
  EXPECT_EQ(samples, 5);
}

TEST(EvaluateTest, LeavesOutFlaggedRowsAndCountsThem) {
  const Loader loader = LoaderOf("text,y\na,1\nb,x\nc,3\n",
                                 R"({"label": "y", "label_type": "float", "bad_rows": "flag"})");
  const Evaluation got = Must(Evaluate([](const Batch&) { return Real({2, kNan, 5}); }, loader));
  EXPECT_EQ(got.loss, 2.5);
  EXPECT_EQ(got.rows_ignored, 1);
  EXPECT_THAT(got.ToJson(), HasSubstr(R"("rows_flagged":1)"));
}

TEST(EvaluateTest, TheIgnoredLabelIsNeverAClass) {
  const std::string rows = "text,y\na,0\nb,-100\nc,1\n";
  const auto model = [](const Batch&) { return Whole({0, 0, 1}); };
  EXPECT_THAT(ErrorOf(Evaluate(model, LoaderOf(rows, R"({"label": "y"})"))), HasSubstr("-100"));
  const Loader of_ids = LoaderOf(rows, R"({"label": "y", "label_type": "int"})");
  EXPECT_EQ(Must(Evaluate(model, of_ids)).accuracy, 1);
}

TEST(EvaluateTest, TheModelsErrorEndsTheRun) {
  int calls = 0;
  const auto model = [&](const Batch& batch) {
    return ++calls == 2 ? absl::AbortedError("no device") : LengthModel(batch);
  };
  EXPECT_EQ(Evaluate(model, FiveRows()).status(), absl::AbortedError("no device"));
  EXPECT_EQ(calls, 2);
  const auto stop = [](const Progress& progress) { return progress.rows < 4; };
  EXPECT_TRUE(absl::IsCancelled(Evaluate(LengthModel, FiveRows(), {}, stop).status()));
}

TEST(EvaluateTest, BadLogitsNameTheirBatch) {
  const auto fixed = [](const Batch&) { return Real({0, 1, 0, 1}, {2, 2}); };
  EXPECT_THAT(ErrorOf(Evaluate(fixed, FiveRows())),
              HasSubstr("batch 2: the predictions have the shape [2, 2], but logits need [1, 2]"));
  int calls = 0;
  const auto spoiled = [&](const Batch&) {
    return Real({0, 1, ++calls > 1 ? kNan : 0, 1}, {2, 2});
  };
  EXPECT_EQ(ErrorOf(Evaluate(spoiled, FiveRows())),
            "batch 1: row 1 (the dataset's row 3): a logit is NaN");
}

TEST(EvaluateTest, RefusesLabelsThatDoNotFitTheModel) {
  const std::string rows = "text,y\na,1\nb,1\n";
  const auto error = [&](std::string_view options, EvaluateOptions asked = {}) {
    return ErrorOf(Evaluate(LengthModel, LoaderOf(rows, options), asked));
  };
  EXPECT_THAT(error("{}"), HasSubstr("no labels"));
  EXPECT_THAT(error(R"({"label": "y"})"), HasSubstr(R"(the classes are "1"; list all)"));
  EXPECT_THAT(error(R"({"label": "y"})", {.task = kStsb}), HasSubstr("regression takes numbers"));
  EXPECT_THAT(error(R"({"label": "y", "label_type": "float_list"})"), HasSubstr("not a list"));
  EXPECT_EQ(error(R"({"label": "y", "label_type": "int"})"), "no error");
}

absl::StatusOr<Evaluation> ScoreFile(std::string name, std::string content,
                                     std::string_view options = "") {
  return ScoreDataset(Dataset::FromBytes(std::move(content), std::move(name)), {},
                      Must(OptionsFromJson<ScoreOptions>(options)));
}

TEST(ScoreDatasetTest, EachFormOfPredictionsGivesTheSameTable) {
  const struct {
    std::string name, content, options;
  } cases[] = {
      {"a.csv", "label,prediction\nyes,yes\nyes,no\nno,no\n"},
      {"a.csv", "Labels;Predictions\r\n1;1.0\r\n1;0\r\n-100;0\r\n0;0"},
      {"a.csv", "label,prediction\n1.0,1\n1.0,0\n-100.0,7\n0.0,0"},
      {"a.csv", "label,a,b\n10,0,1\n10,1,0\n9,1,0\n", R"({"prediction": ["a", "b"]})"},
      {"a.csv", "label,logits\n1,[0. 1.]\n1,[1. 0.]\n0,[1. 0.]\n"},
      {"a.csv", "y,p\na,a\na,b\nb,b\n", R"({"label": 1, "prediction": 2, "classes": ["b", "a"]})"},
      {"a.jsonl",
       R"({"label": 1, "logits": [0, 1e0]}
          {"label": 1, "logits": [1, 0]}
          {"label": 0, "logits": [1, 0]})"},
  };
  for (const auto& [name, content, options] : cases) {
    EXPECT_THAT(Must(ScoreFile(name, content, options)).confusion,
                ElementsAre(ElementsAre(1, 0), ElementsAre(1, 1)))
        << content;
  }
}

TEST(ScoreDatasetTest, IdsKeepTheirValueWhenAClassIsAbsent) {
  EXPECT_EQ(Must(ScoreFile("a.csv", "label,prediction\n1,1\n")).f1, 1);
  EXPECT_EQ(Must(ScoreFile("a.csv", "label,logits\n2,[0 0 1]\n", R"({"task": "mnli"})")).accuracy,
            1);
}

TEST(ScoreDatasetTest, NamesWhatIsWrong) {
  const struct {
    std::string content, options, message;
  } cases[] = {
      {"label,prediction\na,a\nb,\n", "", "a.csv:3: the prediction is empty"},
      {"label,logits\n0,[1 2]\n1,[1 2 3]\n", "", "a.csv:3: the prediction lists 3 numbers"},
      {"label,logits\n0,[1 2]\n1,1\n", "", "a.csv:3: only some of the predictions are lists"},
      {"label,a,b\n0,1,2\n1,1,nan\n", R"({"prediction": [2, 3]})", "a.csv:3: the prediction is"},
      {"label,a,b\n0,1,2\n1,1,inf\n", R"({"prediction": [2, 3]})", "a.csv:3: the largest logit"},
      {"label,logits\n1,[1 2 3]\n2,[1 2 3]\n", "", R"(the option "classes" should list)"},
      {"label,prediction\n0,0.25\n1,1\n", "", R"("0.25" looks like no class)"},
      {"label,prediction\nno,0\nyes,1\n", "", R"(no predicted class, such as "0")"},
      {"label,prediction\na,c\n", R"({"classes": ["a", "b"]})", R"(a.csv:2: the prediction "c")"},
      {"label,prediction\n1,x\n", R"({"task": "stsb"})", R"(a.csv:2: the prediction holds "x")"},
      {"label,prediction\ntea,tea\ntea,Tea.\n", "", R"(a.csv:3: "tea" and "Tea." look like one)"},
      {"label,prediction\n\u00E9,e\u0301\n", "", "look like one class"},
      {"label,guess\n1,1\n", "", R"(no column "prediction")"},
      {"label,prediction\n", "", "no labelled row"},
  };
  for (const auto& [content, options, message] : cases) {
    EXPECT_THAT(ErrorOf(ScoreFile("a.csv", content, options)), HasSubstr(message));
  }
}

}  // namespace
}  // namespace textmill
