#include "textmill/chunker.h"

#include <algorithm>
#include <vector>

#include "core/row_parts.h"
#include "core/status.h"
#include "tokenize/chunker_cutter.h"

namespace textmill {
namespace {

using tokenize::Cutter;

struct FoundChunk {
  std::string_view text;
  int64_t source_row;
  int64_t begin;
  int64_t end;
  int64_t tokens;
};

struct FoundPart {
  Buffer<FoundChunk> chunks;
  int64_t rows_blank = 0;
};

// Turns byte offsets, which may not fall, into the unit that was asked for.
class OffsetCounter {
 public:
  OffsetCounter(std::string_view text, OffsetUnit unit) : text_(text), unit_(unit) {}

  int64_t At(size_t offset) {
    if (unit_ == OffsetUnit::kBytes) return static_cast<int64_t>(offset);
    for (const char byte : text_.substr(bytes_, offset - bytes_)) {
      characters_ += !IsContinuationByte(byte);
    }
    bytes_ = offset;
    return characters_;
  }

 private:
  std::string_view text_;
  OffsetUnit unit_;
  size_t bytes_ = 0;
  int64_t characters_ = 0;
};

int64_t SpecialTokens(const Tokenizer& tokenizer, const ChunkOptions& options) {
  const TokenizerInfo& info = tokenizer.info();
  return options.add_special_tokens ? static_cast<int64_t>(info.prefix_tokens + info.suffix_tokens)
                                    : 0;
}

absl::Status CheckText(std::string_view text) {
  if (text.size() > EncodeInput::kLongestText) {
    return InvalidArgument("a text may have at most ", EncodeInput::kLongestText, " bytes");
  }
  if (IsValidUtf8(text)) return absl::OkStatus();
  return InvalidArgument("invalid UTF-8 at byte ", FirstInvalidUtf8(text));
}

Batch Collate(const std::vector<FoundPart>& parts) {
  Buffer<char> text;
  Buffer<int64_t> splits, ranges, source_rows, lengths;
  size_t bytes = 0;
  for (const FoundPart& part : parts) {
    for (const FoundChunk& chunk : part.chunks) bytes += chunk.text.size();
  }
  text.reserve(bytes);
  splits.push_back(0);
  int64_t tokens = 0;
  int64_t rows_blank = 0;
  for (const FoundPart& part : parts) {
    rows_blank += part.rows_blank;
    for (const FoundChunk& chunk : part.chunks) {
      text.append(chunk.text);
      splits.push_back(static_cast<int64_t>(text.size()));
      ranges.push_back(chunk.begin);
      ranges.push_back(chunk.end);
      source_rows.push_back(chunk.source_row);
      lengths.push_back(chunk.tokens);
      tokens += chunk.tokens;
    }
  }
  Batch batch(lengths.size());
  batch.Add(Field::Of("source_rows", std::move(source_rows)));
  batch.Add(Field::Of("ranges", std::move(ranges), {batch.rows(), 2}));
  batch.Add(Field::Of("lengths", std::move(lengths)));
  batch.AddRagged("text", std::move(text), "text_splits", std::move(splits));
  batch.Count("tokens", tokens);
  batch.Count("rows_blank", rows_blank);
  return batch;
}

}  // namespace

absl::StatusOr<Chunker> Chunker::Create(Tokenizer tokenizer, const ChunkOptions& options) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  const int64_t special = SpecialTokens(tokenizer, options);
  if (options.max_length <= special + options.overlap) {
    return InvalidArgument("max_length ", options.max_length, " leaves no room for new text after ",
                           special, " special tokens and an overlap of ", options.overlap);
  }
  return Chunker(std::move(tokenizer), options);
}

absl::StatusOr<Batch> Chunker::ChunkBatch(TextColumn texts, const Monitor& monitor,
                                          std::span<const int64_t> row_numbers) const {
  if (!row_numbers.empty() && row_numbers.size() != texts.size()) {
    return InvalidArgument("there are ", texts.size(), " rows but ", row_numbers.size(),
                           " row_numbers");
  }
  const int64_t special = SpecialTokens(tokenizer_, options_);
  const auto cut_row = [&](size_t row, int64_t number, Cutter& cutter, FoundPart& part) {
    const std::string_view text = texts[row];
    TEXTMILL_RETURN_IF_ERROR(CheckText(text));
    OffsetCounter begins(text, options_.offset_unit);
    OffsetCounter ends = begins;
    const size_t before = part.chunks.size();
    absl::Status status = cutter.Cut(text, [&](const Cutter::Chunk& chunk) {
      part.chunks.push_back({text.substr(chunk.begin, chunk.end - chunk.begin), number,
                             begins.At(chunk.begin), ends.At(chunk.end),
                             static_cast<int64_t>(chunk.tokens) + special});
    });
    part.rows_blank += part.chunks.size() == before;
    return status;
  };
  const RowParts row_parts(texts, options_.threads);
  std::vector<FoundPart> parts(row_parts.size());
  TEXTMILL_RETURN_IF_ERROR(row_parts.Run(monitor, [&](size_t index, size_t) {
    Cutter cutter(*this, options_.max_length - special);
    FoundPart part;
    for (size_t row = row_parts[index].begin; row < row_parts[index].end; ++row) {
      const int64_t number = row_numbers.empty() ? static_cast<int64_t>(row) : row_numbers[row];
      const absl::Status status = cut_row(row, number, cutter, part);
      if (!status.ok()) return At(Concat("row ", number), status);
    }
    parts[index] = std::move(part);
    return absl::OkStatus();
  }));
  return Collate(parts);
}

}  // namespace textmill
