#ifndef TEXTMILL_LOADER_H_
#define TEXTMILL_LOADER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "textmill/batch.h"
#include "textmill/batching.h"
#include "textmill/cleaner.h"
#include "textmill/dataset.h"
#include "textmill/encoder.h"
#include "textmill/export.h"
#include "textmill/monitor.h"
#include "textmill/options.h"
#include "textmill/row_options.h"
#include "textmill/split.h"
#include "textmill/task.h"
#include "textmill/tokenizer.h"

namespace textmill {

struct LoaderOptions {
  RowOptions rows;
  SelectionOptions selection;
  std::optional<Split> split;
  BatchingOptions batching;
  EncodeOptions encode;
  bool chain_shuffles = false;
  std::optional<int64_t> shuffle_window;
  bool store = false;
  bool stream_arrow = false;

  void Describe(OptionSet& set) {
    rows.Describe(set);
    selection.Describe(set);
    set.AddChoice("split", &split, {"all", "train", "test"},
                  "The side of a split to serve. By default train, if the rows are split.");
    batching.Describe(set);
    DescribeShuffles(set, &chain_shuffles, &shuffle_window);
    set.Add("store", &store,
            "Tokenize the rows once and keep them, even if they could be served as they come.");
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

  // The next batch, or nothing at the end. For texts it has the fields of Encoder::EncodeBatch(),
  // for a tuple also after "pair_", then "source_rows" (the dataset's rows, from 0) and, as the
  // options ask, "labels", "weights", the kept columns, "bad_rows" and the ragged "text" and
  // "pair_text". Its counters are the encoder's, "rows_skipped", "rows_flagged" and the cleaner's
  // "rows_emptied"; those about the input add up over an epoch and its ranks. Any task's batch may
  // count "rows_dropped" and "rows_repeated".
  // After a Cancelled status the epoch can go on; other errors repeat.
  virtual absl::StatusOr<std::optional<Batch>> Next(const Monitor& monitor = {}) = 0;

  // How many batches this pass gives in all. Nothing if its rows are streamed.
  virtual std::optional<int64_t> steps() const = 0;

  // Makes the batch numbered `step` in this pass, from 0, the next. A stream cannot go back.
  virtual absl::Status Seek(int64_t step) = 0;

  // A small JSON object from which Loader::Resume() goes on with the next batch; once Next() has
  // given nothing, that is the first of the next epoch. All ranks have the same after a step.
  virtual std::string State() const = 0;
};

// Serves batches from a dataset, a prepared folder or a Task. Immutable and cheap to copy.
class TEXTMILL_API Loader {
 public:
  // A prepared folder needs no tokenizer, cleaner or columns; those that are given must be the ones
  // it was made with. To learn classes, shuffle, sample, split, shard or go by length, and for an
  // Arrow stream, this reads the dataset through.
  static absl::StatusOr<Loader> Create(const Dataset& dataset,
                                       const std::optional<Tokenizer>& tokenizer,
                                       const std::optional<Cleaner>& cleaner,
                                       const LoaderOptions& options, const Monitor& monitor = {});

  static absl::StatusOr<Loader> Create(std::shared_ptr<const Task> task, const OrderOptions& order,
                                       const BatchingOptions& batching);

  // The order of the rows, and the subwords that sampling draws, depend on the seed and `epoch`
  // alone.
  absl::StatusOr<std::unique_ptr<Epoch>> Start(int64_t epoch = 0) const;

  // The rest of the epoch that gave `state`, at any rank and world size. FailedPrecondition, naming
  // the difference, if this loader has other rows, another order or other batches.
  absl::StatusOr<std::unique_ptr<Epoch>> Resume(std::string_view state) const;

  // In the order of their ids. Empty unless the labels are classes.
  const Strings& classes() const;

  // A JSON object: "rows" of all ranks and "batches" of each in epoch 0 (null if not known before
  // the pass), whether it "streams" its rows, then the Task's own members. For texts those are
  // "label_type" (null with no labels), "classes", and "small_classes" and "first_bad_rows" as in a
  // PrepareSummary.
  std::string InfoJson() const;

 private:
  struct Impl;
  explicit Loader(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<const Impl> impl_;
};

}  // namespace textmill

#endif  // TEXTMILL_LOADER_H_
