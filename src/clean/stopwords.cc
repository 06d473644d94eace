#include "clean/stopwords.h"

#include "absl/strings/str_split.h"

namespace textmill::clean {
namespace {

bool IsApostrophe(Char c) { return c.code == '\'' || c.code == U'’'; }

}  // namespace

Strings EnglishStopwords() {
  return absl::StrSplit(
      "a about above after again against ain all am an and any are aren aren't as at be because "
      "been before being below between both but by can couldn couldn't d did didn didn't do does "
      "doesn doesn't doing don don't down during each few for from further had hadn hadn't has "
      "hasn hasn't have haven haven't having he her here hers herself him himself his how i if in"
      " into is isn isn't it it's its itself just ll m ma me mightn mightn't more most mustn "
      "mustn't my myself needn needn't no nor not now o of off on once only or other our ours "
      "ourselves out over own re s same shan shan't she she's should should've shouldn shouldn't "
      "so some such t than that that'll the their theirs them themselves then there these they "
      "this those through to too under until up ve very was wasn wasn't we were weren weren't "
      "what when where which while who whom why will with won won't wouldn wouldn't y you you'd "
      "you'll you're you've your yours yourself yourselves",
      ' ');
}

Stopwords::Stopwords(const Strings& drop, const Strings& keep, const CharacterRules& rules)
    : rules_(rules), word_char_(rules.ascii_only ? kRegexWordChar : kWordChar) {
  for (const std::string& phrase : drop) Add(phrase, Verdict::kDrop);
  for (const std::string& phrase : keep) Add(phrase, Verdict::kKeep);
}

size_t Stopwords::ReadToken(std::string_view text, size_t offset, std::string& key) const {
  Char c = CharAt(text, offset);
  if (c.Is(kSpaceChar)) {
    key += ' ';
    return EndOfRun(text, offset, [](Char next) { return next.Is(kSpaceChar); });
  }
  // Where punctuation stays, "John's" is one word, lest it become "John'".
  const auto is_inner_apostrophe = [&](Char next) {
    return !rules_.strip_punctuation && IsApostrophe(next) && CharAt(text, next.end).Is(word_char_);
  };
  const bool is_word = c.Is(word_char_);
  do {
    if (c.Is(kHasLowercase)) {
      AppendLowercase(text, c, key);
    } else if (c.code < 0x80 || IsApostrophe(c)) {
      key += c.code < 0x80 ? static_cast<char>(c.code) : '\'';
    } else {
      key += text.substr(c.begin, c.end - c.begin);
    }
    c = CharAt(text, c.end);
  } while (is_word && (c.Is(word_char_) || is_inner_apostrophe(c)));
  return c.begin;
}

void Stopwords::Add(std::string_view phrase, Verdict verdict) {
  const auto is_space = [](Char c) { return c.Is(kSpaceChar); };
  std::string key;
  size_t at = EndOfRun(phrase, 0, is_space);
  while (EndOfRun(phrase, at, is_space) < phrase.size()) {
    if (!key.empty()) entries_[key].continues = true;
    at = ReadToken(phrase, at, key);
  }
  if (!key.empty()) entries_[key].verdict = verdict;
}

bool Stopwords::HasOnlyDroppedWords(std::string_view phrase) const {
  for (size_t at = 0; at < phrase.size();) {
    const Char first = CharAt(phrase, at);
    std::string token;
    at = ReadToken(phrase, at, token);
    if (!first.Is(word_char_)) continue;
    const auto entry = entries_.find(token);
    if (entry == entries_.end() || entry->second.verdict != Verdict::kDrop) return false;
  }
  return true;
}

std::optional<Strings> Stopwords::AsSingleWords() const {
  if (!rules_.lowercase || !rules_.strip_punctuation || !rules_.collapse_whitespace) {
    return std::nullopt;
  }
  const auto is_word_char = [&](Char c) { return c.Is(word_char_); };
  const auto survives = [&](Char c) {
    return c.Is(kWordChar) && (c.code < 0x80 || !rules_.ascii_only);
  };
  Strings words;
  for (const auto& [key, entry] : entries_) {
    if (entry.verdict == Verdict::kUnlisted) continue;
    const bool drop = entry.verdict == Verdict::kDrop;
    if (EndOfRun(key, 0, is_word_char) < key.size()) {
      // A phrase such as "don't" adds nothing to "don" and "t".
      if (!drop || !HasOnlyDroppedWords(key)) return std::nullopt;
    } else if (drop) {
      if (EndOfRun(key, 0, survives) < key.size()) return std::nullopt;
      words.push_back(key);
    }
  }
  return words;
}

void Stopwords::Remove(RowEditor& row) const {
  const std::string_view text = row.text();
  const auto is_space = [](Char c) { return c.Is(kSpaceChar); };
  std::string key;
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    key.clear();
    end = ReadToken(text, begin, key);
    if (key == " ") continue;
    Verdict verdict = Verdict::kUnlisted;
    for (size_t at = end;; at = ReadToken(text, at, key)) {
      const auto entry = entries_.find(key);
      if (entry == entries_.end()) break;
      if (entry->second.verdict != Verdict::kUnlisted) {
        verdict = entry->second.verdict;
        end = at;
      }
      if (!entry->second.continues || at == text.size()) break;
    }
    if (verdict != Verdict::kDrop) continue;
    // A word between spaces takes the plain spaces after it along; line breaks stay.
    if (is_space(CharBefore(text, begin))) {
      end = EndOfRun(text, end, [](Char c) { return c.code == ' '; });
    }
    row.Drop(begin, end);
  }
}

}  // namespace textmill::clean
