#include "clean/replacement.h"

#include <re2/re2.h>

#include <array>

#include "clean/characters.h"
#include "clean/spots.h"
#include "core/status.h"

namespace textmill::clean {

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
  return replacement;
}

absl::Status Replacement::Apply(RowEditor& rows) const {
  SpotEveryByte(rows.run(), rows.spots());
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
