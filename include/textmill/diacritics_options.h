#ifndef TEXTMILL_DIACRITICS_OPTIONS_H_
#define TEXTMILL_DIACRITICS_OPTIONS_H_

#include <cstdint>
#include <optional>

#include "textmill/encoder.h"
#include "textmill/options.h"

namespace textmill::diacritics {

enum class Preset { kD2 };
enum class Spelling { kRepaired, kLiteral };
enum class BadMarks { kRepair, kError };
enum class Layout { kWords, kFlat };
enum class Overflow { kSplit, kCut };
enum class Padding { kFixed, kLongest };
enum class Vote { kClasses, kHeads };
enum class Style { kFadel, kZitouni };

// How text is read.
struct TextOptions {
  std::optional<Preset> preset;
  std::optional<Spelling> spelling;

  void Describe(OptionSet& set) {
    set.AddChoice("preset", &preset, {"d2"},
                  "Behave as the code of the D2 and D3 models does. Other options override it.");
    set.AddChoice("spelling", &spelling, {"repaired", "literal"},
                  "Fold presentation forms and pass over tatweel and other signs, or take each "
                  "character as it stands. By default repaired; with d2, literal.");
  }

  Spelling ChosenSpelling() const {
    return spelling.value_or(preset ? Spelling::kLiteral : Spelling::kRepaired);
  }
};

struct WordOptions {
  TextOptions text;
  OffsetUnit offset_unit = OffsetUnit::kBytes;

  void Describe(OptionSet& set) {
    text.Describe(set);
    set.AddChoice("offset_unit", &offset_unit, {"bytes", "characters"}, "What offsets count.");
  }
};

struct EncoderOptions {
  TextOptions text;
  BadMarks bad_marks = BadMarks::kRepair;
  Layout layout = Layout::kWords;
  std::optional<int64_t> max_words;
  std::optional<int64_t> max_letters;
  std::optional<int64_t> max_tokens;
  std::optional<int64_t> max_characters;
  std::optional<int64_t> stride;
  int64_t min_words = 1;
  std::optional<Overflow> overflow;
  Padding padding = Padding::kFixed;
  Strings outputs;
  bool narrow = false;
  std::optional<bool> decoder_signal;
  std::optional<bool> whole_word_endings;
  Strings letters;
  int64_t unknown_letter_id = 1;
  int64_t pad_letter_id = 0;
  Strings classes;
  int64_t pad_label = -100;
  std::optional<int64_t> pad_id;
  std::optional<Vote> vote;
  std::optional<bool> join_words;
  int64_t threads = 1;

  void Describe(OptionSet& set) {
    constexpr int64_t kMost = 1 << 16;
    text.Describe(set);
    set.AddChoice("bad_marks", &bad_marks, {"repair", "error"},
                  "Repair and count, or refuse, marks that repeat, clash or have no letter.");
    set.AddChoice("layout", &layout, {"words", "flat"},
                  "A row is words x letters, or one run of characters with spaces between words.");
    set.AddRange("max_words", &max_words, 1, kMost,
                 "The most words in a row. By default 20; in the flat layout, no limit.");
    set.AddRange("max_letters", &max_letters, 3, 1 << 12,
                 "The most letters in a word. By default 13; in the flat layout, no limit.");
    set.AddRange("max_tokens", &max_tokens, 3, kMost,
                 "The most subword ids in a row, with the start and end ids. By default no limit; "
                 "with d2, 64.");
    set.AddRange("max_characters", &max_characters, 1, kMost,
                 "The most characters in a row of the flat layout. By default 256.");
    set.AddRange("stride", &stride, 1, kMost,
                 "Words from the start of one window to that of the next. By default windows do "
                 "not overlap.");
    set.AddRange("min_words", &min_words, 1, kMost,
                 "Leave out a line's last windows if they are shorter than this and add no word.");
    set.AddChoice("overflow", &overflow, {"split", "cut"},
                  "Split long lines and words, or cut each array at its size and make windows "
                  "only with a stride. By default split; with d2, cut.");
    set.AddChoice("padding", &padding, {"fixed", "longest"},
                  "Pad each axis to its limit, if it has one, or to the longest in the batch.");
    set.Add("outputs", &outputs,
            "The arrays to give, of subword_ids, subword_lengths, char_ids, labels, head_labels "
            "and decoder_input. By default all.");
    set.Add("narrow", &narrow,
            "Give int32 subwords, int16 char_ids and int8 for the rest, in place of int64.");
    set.Add("decoder_signal", &decoder_signal,
            "Fill decoder_input, or leave it zero. By default filled; with d2, zero.");
    set.Add("whole_word_endings", &whole_word_endings,
            "Take the ending that decoder_input passes on from the whole word, not from its first "
            "max_letters - 2 letters. On, except with d2.");
    set.Add("letters", &letters, "Another table of char_ids: for each id, its characters.");
    set.AddRange("unknown_letter_id", &unknown_letter_id, INT16_MIN, INT16_MAX,
                 "The id of a character that the table lacks.");
    set.AddRange("pad_letter_id", &pad_letter_id, INT16_MIN, INT16_MAX, "What pads char_ids.");
    set.Add("classes", &classes,
            "Another table of labels: for each class, its marks in any order, or a name such as "
            "<pad>.");
    set.AddRange("pad_label", &pad_label, INT8_MIN, INT8_MAX,
                 "What pads labels, and stands for marks that the table lacks.");
    set.AddRange("pad_id", &pad_id, INT32_MIN, INT32_MAX,
                 "What pads subword_ids. By default the model's padding id, else its end id.");
    set.AddChoice("vote", &vote, {"classes", "heads"},
                  "In restoring, windows vote on whole classes, or on each of the three heads. By "
                  "default classes; with d2, heads.");
    set.Add("join_words", &join_words,
            "Restore to words between single spaces, with marks on any character. Off, except with "
            "d2.");
    DescribeThreads(set, &threads);
  }
};

struct RestoreOptions {
  bool keep_marks = false;
  bool case_endings = true;

  void Describe(OptionSet& set) {
    set.Add("keep_marks", &keep_marks,
            "Leave the letters that have marks as they are. Otherwise all marks are replaced.");
    set.Add("case_endings", &case_endings, "Mark the last letter of each word too.");
  }
};

struct ScoreOptions {
  TextOptions text;
  Style style = Style::kFadel;
  bool unify_fathatan = false;

  void Describe(OptionSet& set) {
    text.Describe(set);
    set.AddChoice("style", &style, {"fadel", "zitouni"},
                  "Score the 36 Arabic letters, or all characters but white space.");
    set.Add("unify_fathatan", &unify_fathatan,
            "Take fathatan before and after a final alef as one spelling of a case ending.");
  }
};

}  // namespace textmill::diacritics

#endif  // TEXTMILL_DIACRITICS_OPTIONS_H_
