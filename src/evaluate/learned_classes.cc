#include "evaluate/learned_classes.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/status.h"
#include "dataset/numbers.h"

namespace textmill::evaluate {
namespace {

// Taken for classes, scores or probabilities would give figures that mean nothing.
absl::Status RefuseFractions(const Strings& classes) {
  for (std::string name : classes) {
    const std::string written = name;
    std::ranges::replace(name, ',', '.');
    if (const std::optional<double> number = ParseFloat64(name);
        number && *number != std::floor(*number)) {
      return InvalidArgument(Quote(written), " looks like no class; set the option \"task\" to ",
                             "\"regression\", or list the \"classes\"");
    }
  }
  return absl::OkStatus();
}

// As when one side has names and the other ids.
absl::Status RefuseStrangers(const Strings& classes, const ScoreCells& labels,
                             const ScoreCells& predictions) {
  std::vector<bool> is_label(classes.size());
  for (const int64_t id : labels.ids()) {
    if (id >= 0) is_label[id] = true;
  }
  const std::span<const int64_t> ids = predictions.ids();
  const auto first = std::ranges::find_if(ids, [](int64_t id) { return id >= 0; });
  const auto fits = [&](int64_t id) { return id >= 0 && is_label[id]; };
  if (first == ids.end() || std::ranges::any_of(ids, fits)) return absl::OkStatus();
  return InvalidArgument("no predicted class, such as ", Quote(classes[*first]),
                         ", occurs as a label; if that is right, list the \"classes\"");
}

// The value of each class, if all are ids below `count`.
std::optional<std::vector<int64_t>> ClassesAsIds(const Strings& classes, size_t count) {
  std::vector<int64_t> ids;
  for (const std::string& name : classes) {
    const std::optional<int64_t> id = ParseInt64(name);
    if (!id || *id < 0 || std::cmp_greater_equal(*id, count)) return std::nullopt;
    ids.push_back(*id);
  }
  return ids;
}

}  // namespace

absl::StatusOr<Strings> SettleClasses(ClassMap& map, size_t stated_count, ScoreCells& labels,
                                      ScoreCells& predictions) {
  TEXTMILL_RETURN_IF_ERROR(RefuseFractions(map.classes()));
  // Zeros alone are the first of two classes, and ones alone the second.
  const bool lone = map.classes().size() == 1 && stated_count == 0;
  const std::optional<std::vector<int64_t>> ids =
      ClassesAsIds(map.classes(), lone ? 2 : stated_count);
  if (!ids) TEXTMILL_RETURN_IF_ERROR(RefuseStrangers(map.classes(), labels, predictions));
  const std::vector<int64_t> new_ids = ids ? *ids : map.Sort();
  labels.Renumber(new_ids);
  predictions.Renumber(new_ids);
  return ids ? Strings() : map.classes();
}

}  // namespace textmill::evaluate
