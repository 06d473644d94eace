#include "profile/findings/length_counts.h"

#include <algorithm>
#include <span>

#include "core/status.h"
#include "profile/findings/finding.h"
#include "profile/percentiles.h"

namespace textmill::findings {
namespace {

using LengthRuns = std::span<const std::pair<int64_t, int64_t>>;

// Of the row at `rank` in sorted order, or of the last.
int64_t LengthAt(LengthRuns runs, int64_t rank) {
  for (const auto& [length, count] : runs) {
    rank -= count;
    if (rank < 0) return length;
  }
  return runs.back().first;
}

// The last bin takes in the longest rows, so that a few of them do not squeeze all the others.
void WriteLengthHistogram(JsonWriter& json, LengthRuns runs, int64_t rows) {
  constexpr int64_t kMostBins = 24;
  const int64_t low = runs.front().first;
  const int64_t span = LengthAt(runs, rows - 1 - rows / 200) - low + 1;
  const int64_t width = (span + kMostBins - 1) / kMostBins;
  const int64_t bins = (span + width - 1) / width;
  std::vector<int64_t> counts(bins);
  for (const auto& [length, count] : runs) {
    counts[std::min((length - low) / width, bins - 1)] += count;
  }
  json.Key("histogram").BeginObject().Key("edges").BeginArray();
  for (int64_t bin = 0; bin < bins; ++bin) json.Value(low + bin * width);
  json.Value(runs.back().first).EndArray().Member("counts", counts).EndObject();
}

}  // namespace

std::vector<std::pair<int64_t, int64_t>> LengthCounts::Runs() const {
  std::vector<std::pair<int64_t, int64_t>> runs;
  for (int64_t length = 0; length < kCommonLengths; ++length) {
    if (common_[length] != 0) runs.emplace_back(length, common_[length]);
  }
  runs.insert(runs.end(), rare_.begin(), rare_.end());
  return runs;
}

int64_t LengthCounts::CellsWhenSorted(int64_t batch_size, int64_t max_length) const {
  int64_t cells = 0;
  int64_t seen = 0;
  int64_t batched = 0;
  for (const auto& [length, count] : Runs()) {
    seen += count;
    // The batches that end among these rows are as wide as they are.
    const int64_t end = seen == rows_ ? seen : seen - seen % batch_size;
    cells += (end - std::exchange(batched, end)) * std::min(length, max_length);
  }
  return cells;
}

void LengthCounts::Write(JsonWriter& json) const {
  const auto runs = Runs();
  if (runs.empty()) return;
  json.Member("min", runs.front().first).Member("max", runs.back().first);
  json.Member("mean", RatioOrZero(sum_, rows_)).Key("percentiles").BeginObject();
  for (const int64_t thousandths : kThousandths) {
    const int64_t place = thousandths * (rows_ - 1);
    const int64_t below = LengthAt(runs, place / 1000);
    const int64_t step = LengthAt(runs, place / 1000 + 1) - below;
    json.Member(PercentileKey(thousandths),
                RatioOrZero(below * 1000 + step * (place % 1000), 1000));
  }
  WriteLengthHistogram(json.EndObject(), runs, rows_);
}

}  // namespace textmill::findings
