// Whole jobs on BENCH_FILE, each in one pass with a freshly loaded BENCH_TOKENIZER. BENCH_CLEAN,
// BENCH_TOKENIZER_OPTIONS and BENCH_OPTIONS hold the options of the cleaner, if there is to be one,
// of the tokenizer and of the job, as JSON.
#include <unistd.h>

#include <filesystem>
#include <optional>
#include <string>

#include "corpus.h"
#include "textmill/evaluate.h"
#include "textmill/loader.h"
#include "textmill/prepare.h"
#include "timer.h"

namespace textmill::bench {
namespace {

void BM_FileToBatches(benchmark::State& state) {
  LoaderOptions options{.batching = {.batch_size = kBatchRows}};
  const absl::Status parsed = OptionSet(&options).SetFromJson(Setting("OPTIONS", ""));
  if (!parsed.ok()) return state.SkipWithError(parsed.ToString().c_str());
  Timer timer(state);
  const Tokenizer tokenizer = LoadTokenizer();
  const std::optional<Cleaner> cleaner = CleanerSetting();
  timer.Run(FileBytes(), [&] {
    const Loader loader = Must(Loader::Create(DatasetSetting(), tokenizer, cleaner, options));
    const std::unique_ptr<Epoch> epoch = Must(loader.Start());
    size_t rows = 0;
    double tokens = 0;
    double cells = 0;
    while (const std::optional<Batch> batch = Must(epoch->Next())) {
      rows += batch->rows();
      tokens += static_cast<double>(batch->counter("tokens"));
      cells += static_cast<double>(batch->Find("input_ids")->size());
    }
    state.counters["padding_percent"] = 100 * (1 - tokens / cells);
    return rows;
  });
}
TEXTMILL_ONE_PASS(BM_FileToBatches);

// Into the folder BENCH_OUT, or else a temporary one.
void BM_Prepare(benchmark::State& state) {
  const std::filesystem::path temporary =
      std::filesystem::temp_directory_path() / ("textmill-bench-" + std::to_string(getpid()));
  Timer timer(state);
  const Tokenizer tokenizer = LoadTokenizer();
  const std::optional<Cleaner> cleaner = CleanerSetting();
  timer.Run(FileBytes(), [&] {
    Must(Prepare(DatasetSetting(), tokenizer, cleaner, Setting("OUT", temporary.c_str()),
                 OptionsSetting<PrepareOptions>()));
    return 0;
  });
  std::filesystem::remove_all(temporary);
}
TEXTMILL_ONE_PASS(BM_Prepare);

void BM_Score(benchmark::State& state) {
  Timer(state).Run(FileBytes(), [] {
    Must(ScoreDataset(DatasetSetting(), std::nullopt, OptionsSetting<ScoreOptions>()));
    return 0;
  });
}
TEXTMILL_ONE_PASS(BM_Score);

}  // namespace
}  // namespace textmill::bench
