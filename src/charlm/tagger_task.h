// The sentences of a corpus as rows for a Loader.
#ifndef TEXTMILL_SRC_CHARLM_TAGGER_TASK_H_
#define TEXTMILL_SRC_CHARLM_TAGGER_TASK_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "charlm/subwords.h"
#include "charlm/vocabulary_data.h"
#include "textmill/charlm_batcher.h"
#include "textmill/task.h"

namespace textmill::charlm {

// The ids of each distinct word of a corpus, so that a batch looks nothing up.
struct Lexicon {
  // So many ids may be read past a word's last.
  static constexpr size_t kPadding = 8;

  struct Entry {
    uint64_t first_character;
    uint32_t length;
    int32_t pretrain_id;
    int32_t delta_id;
  };

  Lexicon(const StringTable& words, const Vocabulary::Impl& vocabulary);

  Buffer<Entry> entries;
  Buffer<int32_t> characters;
  int32_t newline;
  int32_t space;
  bool has_pretrain;
  bool has_delta;
};

// The positions of `lengths` from the longest down, and among equals the later first.
Buffer<int64_t> LongestFirst(std::span<const int64_t> lengths);

// Adds the fields for a model of characters and words. `sentences` are in sentence order.
void AddCharacterFields(const Sentences& text, const Lexicon& lexicon,
                        std::span<const uint32_t> sentences, Batch& batch);

struct Batcher::Impl final : Task {
  int64_t rows() const override { return std::ssize(kept); }
  absl::StatusOr<std::vector<uint32_t>> Lengths() const override;
  absl::StatusOr<Batch> Collate(std::span<const RowRange> rows, int64_t epoch) const override;
  std::string Fingerprint() const override;
  Batch Counters() const override { return counters; }
  std::string InfoJson() const override;

  const Sentences& text() const { return *corpus->impl().sentences; }

  std::optional<Corpus> corpus;  // With its tags converted.
  std::optional<Vocabulary> vocabulary;
  std::optional<Scheme> scheme;  // Nothing if the tags were left as they are.
  std::vector<uint32_t> kept;    // The sentence of each row.
  std::vector<uint32_t> long_sentences;
  std::vector<std::vector<int32_t>> tag_ids;  // For each layer of the vocabulary, by tag number.
  std::optional<Lexicon> lexicon;
  std::optional<SubwordEncoder> subwords;
  Strings labels;
  std::vector<int32_t> label_ids;  // By tag number. Empty if the corpus has no tags.
  int64_t label_layer = 0;
  bool as_stanza = false;
  Batch counters;
  Strings warnings;
};

}  // namespace textmill::charlm

#endif  // TEXTMILL_SRC_CHARLM_TAGGER_TASK_H_
