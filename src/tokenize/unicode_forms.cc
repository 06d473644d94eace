// NFD, NFKD, NFC and NFKC, on the reference's tables and with its alignment.
#include <algorithm>
#include <array>
#include <numeric>

#include "tokenize/normalizer.h"

namespace textmill::tokenize {
namespace {

using Characters = Buffer<DecomposedCharacter>;

constexpr char32_t kFirstSyllable = 0xAC00;
constexpr char32_t kFirstLead = 0x1100;
constexpr char32_t kFirstVowel = 0x1161;
constexpr char32_t kNoTail = 0x11A7;
constexpr char32_t kLeads = 19;
constexpr char32_t kVowels = 21;
constexpr char32_t kTails = 28;

constexpr bool IsSyllable(char32_t c) { return c - kFirstSyllable < kLeads * kVowels * kTails; }

void Decompose(char32_t c, bool compatible, Characters& out) {
  if (IsSyllable(c)) {
    const char32_t index = c - kFirstSyllable;
    out.push_back({kFirstLead + index / (kVowels * kTails), 1, 0});
    out.push_back({kFirstVowel + index / kTails % kVowels, 0, 0});
    if (index % kTails != 0) out.push_back({kNoTail + index % kTails, 0, 0});
    return;
  }
  std::span<const char32_t> parts = DecompositionOf(c, compatible);
  if (parts.empty()) parts = {&c, 1};
  for (const char32_t& part : parts) {
    out.push_back({part, &part == parts.data(), CombiningClassOf(part)});
  }
}

// A counting sort, which is stable and stays linear on a long run of marks.
void SortMarks(std::span<DecomposedCharacter> marks, Characters& spare) {
  if (std::ranges::is_sorted(marks, {}, &DecomposedCharacter::combining_class)) return;
  std::array<size_t, 256> next{};
  for (const DecomposedCharacter& mark : marks) ++next[mark.combining_class];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), size_t{0});
  spare.clear();
  spare.append(marks);
  for (const DecomposedCharacter& mark : spare) marks[next[mark.combining_class]++] = mark;
}

char32_t Composed(char32_t first, char32_t second) {
  if ((TraitsOf(second) & kComposesBackward) == 0) return 0;
  if (first - kFirstLead < kLeads && second - kFirstVowel < kVowels) {
    return kFirstSyllable + ((first - kFirstLead) * kVowels + second - kFirstVowel) * kTails;
  }
  if (IsSyllable(first) && (first - kFirstSyllable) % kTails == 0 && second - kNoTail < kTails) {
    return first + (second - kNoTail);
  }
  return CompositionOf(first, second);
}

void Compose(Characters& characters) {
  DecomposedCharacter* starter = nullptr;
  DecomposedCharacter* out = characters.begin();
  for (const DecomposedCharacter next : characters) {
    if (starter && (out - 1 == starter || out[-1].combining_class < next.combining_class)) {
      if (const char32_t composed = Composed(starter->c, next.c)) {
        starter->c = composed;
        starter->replaces += next.replaces;
        continue;
      }
    }
    if (next.combining_class == 0) starter = out;
    *out++ = next;
  }
  characters.resize(out - characters.begin());
}

Traits TriggerOf(bool compatible, bool composed) {
  const Traits decomposes = compatible ? kHasCompatible : composed ? kNeverComposed : kHasCanonical;
  return kReorders | decomposes | (composed ? Traits{kComposesBackward} : 0);
}

class UnicodeForm final : public Normalizer {
 public:
  UnicodeForm(bool compatible, bool composed)
      : Normalizer(TriggerOf(compatible, composed),
                   compatible || composed ? Reach::kNeighbours : Reach::kBertSafe),
        compatible_(compatible),
        composed_(composed) {}

  Text Apply(const Text& text, TextWriter& writer, NormalizerScratch& scratch) const override {
    Characters& characters = scratch.characters;
    characters.clear();
    for (const char* cursor = text.begin(); cursor < text.end();) {
      Decompose(DecodeUtf8(cursor), compatible_, characters);
    }
    for (size_t end = 0, begin = 0; end <= characters.size(); ++end) {
      if (end < characters.size() && characters[end].combining_class != 0) continue;
      if (end - begin > 1) SortMarks({&characters[begin], end - begin}, scratch.sorted);
      begin = end + 1;
    }
    if (composed_) Compose(characters);

    // A character stands for the first that it replaces; an added one for the last before it.
    writer.Start(text);
    const char* unread = text.begin();
    const char* last_read = unread;
    for (const DecomposedCharacter& character : characters) {
      writer.Put(character.c, (character.replaces ? unread : last_read) - text.begin());
      for (uint32_t count = 0; count < character.replaces; ++count) {
        last_read = unread;
        DecodeUtf8(unread);
      }
    }
    return writer.Finish();
  }

  Cuts safe_cuts() const override {
    // With U+0338 these become characters that are no punctuation.
    Cuts cuts = Cuts::All();
    for (const char c : {'<', '=', '>'}) cuts.Set(c, !composed_);
    return cuts;
  }

 private:
  bool compatible_;
  bool composed_;
};

}  // namespace

NormalizerPtr UnicodeFormNormalizer(bool compatible, bool composed) {
  return std::make_unique<UnicodeForm>(compatible, composed);
}

}  // namespace textmill::tokenize
