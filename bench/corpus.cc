#include "corpus.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "core/file.h"
#include "textmill/arrow.h"

namespace textmill::bench {

std::string Setting(const std::string& name, const char* otherwise) {
  const char* value = std::getenv(("BENCH_" + name).c_str());
  if (value == nullptr) value = otherwise;
  if (value == nullptr) throw std::runtime_error("set BENCH_" + name + ", or use bench/run.sh");
  return value;
}

Tokenizer LoadTokenizer() {
  return Must(
      Tokenizer::Load(Setting("TOKENIZER"), OptionsSetting<TokenizerOptions>("TOKENIZER_OPTIONS")));
}

std::optional<Cleaner> CleanerSetting() {
  if (Setting("CLEAN", "").empty()) return std::nullopt;
  return Must(Cleaner::Create(OptionsSetting<CleanOptions>("CLEAN")));
}

Dataset DatasetSetting(const std::string& name) { return Must(arrow::FromPaths({Setting(name)})); }

size_t FileBytes() { return std::filesystem::file_size(Setting("FILE")); }

Corpus::Corpus(const std::string& path) : text_(Must(ReadFile(path, size_t{1} << 32))) {
  for (size_t start = 0, end = 0; (end = text_.find('\n', start)) != std::string::npos;
       start = end + 1) {
    rows_.push_back({text_.data() + start, end - start});
  }
}

std::vector<TextColumn> Corpus::Batches() const {
  const size_t step = std::stoul(Setting("BATCH_ROWS", std::to_string(kBatchRows).c_str()));
  std::vector<TextColumn> batches;
  for (size_t row = 0; row < rows_.size(); row += step) {
    batches.push_back(rows().Slice(row, std::min(row + step, rows_.size())));
  }
  return batches;
}

}  // namespace textmill::bench
