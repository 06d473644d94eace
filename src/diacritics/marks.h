// The eight marks, and the 15 classes that they make.
#ifndef TEXTMILL_SRC_DIACRITICS_MARKS_H_
#define TEXTMILL_SRC_DIACRITICS_MARKS_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "textmill/buffer.h"
#include "unicode/utf8_codec.h"

namespace textmill::diacritics {

// A class is a vowel, from 0 for none to kSukun, plus kShadda. Sukun takes no shadda.
using Class = uint8_t;
inline constexpr Class kFathatan = 2;
inline constexpr Class kSukun = 7;
inline constexpr Class kShadda = 8;

inline constexpr char32_t kFirstMark = 0x064B;
inline constexpr char32_t kAlef = 0x0627;

constexpr bool IsMark(char32_t c) { return c - kFirstMark < 8; }

// One of the 36 letters that have ids.
constexpr bool IsBasicLetter(char32_t c) {
  // One test, since a branch between the two ranges could not be predicted.
  constexpr uint64_t kFromHamza = 0x3FF'03FF'FFFF;
  return c - 0x0621 < 64 && (kFromHamza >> (c - 0x0621) & 1) != 0;
}

constexpr Class VowelOf(Class marks) { return marks & kSukun; }

constexpr Class ClassOfMark(char32_t mark) {
  constexpr Class kClassOf[] = {2, 6, 4, 1, 5, 3, kShadda, kSukun};
  return kClassOf[(mark - kFirstMark) % 8];
}

// `marks` with one more mark. The first vowel stays, and sukun drives out shadda.
constexpr Class WithMark(Class marks, Class mark) {
  const Class vowel = VowelOf(VowelOf(marks) != 0 ? marks : mark);
  return vowel == kSukun ? kSukun : vowel | ((marks | mark) & kShadda);
}

// Whether a class can take a mark without losing one.
constexpr bool HasRoomFor(Class marks, Class mark) {
  return (marks & mark) == 0 && WithMark(marks, mark) == (marks | mark) &&
         (VowelOf(marks) == 0 || VowelOf(mark) == 0);
}

struct Heads {
  uint8_t vowel;  // None, fatha, kasra, damma or sukun.
  uint8_t tanween;
  uint8_t shadda;
};

constexpr Heads HeadsOf(Class marks) {
  const Class vowel = VowelOf(marks);
  return {static_cast<uint8_t>((vowel + 1) / 2), vowel != 0 && vowel % 2 == 0, marks >= kShadda};
}

constexpr Class ClassOf(Heads heads) {
  if (heads.vowel == HeadsOf(kSukun).vowel) return kSukun;
  return (heads.vowel == 0 ? 0 : 2 * heads.vowel - 1 + heads.tanween) + heads.shadda * kShadda;
}

// Shadda comes first.
constexpr std::string_view MarksOf(Class marks) {
  constexpr std::string_view kWithShadda[] = {"\u0651",       "\u0651\u064E", "\u0651\u064B",
                                              "\u0651\u0650", "\u0651\u064D", "\u0651\u064F",
                                              "\u0651\u064C", "\u0651\u0652"};
  return kWithShadda[VowelOf(marks)].substr(marks >= kShadda ? 0 : 2);
}

// One comparison of both bytes, since a branch on the first could not be predicted.
constexpr bool IsMarkAt(const char* two_bytes) {
  return (static_cast<uint8_t>(two_bytes[0]) << 8 | static_cast<uint8_t>(two_bytes[1])) - 0xD98BU <
         8;
}

constexpr bool StartsWithMark(std::string_view text) {
  return text.size() >= 2 && IsMarkAt(text.data());
}

// Appends valid UTF-8 without its marks.
void AppendStripped(std::string_view text, Buffer<char>& out);

}  // namespace textmill::diacritics

#endif  // TEXTMILL_SRC_DIACRITICS_MARKS_H_
