// From a corpus to a tagger's batches, and from its output back to a corpus. See docs/ner.md.
#ifndef TEXTMILL_CHARLM_BATCHER_H_
#define TEXTMILL_CHARLM_BATCHER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "textmill/batching.h"
#include "textmill/charlm_corpus.h"
#include "textmill/charlm_tags.h"
#include "textmill/charlm_vocabulary.h"
#include "textmill/export.h"
#include "textmill/loader.h"
#include "textmill/tokenizer.h"

namespace textmill::charlm {

inline constexpr int64_t kIgnoredLabel = -100;

// The first three follow a given vocabulary unless they are set. The rest are for building one.
struct LookupOptions {
  std::optional<bool> lowercase;
  std::optional<bool> char_lowercase;
  std::optional<bool> stanza_lookup;
  bool boundary_chars = true;
  bool emb_finetune_known_only = false;

  void Describe(OptionSet& set) {
    set.Add("lowercase", &lowercase,
            "Look words up in lower case. By default as the vocabulary says, or else true.");
    set.Add("char_lowercase", &char_lowercase,
            "Look characters up in lower case. By default as the vocabulary says, or else false.");
    set.Add("stanza_lookup", &stanza_lookup,
            "As Stanza does, count characters before lower-casing them, and take tokens such as "
            "<UNK> for entries. By default as the vocabulary says, or else false.");
    set.Add("boundary_chars", &boundary_chars,
            "Give space and newline ids of their own in a new vocabulary, and warn of one that "
            "lacks them.");
    set.Add("emb_finetune_known_only", &emb_finetune_known_only,
            "Keep words that the pretrain lacks out of a new delta vocabulary.");
  }
};

// These need a tokenizer.
struct SubwordOptions {
  std::optional<bool> subwords;
  std::optional<int64_t> max_length;
  std::optional<int64_t> spare_tokens;
  std::string space_in_words = " ";
  Strings labels;
  int64_t layer = 0;

  void Describe(OptionSet& set) {
    set.Add("subwords", &subwords,
            "Give input_ids, attention_mask, first_pieces and labels. By default, if there is a "
            "tokenizer.");
    set.AddRange("max_length", &max_length, 1, INT32_MAX,
                 "The most subwords that the model takes. Longer sentences are left out, and "
                 "listed.");
    set.AddRange("spare_tokens", &spare_tokens, 0, INT32_MAX,
                 "How much of max_length a sentence may not use. By default the tokenizer's "
                 "special tokens.");
    set.Add("space_in_words", &space_in_words,
            "What the tokenizer gets for a space or a no-break space in a word; _ for PhoBERT.");
    set.Add("labels", &labels,
            "A transformer's tags in the order of their ids. By default the vocabulary's, without "
            "the reserved four.");
    set.AddRange("layer", &layer, 0, kMostLayers - 1, "The layer of tags for labels, from 0.");
  }
};

enum class BatcherPreset { kStanza };
enum class UnknownTags { kError, kUnk };

struct BatcherOptions {
  std::optional<BatcherPreset> preset;
  OrderOptions order;
  BatchingOptions batching;  // Its tokens are words, and its limit is by default on their sum.
  bool convert_tags = true;
  TagOptions tags;
  UnknownTags unknown_tags = UnknownTags::kError;
  LookupOptions lookup;
  bool characters = true;
  SubwordOptions subwords;
  Strings given;  // The options that a preset must leave, though they may be at their defaults.

  void Describe(OptionSet& set) {
    set.AddChoice("preset", &preset, {"stanza"},
                  "Give Stanza's ids, batches and seeded order, for the options that are not set.");
    order.Describe(set);
    batching.Describe(set);
    set.Add("convert_tags", &convert_tags,
            "Whether tags are checked and converted, or left as is.");
    tags.Describe(set);
    set.AddChoice("unknown_tags", &unknown_tags, {"error", "unk"},
                  "Refuse a tag that has no id, or count it and give it the id of <UNK> and the "
                  "label -100.");
    lookup.Describe(set);
    set.Add("characters", &characters,
            "Give what a model of characters and words takes: wordchars, chars, word_ids and their "
            "companions.");
    subwords.Describe(set);
    set.NoteGivenIn(&given);
  }
};

struct BatcherInputs {
  std::optional<Vocabulary> vocabulary;  // A model's. Without it, one is built from the corpus,
  std::optional<Vocabulary> charlm;      // with the characters of this,
  std::optional<Vocabulary> pretrain;    // and the words of this.
  std::optional<Tokenizer> tokenizer;
};

// Serves a corpus to a tagger. Immutable and cheap to copy.
class TEXTMILL_API Batcher {
 public:
  // InvalidArgument, naming the place, for a tag that is ill-formed or unknown.
  static absl::StatusOr<Batcher> Create(const Corpus& corpus, const BatcherOptions& options = {},
                                        const BatcherInputs& inputs = {},
                                        const Monitor& monitor = {});

  // docs/ner.md lists the fields and counters of its batches. Its InfoJson() also has "labels",
  // "long_sentences" (those that max_length left out) and "warnings".
  const Loader& loader() const { return loader_; }
  const Vocabulary& vocabulary() const;
  const Strings& warnings() const;

  struct Impl;  // For textmill's own use.

 private:
  friend class Predictions;
  Batcher(std::shared_ptr<const Impl> impl, Loader loader)
      : impl_(std::move(impl)), loader_(std::move(loader)) {}

  std::shared_ptr<const Impl> impl_;
  Loader loader_;
};

struct PredictionOptions {
  std::optional<int64_t> layer;
  bool repair = true;

  void Describe(OptionSet& set) {
    set.AddRange("layer", &layer, 0, kMostLayers - 1,
                 "The layer of tags that is predicted. By default the batcher's.");
    set.Add("repair", &repair, "Make ill-formed entities well-formed, and count them.");
  }
};

// What a model gave for one batch. All of it is borrowed.
struct ModelOutput {
  std::span<const int64_t> source_rows;  // The batch's field.
  // The batch's field, if the output is a label for each subword. If empty, it is a tag of the
  // vocabulary for each word.
  std::span<const int64_t> first_pieces;

  // One of the two: rows x width, or for words also all rows end to end; or that x classes.
  std::span<const int64_t> ids;
  std::span<const float> logits;
  int64_t classes = 0;

  static ModelOutput ForWords(const Batch& batch) {
    return {.source_rows = batch.Values<int64_t>("source_rows")};
  }
  static ModelOutput ForSubwords(const Batch& batch) {
    return {batch.Values<int64_t>("source_rows"), batch.Values<int64_t>("first_pieces")};
  }
};

// Gathers a model's output for batches in any order. Threads may share it.
class TEXTMILL_API Predictions {
 public:
  static absl::StatusOr<Predictions> Create(const Batcher& batcher,
                                            const PredictionOptions& options = {});
  Predictions(Predictions&&) noexcept;
  ~Predictions();

  // After an error, nothing of `output` was added.
  absl::Status Add(const ModelOutput& output);

  // The batcher's corpus with one layer of predicted tags. A sentence that got none is all O, so
  // its entities count as missed. Counters: "sentences_not_predicted" and those of Convert().
  absl::StatusOr<Corpus> ToCorpus() const;

 private:
  struct State;
  explicit Predictions(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

// For an `order` such as "orig_idx": the place where each of the earlier positions is now.
// InvalidArgument unless it has each position once.
TEXTMILL_API absl::StatusOr<std::vector<int64_t>> InvertOrder(std::span<const int64_t> order);

// The items as they were before the sort that gave `order`.
template <class T>
absl::StatusOr<std::vector<T>> Unsort(std::span<const T> items, std::span<const int64_t> order) {
  if (items.size() != order.size()) {
    return absl::InvalidArgumentError("the items and their order differ in length");
  }
  const absl::StatusOr<std::vector<int64_t>> places = InvertOrder(order);
  if (!places.ok()) return places.status();
  std::vector<T> unsorted;
  unsorted.reserve(items.size());
  for (const int64_t place : *places) unsorted.push_back(items[place]);
  return unsorted;
}

}  // namespace textmill::charlm

#endif  // TEXTMILL_CHARLM_BATCHER_H_
