// The steps that nearly every row takes: letter case, punctuation, single stopwords and spaces.
// They map a run byte for byte, choose the bytes to keep, and pack those.
#ifndef TEXTMILL_SRC_CLEAN_FUSED_STEPS_H_
#define TEXTMILL_SRC_CLEAN_FUSED_STEPS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "clean/char_set.h"
#include "clean/characters.h"
#include "clean/row_editor.h"
#include "clean/scratch.h"
#include "clean/word_set.h"

namespace textmill::clean {

// In mapped text, a byte of a blanked character that is not a space. Where white space collapses,
// see `glues`; elsewhere it follows the character's one space, and is dropped.
inline constexpr uint8_t kFiller = 0xFF;

struct CharacterRules {
  bool lowercase = false;
  bool strip_punctuation = false;
  bool ascii_only = false;
  bool collapse_whitespace = false;
  // Whether a word character that ascii_only blanks becomes kFiller, which keeps the rest of its
  // word, such as the "ve" of "naïve", from being taken for a stopword.
  bool glues = false;

  bool may_shrink() const { return strip_punctuation || ascii_only || collapse_whitespace; }
};

// A run of rows after the character rules, with a space before it and kSlack spaces after it.
class MappedText {
 public:
  char* Reset(size_t size) {
    size_ = size;
    *(bytes_.Reserve(kMargin + size + kSlack) + kMargin - 1) = ' ';
    return data();
  }
  char* data() const { return bytes_.data() + kMargin; }
  size_t size() const { return size_; }

 private:
  static constexpr size_t kMargin = 64;

  Scratch<char, 1024> bytes_;
  size_t size_ = 0;
};

class CharacterMap {
 public:
  CharacterMap() = default;
  explicit CharacterMap(const CharacterRules& rules);

  const CharacterRules& rules() const { return rules_; }

  // False if it left a character that needs LowercaseIrregular(). Uses the spots of `rows`.
  bool Map(RowEditor& rows, MappedText& mapped) const;

 private:
  CharacterRules rules_;
  CharSet wide_;  // Those outside ASCII that vector code does not map.
};

// Marks the bytes that are not kFiller.
void MarkUnfilled(const MappedText& mapped, Bitmap& marks);

// Marks the bytes that are neither kFiller nor a space.
void MarkWords(const MappedText& mapped, Bitmap& words);

// Marks the first byte of each of `words` that is in `set`.
void MarkListedWords(const MappedText& mapped, const Bitmap& words, const WordSet& set,
                     Bitmap& listed);

// Unmarks the `words` that are in `set`, and then turns kFiller into spaces. `listed` is scratch.
void UnmarkListedWords(MappedText& mapped, const WordSet& set, Bitmap& words, Bitmap& listed);

// Also marks the byte after each word, except after the last of a row. The rows end at `ends`.
void MarkSpacesBetween(std::span<const size_t> ends, Bitmap& words);

// Appends the bytes that are `kept` to `out`, and moves the `ends` of the rows there.
void Pack(const MappedText& mapped, const Bitmap& kept, std::span<size_t> ends, Buffer<char>& out);

}  // namespace textmill::clean

#endif  // TEXTMILL_SRC_CLEAN_FUSED_STEPS_H_
