#include <vector>

#include "corpus.h"
#include "textmill/cleaner.h"
#include "timer.h"

namespace textmill::bench {
namespace {

// BENCH_CLEAN holds the cleaner's options as JSON.
void BM_Clean(benchmark::State& state) {
  const Corpus corpus;
  const std::vector<TextColumn> batches = corpus.Batches();
  Timer timer(state);
  const Cleaner cleaner = Must(Cleaner::Create(OptionsSetting<CleanOptions>("CLEAN")));
  timer.Run(corpus.bytes(), [&] {
    size_t rows = 0;
    for (const TextColumn& batch : batches) rows += Must(cleaner.CleanBatch(batch)).rows();
    return rows;
  });
}
BENCHMARK(BM_Clean)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace textmill::bench
