// Validating, converting and merging tags, and listing their entities.
#include <algorithm>
#include <tuple>

#include "charlm/tag_layer.h"
#include "core/status.h"

namespace textmill::charlm {
namespace {

struct TagProblem {
  uint32_t token;
  size_t layer;
  std::string cause;

  bool operator<(const TagProblem& other) const {
    return std::tie(token, layer) < std::tie(other.token, other.layer);
  }
};

// Keeps the first problems of the corpus, in whatever order they are found.
class FirstProblems {
 public:
  explicit FirstProblems(size_t most) : most_(most) {}

  void Add(uint32_t token, size_t layer, TagLayer::Explain explain) {
    ++count_;
    if (heap_.size() == most_ && (most_ == 0 || heap_.front() < TagProblem{token, layer})) return;
    heap_.push_back({token, layer, explain()});
    std::push_heap(heap_.begin(), heap_.end());
    if (heap_.size() <= most_) return;
    std::pop_heap(heap_.begin(), heap_.end());
    heap_.pop_back();
  }

  void MoveTo(const Sentences& text, Validation& result) {
    std::sort_heap(heap_.begin(), heap_.end());
    result.problem_count = count_;
    for (auto& [token, layer, cause] : heap_) {
      const size_t sentence = text.SentenceOf(token);
      result.problems.push_back(
          {text.Place(token), sentence, token - text.splits[sentence], layer, std::move(cause)});
    }
  }

 private:
  size_t most_;
  int64_t count_ = 0;
  std::vector<TagProblem> heap_;
};

// The entities of one layer of all `corpora`, as a new layer of `merged`.
absl::Status MergeLayer(std::span<const Corpus> corpora, size_t index, const TagOptions& options,
                        Corpus::Impl& merged) {
  const Buffer<uint32_t>& first = corpora[0].impl().layers[index];
  StringTable types;
  std::vector<Entity> entities;
  std::optional<Scheme> scheme = options.scheme;
  std::vector<bool> taken(corpora.size() > 1 ? first.size() : 0);
  for (const Corpus& corpus : corpora) {
    const TagLayer layer(corpus.impl(), corpus.impl().layers[index], options.input_scheme, types);
    TEXTMILL_ASSIGN_OR_RETURN(const int64_t flawed, layer.CheckEntities(options.repair));
    if (flawed != 0) merged.counters.Count("entities_repaired", flawed);
    if (!scheme && !layer.entities().empty()) scheme = layer.scheme();
    if (corpora.size() == 1) {
      entities = layer.entities();
      break;
    }
    const size_t earlier = entities.size();
    for (const Entity& entity : layer.entities()) {
      bool free = true;
      for (uint32_t token = entity.first; token <= entity.last; ++token) {
        free &= !taken[token] && first[token] != kBlankTag;
      }
      if (free) {
        std::fill(taken.begin() + entity.first, taken.begin() + entity.last + 1, true);
        entities.push_back(entity);
      } else {
        merged.counters.Count("entities_overlapping", 1);
      }
    }
    std::ranges::inplace_merge(entities, entities.begin() + earlier, {}, &Entity::first);
  }
  AddLayer(entities, types, scheme.value_or(Scheme::kBio), first, merged);
  return absl::OkStatus();
}

}  // namespace

std::string Validation::ToJson() const {
  JsonWriter json;
  json.BeginObject().Key("layers").BeginArray();
  for (const Layer& layer : layers) {
    json.BeginObject().Member("scheme", layer.scheme).Key("entities").BeginObject();
    for (const auto& [type, count] : layer.entities) json.Member(type, count);
    json.EndObject().EndObject();
  }
  json.EndArray().Member("problem_count", problem_count).Key("problems").BeginArray();
  for (const Problem& problem : problems) {
    json.BeginObject().Member("place", problem.place).Member("sentence", problem.sentence);
    json.Member("token", problem.token).Member("layer", problem.layer);
    json.Member("cause", problem.cause).EndObject();
  }
  return json.EndArray().EndObject().Finish();
}

absl::StatusOr<Validation> Validate(const Corpus& corpus, const ValidateTagOptions& options) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  FirstProblems problems(options.max_problems);
  Validation result;
  for (size_t index = 0; index < corpus.layers(); ++index) {
    StringTable types;
    const TagLayer layer(corpus.impl(), corpus.impl().layers[index], options.input_scheme, types);
    layer.ForEachProblem(
        [&](uint32_t token, TagLayer::Explain explain) { problems.Add(token, index, explain); });
    result.layers.push_back({NameOf(layer.scheme())});
    for (const Entity& entity : layer.entities()) {
      ++result.layers.back().entities[std::string(types[entity.type])];
    }
  }
  problems.MoveTo(*corpus.impl().sentences, result);
  return result;
}

absl::StatusOr<Corpus> Convert(const Corpus& corpus, const TagOptions& options) {
  return Merge({&corpus, 1}, options);
}

absl::StatusOr<Corpus> Merge(std::span<const Corpus> corpora, const TagOptions& options) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  if (corpora.empty()) return InvalidArgument("there are no corpora to merge");
  if (options.stanza_conversion && corpora.size() > 1) {
    return InvalidArgument("stanza_conversion is for one corpus, not for merging");
  }
  const Corpus::Impl& first = corpora[0].impl();
  for (const Corpus& other : corpora.subspan(1)) {
    TEXTMILL_RETURN_IF_ERROR(CheckSameSentences(*first.sentences, *other.impl().sentences, true));
    if (other.layers() != first.layers.size()) {
      return InvalidArgument("one corpus has ", first.layers.size(), " layers of tags and another ",
                             other.layers());
    }
  }
  auto merged = std::make_shared<Corpus::Impl>();
  merged->sentences = first.sentences;
  merged->counters = first.counters;
  for (size_t layer = 0; layer < first.layers.size(); ++layer) {
    if (options.stanza_conversion) {
      AddLayerAsStanza(first, first.layers[layer], options.scheme == Scheme::kBioes, *merged);
    } else {
      TEXTMILL_RETURN_IF_ERROR(MergeLayer(corpora, layer, options, *merged));
    }
  }
  return Corpus(std::move(merged));
}

absl::StatusOr<Batch> Spans(const Corpus& corpus, const EntityOptions& options) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  TEXTMILL_RETURN_IF_ERROR(corpus.impl().CheckLayer(options.layer));
  const Sentences& text = *corpus.impl().sentences;
  StringTable types;
  const TagLayer layer(corpus.impl(), corpus.impl().layers[options.layer], options.input_scheme,
                       types);
  if (options.rules != EntityRules::kStanza) TEXTMILL_RETURN_IF_ERROR(layer.CheckTagsAreKnown());

  const std::vector<Entity> entities = layer.EntitiesBy(options.rules);
  const bool placed = !text.ranges.empty();
  Buffer<int64_t> sentences, firsts, lasts, ranges;
  TextField type_names, words;
  for (const Entity& entity : entities) {
    sentences.push_back(entity.sentence);
    firsts.push_back(entity.first - text.splits[entity.sentence]);
    lasts.push_back(entity.last - text.splits[entity.sentence]);
    type_names.AddRow(types[entity.type]);
    for (size_t token = entity.first; text.has_words() && token <= entity.last; ++token) {
      const bool apart = token != entity.first &&
                         !(placed && text.ranges[2 * token - 1] == text.ranges[2 * token]);
      if (apart) words.Append(" ");
      words.Append(text.Word(token));
    }
    words.EndRow();
    if (!placed) continue;
    ranges.push_back(text.ranges[size_t{2} * entity.first]);
    ranges.push_back(text.ranges[size_t{2} * entity.last + 1]);
  }
  Batch batch(entities.size());
  batch.Add(Field::Of("source_rows", std::move(sentences)));
  batch.Add(Field::Of("first", std::move(firsts)));
  batch.Add(Field::Of("last", std::move(lasts)));
  type_names.MoveTo(batch, "types");
  words.MoveTo(batch, "text");
  if (placed) batch.Add(Field::Of("ranges", std::move(ranges), {entities.size(), 2}));
  return batch;
}

}  // namespace textmill::charlm
