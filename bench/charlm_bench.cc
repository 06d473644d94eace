// NER on the tagged BENCH_FILE. BENCH_OPTIONS holds the batcher's options as JSON.
#include <benchmark/benchmark.h>

#include "corpus.h"
#include "memory_gauge.h"
#include "textmill/charlm_batcher.h"

namespace textmill::bench {
namespace {

class NerJob {
 public:
  charlm::Corpus Read() const { return Must(charlm::Corpus::Load({path_})); }
  charlm::Batcher Load() const { return Must(charlm::Batcher::Create(Read(), options_)); }

  static void Serve(const charlm::Batcher& batcher) {
    const auto epoch = Must(batcher.loader().Start(1));
    while (auto batch = Must(epoch->Next())) benchmark::DoNotOptimize(batch);
  }

 private:
  std::string path_ = Setting("FILE");
  charlm::BatcherOptions options_ =
      Must(OptionsFromJson<charlm::BatcherOptions>(Setting("OPTIONS", "")));
};

void BM_NerLoad(benchmark::State& state) {
  const NerJob job;
  const MemoryGauge memory;
  while (state.KeepRunning()) benchmark::DoNotOptimize(job.Load());
  state.counters["memory_bytes"] = memory.PeakGrowth();
}
BENCHMARK(BM_NerLoad)->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);

void BM_NerEpoch(benchmark::State& state) {
  const charlm::Batcher batcher = NerJob().Load();
  while (state.KeepRunning()) NerJob::Serve(batcher);
}
BENCHMARK(BM_NerEpoch)->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);

void BM_NerScore(benchmark::State& state) {
  const charlm::Corpus gold = NerJob().Read();
  const charlm::Corpus predicted = Must(charlm::Corpus::Load({Setting("PREDICTED")}));
  while (state.KeepRunning()) benchmark::DoNotOptimize(Must(charlm::Score(gold, predicted)));
}
BENCHMARK(BM_NerScore)->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);

// The peak of reading, building vocabularies and serving an epoch.
void BM_NerMemory(benchmark::State& state) {
  const MemoryGauge memory;
  const charlm::Corpus corpus = NerJob().Read();
  while (state.KeepRunning()) {
    NerJob::Serve(Must(charlm::Batcher::Create(corpus, {.order = {.shuffle = true}})));
  }
  state.counters["bytes_a_token"] = memory.PeakGrowth() / static_cast<double>(corpus.tokens());
}
BENCHMARK(BM_NerMemory)->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace textmill::bench
