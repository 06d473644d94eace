#include "profile/findings/token_tally.h"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>
#include <vector>

#include "unicode/utf8_codec.h"

namespace textmill::findings {
namespace {

constexpr size_t kMostUnknownWords = size_t{1} << 18;
constexpr size_t kListedUnknownWords = 50;
constexpr size_t kLongestUnknownWord = 100;

}  // namespace

TokenTally::TokenTally(const FindingsOptions& options, int64_t special_tokens)
    : options_(options),
      special_tokens_(special_tokens),
      max_length_(options.max_length.value_or(INT64_MAX)),
      truncated_rows_(options.examples),
      truncated_tokens_(options.examples),
      padding_(options.examples),
      unknown_(options.examples) {}

void TokenTally::Add(const Rows& rows, const TokenFacts& facts) {
  for (const size_t row : rows.good) {
    const int64_t length = facts.lengths[row];
    lengths_.Add(length);
    AddToLongest(rows, row, length);
    AddToBatch(rows, row, length);
    if (length <= max_length_) continue;
    ++truncated_rows_.count;
    truncated_tokens_.count += length - max_length_;
    if (truncated_rows_.wants_example()) {
      truncated_rows_.AddExample(BeginExample(rows, row).Member("tokens", length));
    }
  }
  for (const UnknownToken& token : facts.unknowns) AddUnknown(rows, token);
}

void TokenTally::AddToLongest(const Rows& rows, size_t row, int64_t length) {
  if (std::ssize(longest_) == options_.examples) {
    if (longest_.empty() || length <= longest_.rbegin()->first) return;
    longest_.erase(std::prev(longest_.end()));
  }
  longest_.emplace(length, BeginExample(rows, row).Member("tokens", length).EndObject().Finish());
}

void TokenTally::AddToBatch(const Rows& rows, size_t row, int64_t length) {
  const int64_t kept = std::min(length, max_length_);
  // An example is a row that at least doubles the width of a batch that is half full.
  if (2 * batch_rows_ >= options_.batch_size && kept > 0 && kept >= 2 * batch_width_ &&
      padding_.wants_example()) {
    padding_.AddExample(BeginExample(rows, row).Member("tokens", length));
  }
  batch_width_ = std::max(batch_width_, kept);
  if (++batch_rows_ == options_.batch_size) {
    cells_ += std::exchange(batch_rows_, 0) * std::exchange(batch_width_, 0);
  }
}

void TokenTally::AddUnknown(const Rows& rows, const UnknownToken& token) {
  const std::string_view word =
      token.word.substr(0, CharStartAtOrBefore(token.word, kLongestUnknownWord));
  ++unknown_.count;
  if (const auto known = unknown_words_.find(word); known != unknown_words_.end()) {
    ++known->second;
  } else if (unknown_words_.size() < kMostUnknownWords) {
    unknown_words_.emplace(word, 1);
  } else {
    ++unlisted_unknowns_;
  }
  if (std::exchange(last_unknown_row_, rows.Number(token.row)) == rows.Number(token.row)) return;
  ++unknown_rows_;
  if (!unknown_.wants_example()) return;
  const Locator locate = [&](std::string_view text) { return text.find(word); };
  unknown_.AddExample(BeginExample(rows, token.row, locate).Member("word", word));
}

void TokenTally::Write(JsonWriter& json) const {
  Finding longest(options_.examples);
  Finding tokens_cut = truncated_tokens_;
  for (const auto& [length, example] : longest_) {
    longest.AddExample(example);
    if (length > max_length_) tokens_cut.AddExample(example);
  }
  lengths_.Write(json.Key("token_lengths").BeginObject().Member("tokens", lengths_.sum()));
  longest.End(json);
  if (options_.max_length) {
    truncated_rows_.End(truncated_rows_.Begin(json, "truncated_rows", lengths_.rows())
                            .Member("max_length", max_length_));
    tokens_cut.End(tokens_cut.Begin(json, "truncated_tokens", lengths_.sum()));
  }
  WriteUnknowns(json);
  WritePadding(json);
}

void TokenTally::WriteUnknowns(JsonWriter& json) const {
  std::vector<std::pair<std::string_view, int64_t>> words(unknown_words_.begin(),
                                                          unknown_words_.end());
  const auto listed = std::min(words.size(), kListedUnknownWords);
  std::partial_sort(words.begin(), words.begin() + static_cast<ptrdiff_t>(listed), words.end(),
                    [](const auto& a, const auto& b) {
                      return std::tie(b.second, a.first) < std::tie(a.second, b.first);
                    });
  words.resize(listed);
  unknown_.Begin(json, "unknown_tokens", lengths_.sum() - special_tokens_ * lengths_.rows());
  json.Member("rows", unknown_rows_).Member("untallied", unlisted_unknowns_);
  json.Key("counts").BeginObject();
  for (const auto& [word, count] : words) json.Member(word, count);
  unknown_.End(json.EndObject());
}

void TokenTally::WritePadding(JsonWriter& json) const {
  const int64_t kept = lengths_.sum() - truncated_tokens_.count;
  const auto share_of = [&](int64_t cells) { return RatioOrZero(cells - kept, cells); };
  const int64_t cells = cells_ + batch_rows_ * batch_width_;
  Finding padding = padding_;
  padding.count = cells - kept;
  padding.Begin(json, "padding", cells).Member("batch_size", options_.batch_size);
  json.Member("share_if_sorted",
              share_of(lengths_.CellsWhenSorted(options_.batch_size, max_length_)));
  if (options_.max_length) {
    json.Member("share_at_max_length", share_of(lengths_.rows() * max_length_));
  }
  padding.End(json);
}

}  // namespace textmill::findings
