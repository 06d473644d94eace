#include "charlm/tagger_task.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <tuple>

#include "batch/rows_hash.h"
#include "core/status.h"

namespace textmill::charlm {
namespace {

// Each row's words with a space between them, and where each word ends in its row.
void AddWords(const Sentences& text, std::span<const uint32_t> sentences, size_t count,
              Batch& batch) {
  Buffer<char> bytes;
  Buffer<int64_t> splits(sentences.size() + 1), ends(count), end_splits(sentences.size() + 1);
  splits[0] = end_splits[0] = 0;
  int64_t* end = ends.data();
  for (size_t row = 0; row < sentences.size(); ++row) {
    const std::span words(&text.word_of[text.splits[sentences[row]]], text.Length(sentences[row]));
    int64_t size = -1;
    for (const uint32_t word : words) *end++ = size += std::ssize(text.words[word]) + 1;
    bytes.reserve(bytes.size() + size + StringTable::kPadding + 1);
    char* out = bytes.end();
    for (const uint32_t word : words) {
      const std::string_view spelling = text.words[word];
      for (size_t at = 0; at < spelling.size(); at += StringTable::kPadding) {
        std::memcpy(out + at, spelling.data() + at, StringTable::kPadding);
      }
      out += spelling.size();
      *out++ = ' ';
    }
    bytes.resize(bytes.size() + size);
    splits[row + 1] = std::ssize(bytes);
    end_splits[row + 1] = end - ends.data();
  }
  batch.AddRagged("words", std::move(bytes), "words_splits", std::move(splits));
  batch.AddRagged("word_ends", std::move(ends), "word_splits", std::move(end_splits));
}

Field TagIds(const Corpus::Impl& corpus, std::span<const std::vector<int32_t>> tag_ids,
             std::span<const uint32_t> sentences) {
  const Sentences& text = *corpus.sentences;
  const size_t width = text.Length(sentences[0]);
  const size_t layers = tag_ids.size();
  Buffer<int64_t> ids(sentences.size() * width * layers);
  std::ranges::fill(ids, kPadId);
  for (size_t layer = 0; layer < layers; ++layer) {
    const int32_t* const id_of = tag_ids[layer].data();
    const uint32_t* const tags =
        layer < corpus.layers.size() ? corpus.layers[layer].data() : nullptr;
    for (size_t row = 0; row < sentences.size(); ++row) {
      int64_t* out = &ids[row * width * layers + layer];
      const uint32_t end = text.splits[sentences[row] + 1];
      for (uint32_t token = text.splits[sentences[row]]; token < end; ++token, out += layers) {
        *out = tags == nullptr ? kEmptyId : id_of[tags[token]];
      }
    }
  }
  return Field::Of("tags", std::move(ids), {sentences.size(), width, layers});
}

}  // namespace

Buffer<int64_t> LongestFirst(std::span<const int64_t> lengths) {
  Buffer<int64_t> order(lengths.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](int64_t a, int64_t b) {
    return std::tie(lengths[a], a) > std::tie(lengths[b], b);
  });
  return order;
}

absl::StatusOr<std::vector<uint32_t>> Batcher::Impl::Lengths() const {
  std::vector<uint32_t> lengths(kept.size());
  std::ranges::transform(kept, lengths.begin(), [&](uint32_t row) { return text().Length(row); });
  return lengths;
}

absl::StatusOr<Batch> Batcher::Impl::Collate(std::span<const RowRange> rows, int64_t) const {
  Buffer<uint32_t> as_cut;
  Buffer<int64_t> lengths_as_cut;
  for (const RowRange range : rows) {
    for (int64_t row = range.begin; row < range.end; ++row) {
      as_cut.push_back(kept[row]);
      lengths_as_cut.push_back(text().Length(kept[row]));
    }
  }
  const size_t count = as_cut.size();
  Buffer<int64_t> order = LongestFirst(lengths_as_cut);
  Buffer<uint32_t> sentences(count);
  Buffer<int64_t> source_rows(count), lengths(count);
  size_t tokens = 0;
  for (size_t row = 0; row < count; ++row) {
    source_rows[row] = sentences[row] = as_cut[order[row]];
    tokens += lengths[row] = lengths_as_cut[order[row]];
  }

  Batch batch(count);
  AddWords(text(), sentences, tokens, batch);
  batch.Add(Field::Of("source_rows", std::move(source_rows)));
  batch.Add(Field::Of("orig_idx", std::move(order)));
  batch.Add(Field::Of("sentlens", std::move(lengths)));
  if (!tag_ids.empty()) batch.Add(TagIds(corpus->impl(), tag_ids, sentences));
  if (lexicon) AddCharacterFields(text(), *lexicon, sentences, batch);
  if (subwords) {
    std::span<const uint32_t> tags;
    if (!label_ids.empty()) tags = corpus->impl().layers[label_layer];
    TEXTMILL_RETURN_IF_ERROR(subwords->AddFields(text(), sentences, tags, label_ids, batch));
  }
  return batch;
}

std::string Batcher::Impl::Fingerprint() const {
  RowsHash hash;
  const StringTable& words = text().words;
  if (words.size() != 0)
    hash.Add(std::string_view(words[0].begin(), words[words.size() - 1].end()));
  hash.Add(text().word_of);
  hash.Add(text().splits);
  hash.Add(kept);
  return hash.Text();
}

std::string Batcher::Impl::InfoJson() const {
  JsonWriter json;
  json.BeginObject().Member("labels", labels).Member("long_sentences", long_sentences);
  return json.Member("warnings", warnings).EndObject().Finish();
}

}  // namespace textmill::charlm
