#include "tokenize/normalizer.h"

#include <utility>

namespace textmill::tokenize {
namespace {

// Rewrites each character that has a trait of the trigger, as `Map(c, offset, writer)` says.
template <class Map>
class CharacterMap final : public Normalizer {
 public:
  CharacterMap(Traits trigger, Reach reach) : Normalizer(trigger, reach) {}

  Text Apply(const Text& text, TextWriter& writer, NormalizerScratch&) const override {
    writer.Start(text);
    size_t copied = 0;
    for (const char* cursor = text.begin(); cursor < text.end();) {
      const char* start = cursor;
      if ((NextTraits(cursor) & trigger()) == 0) continue;
      const size_t offset = start - text.begin();
      writer.Copy(copied, offset);
      Map()(DecodeUtf8(start), offset, writer);
      copied = cursor - text.begin();
    }
    writer.Copy(copied, text.size());
    return writer.Finish();
  }
};

template <class Map>
NormalizerPtr MapCharacters(Traits trigger, Map,
                            Normalizer::Reach reach = Normalizer::Reach::kBertSafe) {
  return std::make_unique<CharacterMap<Map>>(trigger, reach);
}

constexpr auto kDrop = [](char32_t, size_t, TextWriter&) {};

class Strip final : public Normalizer {
 public:
  Strip(bool left, bool right) : Normalizer(kSpace, Reach::kEnds), left_(left), right_(right) {}

  Text Apply(const Text& text, TextWriter&, NormalizerScratch&) const override {
    const size_t begin = left_ && !text.continues ? LeadingSpace(text.bytes) : 0;
    return text.Slice(begin, text.size() - (right_ ? TrailingSpace(text.bytes.substr(begin)) : 0));
  }

 private:
  bool left_;
  bool right_;
};

class Prepend final : public Normalizer {
 public:
  explicit Prepend(std::string prefix)
      : Normalizer(kAnyCharacter, Reach::kEnds), prefix_(std::move(prefix)) {}

  Text Apply(const Text& text, TextWriter& writer, NormalizerScratch&) const override {
    if (text.continues) return text;
    writer.Start(text);
    writer.Put(prefix_, 0);
    writer.Copy(0, text.size());
    return writer.Finish();
  }

  bool bears_seam_cuts() const override { return true; }

 private:
  std::string prefix_;
};

class Replace final : public Normalizer {
 public:
  Replace(PatternPtr pattern, std::string content)
      : Normalizer(kAnyCharacter, Reach::kEnds),
        pattern_(std::move(pattern)),
        content_(std::move(content)) {}

  Text Apply(const Text& text, TextWriter& writer, NormalizerScratch&) const override {
    Match match = pattern_->Find(text.bytes, 0);
    if (match.begin == text.size()) return text;
    writer.Start(text);
    size_t copied = 0;
    for (; match.begin < text.size(); match = pattern_->Find(text.bytes, copied)) {
      writer.Copy(copied, match.begin);
      writer.Put(content_, CharStartAtOrBefore(text.bytes, match.end - 1));
      copied = match.end;
    }
    writer.Copy(copied, text.size());
    return writer.Finish();
  }

  Cuts safe_cuts() const override {
    // Later steps must find the same kinds of character on both sides of a cut.
    const std::string_view matched = pattern_->alphabet();
    if (matched == " " && (content_ == " " || content_ == kSpaceMark)) return pattern_->safe_cuts();
    if (matched.empty() || !std::ranges::all_of(matched, IsAsciiPunctuation)) return {};
    Cuts cuts = pattern_->safe_cuts();
    for (const char symbol : matched) cuts.Set(symbol, false);
    return cuts;
  }

  bool bears_seam_cuts() const override { return pattern_->alphabet() == " "; }

 private:
  PatternPtr pattern_;
  std::string content_;
};

}  // namespace

void AddBertNormalizers(const BertSteps& steps, Normalizers& out) {
  if (steps.clean) {
    out.push_back(MapCharacters(kBertUnclean, [](char32_t c, size_t offset, TextWriter& writer) {
      if ((TraitsOf(c) & kBertControl) == 0) writer.Put(U' ', offset);
    }));
  }
  if (steps.space_out_ideographs) {
    out.push_back(MapCharacters(kBertIdeograph, [](char32_t c, size_t offset, TextWriter& writer) {
      for (const char32_t part : {U' ', c, U' '}) writer.Put(part, offset);
    }));
  }
  if (steps.strip_accents) {
    out.push_back(UnicodeFormNormalizer(false, false));
    out.push_back(MapCharacters(kBertAccent, kDrop));
  }
  if (steps.lowercase) out.push_back(LowercaseNormalizer());
}

NormalizerPtr LowercaseNormalizer() {
  return MapCharacters(kHasLower, [](char32_t c, size_t offset, TextWriter& writer) {
    for (const char32_t part : LowerOf(c)) writer.Put(part, offset);
  });
}

NormalizerPtr StripMarksNormalizer() { return MapCharacters(kMark, kDrop); }

NormalizerPtr NmtNormalizer() {
  const auto map = [](char32_t c, size_t offset, TextWriter& writer) {
    constexpr std::u32string_view kSpaces =
        U"\t\n\f\r\u1680\u200B\u200C\u200D\u200E\u200F\u2028\u2029\u2581\uFEFF\uFFFD";
    if (kSpaces.contains(c)) {
      writer.Put(U' ', offset);
    } else if (c == 0 || (c >= ' ' && c != 0x7F && c != 0x8F && c != 0x9F)) {
      writer.Put(c, offset);
    }
  };
  return MapCharacters(kAnyCharacter, map, Normalizer::Reach::kNeighbours);
}

NormalizerPtr StripNormalizer(bool left, bool right) {
  return std::make_unique<Strip>(left, right);
}

NormalizerPtr PrependNormalizer(std::string prefix) {
  return std::make_unique<Prepend>(std::move(prefix));
}

NormalizerPtr ReplaceNormalizer(PatternPtr pattern, std::string content) {
  return std::make_unique<Replace>(std::move(pattern), std::move(content));
}

}  // namespace textmill::tokenize
