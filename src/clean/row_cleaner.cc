#include "clean/row_cleaner.h"

#include <algorithm>
#include <limits>

#include "clean/character_steps.h"
#include "clean/html.h"
#include "clean/patterns.h"
#include "core/status.h"

namespace textmill::clean {

RowCleaner::RowCleaner(const CleanOptions& options, const Plan& plan, bool aligned)
    : options_(options), plan_(plan), aligned_(aligned), row_(aligned), mapped_(kMappedOffset) {
  std::ranges::fill(mapped_, ' ');
}

absl::Status RowCleaner::Clean(std::string_view raw, TracedText& out) {
  if (aligned_ && raw.size() > std::numeric_limits<int32_t>::max()) {
    return InvalidArgument("alignment takes rows under 2 GiB, and this has ", raw.size(), " bytes");
  }
  row_.Reset(raw);
  MapAscii();
  if (!plan_.fused_alone || (hints_ & plan_.hints_of_more_steps) != 0) {
    TEXTMILL_RETURN_IF_ERROR(RunOtherSteps());
    if (plan_.has_markers) {
      AppendMapped(with_markers_);
      row_.SwapIn(with_markers_);
      ExpandMarkers(row_, options_);
      row_.Commit();
      out.bytes.append(row_.text());
      out.origins.append(row_.origins());
      return absl::OkStatus();
    }
  }
  AppendMapped(out);
  return absl::OkStatus();
}

void RowCleaner::MapAscii() {
  mapped_.reserve(kMappedOffset + row_.text().size() + kSlack);
  hints_ = fused_.map_ascii(row_.text(), plan_.rules, mapped());
}

bool RowCleaner::Remap() {
  if (!row_.Commit()) return false;
  MapAscii();
  return true;
}

absl::Status RowCleaner::RunOtherSteps() {
  if ((hints_ & kHasWideCharacters) != 0) TEXTMILL_RETURN_IF_ERROR(CheckUtf8());
  if ((hints_ & kMayHaveHtml) != 0) RunHtmlSteps();
  TEXTMILL_RETURN_IF_ERROR(RunCharacterSteps());
  TEXTMILL_RETURN_IF_ERROR(RunPatternSteps());
  RunWordSteps();
  return absl::OkStatus();
}

absl::Status RowCleaner::CheckUtf8() {
  if (IsValidUtf8(row_.text())) return absl::OkStatus();
  if (options_.invalid_utf8 == InvalidUtf8::kError) return InvalidUtf8Error(row_.text());
  ++rows_repaired_;
  ReplaceInvalidBytes(row_);
  Remap();
  return absl::OkStatus();
}

void RowCleaner::RunHtmlSteps() {
  // Tags go before entities, which may hide quotes in them, and after, since they may be escaped.
  if (*options_.strip_tags) StripTags(row_);
  Remap();
  if (!*options_.html && options_.bare_entities == BareEntities::kNone) return;
  DecodeEntities(row_, *options_.html, *options_.bare_entities);
  if (Remap() && *options_.strip_tags) StripTags(row_);
  Remap();
}

absl::Status RowCleaner::RunCharacterSteps() {
  const bool changes_wide = options_.normalize != NormalForm::kNone || *options_.strip_accents;
  if (*options_.strip_controls || (changes_wide && (hints_ & kHasWideCharacters) != 0)) {
    TEXTMILL_RETURN_IF_ERROR(SimplifyCharacters(row_, options_));
    MapAscii();
  }
  return absl::OkStatus();
}

absl::Status RowCleaner::RunPatternSteps() {
  for (const Replacement& replacement : plan_.replacements) {
    TEXTMILL_RETURN_IF_ERROR(replacement.Apply(row_));
    Remap();
  }
  if (options_.links != CleanAction::kKeep &&
      ((hints_ & kMayHaveHttp) != 0 || options_.link_rule == LinkRule::kWww)) {
    RemoveLinks(row_, *options_.link_rule, *options_.links);
    Remap();
  }
  if (options_.emails != CleanAction::kKeep) RemoveEmails(row_, *options_.emails);
  Remap();
  if (options_.numbers != CleanAction::kKeep) RemoveNumbers(row_, *options_.numbers);
  Remap();
  if (plan_.strip_backslashes) StripBackslashes(row_);
  Remap();
  return absl::OkStatus();
}

void RowCleaner::RunWordSteps() {
  const CharacterRules& rules = plan_.rules;
  const auto has_wide = [&] { return (hints_ & kHasWideCharacters) != 0; };
  // Where a step stands between letter case and blanking, irregular letters cannot wait.
  if (has_wide() && rules.lowercase && (plan_.stopwords || !rules.collapse_whitespace)) {
    LowercaseIrregular(row_);
    Remap();
  }
  if (plan_.stopwords) plan_.stopwords->Remove(row_);
  Remap();
  if (has_wide() && !rules.collapse_whitespace) BlankWideCharacters(row_, rules);
  Remap();
  while (has_wide() && !fused_.map_wide(row_.text(), rules, mapped())) {
    LowercaseIrregular(row_);
    Remap();
  }
}

void RowCleaner::AppendMapped(TracedText& out) {
  const size_t size = row_.text().size();
  if (!plan_.rules.collapse_whitespace) {
    out.bytes.append({mapped(), size});
    out.origins.append(row_.origins());
    return;
  }
  out.bytes.reserve(out.bytes.size() + size + kSlack);
  if (aligned_) out.origins.reserve(out.origins.size() + size);
  const WordSet* stopwords = plan_.fused_stopwords ? &*plan_.fused_stopwords : nullptr;
  const size_t written = fused_.join_words(mapped(), size, stopwords, out.bytes.end(),
                                           row_.origins().data(), out.origins.end());
  out.bytes.resize(out.bytes.size() + written);
  if (aligned_) out.origins.resize(out.bytes.size());
}

}  // namespace textmill::clean
