#include "profile/cell_tally.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "dataset/numbers.h"
#include "profile/number_kernels.h"
#include "unicode/utf8_codec.h"

namespace textmill::tally {
namespace {

// The spellings that pandas reads as missing.
bool IsNaWord(std::string_view cell) {
  static constexpr std::string_view kWords[] = {
      "NA",   "N/A", "n/a", "#N/A", "#N/A N/A", "#NA",    "<NA>",    "NULL",    "null",
      "None", "NaN", "nan", "-NaN", "-nan",     "1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN"};
  const auto is_one_of = [](char c, auto... choices) { return ((c == choices) | ...); };
  if (!((cell.size() <= 8) & is_one_of(cell.front(), 'N', 'n', '#', '<', '-', '1') &
        is_one_of(cell.back(), 'A', 'a', '>', 'L', 'l', 'e', 'N', 'n', 'D'))) {
    return false;
  }
  return std::ranges::find(kWords, cell) != std::end(kWords);
}

// As in a postal code, which is no number.
bool HasLeadingZero(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  return text.size() > 1 && text[0] == '0' && absl::ascii_isdigit(text[1]);
}

std::string WithPointForComma(std::string_view text) {
  std::string changed(text);
  std::ranges::replace(changed, ',', '.');
  return changed;
}

bool IsNumber(std::string_view text) { return !std::isnan(ParseFloat64(text).value_or(NAN)); }

}  // namespace

const CellTally::Strays* CellTally::strays() const {
  if (strays_.count == 0 || strays_.count > kMostStrays || (seen_ & kBool) != 0) return nullptr;
  const uint64_t numbers = texts_.Cells() - na_words_ - strays_.count;
  const bool few = strays_.count <= std::max<uint64_t>(2, numbers / 50);
  return few && 2 * strays_.count < numbers ? &strays_ : nullptr;
}

void CellTally::AddStrays(uint64_t count, std::string_view least) {
  if (count == 0) return;
  if (strays_.count == 0 || least < strays_.least) strays_.least = least;
  strays_.count += count;
  if (strays_.count > kMostStrays) strays_ = {kMostStrays + 1, ""};
}

void CellTally::AddSpellings(const NumberTally& numbers) {
  numbers.ForEachSpelling([&](std::string_view text) { texts_.Add(text); });
}

void CellTally::Note(uint8_t sorts) {
  const bool was_text = is_text();
  seen_ |= sorts;
  if (was_text || !is_text()) return;
  if (numbers_.exact()) AddSpellings(numbers_);
  numbers_ = {};
}

CellTally::Sort CellTally::SortAndTally(std::string_view cell, char point) {
  const absl::string_view whole(cell.data(), cell.size());
  for (const bool value : {false, true}) {
    if (!absl::EqualsIgnoreCase(whole, value ? "true" : "false")) continue;
    bools_.Add(value);
    return kBool;
  }
  const absl::string_view trimmed = absl::StripAsciiWhitespace(whole);
  const std::string_view text(trimmed.data(), trimmed.size());
  const auto word = [&](uint64_t weight) {
    AddStrays(weight, cell.substr(0, cell.size() > 40 ? CharStartAtOrBefore(cell, 40) : 40));
    return kWord;
  };
  if (HasLeadingZero(text)) return word(kMostStrays + 1);  // Codes are meant as text.
  const auto number = [&](std::string_view with_point) {
    return (is_text() ? IsNumber(with_point) : numbers_.AddText(with_point)) ? kNumber : word(1);
  };
  if (point == ',') return !text.contains('.') ? number(WithPointForComma(text)) : word(1);
  if (!text.contains(',')) return number(text);
  if (!IsNumber(WithPointForComma(text))) return word(1);
  ++comma_numbers_;
  return kCommaNumber;
}

inline void CellTally::AddOther(std::string_view cell, const CellRules& rules) {
  if (IsNaWord(cell)) [[unlikely]] {
    if (rules.na_words_missing) return;
    ++na_words_;
  } else if (strays_.count <= kMostStrays) {
    Note(SortAndTally(cell, rules.decimal_point));
  }
  texts_.Add(cell);
}

void CellTally::AddLikelyNumbers(const std::string_view* cells, size_t count, size_t stride,
                                 const CellRules& rules) {
  uint64_t words[kMostCellsAtOnce];
  size_t others[kMostCellsAtOnce];
  const bool all_plain = ParseSpelledNumbers(cells, stride, rules.decimal_point, {words, count});
  for (size_t i = 0; !numbers_.exact() && i < count; ++i) {
    if (words[i] != SpelledNumber::kNotPlain) texts_.Add(cells[i * stride]);
  }
  size_t plain = all_plain ? count : 0;
  size_t other_count = 0;
  for (size_t i = 0; !all_plain && i < count; ++i) {
    const bool is_plain = words[i] != SpelledNumber::kNotPlain;
    words[plain] = words[i];
    plain += is_plain;
    others[other_count] = i * stride;
    other_count += !is_plain & !cells[i * stride].empty();
  }
  if (plain != 0) seen_ = kNumber;
  numbers_.AddSpelled({words, plain});
  for (const size_t at : std::span(others, other_count)) AddOther(cells[at], rules);
}

void CellTally::Add(std::span<const std::string_view> cells, size_t stride,
                    const CellRules& rules) {
  size_t at = 0;
  for (; at < cells.size() && seen_ <= kNumber; at += kMostCellsAtOnce * stride) {
    const size_t left = (cells.size() - at + stride - 1) / stride;
    AddLikelyNumbers(&cells[at], std::min(left, kMostCellsAtOnce), stride, rules);
  }
  for (; at < cells.size(); at += stride) {
    if (!cells[at].empty()) AddOther(cells[at], rules);
  }
}

void CellTally::Flush() {
  numbers_.Flush();
  texts_.Flush();
}

void CellTally::Limit(Share share) {
  texts_.Limit(share);
  if (numbers_.exact() && numbers_.Exceeds(share)) {
    AddSpellings(numbers_);
    texts_.Flush();
  }
  numbers_.Limit(share);
}

void CellTally::Merge(const CellTally& other) {
  Note(other.seen_);
  number_for_name_ |= other.number_for_name_;
  na_words_ += other.na_words_;
  comma_numbers_ += other.comma_numbers_;
  AddStrays(other.strays_.count, other.strays_.least);
  bools_.Merge(other.bools_);
  if (is_text() || !numbers_.exact() || !other.numbers_.exact()) {
    AddSpellings(numbers_);
    AddSpellings(other.numbers_);
  }
  texts_.Merge(other.texts_);
  if (!is_text()) numbers_.Merge(other.numbers_);
}

void CellTally::Transfer(Archive& archive) {
  archive.Values(seen_, number_for_name_, na_words_, comma_numbers_, bools_.counts, strays_.count);
  archive.Items(strays_.least);
  numbers_.Transfer(archive);
  texts_.Transfer(archive);
}

}  // namespace textmill::tally
