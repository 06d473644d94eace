// The lines of BENCH_ROWS through a freshly loaded BENCH_TOKENIZER, with BENCH_OPTIONS as JSON.
#include <array>
#include <random>
#include <string>
#include <vector>

#include "corpus.h"
#include "textmill/chunker.h"
#include "textmill/encoder.h"
#include "timer.h"

namespace textmill::bench {
namespace {

Encoder LoadEncoder() {
  return Must(Encoder::Create(LoadTokenizer(), OptionsSetting<EncodeOptions>()));
}

// The lines of BENCH_SECOND, if it is set, are the second texts of pairs.
void BM_Encode(benchmark::State& state) {
  const Corpus corpus;
  const Corpus second(Setting("SECOND", "/dev/null"));
  const std::vector<TextColumn> batches = corpus.Batches();
  const std::vector<TextColumn> pairs = second.Batches();
  Timer timer(state);
  const Encoder encoder = LoadEncoder();
  timer.RunTwice(corpus.bytes() + second.bytes(), [&] {
    int64_t tokens = 0;
    for (size_t at = 0; at < batches.size(); ++at) {
      EncodeInput input{batches[at]};
      if (!pairs.empty()) input.pairs = pairs.at(at);
      tokens += Must(encoder.EncodeBatch(input)).counter("tokens");
    }
    return tokens;
  });
}
TEXTMILL_ONE_PASS(BM_Encode);

// One call for each line.
void BM_Query(benchmark::State& state) {
  const Corpus corpus;
  const TextColumn rows = corpus.rows();
  Timer timer(state);
  const Encoder encoder = LoadEncoder();
  timer.RunTwice(corpus.bytes(), [&] {
    std::array<int32_t, 512> ids;
    size_t tokens = 0;
    for (size_t row = 0; row < rows.size(); ++row)
      tokens += Must(encoder.EncodeInto(rows[row], ids));
    return tokens;
  });
  state.SetItemsProcessed(static_cast<int64_t>(rows.size()));
}
TEXTMILL_ONE_PASS(BM_Query);

// The ids of each line back to text.
void BM_Decode(benchmark::State& state) {
  const Corpus corpus;
  const Tokenizer tokenizer = LoadTokenizer();
  const EncodeOptions options{
      .padding = Padding::kNone, .add_special_tokens = false, .dtype = IdType::kInt32};
  const Batch batch = Must(Must(Encoder::Create(tokenizer, options)).EncodeBatch(corpus.rows()));
  Timer(state).Run(corpus.bytes(), [&] {
    size_t bytes = 0;
    for (size_t row = 0; row < batch.rows(); ++row) {
      bytes += Must(tokenizer.Decode(batch.Row<int32_t>("input_ids", row))).size();
    }
    return bytes;
  });
}
TEXTMILL_ONE_PASS(BM_Decode);

// Each line is a document.
void BM_Chunk(benchmark::State& state) {
  const Corpus corpus;
  const std::vector<TextColumn> batches = corpus.Batches();
  Timer timer(state);
  const Chunker chunker = Must(Chunker::Create(LoadTokenizer(), OptionsSetting<ChunkOptions>()));
  timer.Run(corpus.bytes(), [&] {
    size_t chunks = 0;
    for (const TextColumn batch : batches) chunks += Must(chunker.ChunkBatch(batch)).rows();
    return chunks;
  });
}
TEXTMILL_ONE_PASS(BM_Chunk);

// BENCH_BYTES of random ten-letter words, for the memory that the caches take.
void BM_NewWords(benchmark::State& state) {
  constexpr size_t kRowBytes = 330;
  const size_t bytes = std::stoull(Setting("BYTES"));
  Strings rows(kBatchRows, std::string(kRowBytes, ' '));
  std::mt19937_64 draw(bytes);
  Timer timer(state);
  const Encoder encoder = LoadEncoder();
  timer.Run(bytes, [&] {
    int64_t tokens = 0;
    for (size_t done = 0; done < bytes; done += kBatchRows * kRowBytes) {
      for (std::string& row : rows) {
        for (size_t word = 0; word < kRowBytes; word += 11) {
          uint64_t letters = draw();
          for (size_t at = word; at < word + 10; ++at, letters /= 26) {
            row[at] = static_cast<char>('a' + letters % 26);
          }
        }
      }
      tokens += Must(encoder.EncodeBatch(rows)).counter("tokens");
    }
    return tokens;
  });
}
TEXTMILL_ONE_PASS(BM_NewWords);

}  // namespace
}  // namespace textmill::bench
