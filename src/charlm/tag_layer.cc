#include "charlm/tag_layer.h"

#include <algorithm>

#include "core/status.h"

namespace textmill::charlm {
namespace {

// M, for the middle of an entity, is read as I.
constexpr std::string_view kLetters = "BIESLUM";

bool IsBareLetter(std::string_view tag) { return tag.size() == 1 && kLetters.contains(tag[0]); }

// Takes the tags of a layer, other than O and blanks, to learn whether they are plain.
class PlainnessTest {
 public:
  void Add(std::string_view tag) {
    typed_ |= HasLetterAndType(tag);
    opens_ |= tag == "B" || tag == "I";
    wordy_ |= !IsBareLetter(tag);
    any_ = true;
  }
  bool any() const { return any_; }
  bool plain() const { return any_ && !typed_ && (wordy_ || !opens_); }

 private:
  bool any_ = false, typed_ = false, opens_ = false, wordy_ = false;
};

// A class's number, o, b-X or X-B. Any of them would pass for the type of a plain tag.
bool IsOfAnotherNotation(std::string_view tag) {
  return tag.find_first_not_of("0123456789") == std::string_view::npos || tag == "o" ||
         tag.starts_with("b-") || tag.starts_with("b_") || tag.ends_with("-B") ||
         tag.ends_with("_B");
}

bool Opens(char letter) { return letter == 'B' || letter == 'S' || letter == 'U'; }
bool Closes(char letter) { return letter != 'B' && letter != 'I'; }

}  // namespace

bool HasLetterAndType(std::string_view tag) {
  return tag.size() > 2 && IsBareLetter(tag.substr(0, 1)) && (tag[1] == '-' || tag[1] == '_');
}

std::string_view NameOf(Scheme scheme) {
  constexpr std::string_view kNames[] = {"plain", "iob1", "bio", "bioes", "bilou"};
  return kNames[static_cast<size_t>(scheme)];
}

std::optional<Scheme> SchemeOfTags(const Strings& tags) {
  PlainnessTest test;
  std::string letters;
  for (const std::string& tag : tags) {
    if (tag == "O") continue;
    test.Add(tag);
    if (HasLetterAndType(tag) || IsBareLetter(tag)) letters += tag[0];
  }
  if (!test.any()) return std::nullopt;
  if (test.plain()) return Scheme::kPlain;
  if (letters.find_first_of("ES") != std::string::npos) return Scheme::kBioes;
  return letters.find_first_of("LU") != std::string::npos ? Scheme::kBilou : Scheme::kBio;
}

char LetterFor(Scheme scheme, const Entity& entity, uint32_t token, bool adjoins) {
  // For a token inside, at the start, at the end, and alone.
  constexpr std::string_view kByScheme[] = {"IIII", "IBIB", "IBIB", "IBES", "IBLU"};
  if (scheme == Scheme::kIob1 && !adjoins) return 'I';
  return kByScheme[static_cast<size_t>(scheme)]
                  [(token == entity.first) + 2 * (token == entity.last)];
}

TagLayer::TagLayer(const Corpus::Impl& corpus, std::span<const uint32_t> tags,
                   std::optional<Scheme> scheme, StringTable& types)
    : corpus_(corpus), text_(*corpus.sentences), tags_(tags), parts_(corpus.tag_names.size()) {
  SplitTags(!scheme, scheme == Scheme::kPlain, types);
  FindEntities();
  if (scheme_ != Scheme::kPlain) scheme_ = scheme ? *scheme : BestScheme();
}

void TagLayer::SplitTags(bool may_be_plain, bool must_be_plain, StringTable& types) {
  std::vector<uint8_t> used(parts_.size());
  for (const uint32_t tag : tags_) used[tag] = 1;
  PlainnessTest test;
  for (uint32_t tag = kOutsideTag + 1; tag < parts_.size(); ++tag) {
    if (used[tag]) test.Add(corpus_.tag_names[tag]);
  }
  if (must_be_plain || (may_be_plain && test.plain())) scheme_ = Scheme::kPlain;
  for (uint32_t tag = kOutsideTag + 1; tag < parts_.size(); ++tag) {
    if (!used[tag]) continue;
    const std::string_view name = corpus_.tag_names[tag];
    if (scheme_ == Scheme::kPlain) {
      parts_[tag] = {!must_be_plain && IsOfAnotherNotation(name) ? '?' : 'I', types.Add(name)};
    } else if (HasLetterAndType(name) || IsBareLetter(name)) {
      parts_[tag] = {name[0] == 'M' ? 'I' : name[0],
                     types.Add(name.substr(std::min<size_t>(2, name.size())))};
    } else {
      parts_[tag] = {'?', types.Add(name)};
    }
    if (!Uses({&parts_[tag].letter, 1})) used_letters_ += parts_[tag].letter;
  }
}

void TagLayer::FindEntities() {
  uint32_t sentence = 0;
  bool open = false;
  for (uint32_t token = 0; token < tags_.size(); ++token) {
    if (tags_[token] <= kOutsideTag) continue;
    const auto [letter, type] = parts_[tags_[token]];
    if (letter == '?') continue;
    while (text_.splits[sentence + 1] <= token) ++sentence;
    const Entity alone{sentence, token, token, type};
    if (open && !Opens(letter) && Adjoins(entities_.back(), alone)) {
      entities_.back().last = token;
    } else {
      entities_.push_back(alone);
    }
    open = !Closes(letter);
  }
}

std::optional<std::pair<uint32_t, char>> TagLayer::Flaw(size_t index, Scheme scheme) const {
  const Entity& entity = entities_[index];
  const bool adjoins = index != 0 && Adjoins(entities_[index - 1], entity);
  // The entity may go on under a blank tag, so beside one, either letter is right.
  const bool blank_before =
      entity.first != text_.splits[entity.sentence] && tags_[entity.first - 1] == kBlankTag;
  const bool blank_after =
      entity.last + 1 != text_.splits[entity.sentence + 1] && tags_[entity.last + 1] == kBlankTag;
  // The tags between the two ends can only be I.
  for (const uint32_t token : {entity.first, entity.last}) {
    const char letter = parts_[tags_[token]].letter;
    bool fits = false;
    for (uint32_t before = 0; before <= blank_before; ++before) {
      for (uint32_t after = 0; after <= blank_after; ++after) {
        const Entity wider{.first = entity.first - before, .last = entity.last + after};
        fits |= letter == LetterFor(scheme, wider, token, adjoins || blank_before);
      }
    }
    if (!fits) return std::pair(token, LetterFor(scheme, entity, token, adjoins));
  }
  return std::nullopt;
}

Scheme TagLayer::BestScheme() const {
  Scheme best = Scheme::kBio;
  size_t fewest = SIZE_MAX;
  for (const Scheme scheme : {Scheme::kBio, Scheme::kIob1, Scheme::kBioes, Scheme::kBilou}) {
    if ((scheme == Scheme::kBioes && !Uses("ES")) || (scheme == Scheme::kBilou && !Uses("LU"))) {
      continue;
    }
    size_t flaws = 0;
    for (size_t at = 0; at < entities_.size() && flaws < fewest; ++at) {
      flaws += Flaw(at, scheme).has_value();
    }
    if (flaws < fewest) std::tie(best, fewest) = std::pair(scheme, flaws);
  }
  return best;
}

std::vector<Entity> TagLayer::EntitiesBy(EntityRules rules) const {
  if (rules == EntityRules::kConlleval) return entities_;
  if (rules == EntityRules::kStanza) return EntitiesAsStanza();
  std::vector<Entity> sound;
  for (size_t at = 0; at < entities_.size(); ++at) {
    if (!Flaw(at, scheme_)) sound.push_back(entities_[at]);
  }
  return sound;
}

// An entity goes on over a change of type, and over any tag but O that is not one of BIOES.
std::vector<Entity> TagLayer::EntitiesAsStanza() const {
  std::vector<Entity> found;
  for (uint32_t sentence = 0; sentence < text_.size(); ++sentence) {
    bool open = false;
    for (uint32_t token = text_.splits[sentence]; token < text_.splits[sentence + 1]; ++token) {
      const auto [letter, type] = parts_[tags_[token]];
      const std::string_view name = corpus_.tag_names[tags_[token]];
      open &= tags_[token] != kOutsideTag;
      if (!HasLetterAndType(name) || name[1] != '-' || name.find_first_of("LUM") == 0) continue;
      if (!open || Opens(letter)) found.push_back({sentence, token});
      found.back().last = token;
      found.back().type = type;
      open = !Closes(letter);
    }
  }
  return found;
}

std::string TagLayer::ExplainFlaw(uint32_t token, char letter) const {
  const std::string_view name = corpus_.tag_names[tags_[token]];
  return Concat("the tag ", Quote(name), " is out of place: ", NameOf(scheme_), " needs ",
                Quote(Concat(letter, name.substr(1))), " here");
}

std::string TagLayer::ExplainUnknown(uint32_t token) const {
  const std::string name = Quote(corpus_.tag_names[tags_[token]]);
  if (scheme_ != Scheme::kPlain) return Concat(name, " is not a tag of ", NameOf(scheme_));
  return Concat(name,
                " is not a tag such as O or B-PER; if it is a type of entity, set "
                "input_scheme to plain");
}

void TagLayer::ForEachProblem(absl::FunctionRef<void(uint32_t, Explain)> visit) const {
  for (uint32_t token = 0; Uses("?") && token < tags_.size(); ++token) {
    if (parts_[tags_[token]].letter == '?') visit(token, [&] { return ExplainUnknown(token); });
  }
  for (size_t at = 0; at < entities_.size(); ++at) {
    if (const auto flaw = Flaw(at, scheme_)) {
      visit(flaw->first, [&] { return ExplainFlaw(flaw->first, flaw->second); });
    }
  }
}

absl::Status TagLayer::CheckTagsAreKnown() const {
  if (!Uses("?")) return absl::OkStatus();
  const uint32_t token =
      std::ranges::find(tags_, '?', [&](uint32_t tag) { return parts_[tag].letter; }) -
      tags_.begin();
  return InvalidArgument(text_.Place(token), ": ", ExplainUnknown(token));
}

absl::StatusOr<int64_t> TagLayer::CheckEntities(bool repair) const {
  TEXTMILL_RETURN_IF_ERROR(CheckTagsAreKnown());
  int64_t flawed = 0;
  absl::Status status;
  ForEachProblem([&](uint32_t token, Explain explain) {
    if (++flawed == 1 && !repair) {
      status = InvalidArgument(text_.Place(token), ": ", explain(), "; set repair to mend it");
    }
  });
  TEXTMILL_RETURN_IF_ERROR(status);
  return flawed;
}

void AddLayer(std::span<const Entity> entities, const StringTable& types, Scheme scheme,
              std::span<const uint32_t> like, Corpus::Impl& corpus) {
  Buffer<uint32_t>& tags = corpus.layers.emplace_back(like.size());
  std::ranges::transform(like, tags.begin(),
                         [](uint32_t tag) { return std::min(tag, kOutsideTag); });
  std::vector<uint32_t> known(kLetters.size() * types.size());
  for (size_t at = 0; at < entities.size(); ++at) {
    const Entity& entity = entities[at];
    const bool adjoins = at != 0 && Adjoins(entities[at - 1], entity);
    if (adjoins && scheme == Scheme::kPlain) corpus.counters.Count("entities_joined", 1);
    for (uint32_t token = entity.first; token <= entity.last; ++token) {
      const char letter = LetterFor(scheme, entity, token, adjoins);
      uint32_t& tag = known[entity.type * kLetters.size() + kLetters.find(letter)];
      if (tag == 0) {
        const std::string_view type = types[entity.type];
        tag = corpus.AddTag(type.empty()               ? Concat(letter)
                            : scheme == Scheme::kPlain ? Concat(type)
                                                       : Concat(letter, '-', type));
      }
      tags[token] = tag;
    }
  }
}

}  // namespace textmill::charlm
