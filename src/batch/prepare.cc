#include "textmill/prepare.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <set>
#include <utility>

#include "batch/collate_rows.h"
#include "batch/ingest.h"
#include "batch/manifest.h"
#include "batch/pipeline.h"
#include "batch/preset.h"
#include "batch/reorder.h"
#include "batch/split_writer.h"
#include "batch/staged_folder.h"
#include "core/status.h"

namespace textmill {
namespace {

namespace fs = std::filesystem;

// The paths, below a prepared folder, of all that Prepare() put there.
absl::StatusOr<std::set<std::string>> OwnPaths(const std::string& folder) {
  TEXTMILL_ASSIGN_OR_RETURN(const Manifest manifest, Manifest::Read(folder));
  TEXTMILL_ASSIGN_OR_RETURN(const Layout layout, LayoutOf(manifest.options.rows));
  std::set<std::string> paths = {kManifestFile};
  for (const auto& [split, rows] : manifest.rows) {
    paths.emplace(NameOf(split));
    for (const FieldSpec& array : ArraysOf(layout)) {
      paths.insert(PathOfArray(split, array.name));
    }
  }
  return paths;
}

absl::Status MayReplace(const std::string& folder, const Dataset& dataset) {
  const auto refusal = [&](std::string_view why) {
    return At(folder, absl::AlreadyExistsError(Concat("the folder is left alone, since ", why)));
  };
  const absl::StatusOr<std::set<std::string>> own = OwnPaths(folder);
  if (absl::IsNotFound(own.status()))
    return refusal("it is not empty and textmill did not make it");
  if (!own.ok()) return refusal(Concat("its manifest is unusable: ", MessageOf(own.status())));
  TEXTMILL_ASSIGN_OR_RETURN(Strings unchecked, ListFolder(folder));
  while (!unchecked.empty()) {
    const std::string name = std::move(unchecked.back());
    unchecked.pop_back();
    const fs::path entry = Concat(folder, '/', name);
    std::error_code unknown;
    const bool input = std::ranges::any_of(dataset.paths(), [&](const std::string& path) {
      return fs::equivalent(path, entry, unknown);
    });
    if (input || !own->contains(name)) {
      return refusal(Concat("it holds ", Quote(name),
                            input ? ", which is an input" : ", which textmill did not make"));
    }
    if (!fs::is_directory(fs::symlink_status(entry, unknown))) continue;
    TEXTMILL_ASSIGN_OR_RETURN(const Strings inside, ListFolder(entry));
    for (const std::string& inner : inside) unchecked.push_back(Concat(name, '/', inner));
  }
  return absl::OkStatus();
}

// One run of Prepare(), from the checked options to the filled folder.
struct Job {
  absl::Status WriteInFileOrder() {
    TEXTMILL_ASSIGN_OR_RETURN(SplitWriter writer, SplitWriter::Create(folder, Split::kAll, layout));
    TEXTMILL_ASSIGN_OR_RETURN(read, Ingest(dataset, options.rows, rule, encoder, monitor,
                                           writer.store(), [&] { writer.KeepDiskBusy(); }));
    return Finish(writer);
  }

  absl::Status WriteSelection() {
    TEXTMILL_ASSIGN_OR_RETURN(RowStore spool, RowStore::Temporary(layout, 0, folder));
    TEXTMILL_ASSIGN_OR_RETURN(read,
                              Ingest(dataset, options.rows, rule, encoder, monitor, spool, [] {}));
    TEXTMILL_ASSIGN_OR_RETURN(Selection selection,
                              SelectRows(spool, read.labels, rule, std::move(read.sample)));
    summary.small_classes = std::move(selection.small_classes);
    std::vector<Split> splits(selection.parts.size());
    std::ranges::transform(selection.parts, splits.begin(), &Selection::Part::split);
    const auto check = [&] { return Report(monitor, read.progress); };
    TEXTMILL_ASSIGN_OR_RETURN(
        const Reorderer reorderer,
        Reorderer::Create(spool, layout, std::move(selection.parts), encoder.threads(), check));
    const auto cut = [&](const Batch& rows) {
      return CutRows(rows, encoder.form(), options.encode);
    };
    for (size_t part = 0; part < splits.size(); ++part) {
      TEXTMILL_ASSIGN_OR_RETURN(SplitWriter writer,
                                SplitWriter::Create(folder, splits[part], layout));
      TEXTMILL_RETURN_IF_ERROR(reorderer.Read(part, check, cut, [&](const Batch& rows) {
        AddCounters(rows, read.counters);
        writer.KeepDiskBusy();
        return writer.store().Append(layout, rows);
      }));
      TEXTMILL_RETURN_IF_ERROR(Finish(writer));
    }
    return absl::OkStatus();
  }

  absl::Status Finish(const SplitWriter& writer) {
    TEXTMILL_ASSIGN_OR_RETURN(SplitSummary split, writer.Finish(read.labels, checksums));
    summary.rows += split.rows;
    summary.tokens += split.tokens;
    summary.rows_by_class.resize(split.rows_by_class.size());
    std::ranges::transform(summary.rows_by_class, split.rows_by_class,
                           summary.rows_by_class.begin(), std::plus());
    summary.splits.push_back(std::move(split));
    return absl::OkStatus();
  }

  absl::Status Run() {
    TEXTMILL_RETURN_IF_ERROR(rule.needs_all_rows() ? WriteSelection() : WriteInFileOrder());
    summary.classes = read.labels.classes;
    summary.first_bad_rows = read.first_bad_rows;
    summary.unknown_tokens = read.counters.counter("unknown_tokens");
    summary.rows_cut = read.counters.counter(kRowsCut);
    summary.rows_skipped = read.counters.counter(kRowsSkipped);
    summary.rows_flagged = read.counters.counter(kRowsFlagged);
    summary.rows_repaired = read.counters.counter(kRowsRepaired);
    summary.rows_emptied = read.counters.counter(kRowsEmptied);
    return absl::OkStatus();
  }

  const Dataset& dataset;
  const PrepareOptions& options;
  const Monitor& monitor;
  SelectionRule rule;
  const RowEncoder& encoder;
  const Layout& layout;
  std::string folder;
  IngestResult read;
  PrepareSummary summary;
  ChecksumsByFile checksums;
};

}  // namespace

absl::StatusOr<PrepareSummary> Prepare(const Dataset& dataset, const Tokenizer& tokenizer,
                                       const std::optional<Cleaner>& cleaner,
                                       const std::string& out, const PrepareOptions& options,
                                       const Monitor& monitor) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  TEXTMILL_RETURN_IF_ERROR(CheckStorable(options.encode));
  if (options.encode.sampling != 0) {
    return InvalidArgument("a prepared folder has fixed ids, so it cannot have \"sampling\"");
  }
  Manifest manifest{.options = options, .fingerprint = tokenizer.Fingerprint()};
  if (cleaner) manifest.cleaner = cleaner->options();
  RowOptions& rows = manifest.options.rows;
  TEXTMILL_RETURN_IF_ERROR(ApplyPreset(manifest.options));
  TEXTMILL_RETURN_IF_ERROR(ChoosePresetColumns(dataset, rows, monitor));
  manifest.options.encode = AsStored(manifest.options.encode);
  TEXTMILL_ASSIGN_OR_RETURN(const SelectionRule rule, SelectionRule::From(options.selection));
  TEXTMILL_ASSIGN_OR_RETURN(
      const RowEncoder encoder,
      RowEncoder::Create(tokenizer, cleaner, rows, manifest.options.encode,
                         rule.needs_all_rows() ? Stage::kTokenized : Stage::kCut));
  rows.pairs.layout = encoder.form().layout();
  manifest.tokenizer = encoder.form().info();

  StagedFolder staged([&](const std::string& folder) { return MayReplace(folder, dataset); });
  TEXTMILL_RETURN_IF_ERROR(staged.Open(out));
  Job job{dataset, manifest.options, monitor, rule, encoder, encoder.layout(), staged.path()};
  TEXTMILL_RETURN_IF_ERROR(job.Run());
  manifest.labels = job.read.labels;
  manifest.checksums = std::move(job.checksums);
  TEXTMILL_RETURN_IF_ERROR(manifest.Write(staged.path(), job.summary));
  TEXTMILL_RETURN_IF_ERROR(Report(monitor, job.read.progress));
  TEXTMILL_RETURN_IF_ERROR(staged.Commit());
  return std::move(job.summary);
}

}  // namespace textmill
