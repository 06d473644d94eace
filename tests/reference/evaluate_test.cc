// Holds the metrics against those of scikit-learn and SciPy.
#include "textmill/evaluate.h"

#include "support/records.h"
#include "support/testing.h"

namespace textmill {
namespace {

absl::StatusOr<Evaluation> ScoreRecord(Json record) {
  if (record["logits"].error() != simdjson::SUCCESS) {
    return Score(Tensor(ItemsOf<double>(record["labels"])),
                 Tensor(ItemsOf<double>(record["predictions"])));
  }
  const std::vector<int64_t> labels = ItemsOf<int64_t>(record["labels"]);
  std::vector<double> logits;
  for (const Json row : record["logits"].get_array()) {
    for (const double logit : ItemsOf<double>(row)) logits.push_back(logit);
  }
  const int64_t rows = std::ssize(labels);
  return Score(Tensor(labels), Tensor(logits, {rows, std::ssize(logits) / rows}));
}

TEST(EvaluateReferenceTest, GlueMetricsMatch) {
  const size_t records = ForEachRecord(DataPath("profile/glue/metrics.jsonl"), [](Json record) {
    SCOPED_TRACE(StringOf(record["name"]));
    simdjson::dom::parser parser;
    const Json got = Must(ParseJsonObject(parser, Must(ScoreRecord(record)).ToJson()));
    for (const auto [key, expected] : record["expected"].get_object()) {
      const Json figure = got["eval_" + std::string(key)];
      if (expected.is_array()) {
        EXPECT_EQ(simdjson::minify(figure), simdjson::minify(expected));
      } else {
        EXPECT_NEAR(double(figure), double(expected), 1e-12) << key;
      }
    }
  });
  EXPECT_EQ(records, 7);
}

}  // namespace
}  // namespace textmill
