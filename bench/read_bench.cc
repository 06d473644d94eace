#include <optional>

#include "absl/strings/str_split.h"
#include "corpus.h"
#include "textmill/dataset.h"
#include "textmill/reader.h"
#include "timer.h"

namespace textmill::bench {
namespace {

// BENCH_FILE into tables. BENCH_TEXT has the text columns between commas, and BENCH_READ any
// further ReadOptions as JSON, such as {"header": false}.
void BM_Read(benchmark::State& state) {
  const Dataset dataset = DatasetSetting();
  const Strings text = absl::StrSplit(Setting("TEXT", ""), ',', absl::SkipEmpty());
  const auto options = OptionsSetting<ReadOptions>("READ");
  Timer(state).Run(FileBytes(), [&] {
    const auto reader = Must(dataset.Open({{.columns = text}}, options));
    while (const std::optional<Table> table = Must(reader->Next())) {
      if (!table->bad_rows.empty()) throw std::runtime_error(table->bad_rows[0].message);
    }
    return reader->progress().rows;
  });
}
BENCHMARK(BM_Read)->Unit(benchmark::kMillisecond)->UseRealTime();

// BENCH_FILE into batches of texts, as the other interfaces read it.
void BM_Reader(benchmark::State& state) {
  Timer(state).Run(FileBytes(), [] {
    Reader reader = Must(Reader::Open(DatasetSetting(), OptionsSetting<ReaderOptions>()));
    size_t rows = 0;
    while (const std::optional<Batch> batch = Must(reader.Next())) rows += batch->rows();
    return rows;
  });
}
BENCHMARK(BM_Reader)->Unit(benchmark::kMillisecond)->UseRealTime();

}  // namespace
}  // namespace textmill::bench
