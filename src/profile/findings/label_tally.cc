#include "profile/findings/label_tally.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <tuple>

#include "batch/label_list.h"
#include "core/status.h"
#include "profile/findings/text_index.h"

namespace textmill::findings {
namespace {

constexpr size_t kMostListedClasses = 10000;

static_assert(kMostClasses < kNoLabel);

}  // namespace

absl::StatusOr<std::vector<uint32_t>> LabelTally::Add(const Rows& rows) {
  std::vector<uint32_t> ids;
  if (!rows.labels) return ids;
  ids.resize(rows.table.rows, kNoLabel);
  for (const size_t row : rows.good) {
    const std::string_view label = WithoutOuterSpace((*rows.labels)[row]);
    if (label.empty()) {
      missing_.AddRow(rows, row);
      continue;
    }
    const absl::StatusOr<int64_t> id = map_.IdOf(label);
    if (!id.ok()) {
      return At(rows.table.Place(row),
                InvalidArgument("there are too many distinct labels for classes; set the option "
                                "\"label\" to another column, or to \"\" for none"));
    }
    ids[row] = static_cast<uint32_t>(*id);
    if (ids[row] == counts_.size()) {
      counts_.push_back(0);
      if (counts_.size() <= kMostListedClasses) {
        first_examples_.push_back(BeginExample(rows, row).EndObject().Finish());
      }
    }
    ++counts_[ids[row]];
  }
  return ids;
}

void LabelTally::Write(JsonWriter& json, int64_t rows) const {
  missing_.End(missing_.Begin(json, "missing_labels", rows));

  std::vector<size_t> order(counts_.size());
  std::iota(order.begin(), order.end(), size_t{0});
  std::ranges::sort(order, [&](size_t a, size_t b) {
    return std::tie(counts_[b], classes()[a]) < std::tie(counts_[a], classes()[b]);
  });
  json.Key("imbalance").BeginObject().Member("classes", order.size());
  json.Member("ratio",
              order.empty() ? 1 : RatioOrZero(counts_[order.front()], counts_[order.back()]));
  json.Key("counts").BeginObject();
  for (const size_t id : std::span(order).first(std::min(order.size(), kMostListedClasses))) {
    json.Member(classes()[id], counts_[id]);
  }
  Finding rarest(examples_);
  for (auto id = order.rbegin(); id != order.rend() && rarest.wants_example(); ++id) {
    if (*id < first_examples_.size()) rarest.AddExample(first_examples_[*id]);
  }
  rarest.End(json.EndObject());
}

}  // namespace textmill::findings
