#include <algorithm>
#include <map>
#include <tuple>

#include "charlm/vocabulary_data.h"
#include "unicode/utf8_codec.h"

namespace textmill::charlm {
namespace {

struct WordCount {
  uint32_t word;
  uint32_t count;
};

// In the order of their first appearance.
std::vector<WordCount> CountWords(const Sentences& text, std::span<const uint32_t> kept) {
  std::vector<uint32_t> counts(text.words.size());
  std::vector<WordCount> words(counts.size() + 1);
  size_t seen = 0;
  for (const uint32_t sentence : kept) {
    for (uint32_t token = text.splits[sentence]; token < text.splits[sentence + 1]; ++token) {
      words[seen].word = text.word_of[token];
      seen += counts[text.word_of[token]]++ == 0;
    }
  }
  words.resize(seen);
  for (WordCount& entry : words) entry.count = counts[entry.word];
  return words;
}

std::shared_ptr<UnitTable> CharacterTable(const Sentences& text, std::span<const WordCount> words,
                                          const Vocabulary::Impl& vocabulary, bool boundaries) {
  std::vector<int64_t> counts(0x800);
  for (const auto [word, count] : words) {
    const std::string_view spelling = text.words[word];
    for (const char* at = spelling.begin(); at != spelling.end();) {
      const char32_t c = DecodeUtf8(at);
      if (c >= counts.size()) counts.resize(c + 1);
      counts[c] += count;
    }
  }
  std::map<char32_t, int64_t> folded;
  for (char32_t c = 0; c < counts.size(); ++c) {
    if (counts[c] != 0) folded[vocabulary.stanza_lookup ? c : *vocabulary.Fold(c)] += counts[c];
  }
  std::vector<std::pair<int64_t, char32_t>> ranked;
  ranked.reserve(folded.size());
  for (const auto& [c, count] : folded) ranked.emplace_back(count, c);
  std::ranges::sort(ranked, std::greater());

  auto table = std::make_shared<UnitTable>();
  char bytes[4];
  for (const auto& entry : ranked) table->Append({bytes, EncodeUtf8(entry.second, bytes)});
  for (const std::string_view boundary : {" ", "\n"}) {
    if (boundaries && !table->Find(boundary)) table->Append(boundary);
  }
  return table;
}

std::shared_ptr<WordTable> DeltaTable(const Sentences& text, std::span<const WordCount> words,
                                      const Vocabulary::Impl& vocabulary, bool known_only) {
  auto table = std::make_shared<WordTable>();
  table->lower = vocabulary.lowercase;
  UnitTable& units = table->units;
  units.Reserve(words.size());
  std::vector<WordCount> ranked;
  ranked.reserve(words.size());
  std::vector<uint32_t> places(words.size() + kReservedIds);  // In `ranked`, from 1.
  std::string lowered, scratch;
  for (const auto [word, count] : words) {
    const std::string_view spelling = text.words[word];
    const std::string_view unit = table->lower ? Lowercase(spelling, lowered) : spelling;
    const uint32_t number = units.Hold(unit);
    if (places[number] == 0) {
      ranked.push_back({number, 0});
      places[number] = ranked.size();
    }
    ranked[places[number] - 1].count += count;
    if (known_only && !vocabulary.FindInPretrain(spelling, scratch) &&
        !vocabulary.FindInPretrain(unit, scratch)) {
      table->ignore.Add(unit);
    }
  }
  // Most words come once, and those need no sorting.
  const auto once =
      std::ranges::stable_partition(ranked, [](auto entry) { return entry.count > 1; });
  std::stable_sort(ranked.begin(), once.begin(), [](auto a, auto b) { return a.count > b.count; });
  for (const WordCount entry : ranked) {
    if (known_only && table->ignore.Find(units.Held(entry.word))) continue;
    if (vocabulary.stanza_lookup || entry.word >= kReservedIds) units.List(entry.word);
  }
  return table;
}

std::shared_ptr<UnitTable> TagTable(const Corpus::Impl& corpus, const Buffer<uint32_t>& tags,
                                    std::span<const uint32_t> kept) {
  const Sentences& text = *corpus.sentences;
  auto table = std::make_shared<UnitTable>();
  std::vector<uint8_t> seen(corpus.tag_names.size());
  seen[kBlankTag] = 1;
  for (const uint32_t sentence : kept) {
    for (uint32_t token = text.splits[sentence]; token < text.splits[sentence + 1]; ++token) {
      if (seen[tags[token]]) continue;
      seen[tags[token]] = 1;
      const std::string_view name = corpus.tag_names[tags[token]];
      if (!table->Find(name)) table->Append(name);
    }
  }
  return table;
}

}  // namespace

void BuildVocabulary(const Corpus::Impl& corpus, std::span<const uint32_t> kept,
                     const BuildSettings& settings, Vocabulary::Impl& vocabulary) {
  const Sentences& text = *corpus.sentences;
  const std::vector<WordCount> words = CountWords(text, kept);
  if (vocabulary.characters == nullptr) {
    vocabulary.characters = CharacterTable(text, words, vocabulary, settings.boundary_chars);
  }
  vocabulary.delta = DeltaTable(text, words, vocabulary, settings.known_only);
  for (const Buffer<uint32_t>& layer : corpus.layers) {
    vocabulary.tags.push_back(TagTable(corpus, layer, kept));
  }
}

}  // namespace textmill::charlm
