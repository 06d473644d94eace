#include <benchmark/benchmark.h>

#include <vector>

#include "corpus.h"
#include "textmill/diacritics.h"
#include "textmill/diacritics_score.h"

namespace textmill::bench {
namespace {

// One pass with a freshly loaded BENCH_TOKENIZER.
void BM_Diacritics(benchmark::State& state) {
  const Corpus corpus;
  const std::vector<TextColumn> batches = corpus.Batches();
  const auto encoder = Must(diacritics::Encoder::Create(
      Must(Tokenizer::Load(Setting("TOKENIZER"))),
      Must(OptionsFromJson<diacritics::EncoderOptions>(Setting("OPTIONS", "{}")))));
  int64_t words = 0;
  for ([[maybe_unused]] auto pass : state) {
    for (const TextColumn lines : batches)
      words += Must(encoder.EncodeBatch(lines)).counter("words");
  }
  state.counters["words_per_second"] = {static_cast<double>(words), benchmark::Counter::kIsRate};
  state.SetBytesProcessed(static_cast<int64_t>(corpus.bytes()));
}
BENCHMARK(BM_Diacritics)->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);

// BENCH_ROWS is the gold.
void BM_DiacriticsScore(benchmark::State& state) {
  const Corpus gold;
  const Corpus predicted(Setting("PREDICTED"));
  for ([[maybe_unused]] auto pass : state) {
    state.counters["der"] = Must(diacritics::Score(gold.rows(), predicted.rows())).der[0].percent();
  }
  state.SetBytesProcessed(static_cast<int64_t>(gold.bytes()));
}
BENCHMARK(BM_DiacriticsScore)->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace textmill::bench
