// Reads a model's output as classes.
#ifndef TEXTMILL_SRC_DIACRITICS_PREDICTIONS_H_
#define TEXTMILL_SRC_DIACRITICS_PREDICTIONS_H_

#include <cstddef>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "diacritics/arrays.h"

namespace textmill::diacritics {

inline constexpr Class kNoVote = 15;

class PredictionReader {
 public:
  // InvalidArgument unless there are `rows` rows of at least the sizes that are `needed`.
  static absl::StatusOr<PredictionReader> Create(const Settings& settings,
                                                 const Predictions& predictions, size_t rows,
                                                 const RowSizes& needed);

  // The positions of a row, and of a word in it.
  size_t row_size() const { return row_size_; }
  size_t word_size() const { return word_size_; }

  // Fills `out` from position `first` on, counted through all rows. InvalidArgument for a value
  // that is no class.
  absl::Status Read(size_t first, std::span<Class> out) const;

 private:
  PredictionReader(const Settings& settings, const Predictions& predictions)
      : settings_(settings), predictions_(predictions) {}

  template <class T>
  absl::Status ReadAs(const T* values, size_t first, std::span<Class> out) const;
  std::string PlaceOf(size_t position) const;

  const Settings& settings_;
  const Predictions& predictions_;
  size_t row_size_ = 0;
  size_t word_size_ = 0;
  size_t depth_ = 1;  // Values for each position.
};

}  // namespace textmill::diacritics

#endif  // TEXTMILL_SRC_DIACRITICS_PREDICTIONS_H_
