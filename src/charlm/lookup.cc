// From characters and words to ids.
#include <algorithm>

#include "charlm/vocabulary_data.h"
#include "clean/characters.h"
#include "core/status.h"

namespace textmill::charlm {
namespace {

int32_t IdOrUnknown(const WordTable& table, std::optional<int32_t> id, bool stanza_lookup) {
  if (id && (stanza_lookup || *id >= kReservedIds)) return *id;
  return *table.units.Find(kReservedUnits[kUnknownId]);
}

// Lower-cases the characters outside ASCII in a copy of `text`. False if one is irregular.
bool LowercaseWideInPlace(std::string_view text, char* copy) {
  for (const char* at = text.begin(); at != text.end();) {
    if (static_cast<uint8_t>(*at) < 0x80) {
      ++at;
      continue;
    }
    char* const out = copy + (at - text.begin());
    const char32_t c = DecodeUtf8(at);
    const uint16_t flags = clean::kCharFlags[c];
    if ((flags & clean::kIrregularLowercase) != 0) return false;
    if ((flags & clean::kHasLowercase) != 0) EncodeUtf8(c + clean::kCharLowercaseStep[c], out);
  }
  return true;
}

}  // namespace

uint32_t UnitTable::Hold(std::string_view unit) {
  const uint32_t number = units_.Add(unit);
  if (number == id_of_unit_.size()) id_of_unit_.push_back(kUnlisted);
  return number;
}

void UnitTable::List(uint32_t number) {
  id_of_unit_[number] = size();
  unit_of_id_.push_back(number);
}

absl::Status UnitTable::AppendStored(size_t id, std::string_view unit) {
  if (id >= kReservedIds) {
    Append(unit);
  } else if (unit != kReservedUnits[id]) {
    return InvalidArgument("id ", id, " must be ", kReservedUnits[id], ", not ", Quote(unit));
  }
  return absl::OkStatus();
}

Strings UnitTable::Units(int32_t first_id) const {
  Strings units;
  for (int32_t id = first_id; id < size(); ++id) units.emplace_back((*this)[id]);
  return units;
}

std::string_view Lowercase(std::string_view text, std::string& scratch) {
  if (scratch.size() < text.size()) scratch.resize(text.size());
  char* out = scratch.data();
  uint8_t all_bits = 0;
  for (const uint8_t byte : text) {
    all_bits |= byte;
    *out++ = static_cast<char>(byte | (static_cast<uint8_t>(byte - 'A') < 26) << 5);
  }
  const std::string_view lowered(scratch.data(), text.size());
  if (all_bits < 0x80 || LowercaseWideInPlace(text, scratch.data())) return lowered;
  scratch.clear();
  for (size_t at = 0; at < text.size();) {
    const clean::Char c = clean::CharAt(text, at);
    clean::AppendLowercase(text, c, scratch);
    at = c.end;
  }
  return scratch;
}

void AppendReplacing(std::string_view text, std::string_view what, std::string_view with,
                     std::string& out) {
  for (size_t at = 0; (at = text.find(what)) != std::string_view::npos;) {
    out.append(text, 0, at).append(with);
    text.remove_prefix(at + what.size());
  }
  out += text;
}

std::optional<char32_t> Vocabulary::Impl::Fold(char32_t c) const {
  if (!char_lowercase) return c;
  if (stanza_lookup && c == U'İ') return std::nullopt;  // Its full lower case is two characters.
  if (!stanza_lookup && c == U'ς') return U'σ';
  return c + clean::kCharLowercaseStep[c];
}

int32_t Vocabulary::Impl::CharacterId(char32_t c) const {
  const std::optional<char32_t> folded = Fold(c);
  if (!folded) return kUnknownId;
  char bytes[4];
  return characters->Find({bytes, EncodeUtf8(*folded, bytes)}).value_or(kUnknownId);
}

std::optional<int32_t> Vocabulary::Impl::FindInPretrain(std::string_view word,
                                                        std::string& scratch) const {
  if (words->lower) word = Lowercase(word, scratch);
  if (!word.contains(' ')) return words->units.Find(word);
  std::string unbroken;
  AppendReplacing(word, " ", kNoBreakSpace, unbroken);
  return words->units.Find(unbroken);
}

int32_t Vocabulary::Impl::PretrainId(std::string_view word, std::string& scratch) const {
  return IdOrUnknown(*words, FindInPretrain(word, scratch), stanza_lookup);
}

int32_t Vocabulary::Impl::DeltaId(std::string_view word, std::string& scratch) const {
  if (delta->ignore.size() != 0 && delta->ignore.Find(word)) return kEmptyId;
  if (delta->lower && !lowercase) word = Lowercase(word, scratch);
  return IdOrUnknown(*delta, delta->units.Find(word), stanza_lookup);
}

}  // namespace textmill::charlm
