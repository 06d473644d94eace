#include "diacritics/positions.h"

#include "core/status.h"
#include "diacritics/characters.h"

namespace textmill::diacritics {
namespace {

constexpr char32_t kAlefMaksura = 0x0649;

// The first mark, with the second if the two make a class.
Class LeadingClass(std::string_view text) {
  if (!StartsWithMark(text)) return 0;
  const char* next = text.data();
  const Class first = ClassOfMark(DecodeUtf8(next));
  if (!StartsWithMark(text.substr(2))) return first;
  const Class second = ClassOfMark(DecodeUtf8(next));
  return HasRoomFor(first, second) ? first | second : first;
}

}  // namespace

absl::StatusOr<std::span<const Position>> PositionReader::Read(std::string_view line) {
  positions_.clear();
  if (options_.text.ChosenSpelling() == Spelling::kLiteral) {
    TEXTMILL_RETURN_IF_ERROR(CheckLine(line));
    ReadLiteral(line);
  } else {
    text_.clear();
    TEXTMILL_RETURN_IF_ERROR(ParseLine(line, {.join_punctuation = false}, text_));
    ReadRepaired();
  }
  EndWord();
  if (options_.unify_fathatan) UnifyFathatan();
  return std::span<const Position>(positions_);
}

void PositionReader::EndWord() {
  if (!positions_.empty()) positions_.back().EndWord();
}

void PositionReader::ReadRepaired() {
  positions_.resize(text_.bases.size());
  Position* const positions = positions_.data();
  const char32_t* const bases = text_.bases.data();
  const uint32_t* const offsets = text_.offsets.data();
  const uint8_t* const labels = text_.labels.data();
  for (size_t unit = 0; unit < text_.bases.size(); ++unit) {
    positions[unit] = {bases[unit], offsets[unit], static_cast<Class>(labels[unit] & kClassBits),
                       (labels[unit] & kClashing) != 0};
  }
  for (const Word& word : text_.words) {
    if (word.after_space && word.first_unit != 0) positions[word.first_unit - 1].EndWord();
  }
  if (options_.style == Style::kZitouni) return;
  size_t count = 0;
  for (const Position& position : positions_) {
    if (IsBasicLetter(position.base)) {
      positions[count++] = position;
    } else if (count != 0) {
      positions[count - 1].EndWord();
    }
  }
  positions_.resize(count);
}

void PositionReader::ReadLiteral(std::string_view line) {
  const char* const end = line.data() + line.size();
  for (const char* next = line.data(); next < end;) {
    const auto offset = static_cast<uint32_t>(next - line.data());
    const char32_t c = DecodeUtf8(next);
    if (IsMark(c)) continue;
    if (options_.style == Style::kZitouni ? !IsWhiteSpace(c) : IsBasicLetter(c)) {
      positions_.push_back({c, offset, LeadingClass({next, end})});
    } else {
      EndWord();
    }
  }
}

// Moves it from a final alef to the letter before, which is then a case ending too.
void PositionReader::UnifyFathatan() {
  for (size_t at = 1; at < positions_.size(); ++at) {
    Position& letter = positions_[at - 1];
    Position& alef = positions_[at];
    const bool is_final = alef.ends_word || !IsArabicLetter(positions_[at + 1].base);
    if (letter.ends_word || !is_final || (alef.base != kAlef && alef.base != kAlefMaksura))
      continue;
    if (alef.marks == kFathatan && VowelOf(letter.marks) == 0) {
      letter.marks |= std::exchange(alef.marks, 0);
    }
    letter.case_ending = alef.ends_word && VowelOf(letter.marks) == kFathatan;
  }
}

}  // namespace textmill::diacritics
