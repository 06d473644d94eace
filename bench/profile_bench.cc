// The profile of BENCH_FILE. BENCH_AGAINST and BENCH_TOKENIZER ask for findings, and BENCH_OPTIONS
// holds the options as JSON.
#include "corpus.h"
#include "textmill/findings.h"
#include "textmill/profile.h"
#include "timer.h"

namespace textmill::bench {
namespace {

ProfileExtras ExtrasSetting() {
  ProfileExtras extras;
  if (!Setting("AGAINST", "").empty()) extras.against = DatasetSetting("AGAINST");
  if (!Setting("TOKENIZER", "").empty()) extras.tokenizer = LoadTokenizer();
  return extras;
}

void BM_Profile(benchmark::State& state) {
  Timer timer(state);
  const ProfileExtras extras = ExtrasSetting();
  timer.Run(FileBytes(), [&] {
    const auto options = OptionsSetting<ProfileOptions>();
    return Must(Must(Profile::Of(DatasetSetting(), options, extras)).Report()).size();
  });
}
TEXTMILL_ONE_PASS(BM_Profile);

// The findings alone, without the statistics of the columns.
void BM_Findings(benchmark::State& state) {
  Timer timer(state);
  const ProfileExtras extras = ExtrasSetting();
  timer.Run(FileBytes(), [&] {
    FindingsInput input{.dataset = DatasetSetting(), .against = extras.against};
    input.tokenizer = extras.tokenizer;
    Must(ComputeFindings(input, OptionsSetting<FindingsOptions>()));
    return 0;
  });
}
TEXTMILL_ONE_PASS(BM_Findings);

}  // namespace
}  // namespace textmill::bench
