// Corpora and batches written as short strings.
#ifndef TEXTMILL_TESTS_CHARLM_CORPORA_H_
#define TEXTMILL_TESTS_CHARLM_CORPORA_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_split.h"
#include "support/testing.h"
#include "textmill/charlm_batcher.h"

namespace textmill::charlm {

using Numbers = std::vector<int64_t>;
using testing::HasSubstr;

template <class Options>
Options From(std::string_view json) {
  return Must(OptionsFromJson<Options>(json));
}

inline absl::StatusOr<Corpus> Read(std::string content, std::string_view options = "") {
  return Corpus::FromBytes(std::move(content), "f", From<CorpusOptions>(options));
}

// Spaces part the items, and " / " the sentences. With no `words`, each is "w".
inline Corpus Tagged(const std::string& tags, const std::string& words = "") {
  Strings all_tags, all_words = absl::StrSplit(words, ' ', absl::SkipEmpty());
  std::erase(all_words, "/");
  Numbers splits = {0};
  for (const absl::string_view sentence : absl::StrSplit(tags, " / ")) {
    for (const auto tag : absl::StrSplit(sentence, ' ', absl::SkipEmpty()))
      all_tags.emplace_back(tag);
    splits.push_back(std::ssize(all_tags));
  }
  if (words.empty()) all_words.assign(all_tags.size(), "w");
  return Must(Corpus::FromSentences({all_words, all_tags, splits}));
}

// The inverse of Tagged(). A layer of -1 gives the words, with | between them.
inline std::string Shown(const Corpus& corpus, int layer = 0) {
  std::string shown;
  for (size_t sentence = 0; sentence < corpus.sentences(); ++sentence) {
    std::string_view gap = sentence == 0 ? "" : " / ";
    for (const auto item : layer < 0 ? corpus.Words(sentence) : corpus.Tags(sentence, layer)) {
      shown.append(std::exchange(gap, layer < 0 ? "|" : " ")).append(item);
    }
  }
  return shown;
}

// As in "0:1-2 X".
inline Strings SpansOf(const Corpus& corpus, std::string_view options = "") {
  const Batch spans = Must(Spans(corpus, From<EntityOptions>(options)));
  Strings shown;
  for (size_t row = 0; row < spans.rows(); ++row) {
    const auto at = [&](const char* name) {
      return std::to_string(spans.Values<int64_t>(name)[row]);
    };
    shown.push_back(at("source_rows") + ":" + at("first") + "-" + at("last") + " " +
                    std::string(spans.Texts("types")[row]));
  }
  return shown;
}

inline absl::StatusOr<Batcher> TryBatcher(const Corpus& corpus, std::string_view options = "",
                                          const BatcherInputs& inputs = {}) {
  return Batcher::Create(corpus, From<BatcherOptions>(options), inputs);
}

inline std::vector<Batch> EpochOf(const Batcher& batcher, int64_t number = 0) {
  std::vector<Batch> batches;
  const auto epoch = Must(batcher.loader().Start(number));
  while (std::optional<Batch> batch = Must(epoch->Next())) batches.push_back(*std::move(batch));
  return batches;
}

inline Batch FirstBatch(const Corpus& corpus, std::string_view options = "",
                        const BatcherInputs& inputs = {}) {
  return EpochOf(Must(TryBatcher(corpus, options, inputs))).at(0);
}

inline Numbers Ints(const Batch& batch, std::string_view field) {
  return ToVector(batch.Values<int64_t>(field));
}

}  // namespace textmill::charlm

#endif  // TEXTMILL_TESTS_CHARLM_CORPORA_H_
