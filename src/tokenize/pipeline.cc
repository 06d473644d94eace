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
bool Triggers(Traits trigger, Text& text) {
  if (trigger == kAnyCharacter) return true;
  if (text.traits == Text().traits) text.traits = TraitsIn(text.bytes);
  return (text.traits & trigger) != 0;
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

bool IsSpaceInToken(char32_t c) { return c == CharacterOfByte(' ') || (TraitsOf(c) & kSpace); }

}  // namespace

Pipeline::Normalized Pipeline::Normalize(std::string_view raw, Position position, bool offsets,
                                         Scratch& scratch) const {
  Text text{
      .bytes = raw,
      .origins = offsets ? OriginsOf(raw, scratch.origins) : nullptr,
      .row_start = position == Position::kStartOfRow && !raw.empty() ? ValidCharLength(raw) : 0,
      .continues = position == Position::kContinuation};
  const bool may_be_open = !cut_rules.bert;
  bool open_ended = may_be_open && IsOpenEnded(raw);
  size_t free_writer = 0;
  for (const NormalizerPtr& step : normalizers) {
    if (text.empty()) break;
    if (!Triggers(step->trigger(), text)) continue;
    TextWriter& writer = scratch.normalizer.writers[free_writer];
    text = step->Apply(text, writer, scratch.normalizer);
    if (writer.Holds(text)) free_writer ^= 1;
    open_ended |= may_be_open && IsOpenEnded(text.bytes);
  }
  return {text, open_ended};
}

void Pipeline::Tokenize(const Text& text, Scratch& scratch) const {
  if (!text.empty()) SplitFrom(0, text, scratch);
}

void Pipeline::SplitFrom(size_t step, Text text, Scratch& scratch) const {
  while (step < pre_tokenizers.size() && !Triggers(pre_tokenizers[step]->trigger(), text)) ++step;
  if (step == pre_tokenizers.size()) return EncodeWord(text, scratch.model);
  pre_tokenizers[step]->Split(text, scratch.writers[step],
                              [&](const Text& part) { SplitFrom(step + 1, part, scratch); });
}

void Pipeline::EncodeWord(const Text& word, ModelScratch& scratch) const {
  const size_t first = scratch.tokens.size();
  model->Encode(word.bytes, scratch);
  if (word.origins == nullptr) return;
  if (scratch.tokens.size() == first) scratch.tokens.push_back({Token::kNothing, {}});
  scratch.tokens[first].starts_word = !word.continues;
  for (Token& token : std::span(scratch.tokens).subspan(first)) {
    const auto [begin, end] = token.span;
    if (words_start_at_marks && word.bytes.substr(begin, end - begin).starts_with(kSpaceMark)) {
      token.starts_word = true;
    }
    token.span.begin =
        begin < word.size() ? word.origins[begin].begin : word.origins[begin - 1].end;
    token.span.end = std::max(token.span.begin, end == begin ? 0 : word.origins[end - 1].end);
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
  return rules;
}

}  // namespace textmill::tokenize
