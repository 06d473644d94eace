#include "batch/row_form.h"

#include <algorithm>
#include <utility>

#include "batch/layout.h"
#include "batch/separator.h"
#include "core/status.h"

namespace textmill {
namespace {

using tokenize::RowPlan;
using tokenize::RowShape;

bool MarksTheSecondText(const TokenizerInfo& info) {
  const auto first = std::ranges::find(info.pair, RowPart::kFirstText, &RowPart::id);
  const auto second = std::ranges::find(info.pair, RowPart::kSecondText, &RowPart::id);
  return std::abs(second - first) > 1 || (info.token_type_ids && first->type_id != second->type_id);
}

RowTemplate ConcatenatedTemplate(const RowTemplate& single, int32_t separator,
                                 bool add_special_tokens) {
  RowTemplate parts;
  for (const RowPart& part : single) {
    if (part.id == RowPart::kFirstText) {
      parts.insert(parts.end(),
                   {part, {separator, part.type_id}, {RowPart::kSecondText, part.type_id}});
    } else if (add_special_tokens) {
      parts.push_back(part);
    }
  }
  return parts;
}

Batch WriteWholeRows(const Batch& rows, const char* field, const EncodeOptions& options,
                     const TokenizerInfo& info) {
  const std::span<const int32_t> ids = rows.Values<int32_t>(field);
  const std::span<const int64_t> splits = rows.Values<int64_t>(rows.Find(field)->splits);
  Buffer<std::span<const int32_t>> spans(rows.rows());
  for (size_t row = 0; row < spans.size(); ++row) {
    spans[row] = ids.subspan(splits[row], splits[row + 1] - splits[row]);
  }
  return CollateTokens(spans, options, info);
}

// Adds the fields and the counters of a tuple's second texts to those of its first.
Batch AsTuple(Batch first, const Batch& second) {
  for (Field field : second.fields()) {
    field.name.insert(0, kPairPrefix);
    if (!field.splits.empty()) field.splits.insert(0, kPairPrefix);
    first.Add(std::move(field));
  }
  AddCounters(second, first);
  return first;
}

int64_t RowsWithBothTextsOver(const Batch& rows, int64_t length) {
  const std::span<const int64_t> first = rows.Values<int64_t>(kRowSplits);
  const std::span<const int64_t> second = rows.Values<int64_t>(kPairRowSplits);
  int64_t count = 0;
  for (size_t row = 0; row < rows.rows(); ++row) {
    count += std::min(first[row + 1] - first[row], second[row + 1] - second[row]) > length;
  }
  return count;
}

}  // namespace

RowForm::RowForm(const RowOptions& rows, TokenizerInfo info)
    : info_(std::move(info)),
      layout_(PairLayoutOf(rows)),
      cut_special_tokens_(rows.pairs.cut_special_tokens) {}

absl::StatusOr<RowForm> RowForm::Create(const RowOptions& rows, const EncodeOptions& options,
                                        const Tokenizer& tokenizer) {
  const PairOptions& pairs = rows.pairs;
  RowForm form(rows, tokenizer.info());
  if (pairs.layout && !form.layout_) return InvalidArgument("\"pair_layout\" needs \"pair\"");
  if (form.layout_ && !pairs.layout && !MarksTheSecondText(form.info_)) {
    return InvalidArgument(
        "the tokenizer's template puts nothing between the texts of a pair; set \"pair_layout\" to "
        "\"tuple\" or \"concatenated\", or to \"template\" to have it so");
  }
  if (pairs.cut_special_tokens &&
      pairs.layout.value_or(PairLayout::kTemplate) == PairLayout::kTemplate) {
    return InvalidArgument(
        "\"cut_special_tokens\" needs a \"pair_layout\" of \"tuple\" or \"concatenated\"");
  }
  if (form.layout_ == PairLayout::kConcatenated) {
    TEXTMILL_ASSIGN_OR_RETURN(
        const Separator separator,
        Separator::Create(tokenizer, pairs.separator, options.split_special_tokens));
    form.info_.pair =
        ConcatenatedTemplate(form.info_.single, separator.id, options.add_special_tokens);
  } else if (pairs.separator != PairOptions().separator) {
    return InvalidArgument("\"pair_separator\" needs a \"pair_layout\" of \"concatenated\"");
  }
  TEXTMILL_RETURN_IF_ERROR(form.Check(options));
  return form;
}

bool RowForm::cuts_within_pairs() const {
  return layout_ && layout_ != PairLayout::kTuple && !cut_special_tokens_;
}

EncodeOptions RowForm::ForWriting(EncodeOptions options) const {
  // Such a template has only the tokens that are wanted, and the separator is always one.
  if (layout_ == PairLayout::kConcatenated) options.add_special_tokens = true;
  if (cut_special_tokens_) {
    options.add_special_tokens = false;
    options.token_type_ids = false;
  }
  return options;
}

absl::Status RowForm::Check(const EncodeOptions& options) const {
  TEXTMILL_RETURN_IF_ERROR(CheckEncodeOptions(options, info_));
  if (cut_special_tokens_ && options.token_type_ids == true) {
    return InvalidArgument("\"token_type_ids\" cannot be had with \"cut_special_tokens\"");
  }
  if (cuts_within_pairs()) {
    return RowShape(ForWriting(options), info_, true).Check(options);
  }
  if (options.truncation == Truncation::kLongestFirst) return absl::OkStatus();
  return InvalidArgument(
      "\"truncation\" is for pairs that share a row, and not with \"cut_special_tokens\"");
}

size_t RowForm::SpecialTokens(const EncodeOptions& options) const {
  return RowShape(ForWriting(options), info_, cuts_within_pairs()).special_tokens;
}

Batch RowForm::Store(const TokenPairs& pairs, EncodeOptions options) const {
  options.max_length.reset();
  if (layout_ != PairLayout::kTuple) {
    options.add_special_tokens |= layout_ == PairLayout::kConcatenated;
    return *WriteJoined(pairs, {}, options);
  }
  const RowShape shape(options, info_, false);
  const auto write = [&](size_t side) {
    RowPlan plan;
    plan.rows.reserve(pairs.texts.size());
    for (const auto& texts : pairs.texts) plan.Add({texts[side]}, 0, shape, options).IgnoreError();
    return tokenize::WriteBatch({&plan, 1}, shape, options, info_);
  };
  return AsTuple(write(0), write(1));
}

absl::StatusOr<Batch> RowForm::Write(const Batch& rows, const EncodeOptions& given) const {
  const EncodeOptions options = ForWriting(given);
  if (cuts_within_pairs()) {
    return WriteJoined(Unpack(rows, RowShape(options, info_, true)),
                       rows.Values<int64_t>(kSourceRows), options);
  }
  Batch batch = WriteWholeRows(rows, kInputIds, options, info_);
  if (layout_ != PairLayout::kTuple) return batch;
  batch = AsTuple(std::move(batch), WriteWholeRows(rows, kPairInputIds, options, info_));
  if (options.max_length) batch.Count(kRowsCut, -RowsWithBothTextsOver(rows, *options.max_length));
  return batch;
}

TokenPairs RowForm::Unpack(const Batch& rows, const RowShape& shape) const {
  const int32_t* const ids = rows.Values<int32_t>(kInputIds).data();
  const std::span<const int64_t> splits = rows.Values<int64_t>(kRowSplits);
  const std::span<const int32_t> first_lengths = rows.Values<int32_t>(kFirstLengths);
  TokenPairs pairs;
  pairs.first_longer.append(rows.Values<uint8_t>(kFirstLonger));
  pairs.texts.resize(rows.rows());
  for (size_t row = 0; row < rows.rows(); ++row) {
    const size_t first = first_lengths[row];
    const size_t lengths[] = {first, splits[row + 1] - splits[row] - shape.special_tokens - first};
    const int32_t* at = ids + splits[row];
    for (const RowPart& part : shape.parts) {
      if (part.id >= 0) {
        at += shape.with_special_tokens ? 1 : 0;
      } else {
        const size_t side = part.id == RowPart::kFirstText ? 0 : 1;
        pairs.texts[row][side] = {at, nullptr, lengths[side]};
        at += lengths[side];
      }
    }
  }
  return pairs;
}

absl::StatusOr<Batch> RowForm::WriteJoined(const TokenPairs& pairs,
                                           std::span<const int64_t> source_rows,
                                           const EncodeOptions& options) const {
  const RowShape shape(options, info_, true);
  const bool odd_token = options.truncation == Truncation::kLongestFirst && shape.room % 2 != 0;
  RowPlan plan;
  plan.rows.reserve(pairs.texts.size());
  Buffer<int32_t> first_lengths(pairs.texts.size());
  for (size_t row = 0; row < pairs.texts.size(); ++row) {
    auto [first, second] = pairs.texts[row];
    // An earlier cut may have hidden which text is the longer.
    if (odd_token && pairs.first_longer[row] && first.size + second.size > shape.room) {
      second = Shortened(second, shape.room / 2, options.truncation_side);
      plan.rows_cut += first.size + second.size <= shape.room;
    }
    const absl::Status status = plan.Add({first, second}, 0, shape, options);
    if (!status.ok()) return At(Concat("row ", source_rows[row]), status);
    first_lengths[row] = static_cast<int32_t>(plan.rows.back().texts[0].size);
  }
  Batch batch = tokenize::WriteBatch({&plan, 1}, shape, options, info_);
  Buffer<uint8_t> first_longer;
  first_longer.append(pairs.first_longer);
  batch.Add(Field::Of(kFirstLengths, std::move(first_lengths)));
  batch.Add(Field::Of(kFirstLonger, std::move(first_longer)));
  return batch;
}

}  // namespace textmill
