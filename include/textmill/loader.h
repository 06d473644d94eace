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
#include "textmill/row_options.h"
#include "textmill/split.h"
#include "textmill/tokenizer.h"

namespace textmill {

struct LoaderOptions {
  static constexpr int64_t kLargestBatch = int64_t{1} << 24;

  RowOptions rows;
  SelectionOptions selection;
  std::optional<Split> split;
  int64_t batch_size = 32;
  EncodeOptions encode;
  bool chain_shuffles = false;
  bool stream_arrow = false;

  void Describe(OptionSet& set) {
    rows.Describe(set);
    selection.Describe(set);
    set.AddChoice("split", &split, {"all", "train", "test"},
                  "The side of a split to serve. By default train, if the rows are split.");
    set.AddRange("batch_size", &batch_size, 1, kLargestBatch,
                 "The rows in each batch but the last.");
    set.Add("chain_shuffles", &chain_shuffles,
            "Shuffle each epoch's order from the one before, as repeated calls of NumPy's shuffle "
            "do.");
    set.Add("stream_arrow", &stream_arrow,
            "Serve an Arrow stream's rows as they come, for one epoch, if no other option needs "
            "them all. By default they are stored first, and serve any number.");
    encode.Describe(set);
    set.Remove({"stride", "offsets", "offset_unit"});
    set.NoteGivenIn(&rows.given);
  }
};

// One pass over a loader's rows. For one thread at a time; it may outlive its loader.
class Epoch {
 public:
  virtual ~Epoch() = default;

  // The next batch, or nothing at the end. It has the fields of Encoder::EncodeBatch(), for a tuple
  // also after "pair_", then "source_rows" (the dataset's rows, from 0) and, as the options ask,
  // "labels", "weights", the kept columns, "bad_rows" and the ragged "text" and "pair_text". Its
  // counters are the encoder's, "rows_skipped", "rows_flagged" and the cleaner's "rows_emptied";
  // those about the input add up over an epoch.
  // After a Cancelled status the epoch can go on; other errors repeat.
  virtual absl::StatusOr<std::optional<Batch>> Next(const Monitor& monitor = {}) = 0;
};

// Serves batches from a dataset or a prepared folder. Immutable and cheap to copy.
class TEXTMILL_API Loader {
 public:
  // A prepared folder needs no tokenizer, cleaner or columns; those that are given must be the ones
  // it was made with. To learn classes, shuffle, sample or split, and for an Arrow stream, this
  // reads the dataset through.
  static absl::StatusOr<Loader> Create(const Dataset& dataset,
                                       const std::optional<Tokenizer>& tokenizer,
                                       const std::optional<Cleaner>& cleaner,
                                       const LoaderOptions& options, const Monitor& monitor = {});

  // The order of the rows, and the subwords that sampling draws, depend on the seed and `epoch`
  // alone.
  absl::StatusOr<std::unique_ptr<Epoch>> Start(int64_t epoch = 0) const;

  // In the order of their ids. Empty unless the labels are classes.
  const Strings& classes() const;

  // A JSON object: "rows" and "batches" (null if not known before the pass), "label_type" (null
  // with no labels), "classes", and "small_classes" and "first_bad_rows" as in a PrepareSummary.
  std::string InfoJson() const;

 private:
  struct Impl;
  explicit Loader(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<const Impl> impl_;
};

}  // namespace textmill

#endif  // TEXTMILL_LOADER_H_
