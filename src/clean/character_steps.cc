#include "clean/character_steps.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include <new>
#include <string>

#include "clean/characters.h"
#include "core/status.h"

namespace textmill::clean {
namespace {

// ICU sorts the marks on a letter in quadratic time.
constexpr int kMostMarks = 64;

template <class Visitor>
void ForEachWideChar(std::string_view text, Visitor visit) {
  for (size_t at = 0; at < text.size();) {
    const auto byte = static_cast<uint8_t>(text[at]);
    if (byte < 0x80 || byte >= kFirstMarker) {
      ++at;
      continue;
    }
    const Char c = CharAt(text, at);
    visit(c);
    at = c.end;
  }
}

absl::Status StatusOf(UErrorCode error) {
  if (error == U_MEMORY_ALLOCATION_ERROR) throw std::bad_alloc();
  if (U_SUCCESS(error)) return absl::OkStatus();
  return absl::InternalError(Concat("ICU cannot normalize: ", u_errorName(error)));
}

void StripControls(RowEditor& row) {
  const std::string_view text = row.text();
  const auto is_visible = [](Char c) { return !c.Is(kControlChar); };
  for (size_t at = 0; (at = EndOfRun(text, at, is_visible)) < text.size();) {
    const Char control = CharAt(text, at);
    row.Replace(at, control.end, "");
    at = control.end;
  }
}

absl::Status Normalize(RowEditor& row, NormalForm form) {
  UErrorCode error = U_ZERO_ERROR;
  const bool nfc = form == NormalForm::kNfc;
  const icu::Normalizer2* normalizer =
      nfc ? icu::Normalizer2::getNFCInstance(error) : icu::Normalizer2::getNFKCInstance(error);
  TEXTMILL_RETURN_IF_ERROR(StatusOf(error));
  const CharFlag may_change = nfc ? kMayChangeInNfc : kMayChangeInNfkc;
  const auto attaches = [&](Char c) {
    return c.Is(may_change) && !normalizer->hasBoundaryBefore(static_cast<UChar32>(c.code));
  };

  const std::string_view text = row.text();
  std::string normal;
  size_t done = 0;
  ForEachWideChar(text, [&](Char c) {
    if (!c.Is(may_change) || c.begin < done) return;
    const size_t begin = c.begin > done && attaches(c) ? CharBefore(text, c.begin).begin : c.begin;
    int marks = 1;
    done = EndOfRun(text, c.end, [&](Char next) { return attaches(next) && marks++ < kMostMarks; });
    const std::string_view piece = text.substr(begin, done - begin);
    normal.clear();
    icu::StringByteSink<std::string> sink(&normal);
    normalizer->normalizeUTF8(0, {piece.data(), static_cast<int32_t>(piece.size())}, sink, nullptr,
                              error);
    if (normal != piece) row.Replace(begin, done, normal);
  });
  return StatusOf(error);
}

void StripAccents(RowEditor& row) {
  ForEachWideChar(row.text(), [&](Char c) {
    const char32_t base = kCharBaseLetter[c.code];
    if (base == 0 && !c.Is(kAccentChar)) return;
    char bytes[4];
    row.Replace(c.begin, c.end, {bytes, base == 0 ? bytes : EncodeUtf8(base, bytes)});
  });
}

}  // namespace

void ReplaceInvalidBytes(RowEditor& row) {
  const std::string_view text = row.text();
  for (size_t at = 0; (at += FirstInvalidUtf8(text.substr(at))) < text.size(); ++at) {
    row.Replace(at, at + 1, "\uFFFD");
  }
}

absl::Status SimplifyCharacters(RowEditor& row, const CleanOptions& options) {
  if (*options.strip_controls) StripControls(row);
  row.Commit();
  if (options.normalize != NormalForm::kNone) {
    TEXTMILL_RETURN_IF_ERROR(Normalize(row, *options.normalize));
  }
  row.Commit();
  if (*options.strip_accents) StripAccents(row);
  row.Commit();
  return absl::OkStatus();
}

void StripBackslashes(RowEditor& row) {
  const std::string_view text = row.text();
  for (size_t at = 0; (at = text.find('\\', at)) != std::string_view::npos; ++at) {
    row.Replace(at, at + 1, HasWordAt(text, at + 1, "$") ? "" : " ");
  }
}

void LowercaseIrregular(RowEditor& row) {
  ForEachWideChar(row.text(), [&](Char c) {
    if (!c.Is(kIrregularLowercase)) return;
    std::string lower;
    AppendLowercase(row.text(), c, lower);
    row.Replace(c.begin, c.end, lower);
  });
}

void BlankWideCharacters(RowEditor& row, const CharacterRules& rules) {
  ForEachWideChar(row.text(), [&](Char c) {
    if (rules.Blanks(c.flags)) row.Replace(c.begin, c.end, " ");
  });
}

}  // namespace textmill::clean
