// The patterns that need no regex engine. Each takes linear time and no stack.
#include <algorithm>
#include <utility>

#include "tokenize/pattern.h"

namespace textmill::tokenize {
namespace {

// Walks over the characters of a text.
class Scanner {
 public:
  Scanner(std::string_view text, size_t from) : text_(text), offset_(from) {}

  size_t offset() const { return offset_; }
  bool AtEnd() const { return offset_ == text_.size(); }

  // Takes one character if its traits pass `test`.
  template <class Test>
  bool Take(Test test) {
    const char* cursor = text_.data() + offset_;
    if (AtEnd() || !test(NextTraits(cursor))) return false;
    offset_ = cursor - text_.data();
    return true;
  }

  template <class Test>
  bool TakeRun(Test test, size_t most = SIZE_MAX) {
    size_t count = 0;
    while (count < most && Take(test)) ++count;
    return count != 0;
  }

  bool TakeByte(char byte) {
    const bool present = !AtEnd() && text_[offset_] == byte;
    offset_ += present;
    return present;
  }

  // 's|'t|'re|'ve|'m|'ll|'d
  bool TakeContraction(bool any_case) {
    if (text_[offset_] != '\'') return false;
    const auto folded = [&](char c) { return any_case && IsAsciiLetter(c) ? c | 0x20 : c; };
    // U+017F, the long s, is the one character beyond ASCII that folds to any of these letters.
    for (const std::string_view ending : {"s", "t", "re", "ve", "m", "ll", "d", "\xC5\xBF"}) {
      if (!any_case && !IsAsciiLetter(ending[0])) break;
      if (std::ranges::equal(text_.substr(offset_ + 1, ending.size()), ending, {}, folded)) {
        offset_ += 1 + ending.size();
        return true;
      }
    }
    return false;
  }

 private:
  std::string_view text_;
  size_t offset_;
};

constexpr auto kLetter = [](Traits traits) { return IsLetter(traits); };
constexpr auto kNumber = [](Traits traits) { return IsNumber(traits); };
constexpr auto kWhite = [](Traits traits) { return (traits & kSpace) != 0; };
constexpr auto kSymbol = [](Traits traits) {
  return !kLetter(traits) && !kNumber(traits) && !kWhite(traits);
};

class Literal final : public Pattern {
 public:
  explicit Literal(std::string text) : text_(std::move(text)) {}

  Match Find(std::string_view text, size_t from) const override {
    const size_t begin = std::min(text.find(text_, from), text.size());
    return {begin, std::min(begin + text_.size(), text.size())};
  }
  Cuts safe_cuts() const override {
    Cuts cuts = Cuts::All();
    cuts.KeepWhole(text_);
    return cuts;
  }
  Cuts starting_cuts() const override {
    Cuts cuts;
    if (text_.size() == 1 && Cuts::All().Has(text_[0])) cuts.Set(text_[0], true);
    return cuts;
  }
  std::string_view alphabet() const override { return text_; }

 private:
  std::string text_;
};

// " {2,}"
class SpaceRun final : public Pattern {
 public:
  Match Find(std::string_view text, size_t from) const override {
    const size_t begin = std::min(text.find("  ", from), text.size());
    return {begin, std::min(text.find_first_not_of(' ', begin), text.size())};
  }
  Cuts safe_cuts() const override { return Cuts::All(); }
  std::string_view alphabet() const override { return " "; }
};

class OneCharacter final : public Pattern {
 public:
  explicit OneCharacter(Traits traits) : traits_(traits) {}

  Match Find(std::string_view text, size_t from) const override {
    Scanner scanner(text, from);
    scanner.TakeRun([&](Traits traits) { return (traits & traits_) == 0; });
    const size_t begin = scanner.offset();
    scanner.Take([](Traits) { return true; });
    return {begin, scanner.offset()};
  }
  Cuts safe_cuts() const override { return Cuts::All(); }
  Cuts starting_cuts() const override {
    return (traits_ & kSpace ? Cuts::AtSpaces() : Cuts()) |
           (traits_ & kPunctuation ? Cuts::AtPunctuation() : Cuts());
  }
  Traits trigger() const override { return traits_; }

 private:
  Traits traits_;
};

// \w+|[^\w\s]+
class WordOrSymbols final : public Pattern {
 public:
  Match Find(std::string_view text, size_t from) const override {
    Scanner scanner(text, from);
    scanner.TakeRun(kWhite);
    const size_t begin = scanner.offset();
    if (!scanner.TakeRun([](Traits traits) { return (traits & kWordCharacter) != 0; })) {
      scanner.TakeRun([](Traits traits) { return (traits & (kWordCharacter | kSpace)) == 0; });
    }
    return {begin, scanner.offset()};
  }
  Cuts safe_cuts() const override { return Cuts::AtSpaces(); }
  Cuts starting_cuts() const override { return safe_cuts(); }
};

constexpr std::string_view kGpt2Regex =
    R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)";

class Gpt2 final : public Pattern {
 public:
  Match Find(std::string_view text, size_t from) const override {
    Scanner scanner(text, from);
    if (scanner.AtEnd() || scanner.TakeContraction(false)) return {from, scanner.offset()};
    scanner.TakeByte(' ');
    if (scanner.TakeRun(kLetter) || scanner.TakeRun(kNumber) || scanner.TakeRun(kSymbol)) {
      return {from, scanner.offset()};
    }
    scanner.TakeRun(kWhite);
    return {from, LeaveSpaceForNextWord(text, {from, scanner.offset()})};
  }
  Cuts safe_cuts() const override { return Cuts::All(); }
  Cuts starting_cuts() const override { return safe_cuts(); }
  bool bears_seam_cuts() const override { return true; }
};

// Llama 3 has \p{N}{1,3} between these two, and Qwen \p{N}.
constexpr std::string_view kBeforeDigits =
    R"((?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N})";
constexpr std::string_view kAfterDigits = R"(| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+)";

class Gpt4 final : public Pattern {
 public:
  explicit Gpt4(size_t most_digits) : most_digits_(most_digits) {}

  Match Find(std::string_view text, size_t from) const override {
    Scanner scanner(text, from);
    if (scanner.AtEnd() || scanner.TakeContraction(true) || scanner.TakeRun(kLetter) ||
        scanner.TakeRun(kNumber, most_digits_)) {
      return {from, scanner.offset()};
    }
    if (Scanner word = scanner; text[from] != '\r' && text[from] != '\n') {
      word.Take([](Traits) { return true; });
      if (word.TakeRun(kLetter)) return {from, word.offset()};
    }
    scanner.TakeByte(' ');
    if (scanner.TakeRun(kSymbol)) {
      return {from, std::min(text.find_first_not_of("\r\n", scanner.offset()), text.size())};
    }
    scanner.TakeRun(kWhite);
    const size_t last_break = text.substr(from, scanner.offset() - from).find_last_of("\r\n");
    if (last_break != std::string_view::npos) return {from, from + last_break + 1};
    return {from, LeaveSpaceForNextWord(text, {from, scanner.offset()})};
  }
  Cuts safe_cuts() const override {
    Cuts cuts = Cuts::All();
    cuts.Set('\n', false);
    return cuts;
  }
  Cuts starting_cuts() const override { return safe_cuts(); }

 private:
  size_t most_digits_;
};

}  // namespace

size_t LeaveSpaceForNextWord(std::string_view text, Match run) {
  const size_t last = CharStartAtOrBefore(text, run.end - 1);
  return run.end == text.size() || last == run.begin ? run.end : last;
}

PatternPtr LiteralPattern(std::string text) { return std::make_unique<Literal>(std::move(text)); }
PatternPtr CharacterPattern(Traits traits) { return std::make_unique<OneCharacter>(traits); }
PatternPtr WordOrSymbolsPattern() { return std::make_unique<WordOrSymbols>(); }
PatternPtr Gpt2Pattern() { return std::make_unique<Gpt2>(); }

PatternPtr KnownPattern(std::string_view regex) {
  if (regex == " {2,}") return std::make_unique<SpaceRun>();
  if (regex == kGpt2Regex) return Gpt2Pattern();
  if (regex.starts_with(kBeforeDigits)) {
    regex.remove_prefix(kBeforeDigits.size());
    if (regex == kAfterDigits) return std::make_unique<Gpt4>(1);
    if (regex.starts_with("{1,3}") && regex.substr(5) == kAfterDigits) {
      return std::make_unique<Gpt4>(3);
    }
  }
  return nullptr;
}

}  // namespace textmill::tokenize
