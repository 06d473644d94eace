#include "texts.h"

#include <cstddef>

#include "boundary.h"

namespace textmill::capi {
namespace {

static_assert(sizeof(textmill_text) == sizeof(TextRef) &&
              offsetof(textmill_text, size) == offsetof(TextRef, size));

absl::StatusOr<CheckedTexts> FromRefs(const textmill_text* refs, size_t rows) {
  for (size_t row = 0; row < rows; ++row) {
    if (IsMissing(refs[row])) return Missing(Concat("refs[", row, "].data"));
  }
  return CheckedTexts{std::span(reinterpret_cast<const TextRef*>(refs), rows)};
}

template <class Offset>
absl::StatusOr<CheckedTexts> FromOffsets(textmill_text data, const Offset* offsets, size_t rows) {
  TEXTMILL_REQUIRE(data);
  Offset least = 0;
  for (size_t index = 0; index <= rows; ++index) {
    if (offsets[index] < least || static_cast<size_t>(offsets[index]) > data.size) {
      return InvalidArgument("offsets[", index, "] is ", offsets[index], ", but must be from ",
                             least, " to data.size, which is ", data.size);
    }
    least = offsets[index];
  }
  return CheckedTexts{TextColumn(data.data, std::span(offsets, rows + 1))};
}

absl::StatusOr<CheckedTexts> FromArrow(absl::StatusOr<ArrowTexts> arrow, size_t rows) {
  if (!arrow.ok()) return arrow.status();
  const TextColumn column = arrow->texts();
  if (rows != 0 && rows != column.size()) {
    return InvalidArgument("rows is ", rows, ", but the Arrow data has ", column.size());
  }
  return CheckedTexts{column, *std::move(arrow)};
}

absl::StatusOr<CheckedTexts> Check(const textmill_texts& texts) {
  const auto& [rows, refs, data, offsets32, offsets64, schema, array, stream] = texts;
  const int forms = (refs != nullptr) + (offsets32 != nullptr) + (offsets64 != nullptr) +
                    (schema != nullptr || array != nullptr) + (stream != nullptr);
  if (forms == 0 && rows == 0 && data.size == 0) return CheckedTexts();
  if (forms != 1) {
    return InvalidArgument("set exactly one of refs, offsets32, offsets64, array and stream");
  }
  if (refs != nullptr) return FromRefs(refs, rows);
  if (offsets32 != nullptr) return FromOffsets(data, offsets32, rows);
  if (offsets64 != nullptr) return FromOffsets(data, offsets64, rows);
  if (stream != nullptr) return FromArrow(ArrowTexts::FromStream(stream), rows);
  TEXTMILL_REQUIRE(schema);
  TEXTMILL_REQUIRE(array);
  return FromArrow(ArrowTexts::FromArray(*schema, *array), rows);
}

}  // namespace

absl::StatusOr<CheckedTexts> CheckTexts(const textmill_texts* texts, std::string_view argument) {
  if (texts == nullptr) return Missing(argument);
  absl::StatusOr<CheckedTexts> checked = Check(*texts);
  if (!checked.ok()) return At(argument, checked.status());
  return checked;
}

}  // namespace textmill::capi
