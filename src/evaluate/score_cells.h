#ifndef TEXTMILL_SRC_EVALUATE_SCORE_CELLS_H_
#define TEXTMILL_SRC_EVALUATE_SCORE_CELLS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "batch/class_map.h"
#include "textmill/buffer.h"
#include "textmill/table.h"
#include "textmill/tensor.h"

namespace textmill::evaluate {

// The labels or the predictions of a dataset, as numbers. Class ids may change until the last row
// is read, so all rows are kept.
class ScoreCells {
 public:
  // With no `classes`, lone cells are numbers. Predictions take their `labels`, which are read
  // first, and may be lists.
  explicit ScoreCells(ClassMap* classes, const ScoreCells* labels = nullptr)
      : what_(labels == nullptr ? "label" : "prediction"), classes_(classes), labels_(labels) {}

  // `columns` are those of `table` that hold one row's cells.
  absl::Status Add(const Table& table, std::span<const Column> columns);

  // Makes room for `factor` times the rows so far, which spares the copies and pages of growing.
  void Expect(double factor);

  // Replaces each class id with new_ids[id].
  void Renumber(std::span<const int64_t> new_ids);

  size_t rows() const { return rows_; }
  std::span<const int64_t> ids() const { return ids_; }
  // How many numbers a row has, or 0 for class ids.
  size_t width() const { return width_; }
  Tensor View() const;
  std::string Place(size_t row) const;

 private:
  absl::Status AddCell(std::string_view cell, bool first);
  absl::Status AddNumber(std::string_view text);
  absl::Status AddNumber(double number);

  std::string_view what_;
  ClassMap* classes_;
  const ScoreCells* labels_;
  bool lists_ = false;
  size_t rows_ = 0;
  size_t width_ = 0;
  Buffer<int64_t> ids_;
  Buffer<double> numbers_;
  std::vector<Table> places_;  // Without columns, and with one line if the others follow it.
};

}  // namespace textmill::evaluate

#endif  // TEXTMILL_SRC_EVALUATE_SCORE_CELLS_H_
