#include <algorithm>

#include "charlm/tag_layer.h"
#include "core/status.h"

namespace textmill::charlm {
namespace {

using TypeTallies = std::vector<Tally>;

// A few wrong tags must not change the scheme that predictions are held to.
Scheme SchemeOfPredictions(const TagLayer& predicted, Scheme gold) {
  if (predicted.scheme() == Scheme::kPlain) return Scheme::kPlain;
  if (gold == Scheme::kBioes && predicted.Uses("ES")) return gold;
  if (gold == Scheme::kBilou && predicted.Uses("LU")) return gold;
  const bool like_iob1 = predicted.scheme() == Scheme::kIob1;
  return like_iob1 && gold != Scheme::kIob1 ? Scheme::kBio : predicted.scheme();
}

TypeTallies TallyEntities(const std::vector<Entity>& gold, const std::vector<Entity>& predicted,
                          size_t types) {
  TypeTallies tallies(types);
  for (const Entity& entity : gold) ++tallies[entity.type].gold;
  auto match = gold.begin();
  for (const Entity& entity : predicted) {
    ++tallies[entity.type].predicted;
    while (match != gold.end() && match->first < entity.first) ++match;
    tallies[entity.type].right += match != gold.end() && match->first == entity.first &&
                                  match->last == entity.last && match->type == entity.type;
  }
  return tallies;
}

TypeTallies TallyTokens(const TagLayer& gold, const StringTable& gold_names,
                        const TagLayer& predicted, const StringTable& predicted_names,
                        size_t types) {
  std::vector<uint32_t> in_gold(predicted_names.size());
  for (uint32_t tag = 0; tag < in_gold.size(); ++tag) {
    in_gold[tag] = gold_names.Find(predicted_names[tag]).value_or(kBlankTag);
  }
  TypeTallies tallies(types);
  for (size_t token = 0; token < gold.tags().size(); ++token) {
    const uint32_t wanted = gold.tags()[token];
    const uint32_t given = predicted.tags()[token];
    if ((wanted | given) <= kOutsideTag) continue;
    if (wanted > kOutsideTag) {
      Tally& tally = tallies[gold.TypeOf(wanted)];
      ++tally.gold;
      tally.right += in_gold[given] == wanted;
    }
    if (given > kOutsideTag) ++tallies[predicted.TypeOf(given)].predicted;
  }
  return tallies;
}

Tallies SumTallies(const TypeTallies& by_type, const StringTable& types, const Strings& ignore) {
  Tallies sum;
  for (uint32_t type = 0; type < by_type.size(); ++type) {
    const Tally& tally = by_type[type];
    if (tally.gold + tally.predicted == 0 || std::ranges::count(ignore, types[type]) != 0) continue;
    sum.types.emplace(types[type], tally);
    sum.all.right += tally.right;
    sum.all.gold += tally.gold;
    sum.all.predicted += tally.predicted;
  }
  return sum;
}

void WriteTally(const Tally& tally, JsonWriter& json) {
  json.Member("precision", tally.precision()).Member("recall", tally.recall());
  json.Member("f1", tally.f1()).Member("right", tally.right).Member("gold", tally.gold);
  json.Member("predicted", tally.predicted);
}

void WriteTallies(const Tallies& tallies, JsonWriter& json) {
  WriteTally(tallies.all, json);
  json.Key("types").BeginObject();
  for (const auto& [type, tally] : tallies.types) {
    WriteTally(tally, json.Key(type).BeginObject());
    json.EndObject();
  }
  json.EndObject();
}

}  // namespace

std::string Scores::ToJson() const {
  JsonWriter json;
  WriteTallies(entities, json.BeginObject());
  WriteTallies(tokens, json.Key("tokens").BeginObject());
  return json.EndObject().Member("unlabelled_tokens", unlabelled_tokens).EndObject().Finish();
}

absl::StatusOr<Scores> Score(const Corpus& gold_corpus, const Corpus& predicted_corpus,
                             const ScoreOptions& options) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  const Corpus::Impl& wanted = gold_corpus.impl();
  const Corpus::Impl& given = predicted_corpus.impl();
  const auto& [rules, scheme, layer] = options.entities;
  const int64_t given_layer =
      options.predicted_layer.value_or(given.layers.size() == 1 ? 0 : layer);
  TEXTMILL_RETURN_IF_ERROR(wanted.CheckLayer(layer, "the gold corpus"));
  TEXTMILL_RETURN_IF_ERROR(given.CheckLayer(given_layer, "the predicted corpus"));
  TEXTMILL_RETURN_IF_ERROR(
      CheckSameSentences(*wanted.sentences, *given.sentences, options.check_words));

  Scores scores;
  const std::span<const uint32_t> gold_tags = wanted.layers[layer];
  std::span<const uint32_t> given_tags = given.layers[given_layer];
  scores.unlabelled_tokens = std::ranges::count(gold_tags, kBlankTag);
  Buffer<uint32_t> masked;
  if (scores.unlabelled_tokens != 0 && rules != EntityRules::kStanza) {
    masked.resize(gold_tags.size());
    std::ranges::transform(gold_tags, given_tags, masked.begin(), [](uint32_t gold, uint32_t tag) {
      return gold == kBlankTag ? kBlankTag : tag;
    });
    given_tags = masked;
  }

  StringTable types;
  const TagLayer gold(wanted, gold_tags, scheme, types);
  TagLayer predicted(given, given_tags, scheme, types);
  if (!scheme) predicted.set_scheme(SchemeOfPredictions(predicted, gold.scheme()));
  if (rules != EntityRules::kStanza) {
    TEXTMILL_RETURN_IF_ERROR(gold.CheckTagsAreKnown());
    TEXTMILL_RETURN_IF_ERROR(predicted.CheckTagsAreKnown());
  }
  const std::vector<Entity> entities = predicted.EntitiesBy(rules);
  scores.entities = SumTallies(TallyEntities(gold.EntitiesBy(rules), entities, types.size()), types,
                               options.ignore);

  TypeTallies tokens;
  if (predicted.scheme() == gold.scheme() || rules == EntityRules::kStanza) {
    tokens = TallyTokens(gold, wanted.tag_names, predicted, given.tag_names, types.size());
  } else {
    Corpus::Impl converted;
    converted.sentences = given.sentences;
    AddLayer(predicted.entities(), types, gold.scheme(), given_tags, converted);
    const TagLayer alike(converted, converted.layers[0], gold.scheme(), types);
    tokens = TallyTokens(gold, wanted.tag_names, alike, converted.tag_names, types.size());
  }
  scores.tokens = SumTallies(tokens, types, options.ignore);
  return scores;
}

}  // namespace textmill::charlm
