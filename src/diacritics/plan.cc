#include "diacritics/plan.h"

#include <algorithm>
#include <iterator>

#include "core/row_parts.h"
#include "core/status.h"
#include "tokenize/engine.h"
#include "tokenize/tokenizer_impl.h"

namespace textmill::diacritics {
namespace {

// Small enough that what one part frees is still in the cache when the next one takes it.
constexpr size_t kPartBytes = size_t{44} << 10;

// Appends `word` in parts of at most `most` units.
void AppendParts(const ParsedText& text, const Word& word, size_t most, Buffer<Word>& out) {
  out.push_back(word);
  if (word.units() <= most) return;
  const char* next = text.letters.data() + word.first_byte;
  for (uint32_t unit = word.first_unit; unit < word.end_unit; ++unit) {
    if (IsMark(text.bases[unit])) continue;
    const char* start = next;
    while (DecodeUtf8(next) != text.bases[unit]) start = next;
    if (unit - out.back().first_unit < most) continue;
    Word rest = word;
    rest.first_unit = out.back().end_unit = unit;
    rest.first_byte = out.back().end_byte = start - text.letters.data();
    rest.after_space = false;
    out.push_back(rest);
  }
}

class Planner {
 public:
  Planner(const Settings& settings, const PlanInput& input, PlanPart& part)
      : settings_(settings),
        input_(input),
        part_(part),
        text_(part.text),
        tokenizes_(
            settings.max_tokens != kNoLimit ||
            (input.for_arrays && (settings.gives[kSubwordIds] || settings.gives[kSubwordLengths]))),
        token_room_(settings.max_tokens - settings.special_tokens()) {}

  absl::Status Run(const RowParts::Part& rows) {
    TEXTMILL_RETURN_IF_ERROR(Parse(rows));
    const size_t words = text_.words.size();
    const auto is_long = [&](const Word& word) { return word.units() > settings_.max_letters; };
    if (!settings_.cuts && std::ranges::any_of(text_.words, is_long)) {
      SplitWords([&](size_t) { return settings_.max_letters; });
    }
    FillSlots();
    if (!settings_.cuts && settings_.max_tokens != kNoLimit) {
      TEXTMILL_RETURN_IF_ERROR(SplitWordsWithTooManyTokens());
    }
    part_.line_windows.push_back(0);
    for (size_t line = 0; line < rows.end - rows.begin; ++line) {
      AddWindows(line);
      part_.line_windows.push_back(part_.windows.size());
    }
    Count(words);
    text_.letters = {};
    part_.tokens.ends = {};
    if (input_.for_arrays) {
      text_.words = {};
      text_.offsets = {};
    }
    return absl::OkStatus();
  }

 private:
  int64_t NumberOf(size_t line) const { return input_.NumberOf(part_.first_line + line); }

  absl::Status Parse(const RowParts::Part& rows) {
    // Enough for text with marks, so that the buffers seldom move.
    text_.words.reserve(rows.bytes / 12);
    text_.letters.reserve(rows.bytes);
    text_.bases.reserve(rows.bytes / 3);
    text_.offsets.reserve(rows.bytes / 3);
    text_.labels.reserve(rows.bytes / 3);
    part_.first_line = rows.begin;
    part_.line_words.push_back(0);
    for (size_t line = rows.begin; line < rows.end; ++line) {
      const absl::Status status = ParseLine(input_.lines[line], settings_.rules, text_);
      if (!status.ok()) return At(Concat("row ", input_.NumberOf(line)), status);
      part_.line_words.push_back(text_.words.size());
    }
    return absl::OkStatus();
  }

  void SplitWords(absl::FunctionRef<size_t(size_t word)> most_units) {
    Buffer<Word> parts;
    parts.reserve(text_.words.size() + 1);
    size_t word = 0;
    for (size_t& boundary : part_.line_words) {
      for (; word < boundary; ++word)
        AppendParts(text_, text_.words[word], most_units(word), parts);
      boundary = parts.size();
    }
    text_.words = std::move(parts);
  }

  void FillSlots() {
    if (tokenizes_) Tokenize();
    part_.slots.resize(text_.words.size());
    for (size_t index = 0; index < part_.slots.size(); ++index) {
      const Word& word = text_.words[index];
      const size_t tokens = tokenizes_ ? part_.tokens[index].size : 0;
      part_.slots[index] = {word.end_unit - word.first_unit, static_cast<uint32_t>(tokens),
                            word.after_space};
    }
  }

  void Tokenize() {
    const Tokenizer::Impl& tokenizer = settings_.tokenizer->impl();
    const tokenize::WorkspacePool::Lease workspace(tokenizer.workspaces);
    part_.tokens.clear();
    part_.tokens.ends.reserve(text_.words.size());
    part_.tokens.ids.reserve(2 * text_.words.size());
    Buffer<uint32_t> ends(text_.words.size());
    std::ranges::transform(text_.words, ends.begin(), &Word::end_byte);
    text_.letters.reserve(text_.letters.size() + tokenize::Engine::kWordBytes);
    RunEngine(tokenizer, {.split_special_tokens = true}, *workspace, part_.tokens,
              [&](tokenize::Engine& engine) { engine.AddWords(text_.letters.data(), ends); });
  }

  // Halves each such word until its parts fit.
  absl::Status SplitWordsWithTooManyTokens() {
    const auto overflows = [&](const Slot& slot) { return slot.tokens > token_room_; };
    while (std::ranges::any_of(part_.slots, overflows)) {
      const Slot* const stuck = std::ranges::find_if(
          part_.slots, [&](const Slot& slot) { return overflows(slot) && slot.units == 1; });
      if (stuck != part_.slots.end()) return TooManyTokens(stuck - part_.slots.begin());
      SplitWords([&](size_t word) {
        const Slot& slot = part_.slots[word];
        return overflows(slot) ? (slot.units + 1) / 2 : slot.units;
      });
      FillSlots();
    }
    return absl::OkStatus();
  }

  absl::Status TooManyTokens(size_t word) const {
    const size_t line = std::ranges::upper_bound(part_.line_words, word) - &part_.line_words[1];
    return InvalidArgument("row ", NumberOf(line), ": the character at byte ",
                           text_.offsets[text_.words[word].first_unit], " alone has ",
                           size_t{part_.slots[word].tokens}, " tokens; raise max_tokens");
  }

  // The end of the window that starts at `first`.
  size_t WindowEnd(size_t first, size_t line_end) const {
    if (settings_.cuts && !settings_.options.stride) return line_end;
    const size_t most = first + std::min(line_end - first, settings_.max_words);
    if (settings_.cuts || (settings_.max_tokens == kNoLimit && !settings_.flat)) return most;
    size_t tokens = 0;
    size_t characters = 0;
    for (size_t word = first; word < most; ++word) {
      const Slot& slot = part_.slots[word];
      tokens += slot.tokens;
      characters += slot.units + (word != first && slot.after_space);
      if (tokens > token_room_ || characters > settings_.max_characters) return word;
    }
    return most;
  }

  void AddWindows(size_t line) {
    const EncoderOptions& options = settings_.options;
    const size_t line_begin = part_.line_words[line];
    const size_t line_end = part_.line_words[line + 1];
    if (line_begin == line_end && !(settings_.cuts && options.stride)) {
      part_.windows.push_back({.source_row = NumberOf(line)});
    }
    size_t covered = line_begin;
    for (size_t first = line_begin; first < line_end;) {
      const size_t end = WindowEnd(first, line_end);
      const bool is_short = static_cast<int64_t>(end - first) < options.min_words;
      if (is_short && first != line_begin && (settings_.cuts || covered == line_end)) break;
      AddWindow(first, end, NumberOf(line));
      covered = first + std::min(end - first, settings_.max_words);
      first += std::min<size_t>(end - first, options.stride.value_or(INT64_MAX));
    }
    words_cut_ += line_end - covered;
    for (size_t word = line_begin; settings_.cuts && word < covered; ++word) {
      const size_t units = part_.slots[word].units;
      letters_cut_ += units - std::min(units, settings_.max_letters);
    }
  }

  void AddWindow(size_t first, size_t end, int64_t source_row) {
    const size_t first_unit = text_.words[first].first_unit;
    const size_t units = text_.words[end - 1].end_unit - first_unit;
    Window window{.slots = {&part_.slots[first], end - first},
                  .bases = {&text_.bases[first_unit], units},
                  .labels = {&text_.labels[first_unit], units},
                  .source_row = source_row,
                  .first_word = text_.words[first].number};
    if (tokenizes_) {
      const int32_t* const ids = part_.tokens.ids.data();
      window.tokens = {ids + part_.tokens.BeginOf(first), ids + part_.tokens.BeginOf(end)};
      tokens_cut_ += window.tokens.size() - std::min(window.tokens.size(), token_room_);
    }
    part_.windows.push_back(window);
  }

  void Count(size_t words) {
    const auto is_unlisted = [&](uint8_t label) {
      return (settings_.classes.unlisted >> (label & kClassBits) & 1) != 0;
    };
    Batch& counters = part_.counters;
    counters.Count("words", words);
    counters.Count("letters", std::ssize(text_.bases));
    text_.repairs.CountIn(counters);
    counters.Count("labels_unlisted", settings_.classes.unlisted == 0
                                          ? 0
                                          : std::ranges::count_if(text_.labels, is_unlisted));
    counters.Count("word_splits", text_.words.size() - words);
    counters.Count("words_cut", words_cut_);
    counters.Count("letters_cut", letters_cut_);
    counters.Count("tokens_cut", tokens_cut_);
  }

  const Settings& settings_;
  const PlanInput& input_;
  PlanPart& part_;
  ParsedText& text_;
  const bool tokenizes_;
  const size_t token_room_;
  size_t words_cut_ = 0;
  size_t letters_cut_ = 0;
  size_t tokens_cut_ = 0;
};

}  // namespace

absl::StatusOr<std::vector<PlanPart>> MakePlan(const Settings& settings, const PlanInput& input,
                                               const Monitor& monitor) {
  if (!input.row_numbers.empty() && input.row_numbers.size() != input.lines.size()) {
    return InvalidArgument("there are ", input.lines.size(), " lines but ",
                           input.row_numbers.size(), " row_numbers");
  }
  const RowParts rows(input.lines, settings.options.threads);
  std::vector<std::vector<PlanPart>> of_threads(rows.size());
  const auto plan = [&](size_t index, size_t) -> absl::Status {
    for (RowParts::Part some{.end = rows[index].begin}; some.end < rows[index].end;) {
      some = {.begin = some.end, .end = some.end};
      while (some.end < rows[index].end && some.bytes < kPartBytes) {
        some.bytes += input.lines[some.end++].size();
      }
      TEXTMILL_RETURN_IF_ERROR(
          Planner(settings, input, of_threads[index].emplace_back()).Run(some));
    }
    return absl::OkStatus();
  };
  TEXTMILL_RETURN_IF_ERROR(rows.Run(monitor, plan));
  std::vector<PlanPart> parts;
  for (std::vector<PlanPart>& some : of_threads) std::ranges::move(some, std::back_inserter(parts));
  if (parts.empty()) {
    TEXTMILL_RETURN_IF_ERROR(Planner(settings, input, parts.emplace_back()).Run({}));
  }
  return parts;
}

}  // namespace textmill::diacritics
