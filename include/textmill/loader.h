#ifndef TEXTMILL_LOADER_H_
#define TEXTMILL_LOADER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "textmill/batch.h"
#include "textmill/cleaner.h"
#include "textmill/dataset.h"
#include "textmill/encoder.h"
#include "textmill/export.h"
#include "textmill/monitor.h"
#include "textmill/options.h"
#include "textmill/tokenizer.h"

namespace textmill {

struct LoaderOptions {
  ReadOptions read;
  EncodeOptions encode;

  void Describe(OptionSet& set) {
    read.Describe(set);
    encode.Describe(set);
  }
};

// One pass over a loader's rows. For one thread at a time; it may outlive its loader.
class Epoch {
 public:
  virtual ~Epoch() = default;

  // The next batch, or nothing at the end.
  virtual absl::StatusOr<std::optional<Batch>> Next(const Monitor& monitor = {}) = 0;
};

// Serves batches from a dataset or a prepared folder. Immutable and cheap to copy.
class TEXTMILL_API Loader {
 public:
  // A prepared folder needs no tokenizer.
  static absl::StatusOr<Loader> Create(const Dataset& dataset,
                                       const std::optional<Tokenizer>& tokenizer,
                                       const std::optional<Cleaner>& cleaner,
                                       const LoaderOptions& options, const Monitor& monitor = {});

  // The order of the rows depends on the seed and `epoch` alone.
  absl::StatusOr<std::unique_ptr<Epoch>> Start(int64_t epoch = 0) const;

  // A JSON object: "rows" and "batches" (null if not known before the pass), "label_type" and
  // "classes".
  std::string InfoJson() const;

 private:
  struct Impl;
  explicit Loader(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<const Impl> impl_;
};

}  // namespace textmill

#endif  // TEXTMILL_LOADER_H_
