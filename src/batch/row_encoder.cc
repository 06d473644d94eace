#include "batch/row_encoder.h"

#include <mutex>

#include "batch/layout.h"
#include "batch/pipeline.h"
#include "core/status.h"
#include "core/thread_pool.h"

namespace textmill {
namespace {

void AddTextCopy(TextColumn texts, Batch& batch) {
  Buffer<char> bytes;
  Buffer<int64_t> splits;
  splits.push_back(0);
  for (size_t row = 0; row < texts.size(); ++row) {
    bytes.append(texts[row]);
    splits.push_back(static_cast<int64_t>(bytes.size()));
  }
  batch.AddRagged(kText, std::move(bytes), kTextSplits, std::move(splits));
}

}  // namespace

absl::Status CheckStorable(const EncodeOptions& options) {
  if (!options.stride && !options.offsets && options.sampling == 0) return absl::OkStatus();
  return InvalidArgument("\"stride\", \"offsets\" and \"sampling\" are for an Encoder alone");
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
                                              EncodeOptions options, Cutting cutting) {
  const size_t threads = ThreadCount(std::exchange(options.threads, 1));
  options = AsStored(options);
  if (options.max_length && cutting == Cutting::kWhenCollated &&
      ++*options.max_length > EncodeOptions::kLongestRow) {
    options.max_length.reset();
  }
  TEXTMILL_ASSIGN_OR_RETURN(Encoder encoder, Encoder::Create(tokenizer, options));
  return RowEncoder(std::move(encoder),
                    cleaner ? std::optional(cleaner->WithThreads(1)) : std::nullopt, cutting,
                    threads);
}

absl::StatusOr<bool> RowEncoder::Run(RowSource& source, const Monitor& monitor,
                                     absl::FunctionRef<absl::Status(const Batch&)> give,
                                     size_t most_runs) const {
  const bool keep_text = source.options().keep_text;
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
    return BatchJob([this, keep_text, raw = *std::move(rows)] { return Encode(raw, keep_text); });
  };
  TEXTMILL_RETURN_IF_ERROR(RunPipeline(threads_, check, take, give));
  return ended;
}

absl::StatusOr<Batch> RowEncoder::Encode(const RawRows& rows, bool keep_text) const {
  Batch batch = rows.fields;
  TextColumn texts = rows.texts();
  Batch cleaned;
  if (cleaner_) {
    TEXTMILL_ASSIGN_OR_RETURN(cleaned, cleaner_->CleanBatch(texts));
    texts = cleaned.Texts();
    batch.Count(kRowsEmptied, cleaned.counter(kRowsEmptied));
  }
  TEXTMILL_ASSIGN_OR_RETURN(const Batch encoded, encoder_.EncodeBatch(texts));
  for (const Field& field : encoded.fields()) batch.Add(field);
  if (cutting_ == Cutting::kNow) AddCounters(encoded, batch);
  if (keep_text) AddTextCopy(texts, batch);
  return batch;
}

void AddCounters(const Batch& from, Batch& to) {
  for (const Counter& counter : from.counters()) to.Count(counter.name, counter.value);
}

}  // namespace textmill
