#include "clean/character_steps.h"

#include <string>

#include "clean/characters.h"
#include "clean/spots.h"
#include "core/status.h"

namespace textmill::clean {
namespace {

// Calls `edit` for each character of `set`, and for some others. Whether it changed a row.
template <class Edit>
bool EditCharacters(RowEditor& rows, const CharSet& set, Edit edit) {
  if (set.empty()) return false;
  SpotCharacters(rows.run(), set, rows.spots());
  const RowEditor::RowSet edited = rows.EditSpots([&](size_t at) {
    edit(CharAt(rows.text(), at));
    return at + 1;
  });
  return edited.any();
}

}  // namespace

size_t ReplaceInvalidBytes(RowEditor& rows) {
  SpotBytes(rows.run(), 0x80, 0xFF, rows.spots());
  const auto repair = [&] {
    const std::string_view text = rows.text();
    if (IsValidUtf8(text)) return;
    for (size_t at = 0; (at += FirstInvalidUtf8(text.substr(at))) < text.size(); ++at) {
      rows.Replace(at, at + 1, "\uFFFD");
    }
  };
  return rows.EditRows(repair).count();
}

void StripBackslashes(RowEditor& rows) {
  SpotBytes(rows.run(), '\\', '\\', rows.spots());
  rows.EditSpots([&](size_t at) {
    rows.Replace(at, at + 1, HasWordAt(rows.text(), at + 1, "$") ? "" : " ");
    return at + 1;
  });
}

CharacterSteps::CharacterSteps(const CleanOptions& options) : form_(*options.normalize) {
  if (*options.strip_controls) controls_ = CharSet::WithFlag(kControlChar);
  if (form_ != NormalForm::kNone) maybe_not_normal_ = CharSet::WithFlag(MayChangeIn(form_));
  if (*options.strip_accents) {
    accented_ = CharSet::WithFlag(kAccentChar);
    accented_.Add(kCharBaseLetter, [](uint16_t base) { return base != 0; });
  }
  if (*options.lowercase) irregular_ = CharSet::WithFlag(kIrregularLowercase);
}

absl::Status CharacterSteps::Simplify(RowEditor& rows, NormalFormMemo& memo) const {
  EditCharacters(rows, controls_, [&](Char c) {
    if (c.Is(kControlChar)) rows.Replace(c.begin, c.end, "");
  });
  if (form_ != NormalForm::kNone) {
    SpotCharacters(rows.run(), maybe_not_normal_, rows.spots());
    TEXTMILL_RETURN_IF_ERROR(NormalizeSpots(rows, form_, memo));
  }
  EditCharacters(rows, accented_, [&](Char c) {
    const char32_t base = kCharBaseLetter[c.code];
    if (base == 0 && !c.Is(kAccentChar)) return;
    char bytes[4];
    rows.Replace(c.begin, c.end, {bytes, base == 0 ? bytes : EncodeUtf8(base, bytes)});
  });
  return absl::OkStatus();
}

bool CharacterSteps::LowercaseIrregular(RowEditor& rows) const {
  return EditCharacters(rows, irregular_, [&](Char c) {
    if (!c.Is(kIrregularLowercase)) return;
    std::string lower;
    AppendLowercase(rows.text(), c, lower);
    rows.Replace(c.begin, c.end, lower);
  });
}

}  // namespace textmill::clean
