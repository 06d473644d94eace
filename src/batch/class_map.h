#ifndef TEXTMILL_SRC_BATCH_CLASS_MAP_H_
#define TEXTMILL_SRC_BATCH_CLASS_MAP_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "absl/status/statusor.h"
#include "textmill/options.h"

namespace textmill {

inline constexpr size_t kMostClasses = size_t{1} << 20;

// Labels to ids. Outer white space is no part of a label, and "3.0" is the label "3", since tools
// write whole numbers either way.
class ClassMap {
 public:
  // Labels that differ only in letter case, Unicode form or a last full stop.
  enum class Twins { kRefuse, kKeep };

  // A map that learns: each new label gets the next id.
  explicit ClassMap(Twins twins = Twins::kRefuse) : twins_(twins) {}

  // A map of these classes and no others.
  static absl::StatusOr<ClassMap> Of(const Strings& classes);

  bool learning() const { return learning_; }
  const Strings& classes() const { return classes_; }

  // InvalidArgument for an empty or unknown label, FailedPrecondition for a refused twin, and
  // OutOfRange if there are too many to learn.
  absl::StatusOr<int64_t> IdOf(std::string_view label);

  // Ends the learning and sorts the classes. Returns the new id of each old one.
  std::vector<int64_t> Sort();

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  absl::StatusOr<int64_t> Learn(std::string_view label);

  Twins twins_;
  bool learning_ = true;
  Strings classes_;
  size_t class_bytes_ = 0;
  std::unordered_map<std::string, int64_t, Hash, std::equal_to<>> ids_;
  std::unordered_map<std::string, int64_t> loose_ids_;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_CLASS_MAP_H_
