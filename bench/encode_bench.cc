// The lines of BENCH_ROWS through a freshly loaded BENCH_TOKENIZER, with BENCH_OPTIONS as JSON.
#include <benchmark/benchmark.h>

#include <array>
#include <chrono>
#include <optional>

#include "corpus.h"
#include "memory_gauge.h"
#include "textmill/encoder.h"
#include "textmill/textmill.h"

namespace textmill::bench {
namespace {

template <class Body>
double SecondsOf(Body body) {
  const auto start = std::chrono::steady_clock::now();
  body();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Times `pass`, which returns a count of tokens, on unseen text and then again.
template <class Pass>
void TimePasses(benchmark::State& state, Pass pass) {
  int64_t tokens = 0;
  while (state.KeepRunning()) tokens = pass();
  state.counters["tokens"] = static_cast<double>(tokens);
  state.counters["second_seconds"] = SecondsOf(pass);
}

void BM_Encode(benchmark::State& state) {
  const Corpus corpus;
  const std::vector<TextColumn> batches = corpus.Batches();
  const auto options = Must(OptionsFromJson<EncodeOptions>(Setting("OPTIONS", "")));
  const MemoryGauge memory;
  std::optional<Encoder> encoder;
  state.counters["load_seconds"] = SecondsOf([&] {
    encoder = Must(Encoder::Create(Must(Tokenizer::Load(Setting("TOKENIZER"))), options));
  });
  TimePasses(state, [&] {
    int64_t tokens = 0;
    for (const TextColumn& batch : batches)
      tokens += Must(encoder->EncodeBatch(batch)).counter("tokens");
    return tokens;
  });
  state.counters["memory_bytes"] = memory.PeakGrowth();
  state.SetBytesProcessed(static_cast<int64_t>(corpus.bytes()));
}
BENCHMARK(BM_Encode)->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);

// One call of the C ABI for each line.
void BM_Query(benchmark::State& state) {
  const Corpus corpus;
  textmill_error error;
  const auto check = [&](textmill_status status) {
    if (status != TEXTMILL_OK) throw std::runtime_error(error.message);
  };
  textmill_tokenizer* tokenizer = nullptr;
  textmill_encoder* encoder = nullptr;
  check(
      textmill_tokenizer_load(textmill_cstr(Setting("TOKENIZER").c_str()), {}, &tokenizer, &error));
  check(textmill_encoder_create(tokenizer, textmill_cstr(Setting("OPTIONS", "").c_str()), &encoder,
                                &error));
  TimePasses(state, [&] {
    std::array<int32_t, 512> ids;
    size_t tokens = 0;
    for (size_t row = 0, count = 0; row < corpus.rows().size(); ++row, tokens += count) {
      const std::string_view text = corpus.rows()[row];
      check(textmill_encode_into(encoder, {text.data(), text.size()}, ids.data(), ids.size(),
                                 &count, &error));
    }
    return static_cast<int64_t>(tokens);
  });
  state.SetItemsProcessed(static_cast<int64_t>(corpus.rows().size()));
  textmill_encoder_free(encoder);
  textmill_tokenizer_free(tokenizer);
}
BENCHMARK(BM_Query)->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);

// The ids of each line back to text.
void BM_Decode(benchmark::State& state) {
  const Corpus corpus;
  const Tokenizer tokenizer = Must(Tokenizer::Load(Setting("TOKENIZER")));
  const EncodeOptions options{.padding = Padding::kNone, .dtype = IdType::kInt32};
  const Batch batch = Must(Must(Encoder::Create(tokenizer, options)).EncodeBatch(corpus.rows()));
  TimePasses(state, [&] {
    for (size_t row = 0; row < batch.rows(); ++row) {
      std::string text = Must(tokenizer.Decode(batch.Row<int32_t>("input_ids", row)));
      benchmark::DoNotOptimize(text);
    }
    return batch.counter("tokens");
  });
  state.SetBytesProcessed(static_cast<int64_t>(corpus.bytes()));
}
BENCHMARK(BM_Decode)->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace textmill::bench
