#include "tokenize/row_writer.h"

#include "unicode/simd_targets.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tokenize/row_writer.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace textmill::tokenize::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Each run below may be written in whole vectors, past its end, up to `limit`: what comes later
// overwrites the excess. That saves a loop over the odd elements of every run.

template <class T>
HWY_INLINE void Fill(T* out, size_t count, T value, const T* limit) {
  const hn::ScalableTag<T> tag;
  const size_t lanes = hn::Lanes(tag);
  const size_t whole = out + count + lanes <= limit ? count : 0;
  for (size_t i = 0; i < whole; i += lanes) hn::StoreU(hn::Set(tag, value), tag, out + i);
  for (size_t i = whole; i < count; ++i) out[i] = value;
}

// Returns how many of the ids are `unk_id`.
template <class T>
HWY_INLINE size_t CopyIds(const int32_t* HWY_RESTRICT ids, size_t count, T* HWY_RESTRICT out,
                          int32_t unk_id) {
  const hn::ScalableTag<T> tag;
  const hn::Rebind<int32_t, decltype(tag)> id_tag;
  const size_t lanes = hn::Lanes(tag);
  size_t unknown = 0;
  if (count < lanes) {
    for (size_t i = 0; i < count; ++i) unknown += (out[i] = ids[i]) == unk_id;
    return unknown;
  }
  for (size_t next = 0; next < count; next += lanes) {
    // The last vector overlaps the one before it.
    const size_t at = HWY_MIN(next, count - lanes);
    const auto vector = hn::LoadU(id_tag, ids + at);
    if constexpr (sizeof(T) == sizeof(int32_t)) {
      hn::StoreU(vector, tag, out + at);
    } else {
      hn::StoreU(hn::PromoteTo(tag, vector), tag, out + at);
    }
    const auto is_unknown = hn::Eq(vector, hn::Set(id_tag, unk_id));
    if (HWY_LIKELY(hn::AllFalse(id_tag, is_unknown))) continue;
    unknown += hn::CountTrue(id_tag, hn::AndNot(hn::FirstN(id_tag, next - at), is_unknown));
  }
  return unknown;
}

template <class T>
class RowWriter {
 public:
  RowWriter(const Tensors& tensors, size_t begin, size_t end)
      : tensors_(tensors), at_(begin), end_(end) {}

  size_t at() const { return at_; }
  size_t unknown() const { return unknown_; }

  HWY_INLINE void Pad(size_t count) {
    Put(tensors_.ids, count, tensors_.pad_id);
    Put(tensors_.type_ids, count, 0);
    Put(tensors_.mask, count, 0);
    Nowhere(count);
  }

  HWY_INLINE void Row(const PlannedRow& row, const RowShape& shape, size_t length) {
    Put(tensors_.mask, length, 1);
    for (const RowPart& part : shape.parts) {
      if (part.id < 0) {
        const int side = part.id == RowPart::kFirstText ? 0 : 1;
        Put(tensors_.type_ids, row.texts[side].size, part.type_id);
        Text(row.texts[side], side);
      } else if (shape.with_special_tokens) {
        Typed(tensors_.ids)[at_] = part.id;
        if (tensors_.type_ids) Typed(tensors_.type_ids)[at_] = part.type_id;
        Nowhere(1);
      }
    }
  }

 private:
  static T* Typed(void* tensor) { return static_cast<T*>(tensor); }

  HWY_INLINE void Put(void* tensor, size_t count, T value) {
    if (tensor) Fill(Typed(tensor) + at_, count, value, Typed(tensor) + end_);
  }

  // Ends a run of tokens that are not in the text.
  HWY_INLINE void Nowhere(size_t count) {
    if (tensors_.offsets) {
      Fill(Typed(tensors_.offsets) + 2 * at_, 2 * count, T{0}, Typed(tensors_.offsets) + 2 * end_);
      Put(tensors_.word_ids, count, -1);
      Put(tensors_.sequence_ids, count, -1);
    }
    at_ += count;
  }

  HWY_INLINE void Text(const TokenRun& text, int side) {
    unknown_ += CopyIds(text.ids, text.size, Typed(tensors_.ids) + at_, tensors_.unk_id);
    if (tensors_.offsets) {
      Put(tensors_.sequence_ids, text.size, side);
      T* HWY_RESTRICT offsets = Typed(tensors_.offsets) + 2 * at_;
      T* HWY_RESTRICT word_ids = Typed(tensors_.word_ids) + at_;
      for (const Place& place : std::span(text.places, text.size)) {
        *offsets++ = place.span.begin;
        *offsets++ = place.span.end;
        *word_ids++ = place.word;
      }
    }
    at_ += text.size;
  }

  const Tensors tensors_;
  size_t at_;
  const size_t end_;
  size_t unknown_ = 0;
};

template <class T>
HWY_INLINE int64_t Write(std::span<const PlannedRow> rows, const RowShape& shape,
                         const Tensors& tensors, size_t rows_before, size_t tokens_before) {
  const auto length_of = [&](const PlannedRow& row) {
    return row.texts[0].size + row.texts[1].size + shape.special_tokens;
  };
  const bool padded = tensors.row_splits == nullptr;
  const size_t begin = padded ? rows_before * tensors.width : tokens_before;
  size_t end = begin;
  for (const PlannedRow& row : rows) end += padded ? tensors.width : length_of(row);

  RowWriter<T> writer(tensors, begin, end);
  size_t number = rows_before;
  for (const PlannedRow& row : rows) {
    const size_t length = length_of(row);
    if (padded && tensors.padding_side == Side::kLeft) writer.Pad(tensors.width - length);
    writer.Row(row, shape, length);
    if (padded && tensors.padding_side == Side::kRight) writer.Pad(tensors.width - length);
    if (tensors.source_rows) tensors.source_rows[number] = row.source;
    ++number;
    if (!padded) tensors.row_splits[number] = static_cast<int64_t>(writer.at());
  }
  return static_cast<int64_t>(writer.unknown());
}

int64_t WritePlannedRows(std::span<const PlannedRow> rows, const RowShape& shape,
                         const Tensors& tensors, size_t rows_before, size_t tokens_before) {
  return tensors.dtype == IdType::kInt64
             ? Write<int64_t>(rows, shape, tensors, rows_before, tokens_before)
             : Write<int32_t>(rows, shape, tensors, rows_before, tokens_before);
}

}  // namespace
}  // namespace textmill::tokenize::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace textmill::tokenize {

HWY_EXPORT(WritePlannedRows);

int64_t WriteRows(std::span<const PlannedRow> rows, const RowShape& shape, const Tensors& tensors,
                  size_t rows_before, size_t tokens_before) {
  return HWY_DYNAMIC_DISPATCH(WritePlannedRows)(rows, shape, tensors, rows_before, tokens_before);
}

}  // namespace textmill::tokenize
#endif  // HWY_ONCE
