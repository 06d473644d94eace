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

struct CleanedPart {
  clean::TracedText text;
  int64_t rows_emptied = 0;
  int64_t rows_repaired = 0;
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

// Also makes `splits` count from the start of the whole.
Buffer<char> JoinTexts(const RowParts& parts, std::vector<CleanedPart>& cleaned,
                       Buffer<int64_t>& splits) {
  size_t total = 0;
  for (const CleanedPart& part : cleaned) total += part.text.bytes.size();
  Buffer<char> text = std::move(cleaned[0].text.bytes);
  text.reserve(total);
  for (size_t index = 1; index < parts.size(); ++index) {
    for (size_t row = parts[index].begin; row < parts[index].end; ++row) {
      splits[row + 1] += static_cast<int64_t>(text.size());
    }
    const Buffer<char> bytes = std::move(cleaned[index].text.bytes);
    text.append(bytes);
  }
  return text;
}

Field OriginField(std::string name, const std::vector<CleanedPart>& cleaned, size_t size,
                  int32_t Origin::* member) {
  Buffer<int32_t> values(size);
  int32_t* next = values.data();
  for (const CleanedPart& part : cleaned) {
    for (const Origin& origin : part.text.origins) *next++ = origin.*member;
  }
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
  const RowParts parts(texts, options().threads);
  std::vector<CleanedPart> cleaned(parts.size());
  Buffer<int64_t> splits(texts.size() + 1);
  splits[0] = 0;
  TEXTMILL_RETURN_IF_ERROR(parts.Run(monitor, [&](size_t index, size_t) -> absl::Status {
    RowCleaner cleaner(options(), *impl_->plan, options().alignment);
    TEXTMILL_ASSIGN_OR_RETURN(cleaned[index], CleanPart(cleaner, texts, parts[index], splits));
    return absl::OkStatus();
  }));

  Batch batch(texts.size());
  Buffer<char> text = JoinTexts(parts, cleaned, splits);
  const size_t size = text.size();
  batch.AddRagged("text", std::move(text), "text_splits", std::move(splits));
  if (options().alignment) {
    batch.Add(OriginField("raw_begins", cleaned, size, &Origin::begin));
    batch.Add(OriginField("raw_ends", cleaned, size, &Origin::end));
  }
  for (const CleanedPart& part : cleaned) {
    batch.Count("rows_emptied", part.rows_emptied);
    batch.Count("rows_repaired", part.rows_repaired);
  }
  return batch;
}

}  // namespace textmill
