#include <cstring>
#include <memory>

#include "batch/row_store.h"
#include "batch/rows_hash.h"
#include "core/status.h"
#include "diacritics/arrays.h"
#include "textmill/diacritics_loader.h"

namespace textmill::diacritics {
namespace {

constexpr size_t kMostStoredInMemory = size_t{8} << 20;
constexpr size_t kBytesPerWrite = size_t{1} << 20;

// A stored window is this, then its slots, bases, tokens and labels. Each starts aligned.
struct RecordHead {
  int64_t source_row;
  int64_t first_word;
  size_t slots;
  size_t units;
  size_t tokens;
};

template <class T>
void AppendBytes(std::span<const T> values, Buffer<char>& out) {
  out.append({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
}

template <class T>
std::span<const T> TakeValues(const char*& next, size_t count) {
  return {reinterpret_cast<const T*>(std::exchange(next, next + count * sizeof(T))), count};
}

void AppendRecord(const Window& window, Buffer<char>& out) {
  const RecordHead head{window.source_row, window.first_word, window.slots.size(),
                        window.bases.size(), window.tokens.size()};
  AppendBytes(std::span(&head, 1), out);
  AppendBytes(window.slots, out);
  AppendBytes(window.bases, out);
  AppendBytes(window.tokens, out);
  AppendBytes(window.labels, out);
  while (out.size() % alignof(RecordHead) != 0) out.push_back(0);
}

Window WindowIn(const char* record) {
  const RecordHead& head = TakeValues<RecordHead>(record, 1)[0];
  Window window{.source_row = head.source_row, .first_word = head.first_word};
  window.slots = TakeValues<Slot>(record, head.slots);
  window.bases = TakeValues<char32_t>(record, head.units);
  window.tokens = TakeValues<int32_t>(record, head.tokens);
  window.labels = TakeValues<uint8_t>(record, head.units);
  return window;
}

// What every row counts towards "max_batch_tokens", if all are padded to one size.
std::optional<size_t> FixedLength(const Settings& settings, const BatchingOptions& batching) {
  const bool counts_padding =
      batching.max_batch_tokens &&
      batching.token_limit.value_or(TokenLimit::kPadded) == TokenLimit::kPadded;
  if (!counts_padding || settings.options.padding == Padding::kLongest) return std::nullopt;
  return settings.flat ? settings.max_characters : settings.max_words;
}

class WindowTask final : public Task {
 public:
  WindowTask(const Encoder& encoder, const BatchingOptions& batching)
      : encoder_(encoder), fixed_length_(FixedLength(encoder.impl(), batching)) {}

  absl::Status Fill(Reader& reader, const Monitor& monitor) {
    TEXTMILL_ASSIGN_OR_RETURN(store_,
                              RowStore::Temporary(layout_, kMostStoredInMemory, TemporaryFolder()));
    while (true) {
      if (monitor && !monitor(reader.progress())) return Interrupted();
      TEXTMILL_ASSIGN_OR_RETURN(const std::optional<Batch> lines, reader.Next());
      if (!lines) return absl::OkStatus();
      AddCounters(*lines, counters_);
      const TextColumn texts = lines->Texts();
      for (size_t line = 0; line < texts.size(); ++line) hash_.Add(texts[line]);
      TEXTMILL_ASSIGN_OR_RETURN(
          const std::vector<PlanPart> parts,
          MakePlan(encoder_.impl(), {texts, lines->Values<int64_t>(kSourceRows)}, {}));
      for (const PlanPart& part : parts) {
        AddCounters(part.counters, counters_);
        for (std::span<const Window> rest = part.windows; !rest.empty();) {
          TEXTMILL_RETURN_IF_ERROR(StoreSome(rest));
        }
      }
    }
  }

  int64_t rows() const override { return store_.rows(); }

  absl::StatusOr<std::vector<uint32_t>> Lengths() const override {
    if (fixed_length_) return std::vector<uint32_t>(rows(), *fixed_length_);
    std::vector<uint32_t> lengths(rows());
    TEXTMILL_RETURN_IF_ERROR(store_.array(kLengths).Read({0, rows()}, lengths.data()));
    return lengths;
  }

  absl::StatusOr<Batch> Collate(std::span<const RowRange> ranges, int64_t) const override {
    TEXTMILL_ASSIGN_OR_RETURN(const Batch stored, store_.Read({layout_[0]}, ranges));
    const TextColumn records = stored.Texts(kRecords);
    Buffer<Window> windows(records.size());
    for (size_t row = 0; row < records.size(); ++row) windows[row] = WindowIn(records[row].data());
    return WriteArrays(encoder_.impl(), windows);
  }

  std::string Fingerprint() const override { return hash_.Text(); }
  Batch Counters() const override { return counters_; }

 private:
  static constexpr char kRecords[] = "records";
  static constexpr char kRecordSplits[] = "record_splits";
  static constexpr char kLengths[] = "lengths";

  // Takes windows off the front of `rest`.
  absl::Status StoreSome(std::span<const Window>& rest) {
    const Settings& settings = encoder_.impl();
    Buffer<char> records;
    Buffer<int64_t> splits;
    Buffer<int32_t> lengths;
    splits.push_back(0);
    for (; !rest.empty() && records.size() < kBytesPerWrite; rest = rest.subspan(1)) {
      const Window& window = rest.front();
      if (window.slots.empty()) continue;
      AppendRecord(window, records);
      splits.push_back(std::ssize(records));
      lengths.push_back(settings.flat ? window.characters()
                                      : std::min(window.slots.size(), settings.max_words));
    }
    Batch batch(lengths.size());
    batch.AddRagged(kRecords, std::move(records), kRecordSplits, std::move(splits));
    batch.Add(Field::Of(kLengths, std::move(lengths)));
    return store_.Append(layout_, batch);
  }

  const Encoder encoder_;
  const std::optional<size_t> fixed_length_;
  const textmill::Layout layout_ = {{kRecords, DType::kUtf8, kRecordSplits},
                                    {kLengths, DType::kInt32}};
  RowStore store_{0, {}};
  Batch counters_;
  RowsHash hash_;
};

}  // namespace

absl::StatusOr<Loader> CreateLoader(const Dataset& dataset, const Encoder& encoder,
                                    const CorpusOptions& options, const Monitor& monitor) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  TEXTMILL_ASSIGN_OR_RETURN(Reader reader, Reader::Open(dataset, options.reader));
  auto task = std::make_shared<WindowTask>(encoder, options.batching);
  TEXTMILL_RETURN_IF_ERROR(task->Fill(reader, monitor));
  return Loader::Create(std::move(task), options.order, options.batching);
}

}  // namespace textmill::diacritics
