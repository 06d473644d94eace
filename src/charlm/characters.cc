// The fields of a batch for a model of characters and words.
#include <algorithm>
#include <cstring>
#include <numeric>

#include "charlm/tagger_task.h"
#include "unicode/utf8_codec.h"

namespace textmill::charlm {
namespace {

// Writes up to Lexicon::kPadding ids too many, which spares most words a loop of their own length.
inline void CopyIds(const int32_t* __restrict from, size_t count, int64_t* __restrict to) {
  for (size_t at = 0; at < count; at += Lexicon::kPadding) {
    for (size_t lane = 0; lane < Lexicon::kPadding; ++lane) {
      to[at + lane] = static_cast<uint32_t>(from[at + lane]);
    }
  }
}

// An array that CopyIds() may write past.
Buffer<int64_t> PaddedIds(size_t size) {
  Buffer<int64_t> ids(size + Lexicon::kPadding);
  ids.resize(size);
  return ids;
}

// The tokens of a batch, in sentence order.
struct BatchTokens {
  Buffer<Lexicon::Entry> entries;
  Buffer<size_t> starts;  // Of each sentence, and the end.
  Buffer<int64_t> stream_lengths;
  size_t longest = 0;
};

BatchTokens GatherTokens(const Sentences& text, const Lexicon& lexicon,
                         std::span<const uint32_t> sentences) {
  BatchTokens tokens;
  tokens.starts.push_back(0);
  for (const uint32_t sentence : sentences) {
    tokens.starts.push_back(tokens.starts.back() + text.Length(sentence));
  }
  tokens.entries.resize(tokens.starts.back());
  Lexicon::Entry* out = tokens.entries.data();
  uint32_t longest = 0;
  for (const uint32_t sentence : sentences) {
    int64_t length = 1;
    for (const uint32_t word :
         std::span(&text.word_of[text.splits[sentence]], text.Length(sentence))) {
      const Lexicon::Entry& entry = *out++ = lexicon.entries[word];
      length += entry.length + 1;
      longest = std::max(longest, entry.length);
    }
    tokens.stream_lengths.push_back(length);
  }
  tokens.longest = longest;
  return tokens;
}

void AddWordCharacters(const Lexicon& lexicon, const BatchTokens& tokens, Batch& batch) {
  const size_t count = tokens.entries.size();
  const size_t width = tokens.longest;
  // A counting sort, longest first, and among equals the later first.
  std::vector<size_t> ends(width + 1);
  for (const Lexicon::Entry& entry : tokens.entries) ++ends[entry.length];
  std::partial_sum(ends.rbegin(), ends.rend(), ends.rbegin());
  Buffer<int64_t> order(count);
  for (size_t at = 0; at < count; ++at) {
    order[--ends[tokens.entries[at].length]] = static_cast<int64_t>(at);
  }

  Buffer<int64_t> ids(count * width), lengths(count);
  Buffer<uint8_t> mask(count * width);
  std::memset(ids.data(), 0, ids.size() * sizeof(int64_t));
  for (size_t row = 0; row < count; ++row) {
    const Lexicon::Entry& entry = tokens.entries[order[row]];
    lengths[row] = entry.length;
    const int32_t* const from = &lexicon.characters[entry.first_character];
    int64_t* const to = &ids[row * width];
    for (uint32_t at = 0, length = entry.length; at < length; ++at) to[at] = from[at];
  }
  // Words of one length have equal rows, so each run of them doubles its first.
  for (size_t length = 1; length <= width; ++length) {
    const size_t bytes = ((length == 1 ? count : ends[length - 1]) - ends[length]) * width;
    if (bytes == 0) continue;
    uint8_t* const run = &mask[ends[length] * width];
    std::memset(run, 0, length);
    std::memset(run + length, 1, width - length);
    for (size_t done = width; done < bytes; done *= 2) {
      std::memcpy(run + done, run, std::min(done, bytes - done));
    }
  }
  batch.Add(Field::Of("wordchars", std::move(ids), {count, width}));
  batch.Add(Field::Of("wordchars_mask", std::move(mask), {count, width}));
  batch.Add(Field::Of("word_orig_idx", std::move(order)));
  batch.Add(Field::Of("wordlens", std::move(lengths)));
}

void AddStreams(const Lexicon& lexicon, const BatchTokens& tokens, Batch& batch) {
  const size_t rows = tokens.stream_lengths.size();
  const size_t count = tokens.entries.size();
  Buffer<int64_t> order = LongestFirst(tokens.stream_lengths);
  const auto width = static_cast<size_t>(tokens.stream_lengths[order[0]]);
  Buffer<int64_t> streams = PaddedIds(2 * rows * width);
  Buffer<int64_t> lengths(rows), offsets(2 * count), splits(rows + 1);
  const int64_t space = lexicon.space;
  size_t written = 0;
  for (size_t row = 0; row < rows; ++row) {
    const int64_t length = lengths[row] = tokens.stream_lengths[order[row]];
    splits[row] = static_cast<int64_t>(written);
    int64_t* const forward = &streams[row * width];
    forward[0] = lexicon.newline;
    int64_t at = 1;
    const size_t first = tokens.starts[order[row]];
    for (const auto& entry :
         std::span(&tokens.entries[first], tokens.starts[order[row] + 1] - first)) {
      const uint32_t size = entry.length;
      CopyIds(&lexicon.characters[entry.first_character], size, forward + at);
      offsets[count + written] = length - at;
      at += size;
      offsets[written++] = at;
      forward[at++] = space;
    }
    std::fill(forward + length, forward + width, space);
  }
  splits[rows] = static_cast<int64_t>(written);
  for (size_t row = 0; row < rows; ++row) {
    const int64_t* const forward = &streams[row * width];
    int64_t* const backward = &streams[(rows + row) * width];
    backward[0] = lexicon.newline;
    std::fill(std::reverse_copy(forward + 1, forward + lengths[row] - 1, backward + 1),
              backward + width, space);
  }
  batch.Add(Field::Of("chars", std::move(streams), {2, rows, width}));
  batch.Add(Field::Of("char_orig_idx", std::move(order)));
  batch.Add(Field::Of("charlens", std::move(lengths)));
  batch.Add(Field::Of("charoffsets", std::move(offsets), {2, count}));
  batch.Add(Field::Of("charoffset_splits", std::move(splits)));
}

Field WordIds(std::string name, const BatchTokens& tokens, int32_t Lexicon::Entry::* id) {
  const size_t rows = tokens.stream_lengths.size();
  const size_t width = tokens.starts[1];
  Buffer<int64_t> ids(rows * width);
  std::ranges::fill(ids, kPadId);
  for (size_t row = 0; row < rows; ++row) {
    std::transform(&tokens.entries[tokens.starts[row]],
                   tokens.entries.data() + tokens.starts[row + 1], &ids[row * width],
                   [&](const Lexicon::Entry& entry) { return entry.*id; });
  }
  return Field::Of(std::move(name), std::move(ids), {rows, width});
}

}  // namespace

Lexicon::Lexicon(const StringTable& words, const Vocabulary::Impl& vocabulary)
    : entries(words.size()),
      characters(words.bytes() + kPadding),
      newline(vocabulary.CharacterId('\n')),
      space(vocabulary.CharacterId(' ')),
      has_pretrain(vocabulary.words != nullptr),
      has_delta(vocabulary.delta != nullptr) {
  std::vector<int32_t> known(0x800);  // No character has the id 0.
  std::string lowered, scratch;
  size_t filled = 0;
  for (uint32_t number = 0; number < words.size(); ++number) {
    std::string_view word = words[number];
    Entry& entry = entries[number] = {.first_character = filled};
    for (const char* at = word.begin(); at != word.end();) {
      const char32_t c = DecodeUtf8(at);
      if (c >= known.size()) known.resize(c + 1);
      if (known[c] == 0) known[c] = vocabulary.CharacterId(c);
      characters[filled++] = known[c];
    }
    entry.length = static_cast<uint32_t>(filled - entry.first_character);
    if (vocabulary.lowercase) word = Lowercase(word, lowered);
    entry.pretrain_id = has_pretrain ? vocabulary.PretrainId(word, scratch) : kUnknownId;
    if (!has_delta) continue;
    entry.delta_id = vocabulary.DeltaId(word, scratch);
    // A word that the pretrain knows needs no unknown word's change to its vector.
    if (entry.delta_id == kUnknownId && entry.pretrain_id != kUnknownId) entry.delta_id = kPadId;
  }
  std::fill_n(&characters[filled], kPadding, 0);
}

void AddCharacterFields(const Sentences& text, const Lexicon& lexicon,
                        std::span<const uint32_t> sentences, Batch& batch) {
  const BatchTokens tokens = GatherTokens(text, lexicon, sentences);
  AddWordCharacters(lexicon, tokens, batch);
  AddStreams(lexicon, tokens, batch);
  if (lexicon.has_pretrain) batch.Add(WordIds("word_ids", tokens, &Lexicon::Entry::pretrain_id));
  if (lexicon.has_delta) batch.Add(WordIds("delta_ids", tokens, &Lexicon::Entry::delta_id));
}

}  // namespace textmill::charlm
