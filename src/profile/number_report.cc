#include "profile/number_report.h"

#include <algorithm>
#include <cmath>

#include "core/json_writer.h"
#include "core/status.h"
#include "profile/percentiles.h"

namespace textmill::tally {
namespace {

constexpr int kMostBins = 20;

void WriteInteger(Int128 value, JsonWriter& json) {
  value < 0 ? json.Value(static_cast<int64_t>(value)) : json.Value(static_cast<uint64_t>(value));
}

// Equal bins. For integers they have a whole width, and the last edge is past the largest.
std::vector<double> BinEdges(const NumberTally& numbers) {
  std::vector<double> edges = {numbers.min()};
  if (numbers.has_floats()) {
    for (int i = 1; i <= kMostBins; ++i) {
      edges.push_back(std::lerp(numbers.min(), numbers.max(), i / double{kMostBins}));
    }
  } else {
    const Int128 width = (numbers.integer_max() - numbers.integer_min()) / kMostBins + 1;
    for (Int128 edge = numbers.integer_min(); edge <= numbers.integer_max();) {
      edge += width;
      edges.push_back(static_cast<double>(edge));
    }
  }
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  if (edges.size() == 1) edges.push_back(edges[0]);
  return edges;
}

// The point that lies `thousandths` of the way from `low` to `high`.
double Between(double low, double high, uint64_t thousandths) {
  const auto part = static_cast<double>(thousandths);
  const double value = low + (high - low) * part / 1000;
  return std::clamp(std::isfinite(value) ? value : std::lerp(low, high, part / 1000), low, high);
}

// Values too small to be normal doubles count as 0.
double RelativeWidth(NumberTally::Bounds bounds) {
  const double size = std::max(std::abs(bounds.low), std::abs(bounds.high));
  return std::isnormal(size) ? (bounds.high - bounds.low) / size : 0;
}

void WriteMoments(const NumberTally& numbers, JsonWriter& json) {
  if (numbers.has_floats()) {
    json.Key("min").Float(numbers.min());
    json.Key("max").Float(numbers.max());
  } else {
    WriteInteger(numbers.integer_min(), json.Key("min"));
    WriteInteger(numbers.integer_max(), json.Key("max"));
  }
  json.Key("mean").Float(numbers.moments().Mean(numbers.finite()));
  const Moments::Spread spread = numbers.finite() > 1 ? numbers.moments().SpreadOf(numbers.finite())
                                                      : Moments::Spread{NAN, NAN};
  json.Key("stdev").Float(spread.stdev);
  json.Key("variance").Float(spread.variance);
}

bool LargestIsHalfOfSum(const NumberTally& numbers) {
  if (numbers.finite() < 4 || numbers.min() < 0) return false;
  const double sum =
      numbers.moments().Mean(numbers.finite()) * static_cast<double>(numbers.finite());
  return std::abs(sum / 2 - numbers.max()) < 1e-12 * numbers.max();
}

}  // namespace

NumberReport NumberReport::Of(const NumberTally& numbers, bool with_histogram) {
  const uint64_t last = numbers.finite() - 1;
  const auto rank_below = [&](uint64_t thousandths) {
    return static_cast<uint64_t>(Uint128{thousandths} * last / 1000);
  };
  std::vector<uint64_t> ranks;
  for (const uint64_t thousandths : kThousandths) {
    ranks.insert(ranks.end(),
                 {rank_below(thousandths), std::min(rank_below(thousandths) + 1, last)});
  }
  const bool halves_sum = LargestIsHalfOfSum(numbers);
  if (halves_sum) ranks.push_back(last - 3);
  std::ranges::sort(ranks);
  const std::vector<double> edges = with_histogram ? BinEdges(numbers) : std::vector<double>(1);
  const NumberTally::Distribution found =
      numbers.Distribute(ranks, std::span(edges).first(edges.size() - 1));
  const auto at = [&](uint64_t rank) {
    return found.at_ranks[std::ranges::lower_bound(ranks, std::min(rank, last)) - ranks.begin()];
  };

  NumberReport report;
  report.has_total = halves_sum && at(last - 3).low > 0;
  JsonWriter json;
  WriteMoments(numbers, json.BeginObject());
  json.Key("percentiles").BeginObject();
  for (const uint64_t thousandths : kThousandths) {
    const NumberTally::Bounds below = at(rank_below(thousandths));
    const NumberTally::Bounds above = at(rank_below(thousandths) + 1);
    const uint64_t part = thousandths * (last % 1000) % 1000;
    json.Key(PercentileKey(thousandths)).Float(Between(below.low, above.low, part));
    report.percentile_error =
        std::max({report.percentile_error, RelativeWidth(below), RelativeWidth(above)});
  }
  report.stats = json.EndObject().EndObject().Finish();
  if (with_histogram) {
    JsonWriter bins;
    bins.BeginObject().Key("edges").BeginArray();
    for (const double edge : edges) bins.Float(edge);
    report.histogram = bins.EndArray().Member("counts", found.bin_counts).EndObject().Finish();
    report.histogram_error =
        static_cast<double>(found.bin_error) / static_cast<double>(numbers.finite());
  }
  return report;
}

}  // namespace textmill::tally
