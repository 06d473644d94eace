// The input of a benchmark. bench/run.sh passes it in the environment, so that textmill and its
// peers read the same files.
#ifndef TEXTMILL_BENCH_CORPUS_H_
#define TEXTMILL_BENCH_CORPUS_H_

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "textmill/cleaner.h"
#include "textmill/dataset.h"
#include "textmill/options.h"
#include "textmill/text_column.h"
#include "textmill/tokenizer.h"

namespace textmill::bench {

inline constexpr size_t kBatchRows = 1024;

template <class T>
T Must(absl::StatusOr<T> result) {
  if (!result.ok()) throw std::runtime_error(result.status().ToString());
  return *std::move(result);
}

// The value of BENCH_<name>, or `otherwise`. Throws if there is neither.
std::string Setting(const std::string& name, const char* otherwise = nullptr);

// The options that BENCH_<name> holds as JSON, if it is set.
template <class Options>
Options OptionsSetting(const std::string& name = "OPTIONS") {
  return Must(OptionsFromJson<Options>(Setting(name, "")));
}

// BENCH_TOKENIZER, with BENCH_TOKENIZER_OPTIONS.
Tokenizer LoadTokenizer();
// A cleaner, if BENCH_CLEAN holds options for one.
std::optional<Cleaner> CleanerSetting();
// The file that BENCH_<name> names.
Dataset DatasetSetting(const std::string& name = "FILE");
// The size of BENCH_FILE.
size_t FileBytes();

// The lines of a UTF-8 file.
class Corpus {
 public:
  explicit Corpus(const std::string& path = Setting("ROWS"));
  Corpus(const Corpus&) = delete;

  TextColumn rows() const { return rows_; }
  size_t bytes() const { return text_.size() - rows_.size(); }
  // The rows in runs of BENCH_BATCH_ROWS, by default kBatchRows.
  std::vector<TextColumn> Batches() const;

 private:
  std::string text_;
  std::vector<TextRef> rows_;
};

}  // namespace textmill::bench

#endif  // TEXTMILL_BENCH_CORPUS_H_
