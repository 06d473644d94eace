// Reads the file that BENCH_FILE names into tables. BENCH_TEXT has the text columns between commas,
// and BENCH_READ any further ReadOptions as JSON, such as {"header": false}.
#include <benchmark/benchmark.h>

#include "absl/strings/str_split.h"
#include "corpus.h"
#include "textmill/dataset.h"

namespace textmill::bench {
namespace {

void BM_Read(benchmark::State& state) {
  const Dataset dataset = Must(Dataset::FromPaths({Setting("FILE")}));
  const Strings text = absl::StrSplit(Setting("TEXT", ""), ',', absl::SkipEmpty());
  const auto options = Must(OptionsFromJson<ReadOptions>(Setting("READ", "")));
  Progress progress;
  for ([[maybe_unused]] auto pass : state) {
    const auto reader = Must(dataset.Open({{.columns = text}}, options));
    while (const std::optional<Table> table = Must(reader->Next())) {
      if (!table->bad_rows.empty()) throw std::runtime_error(table->bad_rows[0].message);
    }
    progress = reader->progress();
  }
  state.SetBytesProcessed(state.iterations() * progress.bytes);
  state.SetItemsProcessed(state.iterations() * progress.rows);
}
BENCHMARK(BM_Read)->Unit(benchmark::kMillisecond)->UseRealTime();

}  // namespace
}  // namespace textmill::bench
