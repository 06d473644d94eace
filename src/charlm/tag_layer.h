// The one place where tags are read as entities.
#ifndef TEXTMILL_SRC_CHARLM_TAG_LAYER_H_
#define TEXTMILL_SRC_CHARLM_TAG_LAYER_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "charlm/corpus_data.h"
#include "textmill/charlm_tags.h"

namespace textmill::charlm {

std::string_view NameOf(Scheme scheme);

// As B-X or L_X has.
bool HasLetterAndType(std::string_view tag);

// The scheme that a model's tags suggest. Nothing if they name no entity.
std::optional<Scheme> SchemeOfTags(const Strings& tags);

// Tokens count through the whole corpus.
struct Entity {
  uint32_t sentence;
  uint32_t first;
  uint32_t last;
  uint32_t type;
};

// Whether `entity` comes straight after `before`, and has its type.
inline bool Adjoins(const Entity& before, const Entity& entity) {
  return before.last + 1 == entity.first && before.sentence == entity.sentence &&
         before.type == entity.type;
}

// The letter that `token` of `entity` has in `scheme`. For plain tags, 'I'.
char LetterFor(Scheme scheme, const Entity& entity, uint32_t token, bool adjoins);

// One layer of a corpus, which must outlive it, read as conlleval does.
class TagLayer {
 public:
  // `tags` has numbers of the corpus's tag names. Types are numbered in `types`.
  TagLayer(const Corpus::Impl& corpus, std::span<const uint32_t> tags, std::optional<Scheme> scheme,
           StringTable& types);

  Scheme scheme() const { return scheme_; }
  void set_scheme(Scheme scheme) { scheme_ = scheme; }
  std::span<const uint32_t> tags() const { return tags_; }
  const std::vector<Entity>& entities() const { return entities_; }
  bool Uses(std::string_view letters) const {
    return used_letters_.find_first_of(letters) != std::string::npos;
  }
  // For a tag other than O or a blank.
  uint32_t TypeOf(uint32_t tag) const { return parts_[tag].type; }

  std::vector<Entity> EntitiesBy(EntityRules rules) const;

  // Visits each tag that is not one of any scheme, then the first wrong tag of each ill-formed
  // entity. `explain` gives the cause.
  using Explain = absl::FunctionRef<std::string()>;
  void ForEachProblem(absl::FunctionRef<void(uint32_t token, Explain explain)> visit) const;

  // InvalidArgument for the first tag that is not one of any scheme, which no repair can cure.
  absl::Status CheckTagsAreKnown() const;
  // Also for the first ill-formed entity, unless `repair` is set. Returns how many there are.
  absl::StatusOr<int64_t> CheckEntities(bool repair) const;

 private:
  struct Parts {
    char letter = 'O';  // '?' for a tag that is not one.
    uint32_t type = 0;
  };

  void SplitTags(bool may_be_plain, bool must_be_plain, StringTable& types);
  void FindEntities();
  Scheme BestScheme() const;
  // The token of the first wrong tag of an entity, and the letter that it should have.
  std::optional<std::pair<uint32_t, char>> Flaw(size_t entity, Scheme scheme) const;
  std::string ExplainFlaw(uint32_t token, char letter) const;
  std::string ExplainUnknown(uint32_t token) const;
  std::vector<Entity> EntitiesAsStanza() const;

  const Corpus::Impl& corpus_;
  const Sentences& text_;
  std::span<const uint32_t> tags_;
  std::vector<Parts> parts_;  // For each tag name.
  std::string used_letters_;
  Scheme scheme_ = Scheme::kBio;
  std::vector<Entity> entities_;
};

// Adds a layer to `corpus` that spells `entities`, which are in order. Its other tokens are blank
// where `like` is, and else O.
void AddLayer(std::span<const Entity> entities, const StringTable& types, Scheme scheme,
              std::span<const uint32_t> like, Corpus::Impl& corpus);

// Adds a layer to `corpus` with Stanza's conversion of `tags`.
void AddLayerAsStanza(const Corpus::Impl& source, std::span<const uint32_t> tags, bool to_bioes,
                      Corpus::Impl& corpus);

}  // namespace textmill::charlm

#endif  // TEXTMILL_SRC_CHARLM_TAG_LAYER_H_
