// A tiny tokenizer, and short ways to run a Loader and Prepare() with options given as JSON.
#ifndef TEXTMILL_TESTS_BATCH_FIXTURES_H_
#define TEXTMILL_TESTS_BATCH_FIXTURES_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support/testing.h"
#include "textmill/loader.h"
#include "textmill/prepare.h"

namespace textmill {

using Numbers = std::vector<int64_t>;

// [PAD] 0, [UNK] 1, [CLS] 2, [SEP] 3, then "a" 4, "b" 5 and so on up to "f".
Tokenizer Letters();

Dataset Csv(std::string content);
Dataset AtPath(const std::string& path);

// A dataset in a pipe, which can be read only once. `content` must fit in the pipe's buffer.
class Piped {
 public:
  explicit Piped(std::string_view content);
  Piped(const Piped&) = delete;
  ~Piped();

  Dataset dataset() const { return AtPath("/dev/fd/" + std::to_string(descriptor_)); }

 private:
  int descriptor_;
};

// The columns "text", "y" and "id". Row i has i % 23 letters, the class i * i % 7 and the id 3 * i.
std::string NumberedCsv(int rows);

absl::StatusOr<Loader> MakeLoader(const Dataset& dataset, std::string_view options = "");
absl::StatusOr<PrepareSummary> RunPrepare(const Dataset& dataset, const std::string& out,
                                          std::string_view options = "",
                                          const Monitor& monitor = {});

absl::StatusOr<std::vector<Batch>> TryEpoch(const absl::StatusOr<Loader>& loader,
                                            int64_t epoch = 0);
std::vector<Batch> Load(const Dataset& dataset, std::string_view options = "");

// A field's values over all batches.
template <class T = int64_t>
std::vector<T> All(const std::vector<Batch>& batches, std::string_view field) {
  std::vector<T> values;
  for (const Batch& batch : batches) {
    const std::span<const T> more = batch.Values<T>(field);
    values.insert(values.end(), more.begin(), more.end());
  }
  return values;
}

int64_t Total(const std::vector<Batch>& batches, std::string_view counter);

// The name, shape and bytes of every field, for comparing epochs.
std::string Dump(const std::vector<Batch>& batches);

// Each file below a folder, with its content.
std::map<std::string, std::string> FilesIn(const std::string& folder);

}  // namespace textmill

#endif  // TEXTMILL_TESTS_BATCH_FIXTURES_H_
