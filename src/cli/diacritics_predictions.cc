#include "cli/diacritics_predictions.h"

#include <vector>

#include "cli/line_queue.h"
#include "core/json_reader.h"

namespace textmill::cli {
namespace {

// Nested JSON arrays of one shape, stacked along a new first axis.
template <class T>
class ArrayStack {
 public:
  int64_t rows() const { return shape_[0]; }
  Tensor tensor() const { return Tensor(std::span<const T>(values_), shape_); }

  void clear() {
    shape_ = {0};
    values_.clear();
  }

  absl::Status Push(Json row, std::string_view key) {
    if (shape_[0]++ == 0) LearnShape(row);
    if (Append(row, 1)) return absl::OkStatus();
    return InvalidArgument(Quote(key), " must be arrays of ",
                           std::is_integral_v<T> ? "whole numbers" : "numbers",
                           ", padded to one shape for all the windows of a line");
  }

 private:
  void LearnShape(Json row) {
    for (simdjson::dom::array items; !row.get(items); row = *items.begin()) {
      shape_.push_back(static_cast<int64_t>(items.size()));
      if (items.size() == 0) return;
    }
  }

  bool Append(Json item, size_t axis) {
    if (axis == shape_.size()) {
      T value{};
      bool flag = false;
      if (item.get(value) && item.get(flag)) return false;
      values_.push_back(flag ? 1 : value);
      return true;
    }
    simdjson::dom::array items;
    if (item.get(items)) return false;
    int64_t count = 0;
    for (const Json inner : items) {
      if (!Append(inner, axis + 1)) return false;
      ++count;
    }
    return count == shape_[axis];
  }

  std::vector<int64_t> shape_ = {0};
  Buffer<T> values_;
};

class JsonLinesPredictions final : public PredictionFile {
 public:
  explicit JsonLinesPredictions(LineQueue lines) : lines_(std::move(lines)) {}

  absl::StatusOr<diacritics::Predictions> Next(std::span<const int64_t> first_words,
                                               int64_t source_row) override {
    logits_.clear();
    labels_.clear();
    mask_.clear();
    for (const int64_t first_word : first_words) {
      TEXTMILL_ASSIGN_OR_RETURN(const std::string_view line, lines_.NextNotBlank());
      if (line.empty()) {
        return InvalidArgument(lines_.name(), ": the predictions end before row ", source_row,
                               " does; give the flags that it was encoded with");
      }
      TEXTMILL_RETURN_IF_ERROR(At(place(), Add(line, source_row, first_word)));
    }
    diacritics::Predictions predictions{logits_.rows() != 0 ? logits_.tensor() : labels_.tensor()};
    if (mask_.rows() != 0) predictions.mask = mask_.tensor();
    return predictions;
  }

  absl::Status Finish() override {
    TEXTMILL_ASSIGN_OR_RETURN(const std::string_view line, lines_.NextNotBlank());
    if (line.empty()) return absl::OkStatus();
    return InvalidArgument(place(),
                           ": there are more predictions than windows; give the text and "
                           "the flags that were encoded");
  }

  std::string place() const override { return Concat(lines_.name(), ':', lines_.taken()); }

 private:
  absl::Status Add(std::string_view line, int64_t source_row, int64_t first_word) {
    TEXTMILL_ASSIGN_OR_RETURN(const Json record, ParseJsonObject(parser_, line));
    if (int64_t row = 0; !record["source_rows"].get(row) && row != source_row) {
      return InvalidArgument("this window is of row ", row, ", but one of row ", source_row,
                             " is next; give the text and the flags that were encoded");
    }
    if (int64_t word = 0; !record["first_words"].get(word) && word != first_word) {
      return InvalidArgument("this window starts at word ", word, ", but one at word ", first_word,
                             " is next; give the text and the flags that were encoded");
    }
    Json values;
    if (!record["mask"].get(values)) TEXTMILL_RETURN_IF_ERROR(mask_.Push(values, "mask"));
    if (!record["logits"].get(values)) return logits_.Push(values, "logits");
    for (const char* key : {"labels", "head_labels"}) {
      if (!record[key].get(values)) return labels_.Push(values, key);
    }
    return InvalidArgument(R"(there is no "logits", "labels" or "head_labels")");
  }

  LineQueue lines_;
  simdjson::dom::parser parser_;
  ArrayStack<double> logits_;
  ArrayStack<int64_t> labels_;
  ArrayStack<int64_t> mask_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<PredictionFile>> PredictionFile::Open(const std::string& path) {
  TEXTMILL_ASSIGN_OR_RETURN(LineQueue lines,
                            LineQueue::Open(path, {.read = {.format = Format::kText}}));
  return std::make_unique<JsonLinesPredictions>(std::move(lines));
}

}  // namespace textmill::cli
