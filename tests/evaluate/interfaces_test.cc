// Evaluation through the C ABI and the command.
#include "capi/c_testing.h"
#include "support/programs.h"
#include "textmill/evaluate_c.h"

namespace textmill {
namespace {

using testing::HasSubstr;

std::string EvaluateInC(decltype(textmill_model::call) call) {
  const auto dataset = Make<textmill_dataset>(textmill_dataset_from_bytes,
                                              Text("text,y\nrain,a\nmoon,b\n"), Text("rows.csv"));
  const auto loader =
      Make<textmill_loader>(textmill_loader_create, dataset.get(), SampleTokenizer().get(), nullptr,
                            Text(R"({"label": "y"})"), nullptr);
  const textmill_model model{call, nullptr};
  return StringFrom(textmill_evaluate, &model, loader.get(), kDefaults, nullptr);
}

TEST(CEvaluateTest, TheModelAnswersOrFails) {
  EXPECT_THAT(
      EvaluateInC([](void*, textmill_batch* batch, textmill_logits* logits, textmill_error* error) {
        textmill_batch_free(batch);
        const float values[] = {0, 1, 0, 1};
        const int64_t shape[] = {2, 2};
        const textmill_tensor answer{values, 4, shape, 2, TEXTMILL_FLOAT32};
        return textmill_logits_set(logits, &answer, error);
      }),
      HasSubstr(R"("eval_confusion":[[0,1],[0,1]])"));
  ExpectFailure(TEXTMILL_IO_ERROR, "no device", [] {
    EvaluateInC([](void*, textmill_batch* batch, textmill_logits*, textmill_error* error) {
      textmill_batch_free(batch);
      *error = {"no device"};
      return TEXTMILL_IO_ERROR;
    });
  });
  ExpectFailure(TEXTMILL_INVALID_ARGUMENT, "batch 0: the model set no logits", [] {
    EvaluateInC([](void*, textmill_batch* batch, textmill_logits*, textmill_error*) {
      textmill_batch_free(batch);
      return TEXTMILL_OK;
    });
  });
  ExpectFailure(TEXTMILL_INVALID_ARGUMENT, "model->call is NULL", [] { EvaluateInC(nullptr); });
}

TEST(CEvaluateTest, TensorsAreChecked) {
  const int32_t ids[] = {0, 1};
  const textmill_tensor good{ids, 2, nullptr, 0, TEXTMILL_INT32};
  EXPECT_THAT(StringFrom(textmill_score, &good, &good, kDefaults), HasSubstr(R"("eval_f1":1.0)"));
  for (const textmill_tensor& bad : {textmill_tensor{nullptr, 2, nullptr, 0, TEXTMILL_INT32},
                                     textmill_tensor{ids, 2, nullptr, 1, TEXTMILL_INT32},
                                     textmill_tensor{ids, 2, nullptr, 0, TEXTMILL_UTF8}}) {
    ExpectFailure(TEXTMILL_INVALID_ARGUMENT, "predictions->",
                  [&] { StringFrom(textmill_score, &good, &bad, kDefaults); });
  }
}

TEST(ScoreCommandTest, ScoresPredictionsAgainstAnotherFile) {
  const TempDir folder;
  folder.Write("dev.tsv", "sentence\tlabel\nfine\tgood\ndull\tbad\x1B[2J\nnice\tgood\n");
  folder.Write("guesses.txt", "good\ngood\ngood\n");
  const Outcome shown = RunScript(folder, "textmill score guesses.txt --gold dev.tsv");
  EXPECT_THAT(shown.out, HasSubstr("accuracy              0.666667\n")) << shown.err;
  EXPECT_THAT(shown.out, HasSubstr("0.6667  1.0000  0.8000          2  good\n"));
  EXPECT_THAT(shown.out, HasSubstr(R"(bad\u001B[2J)"));
  const Outcome short_of_one = RunScript(
      folder, "head -2 guesses.txt >two.txt && textmill score two.txt --gold dev.tsv --json");
  EXPECT_EQ(short_of_one.status, 1);
  EXPECT_THAT(short_of_one.err, HasSubstr("there are 3 labels, but 2 predictions"));
}

TEST(ScoreCommandTest, ReadsAPipe) {
  const Outcome outcome = RunScript(TempDir(), R"(printf 'label,prediction\n1,2\n2,4\n' | )"
                                               "textmill score - --format csv --task stsb --json");
  EXPECT_THAT(outcome.out, HasSubstr(R"("eval_loss":2.5,"eval_pearson":1)")) << outcome.err;
}

}  // namespace
}  // namespace textmill
