#include "batch/row_encoder.h"

#include <algorithm>
#include <mutex>

#include "batch/collate_rows.h"
#include "batch/pair_encoder.h"
#include "batch/pipeline.h"
#include "batch/row_store.h"
#include "core/status.h"
#include "core/thread_pool.h"

namespace textmill {
namespace {

// Each side's cleaner has counted those.
int64_t RowsEmptiedTwice(const RawRows& rows, const std::array<TextColumn, 2>& cleaned) {
  int64_t count = 0;
  for (size_t row = 0; row < cleaned[1].size(); ++row) {
    const auto emptied = [&](size_t side) {
      return cleaned[side][row].empty() && !rows.texts(side)[row].empty();
    };
    count += emptied(0) && emptied(1);
  }
  return count;
}

}  // namespace

absl::Status CheckStorable(const EncodeOptions& options) {
  if (!options.stride && !options.offsets) return absl::OkStatus();
  return InvalidArgument("\"stride\" and \"offsets\" are for an Encoder alone");
}

EncodeOptions AsStored(EncodeOptions options) {
  options.padding = Padding::kNone;
  options.pad_to_multiple_of = 1;
  options.token_type_ids = false;
  options.dtype = IdType::kInt32;
  return options;
}

absl::StatusOr<RowEncoder> RowEncoder::Create(const Tokenizer& tokenizer,
                                              const std::optional<Cleaner>& cleaner,
                                              const RowOptions& rows, EncodeOptions options,
                                              Stage stage) {
  TEXTMILL_ASSIGN_OR_RETURN(RowForm form, RowForm::Create(rows, options, tokenizer));
  const size_t threads = ThreadCount(std::exchange(options.threads, 1));
  options = AsStored(options);
  if (options.max_length && !form.layout() && stage != Stage::kCut &&
      ++*options.max_length > EncodeOptions::kLongestRow) {
    options.max_length.reset();
  }
  TEXTMILL_ASSIGN_OR_RETURN(Encoder encoder, Encoder::Create(tokenizer, options));
  RowEncoder made(std::move(encoder));
  if (cleaner) made.cleaner_ = cleaner->WithThreads(1);
  if (form.layout() == PairLayout::kConcatenated) {
    TEXTMILL_ASSIGN_OR_RETURN(made.separator_, Separator::Create(tokenizer, rows.pairs.separator,
                                                                 options.split_special_tokens));
  }
  made.form_ = std::move(form);
  RowOptions with_text = rows;
  with_text.keep_text = true;
  TEXTMILL_ASSIGN_OR_RETURN(made.token_layout_, LayoutOf(rows));
  TEXTMILL_ASSIGN_OR_RETURN(made.text_layout_, LayoutOf(with_text));
  std::erase_if(made.text_layout_, [](const FieldSpec& field) { return IsTokenField(field.name); });
  made.keep_text_ = rows.keep_text;
  made.stage_ = stage;
  made.threads_ = threads;
  return made;
}

RowEncoder RowEncoder::ForEpoch(int64_t epoch) const {
  RowEncoder encoder = *this;
  encoder.epoch_ = epoch;
  return encoder;
}

absl::StatusOr<bool> RowEncoder::Run(RowSource& source, const Monitor& monitor,
                                     absl::FunctionRef<absl::Status(const Batch&)> give,
                                     size_t most_runs) const {
  bool ended = false;
  std::mutex progress_mutex;
  Progress progress = source.progress();
  const auto check = [&] {
    std::unique_lock lock(progress_mutex);
    const Progress latest = progress;
    lock.unlock();
    return Report(monitor, latest);
  };
  const auto take = [&]() -> absl::StatusOr<BatchJob> {
    if (most_runs-- == 0) return BatchJob();
    TEXTMILL_ASSIGN_OR_RETURN(std::optional<RawRows> rows, source.Next());
    ended = !rows;
    if (ended) return BatchJob();
    const std::lock_guard lock(progress_mutex);
    progress = source.progress();
    return BatchJob([this, raw = *std::move(rows)] { return Encode(raw); });
  };
  TEXTMILL_RETURN_IF_ERROR(RunPipeline(threads_, check, take, give));
  return ended;
}

absl::StatusOr<Batch> RowEncoder::Encode(const RawRows& rows) const {
  Batch batch = rows.fields;
  std::array<TextColumn, 2> texts;
  std::array<Batch, 2> cleaned;
  for (size_t side = 0; side < rows.sides.size(); ++side) {
    texts[side] = rows.texts(side);
    if (cleaner_) {
      TEXTMILL_ASSIGN_OR_RETURN(cleaned[side], cleaner_->CleanBatch(texts[side]));
      texts[side] = cleaned[side].Texts();
      batch.Count(kRowsEmptied, cleaned[side].counter(kRowsEmptied));
    }
    if (keep_text_ || stage_ == Stage::kCleaned) AddTextCopy(texts[side], side, batch);
  }
  if (cleaner_) batch.Count(kRowsEmptied, -RowsEmptiedTwice(rows, texts));
  if (stage_ != Stage::kCleaned) TEXTMILL_RETURN_IF_ERROR(AddTokens(texts, batch));
  if (stage_ != Stage::kCut || !form_.layout()) return batch;
  TEXTMILL_ASSIGN_OR_RETURN(Batch cut, CutRows(batch, form_, encoder_.options()));
  AddCounters(batch, cut);
  return cut;
}

absl::Status RowEncoder::AddTokens(const std::array<TextColumn, 2>& texts, Batch& rows) const {
  EncodeInput input{
      .texts = texts[0], .epoch = epoch_, .row_numbers = rows.Values<int64_t>(kSourceRows)};
  if (form_.layout()) input.pairs = texts[1];
  TEXTMILL_ASSIGN_OR_RETURN(
      const Batch encoded,
      input.pairs ? EncodePairs(encoder_, form_, separator_, input) : encoder_.EncodeBatch(input));
  for (const Field& field : encoded.fields()) rows.Add(field);
  if (stage_ == Stage::kCut && !input.pairs) AddCounters(encoded, rows);
  return absl::OkStatus();
}

absl::StatusOr<Batch> RowEncoder::Tokenize(const Batch& rows) const {
  const RowStore store = RowStore::Viewing(rows);
  std::vector<Batch> parts(std::min(threads_, rows.rows()));
  const auto start_of = [&](size_t part) {
    return static_cast<int64_t>(rows.rows() * part / parts.size());
  };
  TEXTMILL_RETURN_IF_ERROR(ParallelFor(threads_, parts.size(), [&](size_t index, size_t) {
    const RowRange range{start_of(index), start_of(index + 1)};
    Batch& part = parts[index];
    TEXTMILL_ASSIGN_OR_RETURN(part, store.Read(text_layout_, {&range, 1}));
    return AddTokens({part.Texts(kText), part.Texts(kPairText)}, part);
  }));
  RowGatherer gatherer(token_layout_);
  for (const Batch& part : parts) {
    const RowRange all{0, static_cast<int64_t>(part.rows())};
    TEXTMILL_RETURN_IF_ERROR(gatherer.Add(RowStore::Viewing(part), {&all, 1}));
  }
  return std::move(gatherer).Finish();
}

}  // namespace textmill
