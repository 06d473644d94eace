#include "charlm/corpus_builder.h"

#include <algorithm>
#include <utility>

#include "core/status.h"
#include "tokenize/characters.h"
#include "unicode/utf8_codec.h"

namespace textmill::charlm {
namespace {

// A no-break space, as left by a web page or a spreadsheet, would make a type of its own.
std::string_view TrimmedTag(std::string_view tag) {
  const auto is_graphic = [](char c) { return c > ' ' && c < 0x7F; };
  if (tag.empty() || (is_graphic(tag.front()) && is_graphic(tag.back()))) return tag;
  return IsValidUtf8(tag) ? tokenize::WithoutOuterSpace(tag) : tag;
}

absl::Status CheckUtf8(std::string_view text, std::string_view what) {
  if (IsValidUtf8(text)) return absl::OkStatus();
  return InvalidArgument(what, " is not valid UTF-8 at byte ", FirstInvalidUtf8(text));
}

absl::Status CheckShape(const SentenceInput& input) {
  const std::span<const int64_t> splits = input.sentence_splits;
  if (splits.empty() || splits.front() != 0 || !std::ranges::is_sorted(splits)) {
    return InvalidArgument("sentence_splits must start at 0 and never fall");
  }
  const auto tokens = static_cast<size_t>(splits.back());
  if (input.words ? input.words->size() != tokens : tokens != 0 && input.tags.empty()) {
    return InvalidArgument("sentence_splits ends at ", tokens, ", but there are ",
                           input.words ? input.words->size() : 0, " words");
  }
  if (tokens == 0 ? !input.tags.empty() : input.tags.size() % tokens != 0) {
    return InvalidArgument(input.tags.size(), " tags are not the same number for each of ", tokens,
                           " tokens");
  }
  const std::span<const int64_t> starts = input.document_starts;
  if (!starts.empty() &&
      (starts.front() < 0 || starts.back() >= std::ssize(splits) - 1 ||
       std::ranges::adjacent_find(starts, std::greater_equal()) != starts.end())) {
    return InvalidArgument("document_starts must be rising numbers of sentences");
  }
  const auto outside = [](int64_t offset) { return offset < 0 || offset > UINT32_MAX; };
  if (!input.ranges.empty() &&
      (input.ranges.size() != 2 * tokens || std::ranges::any_of(input.ranges, outside))) {
    return InvalidArgument("ranges must have a start and an end for each token, below 2^32");
  }
  return absl::OkStatus();
}

}  // namespace

CorpusBuilder::CorpusBuilder() { text_->splits.push_back(0); }

void CorpusBuilder::BeginFile(std::string name, CorpusFormat format) {
  if (text_->files.empty()) text_->format = format;
  text_->files.push_back({tokens_, std::move(name)});
  BeginDocument();
}

void CorpusBuilder::ExpectTokens(size_t count) {
  constexpr size_t kBelowHugePages = size_t{1} << 18;
  count = std::min(count, kBelowHugePages);
  text_->word_of.reserve(count);
  text_->lines.reserve(count);
}

absl::Status CorpusBuilder::PrepareUnusualToken(size_t tags) {
  std::vector<Buffer<uint32_t>>& layers = corpus_->layers;
  if (tags != layers.size()) {
    if (tokens_ != 0) {
      return InvalidArgument("the token has ", tags, " layers of tags, but the first has ",
                             layers.size());
    }
    if (std::cmp_greater(tags, kMostLayers)) {
      return InvalidArgument("the token has more layers of tags than the limit of ", kMostLayers);
    }
    layers.resize(tags);
    for (Buffer<uint32_t>& layer : layers) layer.reserve(text_->word_of.capacity());
  }
  if (tokens_ == Corpus::kMostTokens) {
    return InvalidArgument("the corpus has more tokens than the limit of ", Corpus::kMostTokens);
  }
  if (std::exchange(document_begins_, false)) {
    const auto sentence = static_cast<int64_t>(text_->size());
    std::vector<int64_t>& starts = text_->document_starts;
    if (starts.empty() || starts.back() != sentence) starts.push_back(sentence);
  }
  return absl::OkStatus();
}

[[gnu::always_inline]] inline absl::Status CorpusBuilder::AddTags(
    std::span<const std::string_view> tags) {
  Corpus::Impl& corpus = *corpus_;
  if (tags.size() != corpus.layers.size() || tokens_ == Corpus::kMostTokens || document_begins_)
      [[unlikely]] {
    TEXTMILL_RETURN_IF_ERROR(PrepareUnusualToken(tags.size()));
  }
  for (size_t layer = 0; layer < tags.size(); ++layer) {
    corpus.layers[layer].push_back(corpus.AddTag(TrimmedTag(tags[layer])));
  }
  ++tokens_;
  return absl::OkStatus();
}

absl::Status CorpusBuilder::AddToken(std::string_view word, std::span<const std::string_view> tags,
                                     int64_t line) {
  if (word.empty()) return InvalidArgument("the token is empty");
  if (word.size() > Corpus::kLongestToken) {
    return InvalidArgument("the token is longer than the limit of ", Corpus::kLongestToken,
                           " bytes");
  }
  text_->word_of.push_back(text_->words.Add(word));
  if (line != 0) text_->lines.push_back(std::min<int64_t>(line, UINT32_MAX));
  return AddTags(tags);
}

absl::Status CorpusBuilder::AddText(std::string_view text, const WordOptions& options,
                                    int64_t line) {
  if (text.size() > UINT32_MAX) return InvalidArgument("the text is over the limit of 4 GiB");
  const tokenize::Traits alone =
      options.split_punctuation ? tokenize::kPunctuation | tokenize::kBertIdeograph : 0;
  const char* const end = text.data() + text.size();
  uint32_t characters = 0;
  for (const char* at = text.data(); at != end;) {
    const char* const begin = at;
    const uint32_t characters_before = characters++;
    const tokenize::Traits first = tokenize::NextTraits(at);
    if (first & tokenize::kSpace) continue;
    for (const char* next = at; at != end; at = next, ++characters) {
      const tokenize::Traits traits = tokenize::NextTraits(next);
      if (first & alone ? !(traits & tokenize::kMark) : traits & (alone | tokenize::kSpace)) break;
    }
    TEXTMILL_RETURN_IF_ERROR(AddToken({begin, at}, {}, line));
    text_->ranges.push_back(options.count_characters ? characters_before : begin - text.data());
    text_->ranges.push_back(options.count_characters ? characters : at - text.data());
  }
  EndSentence();
  return absl::OkStatus();
}

Corpus CorpusBuilder::Finish(bool tagged) {
  if (tokens_ == 0 && tagged) corpus_->layers.resize(1);
  corpus_->sentences = std::move(text_);
  return Corpus(std::move(corpus_));
}

absl::StatusOr<Corpus> Corpus::FromSentences(const SentenceInput& input) {
  TEXTMILL_RETURN_IF_ERROR(CheckShape(input));
  const std::span<const int64_t> splits = input.sentence_splits;
  CorpusBuilder builder;
  std::vector<std::string_view> tags(splits.back() == 0 ? 0 : input.tags.size() / splits.back());
  builder.ExpectTokens(splits.back());
  const StringTable& names = builder.corpus().tag_names;
  const StringTable& words = builder.sentences().words;
  // Only a text that the tables did not have yet needs a check.
  const auto add = [&](size_t token) -> absl::Status {
    const uint32_t known_tags = names.size();
    const uint32_t known_words = words.size();
    for (size_t at = 0; at < tags.size(); ++at) tags[at] = input.tags[token * tags.size() + at];
    TEXTMILL_RETURN_IF_ERROR(input.words ? builder.AddToken((*input.words)[token], tags, 0)
                                         : builder.AddTags(tags));
    for (uint32_t tag = known_tags; tag < names.size(); ++tag) {
      TEXTMILL_RETURN_IF_ERROR(CheckUtf8(names[tag], "the tag"));
    }
    return words.size() == known_words ? absl::OkStatus()
                                       : CheckUtf8(words[known_words], "the word");
  };
  for (size_t sentence = 0; sentence + 1 < splits.size(); ++sentence) {
    for (int64_t token = splits[sentence]; token < splits[sentence + 1]; ++token) {
      if (const absl::Status status = add(token); !status.ok()) {
        return At(Concat("sentence ", sentence, ", token ", token - splits[sentence]), status);
      }
    }
    builder.EndSentence();
  }
  Sentences& text = builder.sentences();
  text.document_starts.assign(input.document_starts.begin(), input.document_starts.end());
  for (const int64_t offset : input.ranges) text.ranges.push_back(offset);
  return builder.Finish(/*tagged=*/true);
}

absl::StatusOr<Corpus> Corpus::FromTexts(TextColumn texts, const WordOptions& options) {
  CorpusBuilder builder;
  for (size_t row = 0; row < texts.size(); ++row) {
    absl::Status status = CheckUtf8(texts[row], "the text");
    if (status.ok()) status = builder.AddText(texts[row], options, 0);
    if (!status.ok()) return At(Concat("row ", row), status);
  }
  return builder.Finish(/*tagged=*/false);
}

}  // namespace textmill::charlm
