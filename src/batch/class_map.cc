#include "batch/class_map.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include <algorithm>
#include <cmath>
#include <new>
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
// ICU takes quadratic time to order a long run of marks.
constexpr size_t kLongestTwin = 256;

std::string_view Canonical(std::string_view label) {
  label = WithoutOuterSpace(label);
  if (!label.ends_with(".0")) return label;
  const std::string_view whole = WithoutOuterSpace(label.substr(0, label.size() - 2));
  return ParseInt64(whole) ? whole : label;
}

// Without letter case, differences of Unicode form, or a last full stop.
std::string LooseSpelling(std::string_view name) {
  if (name.ends_with('.')) name.remove_suffix(1);
  std::string loose;
  icu::StringByteSink<std::string> sink(&loose);
  UErrorCode error = U_ZERO_ERROR;
  if (const icu::Normalizer2* folder = icu::Normalizer2::getNFKCCasefoldInstance(error)) {
    folder->normalizeUTF8(0, {name.data(), static_cast<int32_t>(name.size())}, sink, nullptr,
                          error);
  }
  if (U_FAILURE(error) != 0) throw std::bad_alloc();
  return loose;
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
  ClassMap map(Twins::kKeep);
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
  if (twins_ == Twins::kRefuse && label.size() <= kLongestTwin) {
    const int64_t twin = loose_ids_.emplace(LooseSpelling(label), id).first->second;
    if (twin != id) {
      return absl::FailedPreconditionError(
          Concat(Quote(classes_[twin]), " and ", Quote(label),
                 " look like one class; spell them alike, or list the \"classes\""));
    }
  }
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
  loose_ids_.clear();
  return new_ids;
}

}  // namespace textmill
