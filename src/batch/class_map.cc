#include "batch/class_map.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

#include "batch/label_list.h"
#include "core/status.h"
#include "dataset/numbers.h"

namespace textmill {
namespace {

constexpr size_t kMostClassBytes = size_t{16} << 20;

std::string_view Canonical(std::string_view label) {
  label = WithoutOuterSpace(label);
  if (!label.ends_with(".0")) return label;
  const std::string_view whole = WithoutOuterSpace(label.substr(0, label.size() - 2));
  return ParseInt64(whole) ? whole : label;
}

// The value of each label, or all zeros unless every one is a number.
std::vector<long double> NumericValues(const Strings& labels) {
  std::vector<long double> values;
  for (const std::string& label : labels) {
    const std::optional<double> number = ParseFloat64(label);
    if (!number || !std::isfinite(*number)) return std::vector<long double>(labels.size());
    const std::optional<int64_t> whole = ParseInt64(label);
    values.push_back(whole ? static_cast<long double>(*whole) : *number);
  }
  return values;
}

}  // namespace

absl::StatusOr<ClassMap> ClassMap::Of(const Strings& classes) {
  ClassMap map;
  for (const std::string& label : classes) {
    const auto next = static_cast<int64_t>(map.classes_.size());
    TEXTMILL_ASSIGN_OR_RETURN(const int64_t id, map.IdOf(label));
    if (id != next) return InvalidArgument("the class ", Quote(label), " is listed twice");
  }
  map.learning_ = false;
  return map;
}

absl::StatusOr<int64_t> ClassMap::IdOf(std::string_view label) {
  label = Canonical(label);
  if (const auto found = ids_.find(label); found != ids_.end()) return found->second;
  if (label.empty()) return InvalidArgument("the label is empty");
  if (learning_) return Learn(label);
  return InvalidArgument("the label ", Quote(label), " is not one of the classes ",
                         QuoteList(classes_));
}

absl::StatusOr<int64_t> ClassMap::Learn(std::string_view label) {
  class_bytes_ += label.size();
  if (classes_.size() == kMostClasses || class_bytes_ > kMostClassBytes) {
    return absl::OutOfRangeError(Concat("the distinct labels are past the limit of ", kMostClasses,
                                        " classes or ", kMostClassBytes,
                                        " bytes; check the options \"label\" and \"label_type\""));
  }
  const auto id = static_cast<int64_t>(classes_.size());
  ids_.emplace(classes_.emplace_back(label), id);
  return id;
}

std::vector<int64_t> ClassMap::Sort() {
  const std::vector<long double> values = NumericValues(classes_);
  std::vector<size_t> order(classes_.size());
  std::iota(order.begin(), order.end(), size_t{0});
  std::ranges::sort(order, [&](size_t a, size_t b) {
    return std::tie(values[a], classes_[a]) < std::tie(values[b], classes_[b]);
  });
  std::vector<int64_t> new_ids(order.size());
  for (size_t place = 0; place < order.size(); ++place) {
    new_ids[order[place]] = static_cast<int64_t>(place);
  }
  for (auto& [label, id] : ids_) {
    id = new_ids[id];
    classes_[id] = label;
  }
  learning_ = false;
  return new_ids;
}

}  // namespace textmill
