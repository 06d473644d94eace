#include "profile/text_tally.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <utility>

#include "profile/count_chars.h"

namespace textmill::tally {
namespace {

// Saved profiles hold these, so it cannot change without their format version.
uint64_t HashOfText(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

}  // namespace

inline bool TextTally::AddToClass(std::string_view text, uint64_t hash, uint64_t times) {
  if (!categorical()) return false;
  // Looks at every class, since which one matches cannot be predicted.
  size_t found = 0;
  for (size_t i = 0; i < classes_.size(); ++i) found |= (i + 1) * (classes_[i].hash == hash);
  if (found != 0) {
    classes_[found - 1].count += times;
  } else if (classes_.size() < kMostClasses) {
    classes_.push_back({std::string(text), hash, times});
  } else {
    GiveUpClasses();
  }
  return categorical();
}

void TextTally::GiveUpClasses() {
  categorical_ = 0;
  for (const Class& each : std::exchange(classes_, {})) Add(each.text, each.count);
}

void TextTally::Add(std::string_view text, uint64_t times) {
  const uint64_t hash = HashOfText(text);
  if (AddToClass(text, hash, times)) return;
  lengths_.Add(CountChars(text), times);
  distinct_.Add(hash);
}

void TextTally::Merge(const TextTally& other) {
  for (const Class& each : other.classes_) Add(each.text, each.count);
  if (!other.categorical()) GiveUpClasses();
  Flush();
  if (other.categorical()) return;
  lengths_.Merge(other.lengths_);
  distinct_.Merge(other.distinct_);
}

void TextTally::Limit(Share share) { distinct_.Limit(share.distinct_strings()); }

uint64_t TextTally::Cells() const {
  uint64_t cells = lengths_.Cells();
  for (const Class& each : classes_) cells += each.count;
  return cells;
}

void TextTally::Transfer(Archive& archive) {
  archive.Values(categorical_);
  const size_t count = archive.Count(classes_.size(), sizeof(Class::count));
  archive.Require(count <= kMostClasses);
  for (size_t i = 0; i < count && archive.ok(); ++i) {
    Class each = archive.loading() ? Class() : classes_[i];
    archive.Items(each.text);
    archive.Values(each.count);
    if (archive.loading()) Add(each.text, each.count);
  }
  lengths_.Transfer(archive);
  distinct_.Transfer(archive);
}

}  // namespace textmill::tally
