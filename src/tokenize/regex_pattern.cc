// Runs a pattern written for Oniguruma on RE2. Only syntax that both read alike is let through, and
// character classes are spelled out from our own tables, since RE2's are ASCII or of another
// Unicode version.
#include <re2/re2.h>

#include <cstdio>
#include <map>
#include <optional>
#include <utility>

#include "core/status.h"
#include "tokenize/pattern.h"

namespace textmill::tokenize {
namespace {

constexpr char32_t kLastCodePoint = 0x10FFFF;
constexpr size_t kLongestTranslation = size_t{4} << 20;

// RE2 has no lookahead, but this one ending is common and is easy to apply afterwards.
constexpr std::string_view kSpaceEnding = R"(|\s+(?!\S)|\s+)";

// Characters with one of `flags`, or whose category starts with `category`.
struct CharacterClass {
  Traits flags = 0;
  std::string_view category;
  bool negated = false;

  bool Has(char32_t c) const {
    const Traits traits = TraitsOf(c);
    return negated != (flags ? (traits & flags) != 0
                             : kCategoryNames.substr(2 * CategoryOf(traits)).starts_with(category));
  }

  std::string Ranges() const {
    std::string ranges;
    for (char32_t c = 0; c <= kLastCodePoint; ++c) {
      if (!Has(c)) continue;
      const char32_t first = c;
      while (c < kLastCodePoint && Has(c + 1)) ++c;
      char range[32];
      ranges.append(range, std::snprintf(range, sizeof(range), "\\x{%X}-\\x{%X}", first, c));
    }
    return ranges;
  }
};

class Translator {
 public:
  explicit Translator(std::string_view regex) : rest_(regex) {}

  // Nothing if the pattern has syntax that is not let through; rest() then starts there.
  std::optional<std::string> Run() {
    while (!rest_.empty()) {
      if (out_.size() > kLongestTranslation || !Step()) return std::nullopt;
    }
    return std::move(out_);
  }

  std::string_view rest() const { return rest_; }

 private:
  bool Pass(size_t length) {
    out_ += rest_.substr(0, length);
    rest_.remove_prefix(length);
    return true;
  }

  bool Step() {
    if (rest_[0] == '\\') return Escape();
    if (in_class_) {
      if (rest_[0] == '[' || rest_.starts_with("&&")) return false;
      in_class_ = rest_[0] != ']';
      return Pass(1);
    }
    if (rest_[0] == '[') {
      const size_t opening = rest_.starts_with("[^") ? 2 : 1;
      in_class_ = true;
      return !rest_.substr(opening).starts_with(']') && Pass(opening);
    }
    if (rest_.starts_with("(?i:")) return CaselessGroup();
    if (rest_.starts_with("(?")) return rest_.starts_with("(?:") && Pass(3);
    // Anchors are by line there, {,n} is a repeat, and {n}? an optional one.
    return rest_[0] != '^' && rest_[0] != '$' && !rest_.starts_with("{,") &&
           !rest_.starts_with("}?") && Pass(1);
  }

  // Alternatives of ASCII, without the pairs of letters that one character folds to.
  bool CaselessGroup() {
    const size_t end = rest_.find(')');
    if (end == std::string_view::npos) return false;
    const std::string body(rest_.substr(4, end - 4));
    return RE2::FullMatch(body, "[A-Za-z0-9'| ]*") &&
           !RE2::PartialMatch(body, "(?i)s[st]|f[fil]") && Pass(end + 1);
  }

  bool Escape() {
    if (rest_.size() < 2) return false;
    const char letter = rest_[1];
    if (IsAsciiPunctuation(letter) || std::string_view("rntfv").contains(letter) ||
        rest_.starts_with("\\x{")) {
      return Pass(2);
    }
    CharacterClass members{.negated = letter < 'a'};
    size_t length = 2;
    if (letter == 's' || letter == 'S') {
      members.flags = kSpace;
    } else if (letter == 'd' || letter == 'D') {
      members.category = "Nd";
    } else if ((letter == 'p' || letter == 'P') && rest_.substr(2).starts_with('{')) {
      length = rest_.find('}') + 1;
      if (length != 5 && length != 6) return false;
      members.category = rest_.substr(3, length - 4);
      if (kCategoryNames.find(members.category) % 2 != 0) return false;
    } else {
      return false;
    }
    std::string& ranges = ranges_[rest_.substr(0, length)];
    if (ranges.empty()) ranges = members.Ranges();
    out_ += in_class_ ? ranges : Concat('[', ranges, ']');
    rest_.remove_prefix(length);
    return true;
  }

  std::string_view rest_;
  std::string out_;
  std::map<std::string_view, std::string> ranges_;  // Each takes a pass over all code points.
  bool in_class_ = false;
};

class Regex final : public Pattern {
 public:
  Regex(const std::string& regex, bool space_ending)
      : regex_(regex, Options()), space_ending_(space_ending) {}

  const RE2& regex() const { return regex_; }

  Match Find(std::string_view text, size_t from) const override {
    const re2::StringPiece whole(text.data(), text.size());
    re2::StringPiece found;
    if (!regex_.Match(whole, from, text.size(), RE2::UNANCHORED, &found, 1)) {
      return {text.size(), text.size()};
    }
    Match match{static_cast<size_t>(found.data() - text.data()), 0};
    match.end = match.begin + found.size();
    if (space_ending_ && LeadingSpace(text.substr(match.begin, found.size())) == found.size()) {
      re2::StringPiece groups[2];
      regex_.Match(whole, match.begin, match.end, RE2::ANCHOR_BOTH, groups, 2);
      if (groups[1].empty()) match.end = LeaveSpaceForNextWord(text, match);
    }
    return match;
  }

 private:
  static RE2::Options Options() {
    RE2::Options options(RE2::Quiet);
    options.set_max_mem(int64_t{64} << 20);
    return options;
  }

  RE2 regex_;
  bool space_ending_;
};

}  // namespace

absl::StatusOr<PatternPtr> RegexPattern(std::string_view regex) {
  if (PatternPtr known = KnownPattern(regex)) return known;
  const auto refuse = [&](std::string_view why) {
    return absl::UnimplementedError(
        Concat("the pattern ", Quote(regex), " is not supported: ", why));
  };
  const bool space_ending = regex.ends_with(kSpaceEnding);
  const std::string source =
      space_ending ? Concat('(', regex.substr(0, regex.size() - kSpaceEnding.size()), R"()|\s+)")
                   : std::string(regex);
  Translator translator(source);
  const std::optional<std::string> translated = translator.Run();
  if (!translated) return refuse(Concat("RE2 has no equal of ", Quote(translator.rest())));
  auto pattern = std::make_unique<Regex>(*translated, space_ending);
  if (!pattern->regex().ok()) return refuse(Quote(pattern->regex().error()));
  if (RE2::FullMatch("", pattern->regex())) return refuse("it matches empty text");
  return pattern;
}

}  // namespace textmill::tokenize
