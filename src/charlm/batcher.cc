// Sets a batcher up: converts tags, leaves sentences out, builds vocabularies and maps tags to ids.
#include <algorithm>

#include "charlm/tag_layer.h"
#include "charlm/tagger_task.h"
#include "core/status.h"

namespace textmill::charlm {
namespace {

void ApplyStanzaPreset(BatcherOptions& options) {
  const auto unless_given = [&](std::string_view name, auto& member, auto value) {
    if (std::ranges::count(options.given, name) == 0) member = value;
  };
  unless_given("chain_shuffles", options.order.chain_shuffles, true);
  unless_given("generator", options.order.generator, Generator::kPython);
  unless_given("stanza_conversion", options.tags.stanza_conversion, !options.tags.repair);
  unless_given("unknown_tags", options.unknown_tags, UnknownTags::kUnk);
  unless_given("boundary_chars", options.lookup.boundary_chars, false);
  const auto unless_set = [](auto& member, auto value) { member = member.value_or(value); };
  unless_set(options.batching.batch_size, 32);
  if (options.batching.max_batch_tokens) {
    unless_set(options.batching.token_limit, TokenLimit::kSumReached);
  }
  unless_set(options.lookup.stanza_lookup, true);
  unless_set(options.subwords.spare_tokens, 4);
}

absl::Status CheckInputs(const Corpus& corpus, const BatcherOptions& options,
                         const BatcherInputs& inputs) {
  if (!corpus.impl().sentences->has_words()) return InvalidArgument("the corpus has no words");
  const SubwordOptions& subwords = options.subwords;
  if (!inputs.tokenizer &&
      (subwords.subwords == true || subwords.max_length || !subwords.labels.empty())) {
    return InvalidArgument("subwords, max_length and labels need a tokenizer");
  }
  if (inputs.vocabulary) {
    if (inputs.charlm || inputs.pretrain) {
      return InvalidArgument(
          "a charlm or a pretrain is for building a vocabulary, and one is given");
    }
    if (inputs.vocabulary->impl().characters == nullptr ||
        (inputs.vocabulary->impl().tags.empty() && corpus.layers() != 0)) {
      return InvalidArgument(
          "the vocabulary is not a tagger's; to build one on it, give it as charlm or pretrain");
    }
  } else if (options.lookup.emb_finetune_known_only && !inputs.pretrain) {
    return InvalidArgument("emb_finetune_known_only needs a pretrain");
  }
  if (inputs.charlm && inputs.charlm->impl().characters == nullptr) {
    return InvalidArgument("the charlm has no characters");
  }
  if (inputs.pretrain && inputs.pretrain->impl().words == nullptr) {
    return InvalidArgument("the pretrain has no words");
  }
  return absl::OkStatus();
}

Scheme ChooseScheme(const BatcherOptions& options, const std::optional<Vocabulary>& vocabulary) {
  std::optional<Scheme> scheme = options.tags.scheme;
  if (!scheme) scheme = SchemeOfTags(options.subwords.labels);
  if (!scheme && vocabulary) {
    scheme = vocabulary->impl().scheme;
    for (const auto& layer : vocabulary->impl().tags) {
      if (!scheme) scheme = SchemeOfTags(layer->Units(kReservedIds));
    }
  }
  return scheme.value_or(Scheme::kBioes);
}

// The steps of Batcher::Create(), in order.
class BatcherSetup {
 public:
  BatcherSetup(const BatcherOptions& options, const BatcherInputs& inputs, Batcher::Impl& task)
      : options_(options), inputs_(inputs), task_(task) {}

  absl::Status ConvertTags(const Corpus& corpus) {
    task_.corpus = corpus;
    if (options_.convert_tags) {
      TagOptions tags = options_.tags;
      tags.scheme = ChooseScheme(options_, inputs_.vocabulary);
      if (!tags.stanza_conversion) task_.scheme = tags.scheme;
      TEXTMILL_ASSIGN_OR_RETURN(task_.corpus, Convert(corpus, tags));
    }
    task_.counters = task_.corpus->impl().counters;
    return absl::OkStatus();
  }

  absl::Status ChooseSentences(const Monitor& monitor) {
    const Sentences& text = task_.text();
    for (uint32_t sentence = 0; sentence < text.size(); ++sentence) {
      if (text.Length(sentence) != 0) task_.kept.push_back(sentence);
    }
    Count("empty_sentences", text.size() - task_.kept.size());
    if (!inputs_.tokenizer) return absl::OkStatus();

    const SubwordOptions& options = options_.subwords;
    TEXTMILL_ASSIGN_OR_RETURN(SubwordEncoder encoder,
                              SubwordEncoder::Create(*inputs_.tokenizer, options.space_in_words));
    if (options.max_length) {
      const TokenizerInfo& info = inputs_.tokenizer->info();
      const int64_t most = *options.max_length -
                           options.spare_tokens.value_or(info.prefix_tokens + info.suffix_tokens);
      TEXTMILL_ASSIGN_OR_RETURN(const auto counts, encoder.Count(text, task_.kept, monitor));
      const std::vector<uint32_t> all = std::exchange(task_.kept, {});
      for (size_t at = 0; at < all.size(); ++at) {
        (counts[at] <= most ? task_.kept : task_.long_sentences).push_back(all[at]);
      }
      Count("long_sentences", task_.long_sentences.size());
    }
    if (options.subwords.value_or(true)) task_.subwords = std::move(encoder);
    return absl::OkStatus();
  }

  void ChooseVocabulary() {
    const LookupOptions& lookup = options_.lookup;
    Vocabulary::Impl tables = inputs_.vocabulary ? inputs_.vocabulary->impl() : Vocabulary::Impl();
    if (inputs_.charlm) {
      tables.characters = inputs_.charlm->impl().characters;
      tables.char_lowercase = inputs_.charlm->impl().char_lowercase;
    }
    if (inputs_.pretrain) tables.words = inputs_.pretrain->impl().words;
    tables.lowercase = lookup.lowercase.value_or(tables.lowercase);
    tables.char_lowercase = lookup.char_lowercase.value_or(tables.char_lowercase);
    tables.stanza_lookup = lookup.stanza_lookup.value_or(tables.stanza_lookup);
    if (!inputs_.vocabulary) {
      tables.scheme = task_.scheme;
      BuildVocabulary(task_.corpus->impl(), task_.kept,
                      {lookup.boundary_chars, lookup.emb_finetune_known_only}, tables);
    }
    if (options_.characters) {
      const Lexicon& lexicon = task_.lexicon.emplace(task_.text().words, tables);
      if (lookup.boundary_chars && (lexicon.space == kUnknownId || lexicon.newline == kUnknownId)) {
        task_.warnings.emplace_back(
            "the vocabulary lacks space or newline, so \"chars\" has <UNK> between its words");
      }
    }
    task_.vocabulary = Vocabulary(std::make_shared<const Vocabulary::Impl>(std::move(tables)));
  }

  absl::Status MapTags() {
    const auto& tables = task_.vocabulary->impl().tags;
    const size_t layers = task_.corpus->layers();
    for (size_t layer = 0; layer < tables.size(); ++layer) {
      std::vector<int32_t>& ids = task_.tag_ids.emplace_back();
      if (layer >= layers) continue;
      const auto find = [&](std::string_view tag) { return tables[layer]->Find(tag); };
      TEXTMILL_ASSIGN_OR_RETURN(ids,
                                IdsOfTags(layer, find, kEmptyId, kUnknownId, "the vocabulary"));
    }

    task_.label_layer = options_.subwords.layer;
    const auto layer = static_cast<size_t>(task_.label_layer);
    task_.labels = options_.subwords.labels;
    const bool own_labels = !task_.labels.empty();
    if (!own_labels && layer < tables.size()) task_.labels = tables[layer]->Units(kReservedIds);
    if (!task_.subwords || layers == 0) return absl::OkStatus();
    TEXTMILL_RETURN_IF_ERROR(task_.corpus->impl().CheckLayer(task_.label_layer));
    StringTable labels;
    for (const std::string& label : task_.labels) {
      if (labels.Find(label)) return InvalidArgument("labels has ", Quote(label), " twice");
      labels.Add(label);
    }
    const auto find = [&](std::string_view tag) { return labels.Find(tag); };
    // The vocabulary's unknown tags are counted already.
    const Batch counted = task_.counters;
    TEXTMILL_ASSIGN_OR_RETURN(task_.label_ids,
                              IdsOfTags(layer, find, kIgnoredLabel, kIgnoredLabel, "labels"));
    if (!own_labels) task_.counters = counted;
    return absl::OkStatus();
  }

 private:
  void Count(std::string_view name, size_t amount) {
    if (amount != 0) task_.counters.Count(name, static_cast<int64_t>(amount));
  }

  // By tag number.
  absl::StatusOr<std::vector<int32_t>> IdsOfTags(size_t layer, auto find, int32_t blank,
                                                 int32_t unknown, std::string_view table) {
    const Corpus::Impl& corpus = task_.corpus->impl();
    std::vector<int32_t> ids(corpus.tag_names.size(), blank);
    std::vector<uint8_t> missing(ids.size());
    for (uint32_t tag = kBlankTag + 1; tag < ids.size(); ++tag) {
      const auto id = find(corpus.tag_names[tag]);
      ids[tag] = id ? static_cast<int32_t>(*id) : unknown;
      missing[tag] = !id;
    }
    const Sentences& text = task_.text();
    size_t count = 0;
    for (const uint32_t sentence : task_.kept) {
      for (uint32_t token = text.splits[sentence]; token < text.splits[sentence + 1]; ++token) {
        const uint32_t tag = corpus.layers[layer][token];
        if (!missing[tag]) continue;
        ++count;
        if (options_.unknown_tags == UnknownTags::kUnk) continue;
        return InvalidArgument(text.Place(token), ": the tag ", Quote(corpus.tag_names[tag]),
                               " is not in ", table, "; set unknown_tags to unk to go on");
      }
    }
    Count("unknown_tags", count);
    return ids;
  }

  const BatcherOptions& options_;
  const BatcherInputs& inputs_;
  Batcher::Impl& task_;
};

}  // namespace

absl::StatusOr<Batcher> Batcher::Create(const Corpus& corpus, const BatcherOptions& given,
                                        const BatcherInputs& inputs, const Monitor& monitor) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(given));
  TEXTMILL_RETURN_IF_ERROR(CheckInputs(corpus, given, inputs));
  BatcherOptions options = given;
  if (options.preset) ApplyStanzaPreset(options);
  BatchingOptions& batching = options.batching;
  if (batching.max_batch_tokens)
    batching.token_limit = batching.token_limit.value_or(TokenLimit::kSum);

  const auto task = std::make_shared<Impl>();
  task->as_stanza = options.preset.has_value();
  BatcherSetup setup(options, inputs, *task);
  TEXTMILL_RETURN_IF_ERROR(setup.ConvertTags(corpus));
  TEXTMILL_RETURN_IF_ERROR(setup.ChooseSentences(monitor));
  setup.ChooseVocabulary();
  TEXTMILL_RETURN_IF_ERROR(setup.MapTags());
  TEXTMILL_ASSIGN_OR_RETURN(Loader loader, Loader::Create(task, options.order, batching));
  return Batcher(task, std::move(loader));
}

const Vocabulary& Batcher::vocabulary() const { return *impl_->vocabulary; }
const Strings& Batcher::warnings() const { return impl_->warnings; }

}  // namespace textmill::charlm
