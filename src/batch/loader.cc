#include "textmill/loader.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "batch/collate_rows.h"
#include "batch/ingest.h"
#include "batch/prepared_folder.h"
#include "batch/preset.h"
#include "batch/shuffle_chain.h"
#include "batch/stored_epoch.h"
#include "batch/stream_epoch.h"
#include "core/json_writer.h"
#include "core/status.h"

namespace textmill {
namespace {

// A larger array stays in a file.
constexpr int64_t kLargestArrayInMemory = int64_t{128} << 20;

std::string TemporaryFolder() {
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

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

}  // namespace

// Either streams its rows, or has them all in a store and a sampler for their order.
struct Loader::Impl {
  struct Stream {
    Dataset dataset;
    Labeler labeler;
  };

  absl::Status OpenFolder(const std::optional<Tokenizer>& tokenizer,
                          const std::optional<Cleaner>& cleaner);
  absl::Status OpenDataset(const Dataset& dataset, const Tokenizer& tokenizer,
                           const std::optional<Cleaner>& cleaner, const Monitor& monitor);
  absl::Status Select(Split split, std::vector<RowNumber> sample);
  absl::StatusOr<Batch> Fetch(std::span<const RowRange> ranges, int64_t epoch) const;
  absl::StatusOr<Sampler> SamplerOf(int64_t epoch) const;

  LoaderOptions options;
  SelectionRule rule;
  Layout layout;
  RowForm form;
  LabelSpace labels;
  std::optional<int64_t> rows;
  Strings small_classes;
  Strings first_bad_rows;

  std::optional<RowEncoder> encoder;  // Unless the rows are a folder's.
  std::optional<Stream> stream;

  std::optional<RowStore> store;
  std::optional<Sampler> sampler;
  std::unique_ptr<ShuffleChain> chain;
  Batch counters;
  std::string folder;
  std::optional<Manifest> manifest;
};

absl::Status Loader::Impl::OpenFolder(const std::optional<Tokenizer>& tokenizer,
                                      const std::optional<Cleaner>& cleaner) {
  absl::StatusOr<Manifest> found = Manifest::Read(folder);
  if (absl::IsNotFound(found.status())) {
    return At(folder, InvalidArgument("the folder has no ", kManifestFile,
                                      "; to read the files in it, give a pattern such as *.csv"));
  }
  TEXTMILL_ASSIGN_OR_RETURN(manifest, std::move(found));
  TEXTMILL_RETURN_IF_ERROR(At(folder, CheckPreparedWith(*manifest, tokenizer, cleaner, options)));
  TEXTMILL_RETURN_IF_ERROR(FollowFolder(*manifest, options));
  form = RowForm(options.rows, manifest->tokenizer);
  labels = manifest->labels;
  TEXTMILL_RETURN_IF_ERROR(form.Check(options.encode));
  TEXTMILL_ASSIGN_OR_RETURN(layout, LayoutOf(options.rows));

  const bool has_sides = !manifest->rows.contains(Split::kAll);
  TEXTMILL_ASSIGN_OR_RETURN(const Split split,
                            ChooseSplit(options.split, has_sides || rule.test_size));
  TEXTMILL_ASSIGN_OR_RETURN(
      store, OpenPreparedRows(folder, *manifest, has_sides ? split : Split::kAll, layout));
  // Scattered rows would cost a system call each, for each array.
  for (auto& [name, array] : store->arrays()) {
    if (rule.needs_all_rows() && array.bytes() <= kLargestArrayInMemory) {
      TEXTMILL_RETURN_IF_ERROR(array.Load());
    }
  }
  return Select(has_sides ? Split::kAll : split, {});
}

absl::Status Loader::Impl::OpenDataset(const Dataset& dataset, const Tokenizer& tokenizer,
                                       const std::optional<Cleaner>& cleaner,
                                       const Monitor& monitor) {
  TEXTMILL_RETURN_IF_ERROR(ApplyPreset(options));
  TEXTMILL_RETURN_IF_ERROR(ChoosePresetColumns(dataset, options.rows, monitor));
  TEXTMILL_ASSIGN_OR_RETURN(const Split split,
                            ChooseSplit(options.split, rule.test_size.has_value()));
  TEXTMILL_ASSIGN_OR_RETURN(Labeler labeler, Labeler::Create(options.rows.labels));
  const bool is_arrow = !dataset.rereadable() && dataset.paths().empty();
  const bool stores_rows = rule.needs_all_rows() || (is_arrow && !options.stream_arrow) ||
                           (labeler.learning() && !dataset.rereadable());
  const Stage stage =
      stores_rows && options.encode.sampling > 0 ? Stage::kCleaned : Stage::kTokenized;
  TEXTMILL_ASSIGN_OR_RETURN(
      encoder, RowEncoder::Create(tokenizer, cleaner, options.rows, options.encode, stage));
  form = encoder->form();
  layout = encoder->layout();

  if (stores_rows) {
    TEXTMILL_ASSIGN_OR_RETURN(
        store, RowStore::Temporary(layout, kLargestArrayInMemory, TemporaryFolder()));
    TEXTMILL_ASSIGN_OR_RETURN(
        IngestResult read, Ingest(dataset, options.rows, rule, *encoder, monitor, *store, [] {}));
    labels = std::move(read.labels);
    counters = std::move(read.counters);
    first_bad_rows = std::move(read.first_bad_rows);
    return Select(split, std::move(read.sample));
  }

  if (labeler.learning()) {
    TEXTMILL_ASSIGN_OR_RETURN(ScanResult scan, Scan(dataset, options.rows, std::move(labeler),
                                                    rule.first_rows(), monitor));
    labeler = std::move(scan.labeler);
    rows = scan.rows;
    first_bad_rows = std::move(scan.first_bad_rows);
  } else if (dataset.rereadable()) {
    // A missing column should show now, not when training starts.
    TEXTMILL_RETURN_IF_ERROR(RowSource::Open(dataset, options.rows, labeler).status());
  }
  labels = labeler.space();
  stream = {dataset, std::move(labeler)};
  return absl::OkStatus();
}

absl::Status Loader::Impl::Select(Split split, std::vector<RowNumber> sample) {
  if (rule.needs_all_rows()) {
    TEXTMILL_ASSIGN_OR_RETURN(Selection selection,
                              SelectRows(*store, labels, rule, std::move(sample)));
    small_classes = std::move(selection.small_classes);
    std::vector<RowNumber>& order =
        std::ranges::find(selection.parts, split, &Selection::Part::split)->rows;
    if (rule.shuffle && options.chain_shuffles) {
      sampler.emplace(order.size(), options.batch_size);
      chain = std::make_unique<ShuffleChain>(std::move(order), rule.seed);
    } else {
      sampler.emplace(std::move(order), options.batch_size,
                      rule.shuffle ? std::optional(rule.seed) : std::nullopt);
    }
  } else {
    sampler.emplace(std::min(store->rows(), rule.first_rows().first_rows), options.batch_size);
  }
  rows = sampler->rows();
  return absl::OkStatus();
}

absl::StatusOr<Sampler> Loader::Impl::SamplerOf(int64_t epoch) const {
  if (chain == nullptr) return sampler->ForEpoch(epoch);
  if (epoch > ShuffleChain::kLastEpoch) {
    return absl::OutOfRangeError(
        Concat("with \"chain_shuffles\" the last epoch is ", ShuffleChain::kLastEpoch));
  }
  return Sampler(chain->OrderOf(epoch), options.batch_size, std::nullopt);
}

absl::StatusOr<Batch> Loader::Impl::Fetch(std::span<const RowRange> ranges, int64_t epoch) const {
  absl::StatusOr<Batch> stored = store->Read(layout, ranges);
  const absl::Status status =
      stored.ok() && manifest ? CheckPreparedRows(*stored, *manifest, form) : stored.status();
  if (manifest && absl::IsDataLoss(status)) return At(folder + " is damaged", status);
  TEXTMILL_RETURN_IF_ERROR(status);
  if (encoder && encoder->stage() == Stage::kCleaned) {
    TEXTMILL_ASSIGN_OR_RETURN(stored, encoder->ForEpoch(epoch).Tokenize(*stored));
  }
  return CollateRows(*stored, form, options.encode, labels);
}

absl::StatusOr<Loader> Loader::Create(const Dataset& dataset,
                                      const std::optional<Tokenizer>& tokenizer,
                                      const std::optional<Cleaner>& cleaner,
                                      const LoaderOptions& options, const Monitor& monitor) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  TEXTMILL_RETURN_IF_ERROR(CheckStorable(options.encode));
  auto impl = std::make_shared<Impl>();
  impl->options = options;
  // A shuffled train loader and an unshuffled test loader must agree on the split.
  SelectionOptions selection = options.selection;
  if (selection.test_size && !selection.pick) selection.pick = Pick::kRandom;
  TEXTMILL_ASSIGN_OR_RETURN(impl->rule, SelectionRule::From(selection));
  if (IsFolder(dataset)) {
    impl->folder = dataset.paths()[0];
    TEXTMILL_RETURN_IF_ERROR(impl->OpenFolder(tokenizer, cleaner));
  } else if (tokenizer) {
    TEXTMILL_RETURN_IF_ERROR(impl->OpenDataset(dataset, *tokenizer, cleaner, monitor));
  } else {
    return InvalidArgument("a loader needs a tokenizer, unless it reads one prepared folder");
  }
  return Loader(std::move(impl));
}

absl::StatusOr<std::unique_ptr<Epoch>> Loader::Start(int64_t epoch) const {
  if (epoch < 0) return InvalidArgument("epochs count from 0, so there is none numbered ", epoch);
  if (impl_->sampler) {
    TEXTMILL_ASSIGN_OR_RETURN(Sampler sampler, impl_->SamplerOf(epoch));
    return std::make_unique<StoredEpoch>(
        std::move(sampler),
        [impl = impl_, epoch](std::span<const RowRange> rows) { return impl->Fetch(rows, epoch); },
        impl_->counters);
  }
  const Impl::Stream& stream = *impl_->stream;
  TEXTMILL_ASSIGN_OR_RETURN(RowSource source,
                            RowSource::Open(stream.dataset, impl_->options.rows, stream.labeler,
                                            impl_->rule.first_rows()));
  return std::make_unique<StreamEpoch>(
      std::move(source), impl_->encoder->ForEpoch(epoch), impl_->options.batch_size,
      [impl = impl_](const Batch& rows) {
        return CollateRows(rows, impl->form, impl->options.encode, impl->labels);
      });
}

const Strings& Loader::classes() const { return impl_->labels.classes; }

std::string Loader::InfoJson() const {
  std::optional<size_t> batches;
  if (impl_->rows) batches = Sampler(*impl_->rows, impl_->options.batch_size).batches();
  std::optional<std::string> label_type;
  if (impl_->labels.type) label_type = NameOf(*impl_->labels.type);
  JsonWriter json;
  json.BeginObject().Member("rows", impl_->rows).Member("batches", batches);
  json.Member("label_type", label_type);
  json.Member("classes", classes()).Member("small_classes", impl_->small_classes);
  return json.Member("first_bad_rows", impl_->first_bad_rows).EndObject().Finish();
}

}  // namespace textmill
