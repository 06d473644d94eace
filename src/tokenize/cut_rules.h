// Where a text may be cut so that its chunks, encoded apart, give the tokens of the whole. Chunks
// are what the engine caches. Each step of a tokenizer strikes out the cuts that it cannot bear.
#ifndef TEXTMILL_SRC_TOKENIZE_CUT_RULES_H_
#define TEXTMILL_SRC_TOKENIZE_CUT_RULES_H_

#include <bitset>
#include <cstdint>
#include <string_view>
#include <vector>

namespace textmill::tokenize {

constexpr bool IsAsciiLetter(char c) { return static_cast<unsigned>((c | 0x20) - 'a') < 26; }
constexpr bool IsAsciiPunctuation(char c) {
  return c > ' ' && c < 0x7F && !IsAsciiLetter(c) && (c < '0' || c > '9');
}

// A set of cuts, each named by the ASCII character that follows it:
// - a space or a line feed, after a character that is not white space once it is normalized;
// - punctuation, after an ASCII letter.
class Cuts {
 public:
  static Cuts Where(bool (*test)(char)) {
    Cuts cuts;
    for (int c = 0; c < 128; ++c) cuts.bits_[c] = test(static_cast<char>(c));
    return cuts;
  }
  static Cuts AtSpaces() {
    return Where([](char c) { return c == ' ' || c == '\n'; });
  }
  static Cuts AtPunctuation() { return Where(IsAsciiPunctuation); }
  static Cuts All() { return AtSpaces() | AtPunctuation(); }

  bool Has(char c) const { return static_cast<unsigned char>(c) < 128 && bits_[c]; }
  bool empty() const { return bits_.none(); }
  void Set(char c, bool present) { bits_[c] = present; }
  // Strikes out the cuts that lie inside `text`.
  void KeepWhole(std::string_view text);

  friend Cuts operator|(Cuts a, Cuts b) { return Cuts(a.bits_ | b.bits_); }
  friend Cuts operator&(Cuts a, Cuts b) { return Cuts(a.bits_ & b.bits_); }
  friend Cuts operator-(Cuts a, Cuts b) { return Cuts(a.bits_ & ~b.bits_); }

  Cuts() = default;

 private:
  explicit Cuts(std::bitset<128> bits) : bits_(bits) {}
  std::bitset<128> bits_;
};

// A seam is the place between two characters, named by the bytes on its sides. It is open if no
// token reaches over it. Text is cut at open seams
// - between a character beyond ASCII and another, or an ASCII letter, which makes short, common
//   chunks of the scripts that a model knows little of;
// - between punctuation, other than an apostrophe, and an ASCII letter.
class Seams {
 public:
  // Opens each seam for which `is_open(left, right)`.
  template <class Test>
  static Seams Where(Test is_open) {
    Seams seams;
    seams.open_.resize(256 * 256 / 64);
    for (size_t left = '!'; left < 0xC0; ++left) {
      for (size_t right = 'A'; right < 0xF8; ++right) {
        if (!is_open(left, right)) continue;
        seams.open_[(left << 8 | right) / 64] |= uint64_t{1} << right % 64;
      }
    }
    return seams;
  }

  bool empty() const { return open_.empty(); }
  // Not for an empty set.
  bool IsOpen(uint8_t left, uint8_t right) const {
    return open_[(left << 8 | right) / 64] >> right % 64 & 1;
  }

 private:
  std::vector<uint64_t> open_;
};

struct CutRules {
  Cuts cuts;
  bool lone_punctuation = false;  // Punctuation is cut off only if another cut follows it.

  // BERT needs no context at all: also cut after white space and on both sides of punctuation.
  bool bert = false;
  bool bert_ideographs = false;
  bool bert_lowercase = false;  // ASCII may be lower-cased before the cache.

  Seams seams;
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_CUT_RULES_H_
