#include "profile/number_tally.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "dataset/numbers.h"
#include "profile/number_kernels.h"
#include "textmill/buffer.h"

namespace textmill::tally {
namespace {

constexpr size_t kChunkValues = PackedList::kChunkWords;
static_assert(kChunkValues <= Moments::kMostAtOnce);

// The last bin that starts at or before `key`, found with no branch on the data.
size_t BinOf(uint64_t key, std::span<const uint64_t> starts) {
  size_t bin = 0;
  for (size_t count = starts.size(); count > 1; count -= count / 2) {
    bin += starts[bin + count / 2] <= key ? count / 2 : 0;
  }
  return bin;
}

}  // namespace

void NumberTally::NoteLongInteger(Int128 value) {
  const auto magnitude = static_cast<uint64_t>(value < 0 ? -value : value);
  moments_.AddDecimal(value < 0, {&magnitude, 1}, 0);
  long_min_ = std::min(long_min_, value);
  long_max_ = std::max(long_max_, value);
}

void NumberTally::QueueRounded(double value) {
  queued_rounded_.push_back(OrderKey(value));
  if (queued_rounded_.size() == kChunkValues) FlushRounded();
}

void NumberTally::AddLongInteger(Int128 value) {
  NoteLongInteger(value);
  QueueRounded(value < 0 ? static_cast<double>(static_cast<int64_t>(value))
                         : static_cast<double>(static_cast<uint64_t>(value)));
}

bool NumberTally::AddText(std::string_view text) {
  const char* const end = text.data() + text.size();
  const bool negative = text.starts_with('-');
  uint64_t magnitude = 0;
  const auto [stop, error] =
      std::from_chars(text.data() + (negative || text.starts_with('+')), end, magnitude);
  if (error == std::errc() && stop == end && (!negative || magnitude <= uint64_t{1} << 63)) {
    AddInteger(negative ? -Int128{magnitude} : Int128{magnitude});
    return true;
  }
  const std::optional<double> value = ParseFloat64(text);
  if (!value || std::isnan(*value)) return false;
  AddFloat(*value);
  return true;
}

void NumberTally::AddDecimal(double nearest, std::span<const uint64_t> digits, int scale) {
  has_floats_ = 1;
  moments_.AddDecimal(nearest < 0, digits, scale);
  QueueRounded(nearest);
}

void NumberTally::AddSpelled(std::span<const uint64_t> words) {
  while (!words.empty()) {
    const std::span part =
        words.first(std::min(words.size(), kChunkValues - queued_spelled_.size()));
    queued_spelled_.insert(queued_spelled_.end(), part.begin(), part.end());
    if (queued_spelled_.size() == kChunkValues) FlushSpelled();
    words = words.subspan(part.size());
  }
}

WordRange NumberTally::NoteRange(std::span<const uint64_t> keys) {
  const WordRange range = RangeOfWords(keys);
  min_ = std::min(min_, ValueOfKey(range.least));
  max_ = std::max(max_, ValueOfKey(range.most));
  finite_ += keys.size();
  return range;
}

void NumberTally::Keep(std::span<const uint64_t> keys) {
  if (keys.empty()) return;
  const WordRange range = NoteRange(keys);
  sketch_ ? sketch_->Add(keys) : keys_.AppendChunk(keys, range);
}

void NumberTally::FlushValues() {
  Keep(queued_);
  moments_.Add(queued_);
  queued_.clear();
}

void NumberTally::FlushRounded() {
  Keep(queued_rounded_);
  queued_rounded_.clear();
}

// Ids and counts sort as their words do, and their sums fit in machine integers.
void NumberTally::FlushNaturals(const WordRange& range) {
  uint64_t sum = 0;
  Uint128 squares = 0;
  for (const uint64_t word : queued_spelled_) {
    const uint64_t value = SpelledNumber(word).digits();
    sum += value;
    squares += Uint128{value} * value;
  }
  moments_.AddSums(sum, squares);
  min_ = std::min(min_, SpelledNumber(range.least).Whole());
  max_ = std::max(max_, SpelledNumber(range.most).Whole());
  finite_ += queued_spelled_.size();
  queued_spelled_.clear();
}

void NumberTally::FlushSpelled() {
  if (queued_spelled_.empty()) return;
  const WordRange range = RangeOfWords(queued_spelled_);
  const SpelledNumber all_bits(range.least | range.varying);
  if (!sketch_) {
    spelled_.AppendChunk(queued_spelled_, range);
    if (all_bits.scale() == 0 && !all_bits.negative() && all_bits.is_short()) {
      return FlushNaturals(range);
    }
  }
  has_floats_ |= all_bits.scale() != 0;
  uint64_t storage[kChunkValues];
  const std::span<uint64_t> keys(storage, queued_spelled_.size());
  std::ranges::copy(queued_spelled_, storage);
  ReplaceSpelledWithKeys(keys);
  NoteRange(keys);
  if (sketch_) sketch_->Add(keys);
  const bool has_long_values = std::max(-min_, max_) > kLargestShort;
  for (size_t i = 0; has_long_values && i < keys.size(); ++i) {
    const SpelledNumber number(queued_spelled_[i]);
    if (number.scale() != 0 || number.is_short()) continue;
    NoteLongInteger(number.negative() ? -Int128{number.digits()} : Int128{number.digits()});
    keys[i] = kKeyOfZero;
  }
  moments_.Add(keys);
  queued_spelled_.clear();
}

void NumberTally::Flush() {
  FlushValues();
  FlushRounded();
  FlushSpelled();
  queued_.shrink_to_fit();
  queued_rounded_.shrink_to_fit();
  queued_spelled_.shrink_to_fit();
}

void NumberTally::ForEachKeyChunk(absl::FunctionRef<void(std::span<const uint64_t>)> visit) const {
  keys_.ForEachChunk([&](std::span<uint64_t> keys) { visit(keys); });
  spelled_.ForEachChunk([&](std::span<uint64_t> words) {
    ReplaceSpelledWithKeys(words);
    visit(words);
  });
}

void NumberTally::ForEachSpelling(absl::FunctionRef<void(std::string_view)> visit) const {
  const auto spell = [&](std::span<const uint64_t> words) {
    char storage[SpelledNumber::kLongestText];
    for (const uint64_t word : words) visit(SpelledNumber(word).Text(storage));
  };
  spelled_.ForEachChunk(spell);
  spell(queued_spelled_);
}

// Moves what the lists hold into the sketch.
void NumberTally::StartSketch() {
  if (!sketch_) sketch_.emplace();
  ForEachKeyChunk([&](std::span<const uint64_t> keys) { sketch_->Add(keys); });
  keys_ = {};
  spelled_ = {};
}

void NumberTally::Limit(Share share) {
  if (exact() && !Exceeds(share)) return;
  if (!sketch_) sketch_.emplace();
  sketch_->Limit(share.sketch_buckets());
  StartSketch();
}

void NumberTally::Merge(const NumberTally& other) {
  finite_ += other.finite_;
  infinite_ += other.infinite_;
  has_floats_ |= other.has_floats_;
  min_ = std::min(min_, other.min_);
  max_ = std::max(max_, other.max_);
  long_min_ = std::min(long_min_, other.long_min_);
  long_max_ = std::max(long_max_, other.long_max_);
  moments_.Merge(other.moments_);
  keys_.Append(other.keys_);
  spelled_.Append(other.spelled_);
  if (sketch_ || other.sketch_) StartSketch();
  if (other.sketch_) sketch_->Merge(*other.sketch_);
}

Int128 NumberTally::integer_min() const {
  return std::abs(min_) <= kLargestShort ? static_cast<int64_t>(min_) : long_min_;
}

Int128 NumberTally::integer_max() const {
  return std::abs(max_) <= kLargestShort ? static_cast<int64_t>(max_) : long_max_;
}

NumberTally::Distribution NumberTally::Distribute(std::span<const uint64_t> ranks,
                                                  std::span<const double> bin_starts) const {
  Distribution result;
  result.bin_counts.resize(bin_starts.size());
  std::vector<uint64_t> starts(bin_starts.size());
  std::ranges::transform(bin_starts, starts.begin(), OrderKey);
  if (!sketch_) {
    Buffer<uint64_t> keys;
    keys.reserve(finite_);
    ForEachKeyChunk([&](std::span<const uint64_t> chunk) {
      keys.append(chunk);
      if (starts.empty()) return;
      for (const uint64_t key : chunk) ++result.bin_counts[BinOf(key, starts)];
    });
    for (const uint64_t key : KeysAtRanks(keys, ranks)) {
      result.at_ranks.push_back({ValueOfKey(key), ValueOfKey(key)});
    }
    return result;
  }
  std::vector<uint64_t> doubtful(starts.size());
  uint64_t passed = 0;
  for (const auto [first_key, count] : sketch_->Buckets()) {
    const uint64_t low = std::max(first_key, OrderKey(min_));
    const uint64_t high = std::min(first_key | sketch_->dropped_bits(), OrderKey(max_));
    for (passed += count; !ranks.empty() && ranks[0] < passed; ranks = ranks.subspan(1)) {
      result.at_ranks.push_back({ValueOfKey(low), ValueOfKey(high)});
    }
    if (starts.empty()) continue;
    const size_t first_bin = BinOf(low, starts);
    const size_t last_bin = BinOf(high, starts);
    result.bin_counts[first_bin] += count;
    for (size_t bin = first_bin; first_bin != last_bin && bin <= last_bin; ++bin) {
      doubtful[bin] += count;
      result.bin_error = std::max(result.bin_error, doubtful[bin]);
    }
  }
  return result;
}

void NumberTally::Transfer(Archive& archive) {
  archive.Values(finite_, infinite_, has_floats_, min_, max_, long_min_, long_max_);
  moments_.Transfer(archive);
  keys_.Transfer(archive);
  spelled_.Transfer(archive);
  Uint128 held = keys_.size() + spelled_.size();
  if (archive.Flag(sketch_.has_value())) {
    if (archive.loading()) sketch_.emplace();
    sketch_->Transfer(archive);
    archive.Require(held == 0);
    for (const KeySketch::Bucket& bucket : sketch_->Buckets()) held += bucket.count;
  }
  archive.Require(held == finite_ && (finite_ == 0 || min_ <= max_));
}

}  // namespace textmill::tally
