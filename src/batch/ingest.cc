#include "batch/ingest.h"

#include <algorithm>
#include <utility>

#include "batch/pipeline.h"
#include "core/status.h"

namespace textmill {
namespace {

// Returns the filter that lets only `sample` pass, and renumbers it as the rows will then be
// stored.
RowFilter KeepOnly(std::vector<RowNumber>& sample, int64_t rows) {
  RowFilter filter{.wanted = std::vector<bool>(rows)};
  for (const RowNumber row : sample) filter.wanted[row] = true;
  std::vector<RowNumber> stored_as(rows);
  for (int64_t row = 1; row < rows; ++row) {
    stored_as[row] = stored_as[row - 1] + (filter.wanted[row - 1] ? 1 : 0);
  }
  for (RowNumber& row : sample) row = stored_as[row];
  return filter;
}

absl::Status Renumber(std::span<const int64_t> new_ids, StoredArray& labels) {
  if (std::ranges::is_sorted(new_ids)) return absl::OkStatus();
  return ForEachStretch(labels, [&](int64_t first, std::span<int64_t> ids) {
    for (int64_t& id : ids) id = id == kIgnoredLabel ? id : new_ids[id];
    return labels.Write(first, ids.data(), static_cast<int64_t>(ids.size()));
  });
}

}  // namespace

absl::StatusOr<ScanResult> Scan(const Dataset& dataset, const RowOptions& options, Labeler labeler,
                                RowFilter filter, const Monitor& monitor, RowsHash* hash) {
  TEXTMILL_ASSIGN_OR_RETURN(
      RowSource source, RowSource::Open(dataset, options, std::move(labeler), std::move(filter)));
  source.HashInto(hash);
  for (bool more = true; more;) {
    TEXTMILL_RETURN_IF_ERROR(Report(monitor, source.progress()));
    TEXTMILL_ASSIGN_OR_RETURN(const std::optional<RawRows> rows, source.Next());
    more = rows.has_value();
  }
  source.labeler().Finish();
  return ScanResult{std::move(source.labeler()), source.rows(), source.first_bad_rows()};
}

absl::StatusOr<IngestResult> Ingest(const Dataset& dataset, const RowOptions& options,
                                    const SelectionRule& rule, const RowEncoder& encoder,
                                    const Monitor& monitor, RowStore& store,
                                    absl::FunctionRef<void()> after_write, RowsHash* hash) {
  TEXTMILL_ASSIGN_OR_RETURN(Labeler labeler, Labeler::Create(options.labels));
  IngestResult result;
  RowFilter filter = rule.first_rows();
  // Reading twice costs less than tokenizing and storing the rows that the sample leaves out.
  if (rule.samples_at_random() && dataset.rereadable()) {
    TEXTMILL_ASSIGN_OR_RETURN(const ScanResult scan, Scan(dataset, options, labeler, {}, monitor));
    TEXTMILL_ASSIGN_OR_RETURN(result.sample, DrawSample(scan.rows, rule));
    filter = KeepOnly(result.sample, scan.rows);
  }

  TEXTMILL_ASSIGN_OR_RETURN(
      RowSource source, RowSource::Open(dataset, options, std::move(labeler), std::move(filter)));
  source.HashInto(hash);
  const auto append = [&](const Batch& rows) {
    AddCounters(rows, result.counters);
    TEXTMILL_RETURN_IF_ERROR(store.Append(encoder.layout(), rows));
    after_write();
    return absl::OkStatus();
  };
  TEXTMILL_RETURN_IF_ERROR(encoder.Run(source, monitor, append).status());
  if (store.rows() < std::ssize(result.sample)) {
    return absl::DataLossError("the dataset lost rows while it was being read");
  }

  const std::vector<int64_t> new_ids = source.labeler().Finish();
  if (!new_ids.empty()) TEXTMILL_RETURN_IF_ERROR(Renumber(new_ids, store.array(kLabels)));
  result.labels = source.labeler().space();
  result.first_bad_rows = source.first_bad_rows();
  result.progress = source.progress();
  return result;
}

}  // namespace textmill
