#include <vector>

#include "corpus.h"
#include "textmill/diacritics.h"
#include "textmill/diacritics_score.h"
#include "timer.h"

namespace textmill::bench {
namespace {

void BM_Diacritics(benchmark::State& state) {
  const Corpus corpus;
  const std::vector<TextColumn> batches = corpus.Batches();
  Timer timer(state);
  const auto encoder = Must(
      diacritics::Encoder::Create(LoadTokenizer(), OptionsSetting<diacritics::EncoderOptions>()));
  timer.Run(corpus.bytes(), [&] {
    size_t windows = 0;
    for (const TextColumn lines : batches) windows += Must(encoder.EncodeBatch(lines)).rows();
    return windows;
  });
}
TEXTMILL_ONE_PASS(BM_Diacritics);

// BENCH_ROWS is the gold.
void BM_DiacriticsScore(benchmark::State& state) {
  const Corpus gold;
  const Corpus predicted(Setting("PREDICTED"));
  Timer(state).Run(gold.bytes(), [&] {
    state.counters["der"] = Must(diacritics::Score(gold.rows(), predicted.rows())).der[0].percent();
    return 0;
  });
}
TEXTMILL_ONE_PASS(BM_DiacriticsScore);

}  // namespace
}  // namespace textmill::bench
