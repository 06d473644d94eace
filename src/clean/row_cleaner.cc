#include "clean/row_cleaner.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "clean/character_steps.h"
#include "clean/html.h"
#include "clean/patterns.h"
#include "core/status.h"

namespace textmill::clean {

absl::StatusOr<size_t> RowCleaner::CleanRun(TextColumn texts, TracedText& out, int64_t* ends) {
  // A row of such a size is always the first of its run.
  if (aligned_ && texts[0].size() > std::numeric_limits<int32_t>::max()) {
    return InvalidArgument("alignment takes rows under 2 GiB, and this has ", texts[0].size(),
                           " bytes");
  }
  rows_.Reset(texts);
  TEXTMILL_RETURN_IF_ERROR(CheckUtf8());
  RunHtmlSteps();
  TEXTMILL_RETURN_IF_ERROR(plan_.character_steps.Simplify(rows_, normal_forms_));
  TEXTMILL_RETURN_IF_ERROR(RunPatternSteps());
  if (plan_.stopwords) {
    // This step stands between letter case and blanking, so irregular letters cannot wait.
    plan_.character_steps.LowercaseIrregular(rows_);
    plan_.stopwords->Remove(rows_, mapped_, kept_);
  }

  const CharacterRules& rules = plan_.map.rules();
  const bool maps = rules.lowercase || rules.may_shrink();
  if (maps) MapCharacters();
  if (plan_.has_markers) {
    if (maps) {
      PackRows(true, with_markers_);
      rows_.SwapIn(with_markers_);
    }
    ExpandMarkers(rows_, options_);
    CopyRows(rows_.run().data(), out);
  } else if (rules.may_shrink()) {
    PackRows(false, out);
  } else {
    CopyRows(maps ? mapped_.data() : rows_.run().data(), out);
  }
  std::ranges::copy(rows_.ends(), ends);
  return rows_.rows();
}

absl::Status RowCleaner::CheckUtf8() {
  if (IsValidUtf8(rows_.run())) return absl::OkStatus();
  if (options_.invalid_utf8 == InvalidUtf8::kError) return InvalidUtf8Error(rows_.run());
  rows_repaired_ += static_cast<int64_t>(ReplaceInvalidBytes(rows_));
  return absl::OkStatus();
}

void RowCleaner::RunHtmlSteps() {
  // Tags go before entities, which may hide quotes in them, and after, since they may be escaped.
  if (*options_.strip_tags) StripTags(rows_);
  if (!*options_.html && options_.bare_entities == BareEntities::kNone) return;
  const RowEditor::RowSet decoded = DecodeEntities(rows_, *options_.html, *options_.bare_entities);
  if (decoded.any() && *options_.strip_tags) StripTags(rows_, decoded);
}

absl::Status RowCleaner::RunPatternSteps() {
  for (const Replacement& replacement : plan_.replacements) {
    TEXTMILL_RETURN_IF_ERROR(replacement.Apply(rows_));
  }
  if (options_.links != CleanAction::kKeep)
    RemoveLinks(rows_, *options_.link_rule, *options_.links);
  if (options_.emails != CleanAction::kKeep) RemoveEmails(rows_, *options_.emails);
  if (options_.numbers != CleanAction::kKeep) RemoveNumbers(rows_, plan_.digits, *options_.numbers);
  if (plan_.strip_backslashes) StripBackslashes(rows_);
  return absl::OkStatus();
}

void RowCleaner::MapCharacters() {
  const CharacterSteps& steps = plan_.character_steps;
  if (expects_irregular_) expects_irregular_ = steps.LowercaseIrregular(rows_);
  while (!plan_.map.Map(rows_, mapped_)) expects_irregular_ = steps.LowercaseIrregular(rows_);
}

void RowCleaner::PackRows(bool with_spaces_after, TracedText& out) {
  const std::span<size_t> ends = rows_.ends();
  if (plan_.map.rules().collapse_whitespace) {
    MarkWords(mapped_, kept_);
    if (plan_.fused_stopwords) {
      UnmarkListedWords(mapped_, *plan_.fused_stopwords, kept_, rows_.spots());
    }
    MarkSpacesBetween(ends, kept_);
  } else {
    MarkUnfilled(mapped_, kept_);
  }
  for (const size_t end : ends) kept_.Set(end, with_spaces_after);

  const size_t before = out.bytes.size();
  Pack(mapped_, kept_, ends, out.bytes);
  if (!aligned_) return;
  out.origins.resize(out.bytes.size());
  Origin* next = out.origins.data() + before;
  for (size_t block = 0; block < kept_.blocks(); ++block) {
    for (uint64_t bits = kept_.words()[block]; bits != 0; bits &= bits - 1) {
      *next++ = rows_.origins()[block * 64 + std::countr_zero(bits)];
    }
  }
}

void RowCleaner::CopyRows(const char* bytes, TracedText& out) {
  size_t size = out.bytes.size();
  out.bytes.resize(size + rows_.run().size() - rows_.rows());
  size_t begin = 0;
  for (size_t& end : rows_.ends()) {
    std::copy(bytes + begin, bytes + end, out.bytes.data() + size);
    if (aligned_) out.origins.append({rows_.origins() + begin, end - begin});
    size += end - begin;
    begin = end + 1;
    end = size;
  }
}

}  // namespace textmill::clean
