#include "diacritics/predictions.h"

#include <algorithm>
#include <cmath>
#include <variant>

#include "core/status.h"
#include "core/tensor_shape.h"

namespace textmill::diacritics {

absl::StatusOr<PredictionReader> PredictionReader::Create(const Settings& settings,
                                                          const Predictions& predictions,
                                                          size_t rows, const RowSizes& needed) {
  const std::span<const int64_t> shape = predictions.values.shape();
  TEXTMILL_RETURN_IF_ERROR(CheckShapeFitsValues(predictions.values, "predictions"));
  std::vector<size_t> sizes = {rows, needed.words, needed.letters};
  if (settings.flat) sizes = {rows, needed.characters};
  const std::vector<int64_t> least(sizes.begin(), sizes.end());
  const size_t axes = least.size();
  if (shape.size() - axes > 1 || shape[0] != least[0] ||
      !std::ranges::equal(shape.first(axes), least, std::greater_equal())) {
    return InvalidArgument("the predictions have the shape ", ShapeText(shape),
                           ", but these lines make ", rows, " rows and need ", ShapeText(least),
                           ", or more padding; give the lines that were encoded");
  }
  PredictionReader reader(settings, predictions);
  reader.word_size_ = shape[axes - 1];
  reader.row_size_ = settings.flat ? shape[1] : shape[1] * reader.word_size_;
  const bool has_depth = shape.size() > axes;
  if (has_depth) reader.depth_ = shape[axes];
  const size_t classes = settings.classes.class_of_label.size();
  if (predictions.values.is_floating_point()) {
    if (!has_depth || reader.depth_ != classes) {
      return InvalidArgument("logits need a last axis for the ", classes,
                             " classes, but have the shape ", ShapeText(shape));
    }
  } else if (has_depth && reader.depth_ != 3) {
    return InvalidArgument("integers of the shape ", ShapeText(shape),
                           " are neither classes nor three heads; logits must be floating-point");
  }
  if (const std::optional<Tensor>& mask = predictions.mask) {
    TEXTMILL_RETURN_IF_ERROR(CheckShapeFitsValues(*mask, "mask"));
    if (!std::ranges::equal(mask->shape(), shape.first(axes))) {
      return InvalidArgument("the mask has the shape ", ShapeText(mask->shape()), ", not ",
                             ShapeText(shape.first(axes)));
    }
  }
  return reader;
}

absl::Status PredictionReader::Read(size_t first, std::span<Class> out) const {
  std::ranges::fill(out, 0);
  if (predictions_.mask) {
    const auto strike = [&](auto mask) {
      for (size_t at = 0; at < out.size(); ++at) out[at] = mask[first + at] == 0 ? kNoVote : 0;
    };
    std::visit(strike, predictions_.mask->values());
  }
  return std::visit([&](auto values) { return ReadAs(values.data(), first, out); },
                    predictions_.values.values());
}

template <class T>
absl::Status PredictionReader::ReadAs(const T* values, size_t first, std::span<Class> out) const {
  const std::span<const Class> classes = settings_.classes.class_of_label;
  for (size_t at = 0; at < out.size(); ++at) {
    if (out[at] == kNoVote) continue;
    const std::span<const T> own(values + (first + at) * depth_, depth_);
    if constexpr (std::is_floating_point_v<T>) {
      if (std::ranges::any_of(own, [](T logit) { return std::isnan(logit); })) {
        return InvalidArgument(PlaceOf(first + at), " has a logit that is not a number");
      }
      out[at] = classes[std::ranges::max_element(own) - own.begin()];
    } else if (std::cmp_less(+own[0], 0)) {
      out[at] = kNoVote;
    } else if (depth_ == 1) {
      if (std::cmp_greater_equal(+own[0], classes.size())) {
        return InvalidArgument(PlaceOf(first + at), " is ", +own[0], ", but there are only ",
                               classes.size(), " classes");
      }
      out[at] = classes[own[0]];
    } else {
      if (own[0] > HeadsOf(kSukun).vowel || ((own[1] | own[2]) & ~1) != 0) {
        return InvalidArgument(PlaceOf(first + at), " is not a vowel from 0 to 4 and two flags");
      }
      out[at] = ClassOf({static_cast<uint8_t>(own[0]), own[1] != 0, own[2] != 0});
    }
  }
  return absl::OkStatus();
}

std::string PredictionReader::PlaceOf(size_t position) const {
  const size_t in_row = position % row_size_;
  return Concat("predictions[", position / row_size_, ", ",
                settings_.flat ? "" : Concat(in_row / word_size_, ", "), in_row % word_size_, ']');
}

}  // namespace textmill::diacritics
