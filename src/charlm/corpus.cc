#include <algorithm>

#include "charlm/corpus_data.h"
#include "core/status.h"

namespace textmill::charlm {

size_t Sentences::SentenceOf(uint32_t token) const {
  return std::ranges::upper_bound(splits, token) - splits.begin() - 1;
}

std::string Sentences::Place(uint32_t token) const {
  if (token < lines.size()) {
    const auto file = std::ranges::upper_bound(files, token, {}, &Source::first_token) - 1;
    return Concat(Printable(file->name), ':', lines[token]);
  }
  const size_t sentence = SentenceOf(token);
  return Concat("sentence ", sentence, ", token ", token - splits[sentence]);
}

absl::Status CheckSameSentences(const Sentences& first, const Sentences& second, bool check_words) {
  if (&first == &second) return absl::OkStatus();
  const auto start = [](const Sentences& side, size_t sentence) {
    const bool placed = !side.lines.empty() && side.Length(sentence) != 0;
    return placed ? " at " + side.Place(side.splits[sentence]) : "";
  };
  for (size_t sentence = 0; sentence < std::min(first.size(), second.size()); ++sentence) {
    if (first.Length(sentence) == second.Length(sentence)) continue;
    return InvalidArgument("sentence ", sentence, " has ", first.Length(sentence), " tokens",
                           start(first, sentence), " on one side and ", second.Length(sentence),
                           start(second, sentence), " on the other");
  }
  if (first.size() != second.size()) {
    return InvalidArgument("one side has ", first.size(), " sentences and the other ",
                           second.size());
  }
  if (!check_words || !first.has_words() || !second.has_words()) return absl::OkStatus();
  // Words are numbered as they come, so equal texts have equal numbers.
  const auto token = static_cast<uint32_t>(
      std::ranges::mismatch(first.word_of, second.word_of).in1 - first.word_of.begin());
  uint32_t word = 0;
  const uint32_t shared = std::min(first.words.size(), second.words.size());
  while (word < shared && first.words[word] == second.words[word]) ++word;
  uint32_t differing = token;
  if (word < shared) {
    differing = std::find(first.word_of.begin(), first.word_of.begin() + token, word) -
                first.word_of.begin();
  }
  if (differing == first.tokens()) return absl::OkStatus();
  return InvalidArgument(second.Place(differing), ": ", Quote(second.Word(differing)), " is ",
                         Quote(first.Word(differing)), " on the other side, at ",
                         first.Place(differing));
}

Corpus::Impl::Impl() {
  tag_names.Add("_");
  tag_names.Add("O");
}

absl::Status Corpus::Impl::CheckLayer(int64_t layer, std::string_view whose) const {
  if (std::cmp_less(layer, layers.size())) return absl::OkStatus();
  if (layers.empty()) return InvalidArgument(whose, " has no tags");
  return InvalidArgument(whose, " has no layer ", layer, ": its last is ", layers.size() - 1);
}

size_t Corpus::sentences() const { return impl_->sentences->size(); }
size_t Corpus::tokens() const { return impl_->sentences->tokens(); }
size_t Corpus::layers() const { return impl_->layers.size(); }
std::span<const Counter> Corpus::counters() const { return impl_->counters.counters(); }
std::span<const int64_t> Corpus::document_starts() const {
  return impl_->sentences->document_starts;
}

std::vector<std::string_view> Corpus::Words(size_t sentence) const {
  const Sentences& text = *impl_->sentences;
  std::vector<std::string_view> words;
  if (!text.has_words()) return words;
  for (uint32_t token = text.splits[sentence]; token < text.splits[sentence + 1]; ++token) {
    words.push_back(text.Word(token));
  }
  return words;
}

std::vector<std::string_view> Corpus::Tags(size_t sentence, size_t layer) const {
  const Sentences& text = *impl_->sentences;
  std::vector<std::string_view> tags;
  for (uint32_t token = text.splits[sentence]; token < text.splits[sentence + 1]; ++token) {
    tags.push_back(impl_->tag_names[impl_->layers[layer][token]]);
  }
  return tags;
}

absl::StatusOr<Batch> Corpus::Tokens(int64_t begin, int64_t end) const {
  const Sentences& text = *impl_->sentences;
  if (begin < 0 || end < begin || std::cmp_greater(end, text.size())) {
    return InvalidArgument("sentences ", begin, " to ", end, " are not within the corpus's ",
                           text.size());
  }
  const uint32_t first = text.splits[begin];
  const uint32_t count = text.splits[end] - first;
  Batch batch(count);
  const auto add_texts = [&](const std::string& name, const StringTable& table,
                             const Buffer<uint32_t>& numbers) {
    TextField field;
    for (uint32_t at = 0; at < count; ++at) field.AddRow(table[numbers[first + at]]);
    field.MoveTo(batch, name);
  };
  if (text.has_words()) add_texts("words", text.words, text.word_of);
  for (size_t layer = 0; layer < layers(); ++layer) {
    add_texts(Concat("tags_", layer), impl_->tag_names, impl_->layers[layer]);
  }
  if (!text.ranges.empty()) {
    Buffer<int64_t> ranges(size_t{2} * count);
    std::copy_n(text.ranges.begin() + size_t{2} * first, ranges.size(), ranges.begin());
    batch.Add(Field::Of("ranges", std::move(ranges), {count, 2}));
  }
  Buffer<int64_t> splits;
  for (int64_t at = begin; at <= end; ++at) splits.push_back(text.splits[at] - first);
  batch.Add(Field::Of("sentence_splits", std::move(splits)));
  return batch;
}

std::string Corpus::InfoJson() const {
  JsonWriter json;
  json.BeginObject().Member("sentences", sentences()).Member("tokens", tokens());
  json.Member("layers", layers()).Member("document_starts", impl_->sentences->document_starts);
  json.Key("counters").BeginObject();
  for (const Counter& counter : counters()) json.Member(counter.name, counter.value);
  return json.EndObject().EndObject().Finish();
}

}  // namespace textmill::charlm
