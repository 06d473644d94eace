// Whole jobs on BENCH_FILE, each in one pass with a freshly loaded BENCH_TOKENIZER. BENCH_CLEAN,
// BENCH_TOKENIZER_OPTIONS and BENCH_OPTIONS hold the options of the cleaner, if there is to be one,
// of the tokenizer and of the job, as JSON.
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <filesystem>
#include <optional>
#include <string>

#include "corpus.h"
#include "memory_gauge.h"
#include "textmill/loader.h"
#include "textmill/prepare.h"

namespace textmill::bench {
namespace {

namespace fs = std::filesystem;

std::optional<Cleaner> CleanerSetting() {
  const std::string json = Setting("CLEAN", "");
  if (json.empty()) return std::nullopt;
  return Must(Cleaner::Create(Must(OptionsFromJson<CleanOptions>(json))));
}

struct Inputs {
  MemoryGauge memory;
  std::string file = Setting("FILE");
  Dataset dataset = Must(Dataset::FromPaths({file}));
  Tokenizer tokenizer = Must(
      Tokenizer::Load(Setting("TOKENIZER"),
                      Must(OptionsFromJson<TokenizerOptions>(Setting("TOKENIZER_OPTIONS", "")))));
  std::optional<Cleaner> cleaner = CleanerSetting();
  std::string options = Setting("OPTIONS", "");
};

void Record(const Inputs& inputs, int64_t rows, int64_t tokens, benchmark::State& state) {
  state.SetBytesProcessed(static_cast<int64_t>(fs::file_size(inputs.file)));
  state.SetItemsProcessed(rows);
  state.counters["tokens"] = static_cast<double>(tokens);
  state.counters["memory_bytes"] = inputs.memory.PeakGrowth();
}

void BM_FileToBatches(benchmark::State& state) {
  const Inputs inputs;
  LoaderOptions options{.batching = {.batch_size = kBatchRows}};
  const absl::Status parsed = OptionSet(&options).SetFromJson(inputs.options);
  if (!parsed.ok()) return state.SkipWithError(parsed.ToString().c_str());
  int64_t rows = 0;
  int64_t tokens = 0;
  double cells = 0;
  while (state.KeepRunning()) {
    const Loader loader =
        Must(Loader::Create(inputs.dataset, inputs.tokenizer, inputs.cleaner, options));
    const std::unique_ptr<Epoch> epoch = Must(loader.Start());
    while (const std::optional<Batch> batch = Must(epoch->Next())) {
      rows += static_cast<int64_t>(batch->rows());
      tokens += batch->counter("tokens");
      cells += static_cast<double>(batch->Find("input_ids")->size());
    }
  }
  state.counters["padding_percent"] = 100 * (1 - static_cast<double>(tokens) / cells);
  Record(inputs, rows, tokens, state);
}
BENCHMARK(BM_FileToBatches)->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);

void BM_Prepare(benchmark::State& state) {
  const Inputs inputs;
  const auto options = Must(OptionsFromJson<PrepareOptions>(inputs.options));
  const fs::path out = fs::temp_directory_path() / ("textmill-bench-" + std::to_string(getpid()));
  PrepareSummary summary;
  while (state.KeepRunning()) {
    summary = Must(Prepare(inputs.dataset, inputs.tokenizer, inputs.cleaner, out, options));
  }
  fs::remove_all(out);
  Record(inputs, summary.rows, summary.tokens, state);
}
BENCHMARK(BM_Prepare)->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace textmill::bench
