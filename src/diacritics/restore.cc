#include <algorithm>
#include <array>

#include "batch/layout.h"
#include "core/status.h"
#include "core/thread_pool.h"
#include "diacritics/characters.h"
#include "diacritics/predictions.h"
#include "textmill/diacritics.h"

namespace textmill::diacritics {
namespace {

// The commonest value of `key`, and of equally common ones the first.
template <class Key>
uint8_t Commonest(std::span<const Class> votes, Key key) {
  std::array<uint32_t, 16> counts{};
  for (const Class vote : votes) ++counts[key(vote)];
  return key(*std::ranges::max_element(votes, {}, [&](Class vote) { return counts[key(vote)]; }));
}

Class Winner(std::span<const Class> votes, Vote rule) {
  if (votes.size() <= 1) return votes.empty() ? 0 : votes[0];
  if (rule == Vote::kClasses) return Commonest(votes, std::identity());
  const auto head = [&](uint8_t Heads::* member) {
    return Commonest(votes, [&](Class vote) { return HeadsOf(vote).*member; });
  };
  return ClassOf({head(&Heads::vowel), head(&Heads::tanween), head(&Heads::shadda)});
}

// Where the marks of the letter at `offset` go: after it, and after a hamza or madda of its own.
size_t PlaceOfMarks(std::string_view line, size_t offset) {
  const char* next = line.data() + offset;
  DecodeUtf8(next);
  const size_t after_letter = next - line.data();
  const char* const end = line.data() + line.size();
  while (StartsWithMark({next, end})) next += 2;
  return next != end && IsHamzaOrMadda(DecodeUtf8(next)) ? next - line.data() : after_letter;
}

struct RestoredPart {
  Buffer<char> text;
  Buffer<size_t> ends;
  int64_t marks_unplaced = 0;
};

class Restorer {
 public:
  // `first_row` is that of the part's first window among the predictions.
  Restorer(const Settings& settings, const RestoreOptions& options, const PredictionReader& reader,
           const PlanPart& part, size_t first_row)
      : settings_(settings),
        options_(options),
        reader_(reader),
        part_(part),
        text_(part.text),
        first_row_(first_row) {}

  absl::StatusOr<RestoredPart> Run(const PlanInput& input) {
    winners_.resize(text_.bases.size());
    std::ranges::fill(winners_, 0);
    for (size_t line = 0; line + 1 < part_.line_words.size(); ++line) {
      const std::span<const Word> words(text_.words.data() + part_.line_words[line],
                                        text_.words.data() + part_.line_words[line + 1]);
      if (const absl::Status status = CountVotes(line); !status.ok()) {
        return At(Concat("row ", input.NumberOf(part_.first_line + line)), status);
      }
      if (!options_.case_endings) DropCaseEndings(words);
      if (*settings_.options.join_words) {
        WriteJoined(words);
      } else {
        WriteOnto(input.lines[part_.first_line + line], words);
      }
      out_.ends.push_back(out_.text.size());
    }
    return std::move(out_);
  }

 private:
  // A window that holds the word in hand.
  struct Voter {
    size_t position;  // Of that word among the predictions.
    size_t first_word;
    size_t end_word;
  };

  absl::Status CountVotes(size_t line) {
    size_t window = part_.line_windows[line];
    for (size_t word = part_.line_words[line]; word < part_.line_words[line + 1]; ++word) {
      const Slot& slot = part_.slots[word];
      if (window < part_.line_windows[line + 1] && part_.windows[window].slots.data() == &slot) {
        const size_t words = std::min(part_.windows[window].slots.size(), settings_.max_words);
        voters_.push_back({(first_row_ + window++) * reader_.row_size(), word, word + words});
      }
      const size_t units = std::min<size_t>(slot.units, settings_.max_letters);
      ballots_.resize(voters_.size() * units);
      Class* ballot = ballots_.data();
      for (Voter& voter : voters_) {
        voter.position += settings_.flat && slot.after_space && word != voter.first_word;
        TEXTMILL_RETURN_IF_ERROR(reader_.Read(voter.position, {ballot, units}));
        voter.position += settings_.flat ? units : reader_.word_size();
        ballot += units;
      }
      Elect({&winners_[text_.words[word].first_unit], units});
      std::erase_if(voters_, [&](const Voter& voter) { return voter.end_word == word + 1; });
    }
    return absl::OkStatus();
  }

  void Elect(std::span<Class> winners) {
    for (size_t unit = 0; unit < winners.size(); ++unit) {
      votes_.clear();
      for (size_t at = unit; at < ballots_.size(); at += winners.size()) {
        if (ballots_[at] != kNoVote) votes_.push_back(ballots_[at]);
      }
      winners[unit] = Winner(votes_, *settings_.options.vote);
    }
  }

  static bool EndsWord(std::span<const Word> words, size_t index) {
    return index + 1 == words.size() || words[index + 1].number != words[index].number;
  }

  // An apostrophe or a footnote's number may follow the last letter within its word.
  void DropCaseEndings(std::span<const Word> words) {
    bool dropped = false;
    for (size_t index = words.size(); index-- > 0;) {
      if (EndsWord(words, index)) dropped = false;
      for (size_t unit = words[index].end_unit; !dropped && unit-- > words[index].first_unit;) {
        winners_[unit] = 0;
        dropped = IsArabicLetter(text_.bases[unit]);
      }
    }
  }

  bool KeepsMarks(size_t unit) const {
    return options_.keep_marks && (text_.labels[unit] & kClassBits) != 0;
  }

  void Copy(std::string_view text) {
    options_.keep_marks ? out_.text.append(text) : AppendStripped(text, out_.text);
  }

  void WriteOnto(std::string_view line, std::span<const Word> words) {
    size_t copied = 0;
    for (const Word& word : words) {
      for (size_t unit = word.first_unit; unit < word.end_unit; ++unit) {
        if (winners_[unit] == 0 || KeepsMarks(unit) || !IsArabicLetter(text_.bases[unit])) continue;
        if ((text_.labels[unit] & kNoPlace) != 0) {
          ++out_.marks_unplaced;
          continue;
        }
        const size_t place = PlaceOfMarks(line, text_.offsets[unit]);
        Copy(line.substr(copied, place - copied));
        copied = place;
        out_.text.append(MarksOf(winners_[unit]));
      }
    }
    Copy(line.substr(copied));
  }

  void WriteJoined(std::span<const Word> words) {
    for (size_t index = 0; index < words.size(); ++index) {
      const Word& word = words[index];
      for (size_t unit = word.first_unit; unit < word.end_unit; ++unit) {
        if (IsMark(text_.bases[unit])) continue;
        char base[4];
        out_.text.append({base, EncodeUtf8(text_.bases[unit], base)});
        out_.text.append(
            MarksOf(KeepsMarks(unit) ? text_.labels[unit] & kClassBits : winners_[unit]));
      }
      if (index + 1 < words.size() && EndsWord(words, index)) out_.text.push_back(' ');
    }
  }

  const Settings& settings_;
  const RestoreOptions& options_;
  const PredictionReader& reader_;
  const PlanPart& part_;
  const ParsedText& text_;
  const size_t first_row_;
  std::vector<Voter> voters_;
  Buffer<Class> ballots_;  // Voters x the units of a word.
  Buffer<Class> votes_;
  Buffer<Class> winners_;  // For each unit.
  RestoredPart out_;
};

}  // namespace

absl::StatusOr<Batch> Encoder::Restore(TextColumn lines, const Predictions& predictions,
                                       const RestoreOptions& options, const Monitor& monitor,
                                       std::span<const int64_t> row_numbers) const {
  const PlanInput input{lines, row_numbers, /*for_arrays=*/false};
  TEXTMILL_ASSIGN_OR_RETURN(const std::vector<PlanPart> parts, MakePlan(*impl_, input, monitor));
  Buffer<Window> windows;
  Buffer<size_t> first_rows;
  for (const PlanPart& part : parts) {
    first_rows.push_back(windows.size());
    windows.append(part.windows);
  }
  TEXTMILL_ASSIGN_OR_RETURN(
      const PredictionReader reader,
      PredictionReader::Create(*impl_, predictions, windows.size(), LongestOf(*impl_, windows)));
  std::vector<RestoredPart> restored(parts.size());
  TEXTMILL_RETURN_IF_ERROR(ParallelFor(
      ThreadCount(impl_->options.threads), parts.size(), [&](size_t index, size_t) -> absl::Status {
        Restorer restorer(*impl_, options, reader, parts[index], first_rows[index]);
        TEXTMILL_ASSIGN_OR_RETURN(restored[index], restorer.Run(input));
        return absl::OkStatus();
      }));

  Batch batch(lines.size());
  Buffer<char> text;
  Buffer<int64_t> splits;
  splits.push_back(0);
  for (size_t index = 0; index < parts.size(); ++index) {
    for (const size_t end : restored[index].ends) splits.push_back(text.size() + end);
    text.append(restored[index].text);
    AddCounters(parts[index].counters, batch);
    batch.Count("marks_unplaced", restored[index].marks_unplaced);
  }
  batch.AddRagged("text", std::move(text), "text_splits", std::move(splits));
  return batch;
}

}  // namespace textmill::diacritics
