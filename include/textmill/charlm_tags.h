// From tags to entities: checking, converting, merging and scoring. See docs/ner.md.
#ifndef TEXTMILL_CHARLM_TAGS_H_
#define TEXTMILL_CHARLM_TAGS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "textmill/batch.h"
#include "textmill/charlm_corpus.h"
#include "textmill/export.h"
#include "textmill/options.h"
#include "textmill/ratio.h"

namespace textmill::charlm {

enum class Scheme { kPlain, kIob1, kBio, kBioes, kBilou };

inline void DescribeScheme(OptionSet& set, std::string_view name, std::optional<Scheme>* member,
                           std::string_view help) {
  set.AddChoice(name, member, {"plain", "iob1", "bio", "bioes", "bilou"}, help);
}

inline void DescribeInputScheme(OptionSet& set, std::optional<Scheme>* member) {
  DescribeScheme(set, "input_scheme", member,
                 "The scheme that the tags are in. By default the one that each layer fits best.");
}

struct ValidateTagOptions {
  std::optional<Scheme> input_scheme;
  int64_t max_problems = 100;

  void Describe(OptionSet& set) {
    DescribeInputScheme(set, &input_scheme);
    set.AddRange("max_problems", &max_problems, 0, INT64_MAX,
                 "How many problems to list. All are counted.");
  }
};

struct Validation {
  struct Layer {
    std::string_view scheme;                  // Its name.
    std::map<std::string, int64_t> entities;  // By type.
  };
  struct Problem {
    std::string place;  // The file and the line.
    size_t sentence = 0;
    size_t token = 0;
    size_t layer = 0;
    std::string cause;
  };

  std::vector<Layer> layers;
  int64_t problem_count = 0;
  std::vector<Problem> problems;  // The first ones.

  TEXTMILL_API std::string ToJson() const;
};

TEXTMILL_API absl::StatusOr<Validation> Validate(const Corpus& corpus,
                                                 const ValidateTagOptions& options = {});

struct TagOptions {
  std::optional<Scheme> scheme;
  std::optional<Scheme> input_scheme;
  bool repair = false;
  bool stanza_conversion = false;

  void Describe(OptionSet& set) {
    DescribeScheme(set, "scheme", &scheme,
                   "The scheme to convert to. By default a corpus keeps its own, and batches take "
                   "that of their labels or vocabulary, or else bioes.");
    DescribeInputScheme(set, &input_scheme);
    set.Add("repair", &repair,
            "Read ill-formed entities as conlleval does, and count them. By default they are an "
            "error.");
    set.Add("stanza_conversion", &stanza_conversion,
            "Convert as Stanza does, which checks nothing and takes any scheme but bioes for bio.");
  }
};

// The same sentences with their tags in another scheme. Counters: "entities_repaired", and
// "entities_joined" for neighbours that plain tags cannot keep apart.
TEXTMILL_API absl::StatusOr<Corpus> Convert(const Corpus& corpus, const TagOptions& options);

// The entities of the first corpus, and each entity of a later one whose tokens are all still O.
// Counters: those of Convert(), and "entities_overlapping" for those that are left out.
TEXTMILL_API absl::StatusOr<Corpus> Merge(std::span<const Corpus> corpora,
                                          const TagOptions& options = {});

enum class EntityRules { kConlleval, kStrict, kStanza };

struct EntityOptions {
  EntityRules rules = EntityRules::kConlleval;
  std::optional<Scheme> input_scheme;
  int64_t layer = 0;

  void Describe(OptionSet& set) {
    set.AddChoice("rules", &rules, {"conlleval", "strict", "stanza"},
                  "Whether an ill-formed entity is read as conlleval does, left out, or read as "
                  "Stanza does.");
    DescribeInputScheme(set, &input_scheme);
    set.AddRange("layer", &layer, 0, kMostLayers - 1, "The layer of tags, from 0.");
  }
};

// A row for each entity: "source_rows" (its sentence), "first" and "last" (its tokens, from 0), the
// texts "types" and "text", and "ranges" (its start and end in the raw text) if they are known.
TEXTMILL_API absl::StatusOr<Batch> Spans(const Corpus& corpus, const EntityOptions& options = {});

struct ScoreOptions {
  EntityOptions entities;
  std::optional<int64_t> predicted_layer;
  Strings ignore;
  bool check_words = true;

  void Describe(OptionSet& set) {
    entities.Describe(set);
    set.AddRange("predicted_layer", &predicted_layer, 0, kMostLayers - 1,
                 "The layer of the predictions. By default their only one, or else the gold's.");
    set.Add("ignore", &ignore, "Types to leave out on both sides.");
    set.Add("check_words", &check_words, "Refuse predictions whose words are not the gold's.");
  }
};

struct Tally {
  int64_t right = 0;
  int64_t gold = 0;
  int64_t predicted = 0;

  double precision() const { return internal::RatioOrZero(right, predicted); }
  double recall() const { return internal::RatioOrZero(right, gold); }
  double f1() const { return internal::RatioOrZero(2 * right, gold + predicted); }
};

struct Tallies {
  Tally all;
  std::map<std::string, Tally> types;
};

struct Scores {
  Tallies entities;
  Tallies tokens;
  int64_t unlabelled_tokens = 0;  // Blank in the gold, and so not scored.

  // An object of "precision", "recall", "f1", "right", "gold", "predicted" and "types", which has
  // the first six for each type. Its "tokens" has the same for tokens.
  TEXTMILL_API std::string ToJson() const;
};

// Takes linear time. The two may be in different schemes. InvalidArgument, naming the place, unless
// they have the same sentences.
TEXTMILL_API absl::StatusOr<Scores> Score(const Corpus& gold, const Corpus& predicted,
                                          const ScoreOptions& options = {});

}  // namespace textmill::charlm

#endif  // TEXTMILL_CHARLM_TAGS_H_
