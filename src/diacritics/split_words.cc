#include <algorithm>

#include "core/status.h"
#include "diacritics/characters.h"
#include "diacritics/parser.h"
#include "textmill/diacritics.h"

namespace textmill::diacritics {
namespace {

void AppendWithoutSpaces(std::string_view word, Spelling spelling, Buffer<char>& out) {
  for (const char* at = word.data(); at < word.data() + word.size();) {
    const char* const start = at;
    const char32_t c = DecodeUtf8(at);
    if (IsBasicLetter(c) || KindOf(c, spelling) != Kind::kSpace) out.append({start, at});
  }
}

// From bytes to characters, in time linear in the distance from the last offset.
class CharacterOffsets {
 public:
  explicit CharacterOffsets(std::string_view line) : line_(line) {}

  int64_t operator()(size_t offset) {
    for (; byte_ < offset; ++byte_) characters_ += !IsContinuationByte(line_[byte_]);
    while (byte_ > offset) characters_ -= !IsContinuationByte(line_[--byte_]);
    return characters_;
  }

 private:
  std::string_view line_;
  size_t byte_ = 0;
  int64_t characters_ = 0;
};

}  // namespace

absl::StatusOr<Batch> SplitWords(TextColumn lines, const WordOptions& options) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  const ParseRules rules{.spelling = options.text.ChosenSpelling()};
  Buffer<char> text, letters;
  Buffer<int64_t> text_splits, letter_splits, ranges, source_rows;
  text_splits.push_back(0);
  letter_splits.push_back(0);
  ParsedText parsed;
  for (int64_t row = 0; row < std::ssize(lines); ++row, parsed.clear()) {
    const std::string_view line = lines[row];
    if (absl::Status status = ParseLine(line, rules, parsed); !status.ok()) {
      return At(Concat("row ", row), status);
    }
    CharacterOffsets characters(line);
    for (const Word& word : parsed.words) {
      AppendWithoutSpaces(line.substr(word.begin, word.end - word.begin), rules.spelling, text);
      text_splits.push_back(std::ssize(text));
      letters.append(parsed.LettersOf(word));
      letter_splits.push_back(std::ssize(letters));
      for (const uint32_t offset : {word.begin, word.end}) {
        ranges.push_back(options.offset_unit == OffsetUnit::kBytes ? offset : characters(offset));
      }
      source_rows.push_back(row);
    }
  }
  Batch batch(source_rows.size());
  batch.AddRagged("text", std::move(text), "text_splits", std::move(text_splits));
  batch.AddRagged("letters", std::move(letters), "letter_splits", std::move(letter_splits));
  batch.Add(Field::Of("ranges", std::move(ranges), {batch.rows(), 2}));
  batch.Add(Field::Of("source_rows", std::move(source_rows)));
  parsed.repairs.CountIn(batch);
  return batch;
}

}  // namespace textmill::diacritics
