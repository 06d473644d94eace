// The formulas of an evaluation. A ratio whose divisor is 0 is 0, as in scikit-learn.
#ifndef TEXTMILL_METRICS_H_
#define TEXTMILL_METRICS_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>

#include "textmill/ratio.h"

namespace textmill {

// The rows of one class.
struct ClassCounts {
  int64_t support = 0;    // Those that have it as their label.
  int64_t predicted = 0;  // Those that have it as their prediction.
  int64_t correct = 0;    // Those that have it as both.

  double precision() const { return internal::RatioOrZero(correct, predicted); }
  double recall() const { return internal::RatioOrZero(correct, support); }
  double f1() const { return internal::RatioOrZero(2 * correct, support + predicted); }
};

// The mean of `figure` over the classes, each counted `weight` times.
template <class Weight>
double MeanOverClasses(std::span<const ClassCounts> classes, double (ClassCounts::*figure)() const,
                       Weight weight) {
  long double sum = 0;
  long double weights = 0;
  for (const ClassCounts& counts : classes) {
    sum += static_cast<long double>(weight(counts)) * (counts.*figure)();
    weights += weight(counts);
  }
  return internal::RatioOrZero(sum, weights);
}

// The plain mean over the classes that occur as a label or as a prediction.
inline double MacroMean(std::span<const ClassCounts> classes,
                        double (ClassCounts::*figure)() const) {
  return MeanOverClasses(classes, figure, [](const ClassCounts& counts) {
    return counts.support + counts.predicted > 0 ? 1 : 0;
  });
}

inline double WeightedF1(std::span<const ClassCounts> classes) {
  return MeanOverClasses(classes, &ClassCounts::f1,
                         [](const ClassCounts& counts) { return counts.support; });
}

inline double Accuracy(std::span<const ClassCounts> classes) {
  int64_t rows = 0;
  int64_t correct = 0;
  for (const ClassCounts& counts : classes) {
    rows += counts.support;
    correct += counts.correct;
  }
  return internal::RatioOrZero(correct, rows);
}

inline double MatthewsCorrelation(std::span<const ClassCounts> classes) {
  long double rows = 0;
  for (const ClassCounts& counts : classes) rows += counts.support;
  long double covariance = 0;
  long double label_variance = 0;
  long double prediction_variance = 0;
  for (const auto [support, predicted, correct] : classes) {
    covariance += rows * correct - static_cast<long double>(support) * predicted;
    label_variance += (rows - support) * support;
    prediction_variance += (rows - predicted) * predicted;
  }
  return internal::RatioOrZero(covariance, std::sqrt(label_variance * prediction_variance));
}

// logsumexp(logits) - logits[label]. `top` is the place of the largest logit, which is finite.
template <class Number>
double CrossEntropy(std::span<const Number> logits, size_t top, size_t label) {
  const auto largest = static_cast<double>(logits[top]);
  double others = 0;
  for (size_t step = 1; step < logits.size(); ++step) {
    // Passes over `top` with no branch, since none could be predicted.
    others += std::exp(static_cast<double>(logits[step - (step <= top ? 1 : 0)]) - largest);
  }
  return std::log1p(others) + (largest - static_cast<double>(logits[label]));
}

// These two take spans of one size, which is not 0.

inline double MeanSquaredError(std::span<const double> a, std::span<const double> b) {
  long double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    const long double difference = static_cast<long double>(a[i]) - b[i];
    sum += difference * difference;
  }
  return static_cast<double>(sum / a.size());
}

// Nothing if either side is constant.
inline std::optional<double> PearsonCorrelation(std::span<const double> a,
                                                std::span<const double> b) {
  // Counted from the first value, the mean of a constant side is exact.
  const auto mean = [](std::span<const double> values) {
    const long double first = values[0];
    const auto add = [&](long double sum, double value) { return sum + (value - first); };
    return first + std::accumulate(values.begin(), values.end(), 0.0L, add) / values.size();
  };
  const long double mean_a = mean(a);
  const long double mean_b = mean(b);
  long double ab = 0;
  long double aa = 0;
  long double bb = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    ab += (a[i] - mean_a) * (b[i] - mean_b);
    aa += (a[i] - mean_a) * (a[i] - mean_a);
    bb += (b[i] - mean_b) * (b[i] - mean_b);
  }
  if (aa == 0 || bb == 0) return std::nullopt;
  return std::clamp(static_cast<double>(ab / (std::sqrt(aa) * std::sqrt(bb))), -1.0, 1.0);
}

}  // namespace textmill

#endif  // TEXTMILL_METRICS_H_
