#include "clean/replacement.h"

#include <re2/filtered_re2.h>
#include <re2/re2.h>

#include <array>
#include <vector>

#include "absl/strings/ascii.h"
#include "clean/characters.h"
#include "clean/spots.h"
#include "core/status.h"

namespace textmill::clean {
namespace {

// From the commonest in text to the rarest. It lacks the space, which is in any run, and the
// letters that match one outside ASCII when case is ignored.
constexpr std::string_view kByRarity =
    "etaonhrdlucmwfgypb,.v-'\"10x2j:)(q?!z3459867;/_=*[]&%$#+<>@{}|`\\~^\t\r\n";

// Characters of which each match has at least one, and as rare as may be. Empty if there are none.
std::string NeededCharacters(const std::string& pattern) {
  re2::FilteredRE2 filter(1);
  int id = 0;
  if (filter.Add(pattern, RE2::Quiet, &id) != RE2::NoError) return "";
  // Whether a text may match follows from which of these it has in lower case.
  std::vector<std::string> atoms;
  filter.Compile(&atoms);
  std::vector<std::vector<int>> atoms_by_rank(kByRarity.size() + 1);
  for (int atom = 0; atom < std::ssize(atoms); ++atom) {
    atoms_by_rank[kByRarity.find_last_of(atoms[atom]) + 1].push_back(atom);
  }
  std::string needed;
  std::vector<int> unwatched;
  std::vector<int> may_match;
  for (size_t rank = 0; rank < atoms_by_rank.size(); ++rank) {
    if (rank != 0 && atoms_by_rank[rank].empty()) continue;
    const size_t before = unwatched.size();
    unwatched.insert(unwatched.end(), atoms_by_rank[rank].begin(), atoms_by_rank[rank].end());
    filter.AllPotentials(unwatched, &may_match);
    if (may_match.empty()) continue;
    if (rank == 0) return "";
    unwatched.resize(before);
    needed += {kByRarity[rank - 1], absl::ascii_toupper(kByRarity[rank - 1])};
  }
  return needed;
}

}  // namespace

absl::StatusOr<Replacement> Replacement::Create(const std::string& pattern,
                                                const std::string& rewrite) {
  Replacement replacement;
  replacement.pattern_ = std::make_shared<const RE2>(pattern, RE2::Quiet);
  if (!replacement.pattern_->ok()) {
    return InvalidArgument("the pattern ", Quote(pattern),
                           " is not valid in RE2: ", Printable(replacement.pattern_->error()));
  }
  std::string error = "it is not UTF-8";
  if (!IsValidUtf8(rewrite) || !replacement.pattern_->CheckRewriteString(rewrite, &error)) {
    return InvalidArgument(Quote(rewrite), " cannot replace ", Quote(pattern), ": ", error);
  }
  replacement.rewrite_ = rewrite;
  replacement.groups_ = 1 + RE2::MaxSubmatch(rewrite);
  if (const std::string needed = NeededCharacters(pattern); !needed.empty()) {
    replacement.needed_ = CharSet::OfAscii(needed);
  }
  return replacement;
}

absl::Status Replacement::Apply(RowEditor& rows) const {
  if (needed_.empty()) {
    SpotEveryByte(rows.run(), rows.spots());
  } else {
    SpotCharacters(rows.run(), needed_, rows.spots());
  }
  absl::Status status;
  rows.EditRows([&] { status.Update(ApplyToRow(rows)); });
  return status;
}

absl::Status Replacement::ApplyToRow(RowEditor& row) const {
  const std::string_view text = row.text();
  const auto splits_character = [&](size_t offset) {
    return offset < text.size() && IsContinuationByte(text[offset]);
  };
  std::array<re2::StringPiece, 10> groups;
  std::string with;
  size_t last_end = std::string_view::npos;
  for (size_t at = 0; pattern_->Match({text.data(), text.size()}, at, text.size(), RE2::UNANCHORED,
                                      groups.data(), groups_);) {
    const size_t begin = groups[0].data() - text.data();
    const size_t end = begin + groups[0].size();
    // \B also matches between the bytes of a character.
    if (begin == end && (end == last_end || splits_character(end))) {
      if (end == text.size()) break;
      for (at = end + 1; splits_character(at);) ++at;
      continue;
    }
    with.clear();
    pattern_->Rewrite(&with, rewrite_, groups.data(), groups_);
    if (splits_character(begin) || splits_character(end) || !IsValidUtf8(with)) {
      return InvalidArgument("the pattern ", Quote(pattern_->pattern()),
                             " matches part of a character");
    }
    row.Replace(begin, end, with);
    at = last_end = end;
  }
  return absl::OkStatus();
}

}  // namespace textmill::clean
