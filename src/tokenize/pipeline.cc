#include "tokenize/pipeline.h"

#include <algorithm>

namespace textmill::tokenize {
namespace {

bool IsOpenEnded(std::string_view text) {
  if (text.empty()) return true;
  if (text.back() > ' ' && text.back() < 0x7F) return false;
  const Traits traits = TraitsOf(LastCharacter(text));
  return (traits & kSpace) || GraphemeClassOf(traits) == GraphemeClass::kPrepend ||
         text.ends_with(kSpaceMark);
}

// Whether a step with this trigger has work to do. The traits are found when first needed.
[[gnu::always_inline]] inline bool Triggers(Traits trigger, std::string_view text, Traits& traits) {
  if (trigger == kAnyCharacter) return true;
  if (traits == Text().traits) traits = TraitsIn(text);
  return (traits & trigger) != 0;
}

const Span* OriginsOf(std::string_view raw, Buffer<Span>& origins) {
  origins.resize(raw.size());
  for (const char* cursor = raw.data(); cursor < raw.data() + raw.size();) {
    const auto begin = static_cast<uint32_t>(cursor - raw.data());
    DecodeUtf8(cursor);
    const auto end = static_cast<uint32_t>(cursor - raw.data());
    std::fill(&origins[begin], origins.data() + end, Span{begin, end});
  }
  return origins.data();
}

// The words' tokens start at `first`.
void GiveEachWordAToken(size_t first, ModelScratch& scratch) {
  const auto begin_of = [&](size_t word) {
    return word == 0 ? first : scratch.words[word - 1].tokens_end;
  };
  size_t added = 0;
  for (size_t word = 0; word < scratch.words.size(); ++word) {
    added += begin_of(word) == scratch.words[word].tokens_end;
  }
  scratch.tokens.resize(scratch.tokens.size() + added);
  Token* const tokens = scratch.tokens.data();
  for (size_t word = scratch.words.size(); added != 0;) {
    const size_t begin = begin_of(--word);
    const size_t end = scratch.words[word].tokens_end;
    scratch.words[word].tokens_end += added;
    std::copy_backward(tokens + begin, tokens + end, tokens + end + added);
    if (begin == end) tokens[end + --added] = {Token::kNothing, {}};
  }
}

bool IsSpaceInToken(char32_t c) { return c == CharacterOfByte(' ') || (TraitsOf(c) & kSpace); }

}  // namespace

Pipeline::Normalized Pipeline::Normalize(std::string_view raw, Position position, bool offsets,
                                         Scratch& scratch) const {
  const bool may_be_open = !cut_rules.bert;
  // Built in place: a copy would stall on reading back what was just written in smaller parts.
  Normalized result{
      {.bytes = raw,
       .origins = offsets ? OriginsOf(raw, scratch.origins) : nullptr,
       .row_start = position == Position::kStartOfRow && !raw.empty() ? ValidCharLength(raw) : 0,
       .continues = position == Position::kContinuation},
      may_be_open && IsOpenEnded(raw)};
  Text& text = result.text;
  size_t free_writer = 0;
  for (const NormalizerPtr& step : normalizers) {
    if (text.empty()) break;
    if (!Triggers(step->trigger(), text.bytes, text.traits)) continue;
    TextWriter& writer = scratch.normalizer.writers[free_writer];
    text = step->Apply(text, writer, scratch.normalizer);
    if (writer.Holds(text)) free_writer ^= 1;
    result.open_ended |= may_be_open && IsOpenEnded(text.bytes);
  }
  return result;
}

void Pipeline::Tokenize(const Text& text, Scratch& scratch) const {
  constexpr size_t kWordsAtOnce = 64;
  scratch.model.Clear();
  scratch.model.score.for_cache = false;
  if (!text.empty()) SplitFrom(0, text, kWordsAtOnce, scratch);
  EncodeQueued(scratch);
}

void Pipeline::QueueWords(const Text& text, Scratch& scratch) const {
  if (!text.empty()) SplitFrom(0, text, SIZE_MAX, scratch);
}

void Pipeline::SplitFrom(size_t step, const Text& text, size_t most_words, Scratch& scratch) const {
  Traits traits = text.traits;
  while (step < pre_tokenizers.size() &&
         !Triggers(pre_tokenizers[step]->trigger(), text.bytes, traits)) {
    ++step;
  }
  if (step < pre_tokenizers.size()) {
    return pre_tokenizers[step]->Split(text, scratch.writers[step], [&](const Text& part) {
      SplitFrom(step + 1, part, most_words, scratch);
    });
  }
  ModelScratch& queue = scratch.model;
  if (queue.words.size() == most_words) {
    EncodeQueued(scratch);
    queue.ClearWords();
  }
  queue.words.resize(queue.words.size() + 1);
  Word& word = queue.words.back() = {};
  word.begin = queue.text.size();
  word.end = word.begin + text.size();
  word.continues = text.continues;
  queue.text.append(text.bytes);
  if (text.origins != nullptr) queue.origins.append({text.origins, text.size()});
}

void Pipeline::EncodeQueued(Scratch& scratch) const {
  const size_t first = scratch.model.tokens.size();
  model->Encode(scratch.model);
  if (!scratch.model.origins.empty()) PlaceTokens(first, scratch.model);
}

void Pipeline::PlaceTokens(size_t first, ModelScratch& scratch) const {
  GiveEachWordAToken(first, scratch);
  for (const Word& word : scratch.words) {
    const std::string_view text = scratch.TextOf(word);
    const Span* const origins = &scratch.origins[word.begin];
    scratch.tokens[first].starts_word = !word.continues;
    for (; first < word.tokens_end; ++first) {
      Token& token = scratch.tokens[first];
      const auto [begin, end] = token.span;
      if (words_start_at_marks && text.substr(begin, end - begin).starts_with(kSpaceMark)) {
        token.starts_word = true;
      }
      token.span.begin = begin < text.size() ? origins[begin].begin : origins[begin - 1].end;
      token.span.end = std::max(token.span.begin, end == begin ? 0 : origins[end - 1].end);
    }
  }
}

void Pipeline::Trim(std::span<Token> tokens, std::string_view raw, Position position) const {
  if (!trim_offsets) return;
  for (Token& token : tokens) {
    token.span = Trimmed(token.span, vocabulary->TextOf(token.id).value_or(""), raw,
                         position == Position::kStartOfRow);
  }
}

Span Pipeline::Trimmed(Span span, std::string_view token, std::string_view raw,
                       bool starts_row) const {
  size_t leading = 0;
  size_t trailing = 0;
  bool only_spaces = true;
  for (const char* cursor = token.data(); cursor < token.data() + token.size();) {
    const bool space = IsSpaceInToken(DecodeUtf8(cursor));
    only_spaces &= space;
    leading += only_spaces;
    trailing = space ? trailing + 1 : 0;
  }
  if (keep_first_space && starts_row && span.begin == 0 && leading == 1) leading = 0;
  for (; leading != 0 && span.begin < span.end; --leading) {
    span.begin += ValidCharLength(raw.substr(span.begin));
  }
  for (; trailing != 0 && span.begin < span.end; --trailing) {
    span.end = CharStartAtOrBefore(raw, span.end - 1);
  }
  return span;
}

CutRules Pipeline::FindCutRules() const {
  const auto bert_safe = [](const NormalizerPtr& step) {
    return step->reach() == Normalizer::Reach::kBertSafe;
  };
  if (bert_pre_tokenizer && std::ranges::all_of(normalizers, bert_safe)) {
    return {.cuts = Cuts::All(),
            .bert = true,
            .bert_ideographs = bert_normalizer && bert_normalizer->space_out_ideographs,
            .bert_lowercase = bert_normalizer && bert_normalizer->lowercase};
  }
  Cuts normalizer_cuts = Cuts::All();
  for (const NormalizerPtr& step : normalizers) {
    normalizer_cuts = normalizer_cuts & step->safe_cuts();
  }
  Scratch scratch;
  const bool marks =
      Normalize("  a", Position::kContinuation, false, scratch).text.bytes.starts_with(kSpaceMark);
  CutVerdicts verdicts{.undecided = normalizer_cuts, .spaces_are_marks = marks};
  for (const PreTokenizerPtr& step : pre_tokenizers) step->Judge(verdicts);
  CutRules rules = model->RulesFor(verdicts.maybe_between_words ? Cuts() : verdicts.undecided);
  rules.cuts = rules.cuts | verdicts.between_words;

  // A line feed that the normalizers turn into a space is one for the later steps.
  if (Normalize("\na", Position::kContinuation, false, scratch).text.bytes != "\na") {
    rules.cuts.Set('\n', rules.cuts.Has(' ') && normalizer_cuts.Has('\n'));
  }
  if (!rules.cuts.Has(' ')) return {};
  if (BearsSeamCuts()) rules.seams = model->OpenSeams();
  return rules;
}

bool Pipeline::BearsSeamCuts() const {
  return std::ranges::all_of(normalizers, &Normalizer::bears_seam_cuts) &&
         std::ranges::all_of(pre_tokenizers, [&](const PreTokenizerPtr& step) {
           return step->bears_seam_cuts(step == pre_tokenizers.back());
         });
}

}  // namespace textmill::tokenize
