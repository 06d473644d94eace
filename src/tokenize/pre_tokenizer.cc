#include "tokenize/pre_tokenizer.h"

#include <utility>

namespace textmill::tokenize {
namespace {

class Splitter final : public PreTokenizer {
 public:
  Splitter(PatternPtr pattern, Delimiters delimiters, bool invert)
      : PreTokenizer(invert ? kAnyCharacter : pattern->trigger()),
        pattern_(std::move(pattern)),
        delimiters_(delimiters),
        invert_(invert) {}

  void Split(const Text& text, TextWriter&, Next next) const override {
    Match match = pattern_->Find(text.bytes, 0);
    // A continuation that starts with a letter comes after a seam, and after a letter.
    const bool starts_word = match.begin == 0 && !(text.continues && StartsWithLetter(text));
    size_t part_begin = 0;
    bool after_delimiter = false;
    const auto end_part = [&](size_t end) {
      Text part = text.Slice(std::exchange(part_begin, end), end);
      part.continues &= !starts_word;
      if (!after_delimiter || delimiters_ != Delimiters::kRemoved) next(part);
    };
    const auto start_run = [&](size_t begin, bool delimiter) {
      if (begin != 0 && !Joins(after_delimiter, delimiter)) end_part(begin);
      after_delimiter = delimiter;
    };
    for (size_t offset = 0;; match = pattern_->Find(text.bytes, offset)) {
      if (offset < match.begin) start_run(offset, invert_);
      if (match.begin == text.size()) break;
      start_run(match.begin, !invert_);
      offset = match.end;
      if (offset == text.size()) break;
    }
    end_part(text.size());
  }

  void Judge(CutVerdicts& verdicts) const override {
    Cuts safe = verdicts.undecided & pattern_->safe_cuts();
    if (verdicts.spaces_are_marks) safe.Set(' ', false);
    const Cuts starting = safe & pattern_->starting_cuts();
    if (!Joins(false, true) && !Joins(true, true) && !(invert_ && Joins(true, false))) {
      verdicts.between_words = verdicts.between_words | starting;
    }
    // At the other cuts a match may have ended, or may start.
    const bool plain = !invert_ && delimiters_ != Delimiters::kMergedWithNext &&
                       delimiters_ != Delimiters::kMergedWithPrevious &&
                       pattern_->trigger() != kAnyCharacter;
    verdicts.undecided = plain ? safe - starting : Cuts();
    // White space is never before a cut, so a split at white space alone leaves no doubt.
    verdicts.maybe_between_words |= pattern_->trigger() != kSpace;
  }

  // A later step would need to know whether a word starts at the seam.
  bool bears_seam_cuts(bool is_last) const override {
    return is_last && pattern_->bears_seam_cuts() && delimiters_ == Delimiters::kIsolated &&
           !invert_;
  }

 private:
  static bool StartsWithLetter(const Text& text) {
    const char* cursor = text.begin();
    return IsLetter(NextTraits(cursor));
  }

  // Whether two runs in a row, each a delimiter or not, are one part.
  bool Joins(bool left, bool right) const {
    switch (delimiters_) {
      case Delimiters::kMergedWithPrevious:
        return !left && right;
      case Delimiters::kMergedWithNext:
        return left && !right;
      case Delimiters::kContiguous:
        return left == right;
      default:
        return false;
    }
  }

  PatternPtr pattern_;
  Delimiters delimiters_;
  bool invert_;
};

class MarkSpaces final : public PreTokenizer {
 public:
  MarkSpaces(std::string mark, Prefix prefix, bool split)
      : PreTokenizer(kAnyCharacter), mark_(std::move(mark)), prefix_(prefix), split_(split) {}

  void Split(const Text& text, TextWriter& writer, Next next) const override {
    writer.Start(text);
    const bool wants_prefix =
        prefix_ == Prefix::kAlways || (prefix_ == Prefix::kFirst && text.row_start != 0);
    if (wants_prefix && !text.continues && text.bytes[0] != ' ' && !text.bytes.starts_with(mark_)) {
      writer.Put(mark_, 0);
    }
    size_t copied = 0;
    for (size_t space = 0; (space = text.bytes.find(' ', copied)) != text.bytes.npos;) {
      writer.Copy(copied, space);
      writer.Put(mark_, space);
      copied = space + 1;
    }
    writer.Copy(copied, text.size());

    Text marked = writer.Finish();
    if (!split_) return next(marked);
    marked.continues &= !marked.bytes.starts_with(mark_);
    for (size_t begin = 0, end = 0; begin < marked.size(); begin = end) {
      const size_t from = marked.bytes.substr(begin).starts_with(mark_) ? mark_.size() : 0;
      end = std::min(marked.bytes.find(mark_, begin + from), marked.size());
      next(marked.Slice(begin, end));
    }
  }

  void Judge(CutVerdicts& verdicts) const override {
    Cuts space;
    space.Set(' ',
              verdicts.undecided.Has(' ') && (!verdicts.spaces_are_marks || mark_ == kSpaceMark));
    verdicts.spaces_are_marks |= mark_ != " ";
    if (verdicts.maybe_between_words || (mark_ != kSpaceMark && mark_ != " ")) {
      verdicts.undecided = mark_ == " " ? space : Cuts();
    }
    if (split_) {
      verdicts.between_words = verdicts.between_words | space;
      verdicts.undecided = verdicts.undecided - space;
    }
  }

  // Unless it splits, for a mark in the text would start a word.
  bool bears_seam_cuts(bool) const override { return !split_; }

 private:
  std::string mark_;
  Prefix prefix_;
  bool split_;
};

}  // namespace

PreTokenizerPtr SplitPreTokenizer(PatternPtr pattern, Delimiters delimiters, bool invert) {
  return std::make_unique<Splitter>(std::move(pattern), delimiters, invert);
}

void AddBertPreTokenizers(PreTokenizers& out) {
  out.push_back(SplitPreTokenizer(CharacterPattern(kSpace), Delimiters::kRemoved));
  out.push_back(SplitPreTokenizer(CharacterPattern(kPunctuation), Delimiters::kIsolated));
}

PreTokenizerPtr MarkSpacesPreTokenizer(std::string mark, Prefix prefix, bool split) {
  return std::make_unique<MarkSpaces>(std::move(mark), prefix, split);
}

}  // namespace textmill::tokenize
