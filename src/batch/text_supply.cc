// Opens a dataset or a prepared folder for a Loader.
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "batch/collate_rows.h"
#include "batch/ingest.h"
#include "batch/prepared_folder.h"
#include "batch/preset.h"
#include "batch/stream_steps.h"
#include "batch/supply.h"
#include "batch/text_task.h"
#include "core/json_writer.h"
#include "core/status.h"

namespace textmill {
namespace {

// A larger array of a dataset moves to a file.
constexpr int64_t kLargestArrayInMemory = int64_t{128} << 20;
// A larger array of a prepared folder is mapped, so that processes share its pages.
constexpr int64_t kLargestArrayLoaded = int64_t{16} << 20;

bool IsFolder(const Dataset& dataset) {
  std::error_code unknown;
  return dataset.paths().size() == 1 && dataset.paths()[0] != "-" &&
         std::filesystem::is_directory(dataset.paths()[0], unknown);
}

std::string NameOf(LabelType type) {
  LabelOptions options{.label_type = type};
  const OptionSet set(&options);
  return std::get<std::string>(
      std::ranges::find(set.options(), "label_type", &Option::name)->Get());
}

absl::StatusOr<Split> ChooseSplit(std::optional<Split> asked, bool rows_are_split) {
  const Split split = asked.value_or(rows_are_split ? Split::kTrain : Split::kAll);
  if (rows_are_split == (split != Split::kAll)) return split;
  return InvalidArgument(
      "option \"split\" cannot be ", Quote(NameOf(split)), ": the rows are ",
      rows_are_split ? "split into \"train\" and \"test\"" : "not split; give \"test_size\"");
}

class TextSupplier {
 public:
  TextSupplier(LoaderOptions options, const SelectionRule& rule)
      : options_(std::move(options)), rule_(rule) {}

  absl::Status OpenFolder(const std::string& folder, const std::optional<Tokenizer>& tokenizer,
                          const std::optional<Cleaner>& cleaner);
  absl::Status OpenDataset(const Dataset& dataset, const Tokenizer& tokenizer,
                           const std::optional<Cleaner>& cleaner, const Monitor& monitor);
  Supply Finish() &&;

 private:
  OrderOptions order() const {
    return {.shuffle = rule_.shuffle,
            .seed = rule_.seed,
            .chain_shuffles = options_.chain_shuffles,
            .shuffle_window = options_.shuffle_window};
  }
  absl::Status OpenStream(const Dataset& dataset, Labeler labeler, const Monitor& monitor);
  absl::Status Select(Split split, std::vector<RowNumber> sample);

  LoaderOptions options_;
  SelectionRule rule_;
  Split split_ = Split::kAll;
  std::shared_ptr<TextTask> task_ = std::make_shared<TextTask>();
  Supply supply_;
  std::optional<RowsHash> hash_;  // Nothing if no row is read ahead.
  Strings small_classes_;
  Strings first_bad_rows_;
};

absl::Status TextSupplier::OpenFolder(const std::string& folder,
                                      const std::optional<Tokenizer>& tokenizer,
                                      const std::optional<Cleaner>& cleaner) {
  absl::StatusOr<Manifest> found = Manifest::Read(folder);
  if (absl::IsNotFound(found.status())) {
    return At(folder, InvalidArgument("the folder has no ", kManifestFile,
                                      "; to read the files in it, give a pattern such as *.csv"));
  }
  TEXTMILL_ASSIGN_OR_RETURN(task_->manifest, std::move(found));
  const Manifest& manifest = *task_->manifest;
  TEXTMILL_RETURN_IF_ERROR(At(folder, CheckPreparedWith(manifest, tokenizer, cleaner, options_)));
  TEXTMILL_RETURN_IF_ERROR(FollowFolder(manifest, options_));
  task_->folder = folder;
  task_->form = RowForm(options_.rows, manifest.tokenizer);
  task_->labels = manifest.labels;
  TEXTMILL_RETURN_IF_ERROR(task_->form.Check(options_.encode));
  TEXTMILL_ASSIGN_OR_RETURN(task_->layout, LayoutOf(options_.rows));

  const bool has_sides = !manifest.rows.contains(Split::kAll);
  TEXTMILL_ASSIGN_OR_RETURN(split_, ChooseSplit(options_.split, has_sides || rule_.test_size));
  TEXTMILL_ASSIGN_OR_RETURN(
      task_->store,
      OpenPreparedRows(folder, manifest, has_sides ? split_ : Split::kAll, task_->layout));
  if (manifest.checksums) {
    hash_.emplace();
    for (const auto& [file, checksums] : *manifest.checksums) hash_->Add(checksums);
  }
  // Scattered rows would cost a system call each, for each array.
  if (rule_.needs_all_rows() || options_.batching.group_by_length) {
    for (auto& [name, array] : task_->store->arrays()) {
      TEXTMILL_RETURN_IF_ERROR(array.bytes() <= kLargestArrayLoaded ? array.Load() : array.Map());
    }
  }
  return Select(has_sides ? Split::kAll : split_, {});
}

absl::Status TextSupplier::OpenDataset(const Dataset& dataset, const Tokenizer& tokenizer,
                                       const std::optional<Cleaner>& cleaner,
                                       const Monitor& monitor) {
  TEXTMILL_RETURN_IF_ERROR(ApplyPreset(options_));
  TEXTMILL_RETURN_IF_ERROR(ChoosePresetColumns(dataset, options_.rows, monitor));
  TEXTMILL_ASSIGN_OR_RETURN(split_, ChooseSplit(options_.split, rule_.test_size.has_value()));
  TEXTMILL_ASSIGN_OR_RETURN(Labeler labeler, Labeler::Create(options_.rows.labels));
  const BatchingOptions& batching = options_.batching;
  if (batching.needs_lengths() && options_.encode.sampling > 0) {
    return InvalidArgument(
        "with \"sampling\" a row's length is not known ahead, so batches cannot go by "
        "\"max_batch_tokens\" or \"group_by_length\"");
  }
  const bool is_arrow = !dataset.rereadable() && dataset.paths().empty();
  const bool stores_rows = options_.store || rule_.needs_all_rows() || batching.needs_lengths() ||
                           batching.world_size > 1 || batching.drop_last ||
                           (is_arrow && !options_.stream_arrow) ||
                           (labeler.learning() && !dataset.rereadable());
  const Stage stage =
      stores_rows && options_.encode.sampling > 0 ? Stage::kCleaned : Stage::kTokenized;
  TEXTMILL_ASSIGN_OR_RETURN(task_->encoder, RowEncoder::Create(tokenizer, cleaner, options_.rows,
                                                               options_.encode, stage));
  task_->form = task_->encoder->form();
  task_->layout = task_->encoder->layout();
  if (!stores_rows) return OpenStream(dataset, std::move(labeler), monitor);

  TEXTMILL_ASSIGN_OR_RETURN(
      task_->store, RowStore::Temporary(task_->layout, kLargestArrayInMemory, TemporaryFolder()));
  for (auto& [name, array] : task_->store->arrays()) {
    if (array.dtype() == DType::kInt32) array.Narrow();  // Most vocabularies fit in 16 bits.
  }
  TEXTMILL_ASSIGN_OR_RETURN(
      IngestResult read, Ingest(
                             dataset, options_.rows, rule_, *task_->encoder, monitor, *task_->store,
                             [] {}, &hash_.emplace()));
  task_->labels = std::move(read.labels);
  task_->counters = std::move(read.counters);
  first_bad_rows_ = std::move(read.first_bad_rows);
  return Select(split_, std::move(read.sample));
}

absl::Status TextSupplier::OpenStream(const Dataset& dataset, Labeler labeler,
                                      const Monitor& monitor) {
  if (labeler.learning()) {
    TEXTMILL_ASSIGN_OR_RETURN(ScanResult scan, Scan(dataset, options_.rows, std::move(labeler),
                                                    rule_.first_rows(), monitor, &hash_.emplace()));
    labeler = std::move(scan.labeler);
    supply_.rows = scan.rows;
    first_bad_rows_ = std::move(scan.first_bad_rows);
  } else if (dataset.rereadable()) {
    // A missing column should show now, not when training starts.
    TEXTMILL_RETURN_IF_ERROR(RowSource::Open(dataset, options_.rows, labeler).status());
  }
  task_->labels = labeler.space();
  supply_.open_stream = [task = task_, dataset, labeler = std::move(labeler), rows = options_.rows,
                         rule = rule_, batch_size = options_.batching.most_rows()](
                            int64_t epoch,
                            int64_t first_batch) -> absl::StatusOr<std::unique_ptr<Steps>> {
    TEXTMILL_ASSIGN_OR_RETURN(RowSource source,
                              RowSource::Open(dataset, rows, labeler, rule.first_rows()));
    return std::make_unique<StreamSteps>(std::move(source), task->encoder->ForEpoch(epoch),
                                         batch_size, first_batch, [task](const Batch& stored) {
                                           return CollateRows(stored, task->form, task->encode,
                                                              task->labels);
                                         });
  };
  return absl::OkStatus();
}

absl::Status TextSupplier::Select(Split split, std::vector<RowNumber> sample) {
  RowOrder first{std::min(task_->rows(), rule_.first_rows().first_rows)};
  if (rule_.test_size || rule_.samples_at_random() ||
      (rule_.shuffle && !Ordering::GoByBlocks(first.size, order()))) {
    TEXTMILL_ASSIGN_OR_RETURN(Selection selection,
                              SelectRows(*task_->store, task_->labels, rule_, std::move(sample)));
    small_classes_ = std::move(selection.small_classes);
    std::vector<RowNumber>& chosen =
        std::ranges::find(selection.parts, split, &Selection::Part::split)->rows;
    if (Ordering::GoByBlocks(std::ssize(chosen), order())) PutInFileOrder(chosen, task_->rows());
    // Other labels give another split of the same texts.
    if (rule_.test_size && hash_) hash_->Add(chosen);
    first = RowOrder::Of(std::move(chosen));
  }
  supply_.rows = first.size;
  supply_.task = task_;
  TEXTMILL_ASSIGN_OR_RETURN(supply_.ordering, Ordering::StartingWith(std::move(first), order()));
  return absl::OkStatus();
}

Supply TextSupplier::Finish() && {
  task_->encode = options_.encode;
  supply_.order = order();
  supply_.batching = options_.batching;
  if (!supply_.batching.token_limit) {
    supply_.batching.token_limit =
        options_.encode.padding == Padding::kNone ? TokenLimit::kSum : TokenLimit::kPadded;
  }
  if (hash_) supply_.fingerprint = hash_->Text();
  supply_.classes = task_->labels.classes;

  JsonWriter choice;
  choice.BeginObject().Member("split", NameOf(split_)).Member("test_size", rule_.test_size);
  choice.Member("num_samples", rule_.num_samples).Member("at_random", rule_.pick == Pick::kRandom);
  if (options_.batching.needs_lengths()) {
    choice.Member("max_length", options_.encode.max_length);
    choice.Member("pad_to_multiple_of", options_.encode.pad_to_multiple_of);
  }
  supply_.choice = choice.EndObject().Finish();

  std::optional<std::string> label_type;
  if (task_->labels.type) label_type = NameOf(*task_->labels.type);
  JsonWriter info;
  info.BeginObject().Member("label_type", label_type).Member("classes", supply_.classes);
  info.Member("small_classes", small_classes_).Member("first_bad_rows", first_bad_rows_);
  supply_.info = info.EndObject().Finish();
  return std::move(supply_);
}

}  // namespace

absl::StatusOr<Supply> SupplyTexts(const Dataset& dataset,
                                   const std::optional<Tokenizer>& tokenizer,
                                   const std::optional<Cleaner>& cleaner,
                                   const LoaderOptions& options, const Monitor& monitor) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  TEXTMILL_RETURN_IF_ERROR(CheckStorable(options.encode));
  // A shuffled train loader and an unshuffled test loader must agree on the split.
  SelectionOptions selection = options.selection;
  if (selection.test_size && !selection.pick) selection.pick = Pick::kRandom;
  TEXTMILL_ASSIGN_OR_RETURN(const SelectionRule rule, SelectionRule::From(selection));
  TextSupplier supplier(options, rule);
  if (IsFolder(dataset)) {
    TEXTMILL_RETURN_IF_ERROR(supplier.OpenFolder(dataset.paths()[0], tokenizer, cleaner));
  } else if (tokenizer) {
    TEXTMILL_RETURN_IF_ERROR(supplier.OpenDataset(dataset, *tokenizer, cleaner, monitor));
  } else {
    return InvalidArgument("a loader needs a tokenizer, unless it reads one prepared folder");
  }
  return std::move(supplier).Finish();
}

}  // namespace textmill
