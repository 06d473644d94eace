#include "tokenize/chunker_boundaries.h"

#include <algorithm>

#include "tokenize/characters.h"

namespace textmill::tokenize {
namespace {

enum class Mark : uint8_t {
  kNone,
  kLineBreak,
  kParagraphBreak,
  kSpacedStop,  // Ends a sentence if white space follows.
  kStop,        // Ends a sentence anywhere.
  kPause,       // Ends a word in a script that has no spaces.
};

struct MarkSet {
  Mark mark;
  std::u32string_view characters;
};

constexpr MarkSet kMarkSets[] = {
    {Mark::kLineBreak, U"\n\v\r\u0085\u2028"},
    {Mark::kParagraphBreak, U"\f\u2029"},
    {Mark::kSpacedStop, U".!?…‼⁇⁈⁉"},
    {Mark::kStop,
     U"。｡．！？"                               // Chinese and Japanese,
     U"\u061F\u06D4\u0964\u0965"                // Arabic, Urdu, Hindi,
     U"\u0589\u1362\u1367\u104B\u17D4\u0F0D"},  // and five more scripts.
    {Mark::kPause, U"，、､；：\u200B\u104A\u0F0B"},
};

// The marks by a hash of the code point, and the bytes that their UTF-8 starts with.
struct MarkTable {
  static constexpr size_t kSlots = 509;

  constexpr MarkTable() {
    for (const auto& [mark, set] : kMarkSets) {
      for (const char32_t c : set) {
        collides |= characters[c % kSlots] != 0;
        characters[c % kSlots] = c;
        marks[c % kSlots] = mark;
        first_bytes[c < 0x80 ? c : c < 0x800 ? 0xC0 | c >> 6 : 0xE0 | c >> 12] = true;
      }
    }
  }

  std::array<char32_t, kSlots> characters{};
  std::array<Mark, kSlots> marks{};
  std::array<bool, 256> first_bytes{};
  bool collides = false;
};

constexpr MarkTable kMarks;
static_assert(!kMarks.collides, "choose another number of slots");

struct Character {
  // Past the end there is a space.
  Character(std::string_view text, size_t offset) : end(offset) {
    if (offset >= text.size()) return;
    const char* cursor = text.data() + offset;
    code = DecodeUtf8(cursor);
    end = cursor - text.data();
  }

  Mark mark() const {
    const size_t slot = code % MarkTable::kSlots;
    return kMarks.characters[slot] == code ? kMarks.marks[slot] : Mark::kNone;
  }
  bool IsSpace() const { return (TraitsOf(code) & kSpace) != 0; }
  bool Is(std::string_view category) const {
    return kCategoryNames.substr(size_t{2} * CategoryOf(TraitsOf(code)), 2) == category;
  }
  bool IsOfUnspacedScript() const {
    return (TraitsOf(code) & kBertIdeograph) || (code >= 0x3040 && code < 0x3100) ||  // Kana.
           (code >= 0x0E00 && code < 0x10A0) ||  // Thai, Lao, Tibetan and Burmese.
           (code >= 0x1780 && code < 0x1800);    // Khmer.
  }

  char32_t code = ' ';
  size_t end;
};

// Some quotation marks open in one language and close in another.
bool ClosesQuotation(std::string_view text, const Character& c) {
  if (c.Is("Pe") || c.Is("Pf")) return true;
  return (c.code == '"' || c.code == '\'' || c.Is("Pi")) && Character(text, c.end).IsSpace();
}

// Whether a full stop after `text` is likely that of an initial, an abbreviation or a list's item.
bool EndsWithAbbreviation(std::string_view text) {
  constexpr std::string_view kAbbreviations[] = {"Dr", "Fig", "Jr", "Mr", "Mrs", "Ms", "Prof",
                                                 "Sr", "St",  "al", "cf", "pp",  "vs"};
  constexpr size_t kLongest = 4;
  const std::string_view tail = text.substr(text.size() - std::min(text.size(), kLongest + 1));
  const size_t start = tail.find_last_of(" \t\r\n.([") + 1;
  const std::string_view word = tail.substr(start);
  if (word.empty() || word.size() > kLongest) return false;
  if (word.find_first_not_of("0123456789") == word.npos) {
    return start == 0 || tail[start - 1] == '\n';
  }
  const Character first(word, 0);
  if (first.end == word.size()) return first.Is("Lu") || first.Is("Ll");
  return std::ranges::count(kAbbreviations, word) != 0;
}

}  // namespace

void Boundaries::Find(std::string_view text) {
  text_ = text;
  for (Buffer<uint32_t>& ends : ends_) ends.clear();
  for (size_t offset = 0; offset < text.size();) {
    if (!kMarks.first_bytes[static_cast<uint8_t>(text[offset])]) [[likely]] {
      ++offset;
      continue;
    }
    const Character c(text, offset);
    const Mark mark = c.mark();
    offset = mark == Mark::kNone             ? c.end
             : mark <= Mark::kParagraphBreak ? TakeLineBreaks(offset)
                                             : TakeMarks(offset);
  }
  Add(kParagraph, text.size());
}

void Boundaries::Add(Unit unit, size_t end) {
  for (Buffer<uint32_t>& ends : std::span(ends_).subspan(unit)) {
    if (ends.empty() || ends.back() != end) ends.push_back(static_cast<uint32_t>(end));
  }
}

size_t Boundaries::TakeLineBreaks(size_t offset) {
  const size_t end = offset - TrailingSpace(text_.substr(0, offset));
  size_t breaks = 0;
  for (Character c(text_, offset); c.IsSpace(); c = Character(text_, offset)) {
    if (c.mark() == Mark::kParagraphBreak) breaks += 2;
    if (c.mark() == Mark::kLineBreak && !text_.substr(offset).starts_with("\r\n")) ++breaks;
    offset = c.end;
  }
  Add(breaks > 1 ? kParagraph : kLine, end);
  return offset;
}

size_t Boundaries::TakeMarks(size_t offset) {
  bool stop = false;
  bool spaced_stop = false;
  size_t end = offset;
  Character next(text_, end);
  for (; next.mark() >= Mark::kSpacedStop; next = Character(text_, end)) {
    stop |= next.mark() == Mark::kStop;
    spaced_stop = next.mark() == Mark::kSpacedStop;
    end = next.end;
  }
  const size_t marks_end = end;
  for (; ClosesQuotation(text_, next); next = Character(text_, end)) end = next.end;
  const bool decimal_point = text_.substr(offset, end - offset) == "．" && next.Is("Nd");
  if (decimal_point || next.mark() >= Mark::kSpacedStop || (TraitsOf(next.code) & kMark))
    return end;
  if (stop || (spaced_stop && EndsSentence(offset, marks_end, end))) {
    Add(kSentence, end);
  } else if (!spaced_stop) {
    Add(kWord, end);
  }
  return end;
}

// Spaced stops fill [mark, marks_end), and closing brackets and quotation marks go on to `end`.
bool Boundaries::EndsSentence(size_t mark, size_t marks_end, size_t end) const {
  const bool full_stop = text_.substr(mark, marks_end - mark) == ".";
  const Character next(text_, end);
  if (!next.IsSpace()) return !full_stop && next.IsOfUnspacedScript();
  if (end != marks_end) return !Character(text_, SkipSpace(end)).Is("Ll");
  return !full_stop || !EndsWithAbbreviation(text_.substr(0, mark));
}

bool Boundaries::EndsSpacedWord(size_t offset) const {
  return !IsContinuationByte(text_[offset]) && Character(text_, offset).IsSpace() &&
         !Character(text_, CharStartAtOrBefore(text_, offset - 1)).IsSpace();
}

std::optional<size_t> Boundaries::FirstEnd(Unit unit, size_t after, size_t limit) const {
  const uint32_t* listed = std::ranges::upper_bound(ends_[unit], after);
  if (listed == ends_[unit].end()) return std::nullopt;
  for (size_t at = after + 1; unit == kWord && at < *listed && at <= limit; ++at) {
    if (EndsSpacedWord(at)) return at;
  }
  return *listed <= limit ? std::optional<size_t>(*listed) : std::nullopt;
}

std::optional<size_t> Boundaries::LastEnd(Unit unit, size_t after, size_t limit) const {
  const uint32_t* beyond = std::ranges::upper_bound(ends_[unit], limit);
  const size_t listed = beyond == ends_[unit].begin() ? 0 : beyond[-1];
  for (size_t at = limit; unit == kWord && at > std::max(listed, after); --at) {
    if (EndsSpacedWord(at)) return at;
  }
  return listed > after ? std::optional(listed) : std::nullopt;
}

size_t Boundaries::SkipSpace(size_t offset) const {
  return offset + LeadingSpace(text_.substr(offset));
}

size_t Boundaries::ClusterStart(size_t known, size_t offset) const {
  const std::string_view text = text_.substr(0, Character(text_, offset).end);
  while (known < offset) {
    const size_t next = known + GraphemeLength(text.substr(known));
    if (next > offset) break;
    known = next;
  }
  return known;
}

size_t Boundaries::OverlapStart(size_t begin, size_t offset, size_t end) const {
  const size_t word = SkipSpace(LastEnd(kWord, begin, offset).value_or(begin));
  if (word >= offset) return word;
  const std::optional<size_t> word_end = FirstEnd(kWord, offset, end);
  if (word_end && !Character(text_, offset).IsOfUnspacedScript()) return SkipSpace(*word_end);
  const size_t cluster = ClusterStart(word, offset);
  if (cluster == offset) return offset;
  return SkipSpace(cluster + GraphemeLength(text_.substr(cluster, end - cluster)));
}

}  // namespace textmill::tokenize
