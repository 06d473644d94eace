// The whole AG News file through the C example and through the command.
#include "core/status.h"
#include "support/programs.h"
#include "support/testing.h"

namespace textmill {
namespace {

constexpr std::string_view kTextSum =
    "3b54598b8624197599dad99f7a75ee66069c9f32384f786f0e121ddc9f960756  -\n";
constexpr std::string_view kIdsSum =
    "08ed6875550888725945a979b7a7d98dc9e2fe9e14797db9e8a9c805dacd1909  -\n";

void ExpectBothSums(std::string_view script) {
  const Outcome outcome = RunScript(
      TempDir(), Concat("set -e; news='", DataPath("classify/agnews-test.csv.gz"), "' scibert='",
                        DataPath("tokenizers/scibert-uncased-vocab.txt"), "'\n", script));
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, Concat(kTextSum, kIdsSum));
}

TEST(MainJobTest, TheCExampleGivesThePublishedSums) {
  ExpectBothSums(R"(
      example_main_job_c "$scibert" "$news" \
        '{"header": false, "text": [2, 3], "label": 1, "keep_text": true}' >rows
      cut -f 2 rows | sha256sum
      cut -f 3 rows | sha256sum)");
}

TEST(MainJobTest, PrepareGivesThePublishedSums) {
  ExpectBothSums(R"(
      textmill prepare "$news" --no-header --text 2,3 --label 1 --clean ascii \
        --tokenizer "$scibert" --keep-text >summary
      textmill batches prepared --keep-text --batch-size 1 --count 0 --json >rows
      grep -oP '"text":\["\K[^"]*' rows | sha256sum
      grep -oP '"input_ids":\[\[\K[^]]*' rows | tr , ' ' | sha256sum)");
}

TEST(MainJobTest, TheLineFiltersGiveThePublishedSums) {
  ExpectBothSums(R"(
      textmill clean "$news" --no-header --text 2,3 --preset ascii | tee rows | sha256sum
      textmill encode --tokenizer "$scibert" <rows | sha256sum)");
}

}  // namespace
}  // namespace textmill
