#include <algorithm>
#include <charconv>

#include "core/json_writer.h"
#include "core/row_parts.h"
#include "core/status.h"
#include "diacritics/positions.h"
#include "textmill/diacritics_score.h"

namespace textmill::diacritics {
namespace {

// A set of variants has a bit for each.
constexpr uint32_t kAllVariants = 0b1111;
constexpr uint32_t kWithCaseEndings = 0b0101;
constexpr uint32_t kWithUnmarked = 0b0011;

// How often each set of variants came up.
using SetCounts = std::array<int64_t, kAllVariants + 1>;

void AddTo(Scores::Variants& rates, int64_t ErrorRate::* member, const SetCounts& counts) {
  for (size_t set = 0; set < counts.size(); ++set) {
    for (size_t variant = 0; variant < rates.size(); ++variant) {
      if ((set >> variant & 1) != 0) rates[variant].*member += counts[set];
    }
  }
}

struct Side {
  std::string_view line;
  std::span<const Position> positions;

  // The word around a position, and where that is.
  std::string Describe(size_t index) const {
    if (index == positions.size()) return "nothing more";
    size_t first = index;
    size_t last = index;
    while (first != 0 && !positions[first - 1].ends_word) --first;
    while (!positions[last].ends_word) ++last;
    std::string letter, word;
    AppendUtf8(positions[index].base, letter);
    for (size_t at = first; at <= last; ++at) AppendUtf8(positions[at].base, word);
    const std::string_view before = line.substr(0, positions[index].offset);
    const size_t characters = before.size() - std::ranges::count_if(before, IsContinuationByte);
    return Concat(Quote(letter), " of ", Quote(word), " at character ", characters + 1);
  }
};

absl::Status CheckSameLetters(const Side& gold, const Side& predicted) {
  const auto [ours, theirs] = std::ranges::mismatch(
      gold.positions, predicted.positions,
      [](const auto& a, const auto& b) { return a.base == b.base && a.ends_word == b.ends_word; });
  if (ours == gold.positions.end() && theirs == predicted.positions.end()) return absl::OkStatus();
  // Differing letters are the likelier cause of a word that ends early.
  const size_t same = std::ranges::mismatch(gold.positions, predicted.positions, {},
                                            &Position::base, &Position::base)
                          .in1 -
                      gold.positions.begin();
  const bool all_same = same == gold.positions.size() && same == predicted.positions.size();
  const size_t index = all_same ? ours - gold.positions.begin() : same;
  return InvalidArgument(all_same ? "the words are split differently" : "the letters differ",
                         ": the gold has ", gold.Describe(index), ", and the prediction has ",
                         predicted.Describe(index));
}

class LineScorer {
 public:
  LineScorer(const ScoreOptions& options, Scores& scores)
      : gold_(options), predicted_(options), scores_(scores) {}

  absl::Status Add(std::string_view gold_line, std::string_view predicted_line) {
    const auto gold = gold_.Read(gold_line);
    if (!gold.ok()) return At("the gold", gold.status());
    const auto predicted = predicted_.Read(predicted_line);
    if (!predicted.ok()) return At("the prediction", predicted.status());
    TEXTMILL_RETURN_IF_ERROR(CheckSameLetters({gold_line, *gold}, {predicted_line, *predicted}));
    Compare(*gold, *predicted);
    return absl::OkStatus();
  }

  void Finish() {
    AddTo(scores_.der, &ErrorRate::total, compared_);
    AddTo(scores_.der, &ErrorRate::wrong, wrong_letters_);
    AddTo(scores_.wer, &ErrorRate::wrong, wrong_words_);
    AddTo(scores_.ser, &ErrorRate::wrong, wrong_lines_);
  }

 private:
  void Compare(std::span<const Position> gold, std::span<const Position> predicted) {
    uint32_t in_word = 0;
    uint32_t in_line = 0;
    int64_t words = 0;
    for (size_t at = 0; at < gold.size(); ++at) {
      const Position& truth = gold[at];
      const Position& guess = predicted[at];
      const bool copies_gold = truth.clashing && truth.marks == guess.marks;
      const size_t column = guess.clashing && !copies_gold ? kClasses : guess.marks;
      ++scores_.confusion[truth.marks][column];
      scores_.malformed_gold += truth.clashing;
      // Arithmetic, since none of these conditions can be predicted.
      const uint32_t compared = (kWithCaseEndings | kAllVariants * !truth.case_ending) &
                                (kWithUnmarked | kAllVariants * (truth.marks != 0));
      const uint32_t wrong = compared * (column != truth.marks);
      ++compared_[compared];
      ++wrong_letters_[wrong];
      in_line |= wrong;
      in_word |= wrong;
      wrong_words_[in_word] += truth.ends_word;
      in_word *= !truth.ends_word;
      words += truth.ends_word;
    }
    ++wrong_lines_[in_line];
    for (ErrorRate& rate : scores_.wer) rate.total += words;
    for (ErrorRate& rate : scores_.ser) ++rate.total;
  }

  PositionReader gold_;
  PositionReader predicted_;
  Scores& scores_;
  SetCounts compared_{};
  SetCounts wrong_letters_{};
  SetCounts wrong_words_{};
  SetCounts wrong_lines_{};
};

}  // namespace

double ErrorRate::percent() const {
  double value =
      static_cast<double>(wrong) / static_cast<double>(std::max<int64_t>(1, total)) * 100;
  char text[32];
  std::from_chars(text, std::to_chars(text, std::end(text), value, std::chars_format::fixed, 2).ptr,
                  value);
  return value;
}

absl::Status Scores::Add(TextColumn gold, TextColumn predicted, const ScoreOptions& options,
                         const Monitor& monitor) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  if (gold.size() != predicted.size()) {
    return InvalidArgument("there are ", gold.size(), " gold lines but ", predicted.size(),
                           " predicted ones");
  }
  LineScorer scorer(options, *this);
  const RowParts parts(gold, /*threads_option=*/1);
  absl::Status status = parts.Run(monitor, [&](size_t index, size_t) {
    for (size_t line = parts[index].begin; line < parts[index].end; ++line) {
      const absl::Status added = scorer.Add(gold[line], predicted[line]);
      if (!added.ok()) return At(Concat("line ", ser[0].total + 1), added);
    }
    return absl::OkStatus();
  });
  scorer.Finish();
  return status;
}

std::string Scores::ToJson() const {
  const std::pair<std::string_view, const Variants&> measures[] = {
      {"der", der}, {"wer", wer}, {"ser", ser}};
  JsonWriter json;
  json.BeginObject();
  for (const auto& [name, rates] : measures) {
    json.Key(name).BeginArray();
    for (const ErrorRate& rate : rates) json.Value(rate.percent());
    json.EndArray();
  }
  json.Key("counts").BeginObject();
  for (const auto& [name, rates] : measures) {
    json.Key(name).BeginArray();
    for (const ErrorRate& rate : rates) json.Value(std::pair(rate.wrong, rate.total));
    json.EndArray();
  }
  json.EndObject().Member("classes", std::vector(kClassNames.begin(), kClassNames.end()));
  json.Key("confusion").BeginArray();
  for (const auto& row : confusion) json.Value(std::vector(row.begin(), row.end()));
  return json.EndArray().Member("malformed_gold", malformed_gold).EndObject().Finish();
}

}  // namespace textmill::diacritics
