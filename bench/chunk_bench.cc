#include <benchmark/benchmark.h>

#include <string>
#include <vector>

#include "corpus.h"
#include "textmill/chunker.h"

namespace textmill::bench {
namespace {

// The rows as paragraphs, in documents of about BENCH_DOCUMENT_BYTES.
Strings DocumentsOf(TextColumn rows) {
  const size_t bytes = std::stoul(Setting("DOCUMENT_BYTES", "100000"));
  Strings documents(1);
  for (size_t row = 0; row < rows.size(); ++row) {
    if (documents.back().size() >= bytes) documents.emplace_back();
    documents.back().append(rows[row]).append("\n\n");
  }
  return documents;
}

// One pass with a freshly loaded BENCH_TOKENIZER. BENCH_CHUNK holds the options as JSON.
void BM_Chunk(benchmark::State& state) {
  const Corpus corpus;
  const Strings documents = DocumentsOf(corpus.rows());
  const Chunker chunker =
      Must(Chunker::Create(Must(Tokenizer::Load(Setting("TOKENIZER"))),
                           Must(OptionsFromJson<ChunkOptions>(Setting("CHUNK", "{}")))));
  for ([[maybe_unused]] auto pass : state) {
    const Batch chunks = Must(chunker.ChunkBatch(documents));
    state.counters["tokens_per_chunk"] =
        static_cast<double>(chunks.counter("tokens")) / static_cast<double>(chunks.rows());
  }
  state.SetBytesProcessed(static_cast<int64_t>(corpus.bytes()));
}
BENCHMARK(BM_Chunk)->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace textmill::bench
