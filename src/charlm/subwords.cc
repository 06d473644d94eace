#include "charlm/subwords.h"

#include <algorithm>

#include "batch/pipeline.h"
#include "charlm/vocabulary_data.h"
#include "core/status.h"
#include "textmill/charlm_batcher.h"

namespace textmill::charlm {

absl::StatusOr<SubwordEncoder> SubwordEncoder::Create(const Tokenizer& tokenizer,
                                                      std::string space) {
  // Padding is masked, so any id will do for a model that has none for it.
  const EncodeOptions options{
      .pad_id = tokenizer.info().pad_id.value_or(0), .split_special_tokens = true, .offsets = true};
  TEXTMILL_ASSIGN_OR_RETURN(Encoder encoder, Encoder::Create(tokenizer, options));
  return SubwordEncoder(std::move(encoder), std::move(space));
}

TextField SubwordEncoder::Join(const Sentences& text, std::span<const uint32_t> sentences,
                               std::vector<int64_t>& ends) const {
  TextField joined;
  std::string spaced, replaced;
  for (const uint32_t sentence : sentences) {
    int64_t size = 0;
    for (uint32_t token = text.splits[sentence]; token < text.splits[sentence + 1]; ++token) {
      std::string_view word = text.Word(token);
      if (std::ranges::any_of(word, [](char c) { return c == ' ' || c == kNoBreakSpace[1]; })) {
        spaced.clear();
        replaced.clear();
        AppendReplacing(word, kNoBreakSpace, " ", spaced);
        AppendReplacing(spaced, " ", space_, replaced);
        word = replaced;
      }
      if (token != text.splits[sentence]) {
        joined.Append(" ");
        ++size;
      }
      joined.Append(word);
      ends.push_back(size += std::ssize(word));
    }
    joined.EndRow();
  }
  return joined;
}

absl::StatusOr<std::vector<int64_t>> SubwordEncoder::Count(const Sentences& text,
                                                           std::span<const uint32_t> sentences,
                                                           const Monitor& monitor) const {
  constexpr size_t kRun = 1024;
  const TokenizerInfo& info = encoder_.tokenizer().info();
  const auto special = static_cast<int64_t>(info.prefix_tokens + info.suffix_tokens);
  std::vector<int64_t> counts;
  for (size_t start = 0; start < sentences.size(); start += kRun) {
    TEXTMILL_RETURN_IF_ERROR(Report(monitor, {.rows = static_cast<int64_t>(start)}));
    std::vector<int64_t> ends;
    const TextField joined =
        Join(text, sentences.subspan(start, std::min(kRun, sentences.size() - start)), ends);
    TEXTMILL_ASSIGN_OR_RETURN(const Batch run, encoder_.CountTokens({joined.rows()}));
    for (const int64_t length : run.Values<int64_t>("lengths")) counts.push_back(length - special);
  }
  return counts;
}

absl::Status SubwordEncoder::AddFields(const Sentences& text, std::span<const uint32_t> sentences,
                                       std::span<const uint32_t> tags,
                                       std::span<const int32_t> label_ids, Batch& batch) const {
  std::vector<int64_t> ends;
  const TextField joined = Join(text, sentences, ends);
  TEXTMILL_ASSIGN_OR_RETURN(const Batch encoded, encoder_.EncodeBatch(joined.rows()));
  const size_t rows = sentences.size();
  const size_t words = text.Length(sentences[0]);
  const size_t width = encoded.Find("input_ids")->shape[1];
  Buffer<int64_t> first_pieces(rows * words);
  Buffer<int64_t> labels(label_ids.empty() ? 0 : rows * width);
  std::ranges::fill(first_pieces, -1);
  std::ranges::fill(labels, kIgnoredLabel);

  const int64_t* word_ends = ends.data();
  int64_t without_pieces = 0;
  for (size_t row = 0; row < rows; ++row) {
    const std::span<const int64_t> offsets = encoded.Row<int64_t>("offset_mapping", row);
    const std::span<const int64_t> sides = encoded.Row<int64_t>("sequence_ids", row);
    const uint32_t length = text.Length(sentences[row]);
    size_t piece = 0;
    for (uint32_t word = 0; word < length; ++word) {
      const int64_t begin = word == 0 ? 0 : word_ends[word - 1] + 1;
      while (piece < width && (sides[piece] != 0 || offsets[2 * piece + 1] <= begin)) ++piece;
      if (piece == width || offsets[2 * piece] >= word_ends[word]) {
        ++without_pieces;
        continue;
      }
      first_pieces[row * words + word] = static_cast<int64_t>(piece);
      if (!labels.empty()) {
        labels[row * width + piece] = label_ids[tags[text.splits[sentences[row]] + word]];
      }
      ++piece;
    }
    word_ends += length;
  }
  for (const char* name : {"input_ids", "attention_mask", "token_type_ids"}) {
    if (const Field* field = encoded.Find(name)) batch.Add(*field);
  }
  batch.Add(Field::Of("first_pieces", std::move(first_pieces), {rows, words}));
  if (!label_ids.empty()) batch.Add(Field::Of("labels", std::move(labels), {rows, width}));
  batch.Count("words_without_pieces", without_pieces);
  return absl::OkStatus();
}

}  // namespace textmill::charlm
