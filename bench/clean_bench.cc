#include <benchmark/benchmark.h>

#include <vector>

#include "corpus.h"
#include "textmill/cleaner.h"

namespace textmill::bench {
namespace {

// BENCH_CLEAN holds the cleaner's options as JSON.
void BM_Clean(benchmark::State& state) {
  const Corpus corpus;
  const std::vector<TextColumn> batches = corpus.Batches();
  const Cleaner cleaner =
      Must(Cleaner::Create(Must(OptionsFromJson<CleanOptions>(Setting("CLEAN", "{}")))));
  for ([[maybe_unused]] auto pass : state) {
    for (const TextColumn& batch : batches) {
      Batch cleaned = Must(cleaner.CleanBatch(batch));
      benchmark::DoNotOptimize(cleaned);
    }
  }
  state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(corpus.bytes()));
}
BENCHMARK(BM_Clean)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace textmill::bench
