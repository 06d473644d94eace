#include "clean/stopwords.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_split.h"
#include "clean/spots.h"

namespace textmill::clean {
namespace {

bool IsApostrophe(Char c) { return c.code == '\'' || c.code == U'’'; }

size_t EndOfPlainSpaces(std::string_view text, size_t offset) {
  while (offset < text.size() && text[offset] == ' ') ++offset;
  return offset;
}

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

bool Stopwords::IsInnerApostrophe(std::string_view text, Char c) const {
  return !rules_.strip_punctuation && IsApostrophe(c) && CharAt(text, c.end).Is(word_char_);
}

size_t Stopwords::ReadToken(std::string_view text, size_t offset, std::string& key) const {
  Char c = CharAt(text, offset);
  if (c.Is(kSpaceChar)) {
    key += ' ';
    return EndOfRun(text, offset, [](Char next) { return next.Is(kSpaceChar); });
  }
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
  } while (is_word && (c.Is(word_char_) || IsInnerApostrophe(text, c)));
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
  const auto survives = [&](Char c) { return Survives(c); };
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

void Stopwords::IndexFirstWords() {
  Strings first_words;
  Strings sure_words;
  for (const auto& [key, entry] : entries_) {
    const size_t end = EndOfRun(key, 0, [&](Char c) { return Survives(c); });
    if (end == 0 || CharAt(key, end).Is(word_char_)) return;
    first_words.push_back(key.substr(0, end));
    if (end == key.size() && entry.verdict == Verdict::kDrop && !entries_.contains(key + ' ')) {
      sure_words.push_back(key);
    }
  }
  std::ranges::sort(first_words);
  first_words.erase(std::unique(first_words.begin(), first_words.end()), first_words.end());
  index_ = {CharacterMap({.lowercase = true,
                          .strip_punctuation = true,
                          .ascii_only = rules_.ascii_only,
                          .collapse_whitespace = true,
                          .glues = true}),
            CharSet::WithFlag(kIrregularLowercase), WordSet(std::move(first_words)),
            WordSet(std::move(sure_words))};
}

size_t Stopwords::RemoveAt(RowEditor& row, size_t begin, std::string& key) const {
  const std::string_view text = row.text();
  key.clear();
  size_t end = ReadToken(text, begin, key);
  if (key == " ") return end;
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
  if (verdict != Verdict::kDrop) return end;
  // A word between spaces takes the plain spaces after it along; line breaks stay.
  if (CharBefore(text, begin).Is(kSpaceChar)) end = EndOfPlainSpaces(text, end);
  row.Drop(begin, end);
  return end;
}

void Stopwords::SpotIrregularWords(RowEditor& rows) const {
  const std::string_view run = rows.run();
  Bitmap letters;
  SpotCharacters(run, index_->irregular, letters);
  for (size_t at = 0; (at = letters.Next(at)) < run.size();) {
    Char c = CharAt(run, at);
    at = std::max(c.end, EndOfRun(run, at, [&](Char next) { return next.Is(word_char_); }));
    if (!c.Is(word_char_)) continue;
    while (CharBefore(run, c.begin).Is(word_char_)) c = CharBefore(run, c.begin);
    rows.spots().Set(c.begin, true);
  }
}

void Stopwords::Remove(RowEditor& rows, MappedText& mapped, Bitmap& words) const {
  std::string key;
  if (!index_) {
    SpotEveryByte(rows.run(), rows.spots());
    rows.EditSpots([&](size_t at) { return RemoveAt(rows, at, key); });
    return;
  }
  const bool regular = index_->map.Map(rows, mapped);
  MarkWords(mapped, words);
  MarkListedWords(mapped, words, index_->first_words, rows.spots());
  if (!regular) SpotIrregularWords(rows);
  const WordSet::View sure_words = index_->sure_words.view();
  rows.EditSpots([&](size_t at) {
    const std::string_view text = rows.text();
    const size_t begin = rows.row_begin() + at;
    const size_t size = words.RunFrom(begin);
    // The usual case. A space follows the last word of a row too.
    if ((at == 0 || text[at - 1] == ' ') && size < WordSet::kKeyBytes &&
        rows.run()[begin + size] == ' ' && sure_words.Has(mapped.data() + begin, size)) [[likely]] {
      const size_t end = EndOfPlainSpaces(text, at + size);
      rows.Replace(at, end, "");
      return end;
    }
    const Char before = CharBefore(text, at);
    if (IsInnerApostrophe(text, before) && CharBefore(text, before.begin).Is(word_char_)) {
      return at + 1;
    }
    return RemoveAt(rows, at, key);
  });
}

}  // namespace textmill::clean
