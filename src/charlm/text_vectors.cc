// The words of a file of vectors, as word2vec, GloVe and fastText write them.
#include <algorithm>

#include "charlm/conllu.h"
#include "charlm/vocabulary_data.h"
#include "core/status.h"
#include "dataset/numbers.h"
#include "dataset/record_input.h"

namespace textmill::charlm {
namespace {

using Fields = std::vector<std::string_view>;

bool IsGap(char c) { return c == ' ' || c == '\t'; }

// A line that starts with a gap has an empty first field, as it has for Stanza.
void SplitAtGaps(std::string_view line, Fields& fields) {
  fields.clear();
  line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
  for (const char* at = line.begin(); at != line.end();) {
    const char* const end = std::find_if(at, line.end(), IsGap);
    fields.emplace_back(at, end);
    at = std::find_if_not(end, line.end(), IsGap);
  }
}

// The fewest numbers on the first lines. Going by all lines would let one that is cut short turn
// numbers into parts of every other word.
absl::StatusOr<size_t> WidthOfVectors(RecordInput& input) {
  size_t fewest = SIZE_MAX;
  Fields fields;
  for (size_t offset = 0, lines = 0; lines < 100 && offset < RecordInput::kLookAheadBytes;) {
    TEXTMILL_ASSIGN_OR_RETURN(const Record* line, input.Peek(offset, input.lines()));
    if (line == nullptr || line->flaw != Record::kNone) break;
    offset += line->size;
    SplitAtGaps(line->text, fields);
    if (fields.empty()) continue;
    const bool unended = !input.unread().substr(0, offset).ends_with('\n') && lines != 0;
    if (!unended) fewest = std::min(fewest, fields.size() - 1);
    ++lines;
  }
  return fewest == SIZE_MAX ? 0 : fewest;
}

}  // namespace

absl::StatusOr<Vocabulary::Impl> ReadTextVectors(std::unique_ptr<StoredBytes> stored,
                                                 const VocabularyOptions& options) {
  TEXTMILL_ASSIGN_OR_RETURN(const auto input,
                            RecordInput::Open(std::move(stored), Format::kText, {}));
  input->SetHeldWhole(true);
  constexpr std::string_view kNotVectors = "not a saved vocabulary, a .pt file or text vectors";
  auto table = std::make_shared<WordTable>();
  TEXTMILL_ASSIGN_OR_RETURN(size_t width, WidthOfVectors(*input));
  std::optional<int64_t> promised;
  int64_t vectors = 0;
  Fields fields;
  std::string word;
  while (table->units.size() < options.max_vocab.value_or(INT32_MAX)) {
    TEXTMILL_ASSIGN_OR_RETURN(const Record* line, input->Peek(0, input->lines()));
    if (line == nullptr && vectors < promised.value_or(1)) {
      return input->Error(promised ? Concat("the file is truncated: it has ", vectors, " of the ",
                                            *promised, " vectors that its first line gives")
                                   : kNotVectors.data());
    }
    if (line == nullptr) break;
    if (line->flaw != Record::kNone) return input->FlawError(*line);
    SplitAtGaps(line->text, fields);
    if (vectors == 0 && !promised && fields.size() == 2 && ParseCount(fields[0]) &&
        ParseCount(fields[1])) {
      promised = ParseCount(fields[0]);
      width = *ParseCount(fields[1]);
    } else if (!fields.empty()) {
      if (width == 0 || fields.size() <= width || !ParseFloat64(fields.back())) {
        return input->Error(vectors == 0 && !promised
                                ? kNotVectors.data()
                                : Concat("the line is not a word and ", width, " numbers"));
      }
      ++vectors;
      word = fields[0];
      for (size_t at = 1; at + width < fields.size(); ++at)
        word.append(kNoBreakSpace) += fields[at];
      // Stanza gives these no id, and later ids must match the rows of its matrix.
      if (fields[0] != "<unk>" && input->IsValidText(line->text)) table->units.Append(word);
    }
    input->Consume(*line);
  }
  return Vocabulary::Impl{.words = std::move(table)};
}

}  // namespace textmill::charlm
