#include "diacritics/parser.h"

#include "core/status.h"
#include "diacritics/characters.h"
#include "diacritics/plain_run.h"
#include "textmill/diacritics.h"
#include "tokenize/characters.h"

namespace textmill::diacritics {
namespace {

constexpr char32_t kLam = 0x0644;
constexpr char32_t kAlefWithMadda = 0x0622;
constexpr uint32_t kNoUnit = UINT32_MAX;

std::string_view Trimmed(std::string_view line) {
  while (!line.empty() && IsWhiteSpace(tokenize::LastCharacter(line))) {
    line = line.substr(0, CharStartAtOrBefore(line, line.size() - 1));
  }
  for (const char* next = line.data(); !line.empty() && IsWhiteSpace(DecodeUtf8(next));) {
    line.remove_prefix(next - line.data());
  }
  return line;
}

class LineParser {
 public:
  LineParser(std::string_view line, const ParseRules& rules, ParsedText& out)
      : line_(line),
        rules_(rules),
        repaired_(rules.spelling == Spelling::kRepaired),
        out_(out),
        units_(out.bases.size()),
        bytes_(out.letters.size()) {}

  // Returns the offset of the first bad mark.
  std::optional<uint32_t> Run() {
    const std::string_view text = repaired_ ? line_ : Trimmed(line_);
    const char* const end = text.data() + text.size();
    MakeRoom(text.size());
    for (const char* at = text.data(); at < end;) {
      begin_ = at - line_.data();
      if (static_cast<uint8_t>(*at) >= 0x80 && TakePlainRuns()) {
        at = line_.data() + end_;
        continue;
      }
      const char32_t c = DecodeUtf8(at);
      end_ = at - line_.data();
      if (c == ' ') {
        TakeSpace();
      } else if (const auto parts = PartsOfForm(c); repaired_ && !parts.empty()) {
        MakeRoom(end - at + 4 * parts.size());
        TakeForm(parts);
      } else {
        Take(c);
      }
    }
    SetSizes(0);
    return first_bad_mark_;
  }

 private:
  void SetSizes(size_t spare) {
    out_.bases.resize(units_ + spare);
    out_.offsets.resize(units_ + spare);
    out_.labels.resize(units_ + spare);
    out_.letters.resize(bytes_ + spare);
  }

  void MakeRoom(size_t bytes_left) { SetSizes(bytes_left + kPlainRunSlack); }

  // Starts a word unless one of this kind is open.
  Word& WordOf(Kind kind) {
    if (open_ != kind) {
      open_ = kind;
      out_.words.push_back({units_, units_, bytes_, bytes_, begin_, begin_, words_++, space_});
    }
    space_ = false;
    return out_.words.back();
  }

  void Extend(Word& word) const {
    word.end_unit = units_;
    word.end_byte = bytes_;
    word.end = end_;
  }

  bool TakePlainRuns() {
    PlainRun runs[64];
    const size_t count = ReadPlainRuns(
        line_, begin_,
        {&out_.bases[units_], &out_.offsets[units_], &out_.labels[units_], &out_.letters[bytes_]},
        runs);
    if (count == 0) return false;
    WordOf(Kind::kWord);
    out_.words.resize(out_.words.size() + count - 1);
    Word* const words = out_.words.end() - count;
    for (size_t index = 0; index < count; ++index) {
      words[index].end_unit = units_ + runs[index].units;
      words[index].end_byte = bytes_ + 2 * runs[index].units;
      words[index].end = runs[index].end;
      if (index == 0) continue;
      words[index].first_unit = words[index - 1].end_unit;
      words[index].first_byte = words[index - 1].end_byte;
      words[index].begin = words[index - 1].end + 1;
      words[index].number = words_++;
      words[index].after_space = true;
    }
    const Word& last = out_.words.back();
    units_ = last.end_unit;
    bytes_ = last.end_byte;
    end_ = last.end;
    carrier_ = units_ - 1;
    composes_ = true;
    return true;
  }

  void Take(char32_t c) {
    switch (const Kind kind = KindOf(c, rules_.spelling)) {
      case Kind::kSpace:
        return TakeSpace();
      case Kind::kInvisible:
        composes_ = false;
        ++out_.repairs.signs_skipped;
        return;
      case Kind::kSign:
        return TakeSign(c);
      case Kind::kMark:
        return TakeMark(c);
      default:
        const char32_t base = repaired_ ? Folded(c) : c;
        out_.repairs.letters_folded += base != c;
        return TakeBase(base, kind);
    }
  }

  void TakeSpace() {
    if (open_ == Kind::kWord || !rules_.join_punctuation) open_ = Kind::kSpace;
    space_ = true;
    carrier_ = kNoUnit;
    composes_ = false;
  }

  void AppendLetter(char32_t c) {
    bytes_ = EncodeUtf8(c, &out_.letters[bytes_]) - out_.letters.data();
  }

  void TakeBase(char32_t base, Kind kind) {
    Word& word = WordOf(kind);
    out_.bases[units_] = base;
    out_.offsets[units_] = begin_;
    out_.labels[units_] = 0;
    composes_ = IsArabicLetter(base);
    carrier_ = (repaired_ ? composes_ : kind == Kind::kWord) ? units_ : kNoUnit;
    ++units_;
    if (!IsMark(base)) AppendLetter(base);
    Extend(word);
  }

  void TakeMark(char32_t mark) {
    if (carrier_ == kNoUnit) {
      return repaired_ ? NoteBadMark(out_.repairs.stray_marks) : TakeBase(mark, Kind::kWord);
    }
    uint8_t& label = out_.labels[carrier_];
    const Class before = label & kClassBits;
    const Class added = ClassOfMark(mark);
    if (!HasRoomFor(before, added)) {
      NoteBadMark(out_.repairs.marks_repaired);
      const bool repeats = added == (added == kShadda ? before & kShadda : VowelOf(before));
      if (!repeats) label |= kClashing;
    }
    label = (label & kClashing) | WithMark(before, added);
    Extend(out_.words.back());
  }

  void NoteBadMark(int64_t& counter) {
    ++counter;
    if (!first_bad_mark_) first_bad_mark_ = begin_;
  }

  void TakeSign(char32_t sign) {
    const char32_t composed = composes_ ? tokenize::CompositionOf(out_.bases[units_ - 1], sign) : 0;
    const bool in_word = open_ != Kind::kSpace && !space_;
    composes_ = false;
    if (composed != 0) {
      out_.bases[units_ - 1] = composed;
      bytes_ -= 2;  // All the letters that compose are that long.
      AppendLetter(composed);
      ++out_.repairs.letters_folded;
    } else if (in_word && carrier_ == kNoUnit && !IsArabic(sign)) {
      AppendLetter(sign);  // Other scripts need their accents and vowel signs.
    } else {
      ++out_.repairs.signs_skipped;
    }
    if (in_word) Extend(out_.words.back());
  }

  // The marks after a ligature are its last letter's, unless that is an alef after lam.
  void TakeForm(std::span<const char32_t> parts) {
    const int64_t folded = out_.repairs.letters_folded;
    const uint32_t first = units_;
    for (const char32_t part : parts) Take(part);
    out_.repairs.letters_folded = folded + 1;
    const char32_t last = out_.bases[units_ - 1];
    if (units_ - first == 2 && parts[0] == kLam && (last == kAlef || last == kAlefWithMadda)) {
      carrier_ = first;
    }
    for (uint32_t unit = first; unit < units_; ++unit) {
      if (unit != carrier_) out_.labels[unit] = kNoPlace;
    }
  }

  const std::string_view line_;
  const ParseRules rules_;
  const bool repaired_;
  ParsedText& out_;
  uint32_t units_;  // The true sizes of the buffers, which have room to spare until the end.
  uint32_t bytes_;
  uint32_t words_ = 0;
  uint32_t begin_ = 0;  // Of the character in hand.
  uint32_t end_ = 0;
  Kind open_ = Kind::kSpace;    // The kind of the word that may go on.
  bool space_ = false;          // Whether white space came after the last unit.
  uint32_t carrier_ = kNoUnit;  // The unit that a mark would go to.
  bool composes_ = false;       // Whether a hamza or madda would join the last unit.
  std::optional<uint32_t> first_bad_mark_;
};

}  // namespace

void Repairs::CountIn(Batch& batch) const {
  batch.Count("marks_repaired", marks_repaired);
  batch.Count("stray_marks", stray_marks);
  batch.Count("letters_folded", letters_folded);
  batch.Count("signs_skipped", signs_skipped);
}

void ParsedText::clear() {
  words.clear();
  letters.clear();
  bases.clear();
  offsets.clear();
  labels.clear();
}

absl::Status CheckLine(std::string_view line) {
  if (line.size() > kLongestLine) {
    return InvalidArgument("a line may have at most ", kLongestLine, " bytes");
  }
  if (IsValidUtf8(line)) return absl::OkStatus();
  return InvalidArgument("invalid UTF-8 at byte ", FirstInvalidUtf8(line));
}

absl::Status ParseLine(std::string_view line, const ParseRules& rules, ParsedText& out) {
  TEXTMILL_RETURN_IF_ERROR(CheckLine(line));
  const std::optional<uint32_t> bad_mark = LineParser(line, rules, out).Run();
  if (!bad_mark || rules.bad_marks == BadMarks::kRepair) return absl::OkStatus();
  return InvalidArgument("the mark at byte ", *bad_mark,
                         " has no letter, or repeats or clashes with another");
}

}  // namespace textmill::diacritics
