#ifndef TEXTMILL_SRC_CLEAN_STOPWORDS_H_
#define TEXTMILL_SRC_CLEAN_STOPWORDS_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "clean/characters.h"
#include "clean/fused_steps.h"
#include "clean/row_editor.h"
#include "textmill/options.h"

namespace textmill::clean {

// The usual 179 English stopwords, which are NLTK's.
Strings EnglishStopwords();

// Literal words and phrases to drop, matched in any letter case and longest first.
class Stopwords {
 public:
  Stopwords(const Strings& drop, const Strings& keep, const CharacterRules& rules);

  // The words whose removal by the fused steps has the same result as Remove(), if there are such.
  std::optional<Strings> AsSingleWords() const;

  // Lets Remove() pass over the words that start no entry.
  void IndexFirstWords();

  // `mapped` and `words` are scratch memory.
  void Remove(RowEditor& rows, MappedText& mapped, Bitmap& words) const;

 private:
  enum class Verdict { kUnlisted, kDrop, kKeep };
  struct Entry {
    Verdict verdict = Verdict::kUnlisted;
    bool continues = false;  // It starts a longer entry.
  };

  // A token is a word, a run of white space or any other character. Appends the one at `offset`
  // to `key`, in the form that entries have, and returns its end.
  size_t ReadToken(std::string_view text, size_t offset, std::string& key) const;
  void Add(std::string_view phrase, Verdict verdict);
  bool HasOnlyDroppedWords(std::string_view phrase) const;
  // Whether the fused steps leave `c` in a word.
  bool Survives(Char c) const { return c.Is(kWordChar) && (c.code < 0x80 || !rules_.ascii_only); }
  // Where punctuation stays, "John's" is one word, lest it become "John'".
  bool IsInnerApostrophe(std::string_view text, Char c) const;
  // Also spots the words that the index cannot tell, since its map does not lower-case them.
  void SpotIrregularWords(RowEditor& rows) const;
  // Drops the entry that starts with the token at `begin`, if any, and returns where to go on.
  size_t RemoveAt(RowEditor& row, size_t begin, std::string& key) const;

  CharacterRules rules_;
  CharFlag word_char_;
  std::unordered_map<std::string, Entry> entries_;

  struct Index {
    CharacterMap map;
    CharSet irregular;
    WordSet first_words;
    WordSet sure_words;  // Those that are dropped whenever a space follows.
  };
  std::optional<Index> index_;  // None if an entry starts with something else than a word.
};

}  // namespace textmill::clean

#endif  // TEXTMILL_SRC_CLEAN_STOPWORDS_H_
