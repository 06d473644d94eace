#include "textmill/cleaner.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "clean/plan.h"
#include "clean/row_cleaner.h"
#include "core/row_parts.h"
#include "core/status.h"

namespace textmill {
namespace {

using clean::Origin;
using clean::RowCleaner;

constexpr size_t kCleaningPace = 2;  // Against encoding.

struct CleanedPart {
  clean::TracedText text;
  int64_t rows_emptied = 0;
  int64_t rows_repaired = 0;
  size_t bytes_before = 0;
};

// Sets the end of each of its rows in `splits`, counted from the start of the part.
absl::StatusOr<CleanedPart> CleanPart(RowCleaner& cleaner, TextColumn texts,
                                      const RowParts::Part& part, Buffer<int64_t>& splits) {
  CleanedPart cleaned;
  cleaned.text.bytes.reserve(part.bytes + clean::kSlack);
  bool row_by_row = false;
  int64_t last_end = 0;
  for (size_t row = part.begin; row < part.end;) {
    const absl::StatusOr<size_t> count = cleaner.CleanRun(
        texts.Slice(row, row_by_row ? row + 1 : part.end), cleaned.text, &splits[row + 1]);
    if (!count.ok()) {
      if (row_by_row) return At(Concat("row ", row), count.status());
      row_by_row = true;  // To find the first row that fails.
      continue;
    }
    for (const size_t end = row + *count; row < end; last_end = splits[++row]) {
      if (splits[row + 1] == last_end && !texts[row].empty()) ++cleaned.rows_emptied;
    }
  }
  cleaned.rows_repaired = cleaner.rows_repaired();
  return cleaned;
}

// The parts, end to end.
struct JoinedParts {
  void MakeRoom(std::span<CleanedPart> parts, bool alignment) {
    size_t size = 0;
    for (CleanedPart& part : parts) {
      part.bytes_before = std::exchange(size, size + part.text.bytes.size());
    }
    text = parts.size() == 1 ? std::move(parts[0].text.bytes) : Buffer<char>(size);
    raw_begins.resize(alignment ? size : 0);
    raw_ends.resize(raw_begins.size());
  }

  // Also makes the part's `ends` count from the start of the whole.
  void Take(CleanedPart& part, std::span<int64_t> ends) {
    const clean::TracedText taken = std::move(part.text);
    const size_t start = part.bytes_before;
    std::ranges::copy(taken.bytes, text.data() + start);
    for (int64_t& end : start == 0 ? ends.first(0) : ends) end += static_cast<int64_t>(start);
    if (raw_begins.empty()) return;
    std::ranges::transform(taken.origins, raw_begins.data() + start, &Origin::begin);
    std::ranges::transform(taken.origins, raw_ends.data() + start, &Origin::end);
  }

  Buffer<char> text;
  Buffer<int32_t> raw_begins;
  Buffer<int32_t> raw_ends;
};

Field OriginField(std::string name, Buffer<int32_t> values) {
  Field field = Field::Of(std::move(name), std::move(values));
  field.splits = "text_splits";
  return field;
}

}  // namespace

struct Cleaner::Impl {
  CleanOptions options;
  std::shared_ptr<const clean::Plan> plan;
};

absl::StatusOr<Cleaner> Cleaner::Create(const CleanOptions& options) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  auto impl = std::make_shared<Impl>();
  impl->options = clean::Resolve(options);
  TEXTMILL_ASSIGN_OR_RETURN(clean::Plan plan, clean::Plan::Create(impl->options));
  impl->plan = std::make_shared<const clean::Plan>(std::move(plan));
  return Cleaner(std::move(impl));
}

const CleanOptions& Cleaner::options() const { return impl_->options; }

Cleaner Cleaner::WithThreads(int64_t threads) const {
  if (threads == impl_->options.threads) return *this;
  auto impl = std::make_shared<Impl>(*impl_);
  impl->options.threads = std::clamp<int64_t>(threads, 0, 1024);
  return Cleaner(std::move(impl));
}

absl::StatusOr<std::string> Cleaner::Clean(std::string_view text) const {
  clean::TracedText cleaned;
  int64_t end = 0;
  RowCleaner cleaner(options(), *impl_->plan, false);
  TEXTMILL_RETURN_IF_ERROR(
      cleaner.CleanRun(std::span(&std::as_const(text), 1), cleaned, &end).status());
  return std::string(cleaned.bytes.begin(), cleaned.bytes.end());
}

absl::StatusOr<Batch> Cleaner::CleanBatch(TextColumn texts, const Monitor& monitor) const {
  const RowParts parts(texts, options().threads, {}, kCleaningPace);
  std::vector<CleanedPart> cleaned(parts.size());
  Buffer<int64_t> splits(texts.size() + 1);
  splits[0] = 0;
  const auto clean = [&](size_t index, size_t) -> absl::Status {
    RowCleaner cleaner(options(), *impl_->plan, options().alignment);
    TEXTMILL_ASSIGN_OR_RETURN(cleaned[index], CleanPart(cleaner, texts, parts[index], splits));
    return absl::OkStatus();
  };
  JoinedParts joined;
  const auto make_room = [&] { joined.MakeRoom(cleaned, options().alignment); };
  const auto join = [&](size_t index) {
    const RowParts::Part& rows = parts[index];
    joined.Take(cleaned[index], std::span(splits).subspan(rows.begin + 1, rows.end - rows.begin));
  };
  TEXTMILL_RETURN_IF_ERROR(parts.Run(monitor, clean, Gathering{make_room, join}));

  Batch batch(texts.size());
  batch.AddRagged("text", std::move(joined.text), "text_splits", std::move(splits));
  if (options().alignment) {
    batch.Add(OriginField("raw_begins", std::move(joined.raw_begins)));
    batch.Add(OriginField("raw_ends", std::move(joined.raw_ends)));
  }
  for (const CleanedPart& part : cleaned) {
    batch.Count("rows_emptied", part.rows_emptied);
    batch.Count("rows_repaired", part.rows_repaired);
  }
  return batch;
}

}  // namespace textmill
