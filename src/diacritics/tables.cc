#include "diacritics/tables.h"

#include <optional>

#include "core/status.h"
#include "textmill/diacritics_score.h"

namespace textmill::diacritics {
namespace {

absl::StatusOr<std::vector<char32_t>> CharactersOf(std::string_view entry,
                                                   std::string_view option) {
  if (!IsValidUtf8(entry)) return InvalidArgument(option, ": ", Quote(entry), " is not UTF-8");
  std::vector<char32_t> characters;
  for (const char* at = entry.data(); at < entry.data() + entry.size();) {
    characters.push_back(DecodeUtf8(at));
  }
  return characters;
}

// Nothing for a name.
absl::StatusOr<std::optional<Class>> ClassOfEntry(std::string_view entry) {
  TEXTMILL_ASSIGN_OR_RETURN(const auto characters, CharactersOf(entry, "classes"));
  if (!characters.empty() && std::ranges::none_of(characters, IsMark)) return std::nullopt;
  Class marks = 0;
  for (const char32_t c : characters) {
    if (!IsMark(c) || !HasRoomFor(marks, ClassOfMark(c))) {
      return InvalidArgument("classes: ", Quote(entry), " is not marks that one letter can have");
    }
    marks |= ClassOfMark(c);
  }
  return marks;
}

}  // namespace

Strings StandardLetters(Layout layout) {
  Strings letters = {"", "", "0123456789", "\u060C\u061B\u061F\u00AB\u00BB,;{}()[].*-:?!"};
  for (char32_t c = 0; c < kFirstMark; ++c) {
    char bytes[4];
    if (IsBasicLetter(c)) letters.emplace_back(bytes, EncodeUtf8(c, bytes));
  }
  if (layout == Layout::kFlat) letters.emplace_back(1, ' ');
  return letters;
}

Strings StandardClasses() {
  Strings classes;
  for (Class marks = 0; marks < Class{kClasses}; ++marks) classes.emplace_back(MarksOf(marks));
  return classes;
}

absl::StatusOr<LetterTable> LetterTable::Create(const Strings& letters, int16_t unknown_id) {
  if (letters.size() > INT16_MAX) return InvalidArgument("letters has over ", INT16_MAX, " ids");
  LetterTable table;
  table.unknown_id_ = unknown_id;
  table.low_.fill(unknown_id);
  for (size_t id = 0; id < letters.size(); ++id) {
    TEXTMILL_ASSIGN_OR_RETURN(const auto characters, CharactersOf(letters[id], "letters"));
    for (const char32_t c : characters) {
      const auto [entry, added] = table.high_.emplace(c, id);
      if (!added) {
        return InvalidArgument("letters: the ids ", entry->second, " and ", id,
                               " share a character; give \"\" for an id that has none");
      }
      if (c < table.low_.size()) table.low_[c] = entry->second;
    }
  }
  return table;
}

int16_t LetterTable::HighId(char32_t c) const {
  const auto found = high_.find(c);
  return found == high_.end() ? unknown_id_ : found->second;
}

absl::StatusOr<ClassTable> ClassTable::Create(const Strings& classes, int8_t pad_label) {
  if (classes.size() > INT8_MAX) return InvalidArgument("classes has over ", INT8_MAX, " entries");
  ClassTable table{.unlisted = (1 << kClasses) - 1};
  table.label_of_class.fill(pad_label);
  for (const std::string& entry : classes) {
    TEXTMILL_ASSIGN_OR_RETURN(const std::optional<Class> marks, ClassOfEntry(entry));
    if (marks && (table.unlisted >> *marks & 1) != 0) {
      table.unlisted &= ~(1 << *marks);
      table.label_of_class[*marks] = static_cast<int8_t>(table.class_of_label.size());
    }
    table.class_of_label.push_back(marks.value_or(0));
  }
  if ((table.unlisted & 1) != 0) {
    return InvalidArgument("classes needs the entry \"\", for a letter with no mark");
  }
  return table;
}

}  // namespace textmill::diacritics
