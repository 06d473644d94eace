#include "tokenize/collate.h"

#include <algorithm>
#include <utility>

#include "core/status.h"
#include "tokenize/row_writer.h"

namespace textmill {
namespace tokenize {
namespace {

// The runs of `kept` tokens that cover `text`, from the side that is not cut.
class Windows {
 public:
  Windows(const TokenRun& text, size_t kept, const EncodeOptions& options)
      : text_(text), kept_(kept), from_left_(options.truncation_side == Side::kRight) {
    if (!options.stride || kept == text.size) return;
    step_ = kept - std::min<size_t>(kept, *options.stride);
    count_ = step_ == 0 ? 0 : 1 + (text.size - kept + step_ - 1) / step_;
  }

  // 0 if the stride would never advance.
  size_t size() const { return count_; }

  TokenRun operator[](size_t index) const {
    const size_t skipped = index * step_;
    const size_t length = std::min(kept_, text_.size - skipped);
    return text_.Slice(from_left_ ? skipped : text_.size - skipped - length, length);
  }

 private:
  TokenRun text_;
  size_t kept_;
  bool from_left_;
  size_t step_ = 0;
  size_t count_ = 1;
};

}  // namespace

RowShape::RowShape(const EncodeOptions& options, const TokenizerInfo& info, bool of_pairs)
    : parts(of_pairs ? info.pair : info.single),
      pairs(of_pairs),
      with_special_tokens(options.add_special_tokens) {
  if (with_special_tokens) special_tokens = parts.size() - (pairs ? 2 : 1);
  if (options.max_length) {
    room = *options.max_length - std::min<size_t>(special_tokens, *options.max_length);
  }
}

absl::Status RowShape::Check(const EncodeOptions& options) const {
  if (options.max_length && static_cast<size_t>(*options.max_length) < special_tokens) {
    return InvalidArgument("max_length ", *options.max_length, " is less than the ", special_tokens,
                           " special tokens of a ", pairs ? "pair" : "row");
  }
  if (options.stride && !options.max_length) return InvalidArgument("stride needs max_length");
  if (options.stride && static_cast<size_t>(*options.stride) >= room) {
    return InvalidArgument("stride ", *options.stride, " must be less than ", room,
                           ", which is what max_length leaves beside the special tokens");
  }
  return absl::OkStatus();
}

absl::Status RowPlan::AddCut(std::array<TokenRun, 2> texts, int64_t source, const RowShape& shape,
                             const EncodeOptions& options) {
  const auto kept = KeptLengths({texts[0].size, texts[1].size}, shape.room,
                                shape.pairs ? options.truncation : Truncation::kLongestFirst);
  if (!kept) {
    return InvalidArgument("the ",
                           options.truncation == Truncation::kOnlyFirst ? "second" : "first",
                           " text may not be cut, and leaves no room for the other in max_length ",
                           *options.max_length);
  }
  const Windows first(texts[0], (*kept)[0], options);
  const Windows second(texts[1], (*kept)[1], options);
  if (first.size() == 0 || second.size() == 0) {
    return InvalidArgument("stride ", *options.stride, " must be less than the ",
                           (*kept)[first.size() == 0 ? 0 : 1], " tokens that the cut text keeps");
  }
  if (first.size() > 1 && second.size() > 1) {
    return InvalidArgument(
        "both texts would be cut into windows; with a stride, set truncation to "
        "only_first or only_second");
  }
  if (!options.stride) ++rows_cut;
  for (size_t i = 0; i < first.size(); ++i) {
    for (size_t j = 0; j < second.size(); ++j) Push(first[i], second[j], source);
  }
  return absl::OkStatus();
}

BatchWriter::BatchWriter(std::span<const RowPlan> plans, const RowShape& shape,
                         const EncodeOptions& options, const TokenizerInfo& info)
    : plans_(plans), shape_(shape), starts_(plans.size()) {
  size_t rows = 0;
  size_t tokens = 0;
  size_t width = 0;
  for (const RowPlan& plan : plans) {
    starts_[&plan - plans.data()] = {rows, tokens};
    rows += plan.rows.size();
    tokens += plan.text_tokens + plan.rows.size() * shape.special_tokens;
    if (!plan.rows.empty()) width = std::max(width, plan.longest_texts + shape.special_tokens);
    rows_cut_ += plan.rows_cut;
  }
  const bool padded = options.padding != Padding::kNone;
  if (options.padding == Padding::kMaxLength) width = *options.max_length;
  width = RoundUp(width, options.pad_to_multiple_of);

  batch_ = Batch(rows);
  batch_.Count("tokens", static_cast<int64_t>(tokens));
  const auto add = [&](const char* name, void*& data, size_t depth = 1) {
    const size_t size = (padded ? rows * width : tokens) * depth;
    Field field = options.dtype == IdType::kInt64
                      ? Field::Of(name, Buffer<int64_t>(size), {tokens})
                      : Field::Of(name, Buffer<int32_t>(size), {tokens});
    if (padded) {
      field.shape[0] = static_cast<int64_t>(rows);
      field.shape[field.rank++] = static_cast<int64_t>(width);
    } else {
      field.splits = "row_splits";
    }
    if (depth > 1) field.shape[field.rank++] = static_cast<int64_t>(depth);
    data = field.data.get();
    batch_.Add(std::move(field));
  };
  const auto add_by_row = [&](const char* name, int64_t*& data, size_t count) {
    batch_.Add(Field::Of(name, Buffer<int64_t>(count)));
    data = static_cast<int64_t*>(batch_.fields().back().data.get());
  };

  tensors_ = {.width = width,
              .dtype = options.dtype,
              .padding_side = options.padding_side,
              .pad_id = static_cast<int32_t>(options.pad_id.value_or(info.pad_id.value_or(0))),
              .unk_id = info.unk_id.value_or(-1)};
  add("input_ids", tensors_.ids);
  if (!padded) {
    add_by_row("row_splits", tensors_.row_splits, rows + 1);
    tensors_.row_splits[0] = 0;
  }
  if (options.token_type_ids.value_or(info.token_type_ids && (padded || shape.pairs))) {
    add("token_type_ids", tensors_.type_ids);
  }
  if (padded && options.attention_mask) add("attention_mask", tensors_.mask);
  if (options.offsets) {
    add("offset_mapping", tensors_.offsets, 2);
    add("word_ids", tensors_.word_ids);
    add("sequence_ids", tensors_.sequence_ids);
  }
  if (options.stride) add_by_row("source_rows", tensors_.source_rows, rows);
}

void BatchWriter::Write(size_t plan) {
  const int64_t unknown =
      WriteRows(plans_[plan].rows, shape_, tensors_, starts_[plan].row, starts_[plan].token);
  if (unknown != 0) unknown_tokens_ += unknown;
}

Batch BatchWriter::Finish() && {
  batch_.Count("unknown_tokens", unknown_tokens_);
  batch_.Count("rows_cut", rows_cut_);
  return std::move(batch_);
}

Batch WriteBatch(std::span<const RowPlan> plans, const RowShape& shape,
                 const EncodeOptions& options, const TokenizerInfo& info) {
  BatchWriter writer(plans, shape, options, info);
  for (size_t plan = 0; plan < plans.size(); ++plan) writer.Write(plan);
  return std::move(writer).Finish();
}

}  // namespace tokenize

absl::Status CheckEncodeOptions(const EncodeOptions& options, const TokenizerInfo& info) {
  if (options.padding == Padding::kMaxLength && !options.max_length) {
    return InvalidArgument("padding max_length needs max_length");
  }
  if (options.padding != Padding::kNone && !options.pad_id && !info.pad_id) {
    return InvalidArgument("the model has no padding token: set pad_id, or set padding to none");
  }
  if (options.padding != Padding::kNone && options.max_length &&
      *options.max_length % options.pad_to_multiple_of != 0) {
    return InvalidArgument("max_length ", *options.max_length,
                           " is not a multiple of pad_to_multiple_of ", options.pad_to_multiple_of);
  }
  return tokenize::RowShape(options, info, false).Check(options);
}

Batch CollateTokens(std::span<const std::span<const int32_t>> rows, const EncodeOptions& options,
                    const TokenizerInfo& info) {
  const tokenize::RowShape shape(options, info, false);
  const size_t prefix = options.add_special_tokens ? info.prefix_tokens : 0;
  tokenize::RowPlan plan;
  plan.rows.reserve(rows.size());
  for (const std::span<const int32_t> row : rows) {
    const tokenize::TokenRun text{row.data() + prefix, nullptr, row.size() - shape.special_tokens};
    plan.Add({text}, &row - rows.data(), shape, options).IgnoreError();
  }
  return tokenize::WriteBatch({&plan, 1}, shape, options, info);
}

}  // namespace textmill
