// NER on the tagged BENCH_FILE. BENCH_OPTIONS holds the batcher's options as JSON.
#include <string>

#include "corpus.h"
#include "textmill/charlm_batcher.h"
#include "timer.h"

namespace textmill::bench {
namespace {

charlm::Corpus ReadTagged(const std::string& setting = "FILE") {
  return Must(charlm::Corpus::Load({Setting(setting)}));
}

charlm::Batcher LoadBatcher() {
  return Must(charlm::Batcher::Create(ReadTagged(), OptionsSetting<charlm::BatcherOptions>()));
}

size_t ServeEpoch(const charlm::Batcher& batcher) {
  const auto epoch = Must(batcher.loader().Start(1));
  size_t rows = 0;
  while (const auto batch = Must(epoch->Next())) rows += batch->rows();
  return rows;
}

void BM_NerLoad(benchmark::State& state) {
  Timer(state).Run(FileBytes(), [] {
    benchmark::DoNotOptimize(LoadBatcher());
    return 0;
  });
}
TEXTMILL_ONE_PASS(BM_NerLoad);

void BM_NerEpoch(benchmark::State& state) {
  Timer timer(state);
  const charlm::Batcher batcher = LoadBatcher();
  timer.Run(FileBytes(), [&] { return ServeEpoch(batcher); });
}
TEXTMILL_ONE_PASS(BM_NerEpoch);

void BM_NerScore(benchmark::State& state) {
  Timer timer(state);
  const charlm::Corpus gold = ReadTagged();
  const charlm::Corpus predicted = ReadTagged("PREDICTED");
  timer.Run(FileBytes(), [&] {
    benchmark::DoNotOptimize(Must(charlm::Score(gold, predicted)));
    return 0;
  });
}
TEXTMILL_ONE_PASS(BM_NerScore);

// The peak of reading, building vocabularies and serving an epoch.
void BM_NerMemory(benchmark::State& state) {
  Timer timer(state);
  const charlm::Corpus corpus = ReadTagged();
  timer.Run(FileBytes(), [&] {
    return ServeEpoch(Must(charlm::Batcher::Create(corpus, {.order = {.shuffle = true}})));
  });
  state.counters["bytes_a_token"] =
      state.counters["memory_bytes"] / static_cast<double>(corpus.tokens());
}
TEXTMILL_ONE_PASS(BM_NerMemory);

}  // namespace
}  // namespace textmill::bench
