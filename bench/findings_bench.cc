// The text findings of BENCH_FILE against BENCH_AGAINST, with a freshly loaded BENCH_TOKENIZER if
// there is one. BENCH_OPTIONS holds the options as JSON.
#include <benchmark/benchmark.h>

#include <filesystem>
#include <string>

#include "corpus.h"
#include "memory_gauge.h"
#include "textmill/findings.h"

namespace textmill::bench {
namespace {

void BM_Findings(benchmark::State& state) {
  const MemoryGauge memory;
  FindingsInput input{.dataset = Must(Dataset::FromPaths({Setting("FILE")})),
                      .against = Must(Dataset::FromPaths({Setting("AGAINST")}))};
  if (const std::string path = Setting("TOKENIZER", ""); !path.empty()) {
    input.tokenizer = Must(Tokenizer::Load(path));
  }
  const auto options = Must(OptionsFromJson<FindingsOptions>(Setting("OPTIONS", "")));
  while (state.KeepRunning()) benchmark::DoNotOptimize(Must(ComputeFindings(input, options)));
  state.SetBytesProcessed(static_cast<int64_t>(std::filesystem::file_size(Setting("FILE"))));
  state.counters["memory_bytes"] = memory.PeakGrowth();
}
BENCHMARK(BM_Findings)->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace textmill::bench
