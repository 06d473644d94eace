#ifndef TEXTMILL_SRC_BATCH_LABELER_H_
#define TEXTMILL_SRC_BATCH_LABELER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "batch/class_map.h"
#include "textmill/batch.h"
#include "textmill/dataset.h"
#include "textmill/labels.h"

namespace textmill {

// What it takes to read stored labels.
struct LabelSpace {
  std::optional<LabelType> type;  // Nothing if the rows have no labels.
  Strings classes;
  size_t list_length = 0;  // Of LabelType::kFloatList.
};

// The labels of a run of rows, as a Layout has them.
struct LabelBuffers {
  LabelBuffers() { splits.push_back(0); }

  Buffer<int64_t> whole;
  Buffer<float> real;
  Buffer<int64_t> splits;
};

// Turns label cells into numbers, and learns the classes or the lists' length on the way.
class Labeler {
 public:
  static absl::StatusOr<Labeler> Create(const LabelOptions& options);

  // Nothing if the rows have no labels.
  std::optional<ColumnRequest> request() const;

  // Whether the meaning of the labels depends on rows that are still to come.
  bool learning() const;

  // Makes one cell the current label. InvalidArgument if it is bad; other errors are not the row's.
  absl::Status Parse(const Column& column, size_t row);
  // Makes the current label that of a flagged row.
  void SetMissing();
  void AppendCurrent(LabelBuffers& out) const;
  void AddField(LabelBuffers labels, Batch& batch) const;

  // Ends the learning. Returns the final id of each class id given so far, or none if they stand.
  std::vector<int64_t> Finish();

  LabelSpace space() const;

 private:
  Labeler(LabelOptions options, ClassMap classes)
      : options_(std::move(options)), classes_(std::move(classes)) {}

  absl::Status ParseClassList(std::string_view cell);
  absl::Status ParseFloatList(std::string_view cell);
  absl::Status AddFloat(double value);

  LabelOptions options_;
  ClassMap classes_;
  size_t list_length_ = 0;
  std::vector<int64_t> current_whole_;
  std::vector<float> current_real_;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_LABELER_H_
