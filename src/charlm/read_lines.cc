// The formats that have a token or a sentence on each line.
#include <algorithm>
#include <vector>

#include "charlm/conllu.h"
#include "charlm/formats.h"
#include "charlm/tag_layer.h"
#include "core/status.h"

namespace textmill::charlm {
namespace {

constexpr size_t kMostUnnamedColumns = 5;
constexpr size_t kConlluFields = 10;
constexpr std::string_view kDocumentMarker = "-DOCSTART-";

// A CR is left by the CR CR LF that some programs write on Windows.
bool IsPadding(char c) { return c == ' ' || c == '\r'; }

bool IsTidy(std::string_view text) {
  return !text.empty() && !IsPadding(text.front()) && !IsPadding(text.back());
}

std::string_view Trimmed(std::string_view text) {
  while (!text.empty() && IsPadding(text.back())) text.remove_suffix(1);
  while (!text.empty() && IsPadding(text.front())) text.remove_prefix(1);
  return text;
}

// As "# sent_id = 1", "# id 7" or "# newdoc". Among columns, any other "#" is a token.
bool IsMetadata(std::string_view line) {
  if (!line.starts_with("# ")) return false;
  line.remove_prefix(2);
  const std::string_view key = line.substr(0, line.find_first_of(" ="));
  const bool has_value = !key.empty() && Trimmed(line.substr(key.size())).starts_with('=');
  return has_value || key == "id" || key == "newdoc" || key == "newpar";
}

class LineReader {
 public:
  LineReader(RecordInput& input, CorpusFormat format, const ReadJob& job)
      : input_(input), format_(format), job_(job), builder_(job.builder), ranges_(job.builder) {}

  absl::Status Run() {
    TEXTMILL_RETURN_IF_ERROR(ChooseColumns());
    Dialect dialect = input_.lines();
    if (format_ != CorpusFormat::kText) dialect.delimiter = '\t';
    const uint32_t tokens_before = builder_.tokens();
    while (true) {
      TEXTMILL_ASSIGN_OR_RETURN(const Record* record, input_.Peek(0, dialect));
      if (record == nullptr) break;
      if (record->flaw != Record::kNone) return input_.FlawError(*record);
      if (!input_.IsValidText(record->text)) TEXTMILL_RETURN_IF_ERROR(CountInvalid(record->text));
      if (const absl::Status status = TakeRecord(*record); !status.ok()) {
        return input_.Error(MessageOf(status));
      }
      input_.Consume(*record);
      if (input_.line() % (1 << 16) == 0) TEXTMILL_RETURN_IF_ERROR(job_.report());
    }
    TEXTMILL_RETURN_IF_ERROR(At(input_.stored().name(), EndSentence()));
    TEXTMILL_RETURN_IF_ERROR(misplaced_tag_);
    if (format_ == CorpusFormat::kConllu && job_.options.tagged && !ranges_.saw_label() &&
        builder_.tokens() != tokens_before) {
      return At(input_.stored().name(),
                InvalidArgument("no token has ner= or name= in its MISC field; if the file has no "
                                "tags, turn tagged off"));
    }
    return absl::OkStatus();
  }

 private:
  absl::Status ChooseColumns() {
    const CorpusOptions& options = job_.options;
    const bool iob2 = format_ == CorpusFormat::kIob2;
    text_column_ = options.text_column.value_or(iob2 ? 2 : 1) - 1;
    if (options.layer_separator == "") return InvalidArgument("layer_separator is empty");
    if (!options.tagged) return absl::OkStatus();
    for (const std::string& column : options.tag_columns) {
      const int64_t position = ParseCount(column).value_or(0);
      if (position == 0) {
        return InvalidArgument("tag_columns: ", Quote(column), " is not a position from 1");
      }
      tag_columns_.push_back(position - 1);
    }
    if (iob2 && tag_columns_.empty()) tag_columns_ = {2};
    return absl::OkStatus();
  }

  absl::Status CountInvalid(std::string_view line) {
    if (job_.options.invalid_utf8 == InvalidUtf8::kError) return input_.InvalidTextError(line);
    builder_.corpus().counters.Count("lines_repaired", 1);
    return absl::OkStatus();
  }

  absl::Status TakeRecord(const Record& record) {
    if (columns_ == 2 && record.fields.size() == 2 && usual_column_has_tags_ && text_column_ == 0 &&
        !job_.options.layer_separator && input_.all_valid()) {
      // The commonest line: a word and a tag that need none of TakeLine()'s care.
      const std::string_view& word = record.fields[0].text;
      const std::string_view& tag = record.fields[1].text;
      if (IsTidy(word) && IsTidy(tag) && word != kDocumentMarker && word[0] != '\xEF' &&
          word[0] != '#') {
        return builder_.AddToken(word, {&tag, 1}, input_.line());
      }
    }
    fields_.clear();
    for (const RecordField& field : record.fields) fields_.push_back(field.text);
    if (!input_.IsValidText(record.text)) {
      mended_.resize(fields_.size());
      for (size_t at = 0; at < fields_.size(); ++at) {
        fields_[at] = mended_[at] = ReplaceInvalidUtf8(fields_[at]);
      }
    }
    return TakeLine();
  }

  absl::Status EndSentence() {
    builder_.EndSentenceIfAny();
    next_number_ = 0;
    return ranges_.EndSentence();
  }

  absl::Status TakeLine() {
    // Left where files were joined.
    if (builder_.tokens() == builder_.sentences().tokens() && fields_[0] != "\uFEFF") {
      fields_[0] = WithoutByteOrderMark(fields_[0]);
    }
    if (format_ == CorpusFormat::kText) {
      return builder_.AddText(fields_[0], job_.options.words, input_.line());
    }
    tab_fields_ = fields_.size();
    while (!fields_.empty() && Trimmed(fields_.back()).empty()) fields_.pop_back();
    if (fields_.empty()) return EndSentence();
    for (std::string_view& field : fields_) {
      const std::string_view trimmed = Trimmed(field);
      if (!trimmed.empty()) field = trimmed;
    }
    if (format_ == CorpusFormat::kColumns && !IsMetadata(fields_[0])) return TakeColumns();
    if (fields_[0].starts_with('#')) {
      if (Trimmed(fields_[0].substr(1)).starts_with("newdoc")) builder_.BeginDocument();
      return absl::OkStatus();
    }
    const std::optional<WordId> id = ParseWordId(fields_[0]);
    if (!id) {
      return InvalidArgument(Quote(fields_[0]),
                             " is not the number of a token; fields must have tabs between them");
    }
    TEXTMILL_RETURN_IF_ERROR(CheckNumbering(*id));
    if (format_ != CorpusFormat::kIob2) return TakeConllu(*id);
    fields_.resize(tab_fields_);
    return TakeToken();
  }

  // Joined files may lack the empty line between them.
  absl::Status CheckNumbering(const WordId& id) {
    if (id.is_empty_node) return absl::OkStatus();
    if (id.first <= 1 && id.first < next_number_) {
      return InvalidArgument("the tokens are numbered anew, but no empty line ends the sentence");
    }
    next_number_ = id.first + (id.last == id.first);
    return absl::OkStatus();
  }

  absl::Status TakeConllu(const WordId& id) {
    if (fields_.size() != kConlluFields) {
      return InvalidArgument("the line has ", fields_.size(), " fields, but CoNLL-U has ten");
    }
    const std::optional<std::string_view> tag = TagInMisc(fields_.back());
    tags_.assign(job_.options.tagged ? 1 : 0, tag.value_or(""));
    return ranges_.Add(id, fields_[1], tags_, tag.has_value(), input_.line());
  }

  absl::Status TakeColumns() {
    if (columns_ == 0 && fields_[0].starts_with("{\"") && fields_.back().ends_with('}')) {
      return InvalidArgument("this is JSON, but not Stanza's, which is a list of lists of tokens");
    }
    // Before an empty tag, spaces are the token's own. Elsewhere a last tab may be a stray one.
    if (columns_ == 0) parted_by_tabs_ = fields_.size() > 1;
    const bool tabs_count = tab_fields_ > 1 && (parted_by_tabs_ || !job_.options.tagged);
    const bool last_is_empty = tabs_count && fields_.size() + 1 == tab_fields_;
    if (fields_.size() == 1 && (!tabs_count || fields_[0].starts_with(kDocumentMarker))) {
      SplitAtSpaces();
    }
    if (fields_[0] == kDocumentMarker) {
      builder_.BeginDocument();
      return EndSentence();
    }
    // Runs of tabs that line the columns up.
    if (tag_columns_.empty() && fields_.size() > 2) std::erase(fields_, "");
    if (columns_ == 0) {
      columns_ = fields_.size();
      if (columns_ > kMostUnnamedColumns && job_.options.tagged && tag_columns_.empty()) {
        return InvalidArgument("the line has ", columns_,
                               " fields; say which have the tags with tag_columns, or if this is "
                               "plain text, set format to text");
      }
    }
    if (last_is_empty && fields_.size() + 1 == columns_ && tab_fields_ == columns_) {
      fields_.emplace_back();
    }
    if (fields_.size() > columns_ || (fields_.size() < columns_ && fields_.size() > 1)) {
      return InvalidArgument("the line has ", fields_.size(), " fields, but the first token's has ",
                             columns_);
    }
    return TakeToken();
  }

  void SplitAtSpaces() {
    std::string_view rest = fields_[0];
    fields_.clear();
    while (!rest.empty()) {
      const size_t size = std::ranges::find(rest, ' ') - rest.begin();
      fields_.push_back(rest.substr(0, size));
      rest = Trimmed(rest.substr(size));
    }
  }

  absl::Status TakeToken() {
    if (text_column_ >= fields_.size()) {
      return InvalidArgument("the line has no field ", text_column_ + 1, " for the token");
    }
    tags_.clear();
    if (job_.options.tagged && tag_columns_.empty()) {
      if (fields_.size() - 1 == text_column_) return MissingTag();
      if (!usual_column_has_tags_) LookForTagsElsewhere(fields_.back(), "the last");
      AddLayers(fields_.back());
    }
    for (const size_t column : tag_columns_) {
      if (column >= fields_.size()) return MissingTag();
      if (!usual_column_has_tags_ && job_.options.tag_columns.empty()) {
        LookForTagsElsewhere(fields_[column], "the third");
      }
      AddLayers(fields_[column]);
    }
    return builder_.AddToken(fields_[text_column_], tags_, input_.line());
  }

  // Any column passes for plain tags, so a wrong one would be read without a word.
  void LookForTagsElsewhere(std::string_view cell, std::string_view usual_column) {
    usual_column_has_tags_ = cell == "O" || HasLetterAndType(cell);
    if (usual_column_has_tags_) misplaced_tag_ = absl::OkStatus();
    for (size_t at = 0; at < fields_.size() && !usual_column_has_tags_ && misplaced_tag_.ok();
         ++at) {
      const bool quoted = fields_[at].starts_with('"');
      if (!HasLetterAndType(fields_[at].substr(quoted))) continue;
      misplaced_tag_ =
          input_.Error(quoted ? "the tags are in quote marks; save the file without quoting"
                              : Concat("the tags are in field ", at + 1, ", not ", usual_column,
                                       "; set tag_columns, and perhaps text_column"));
    }
  }

  absl::Status MissingTag() const {
    return InvalidArgument("the token ", Quote(fields_[text_column_]), " lacks its tag",
                           builder_.tokens() == 0 ? "; tabs or spaces must part the columns, and "
                                                    "for a file with no tags, turn tagged off"
                                                  : "");
  }

  void AddLayers(std::string_view cell) {
    if (const std::optional<std::string>& separator = job_.options.layer_separator) {
      for (size_t at = 0; (at = cell.find(*separator)) != std::string_view::npos;) {
        tags_.push_back(cell.substr(0, at));
        cell.remove_prefix(at + separator->size());
      }
    }
    tags_.push_back(cell);
  }

  RecordInput& input_;
  CorpusFormat format_;
  const ReadJob& job_;
  CorpusBuilder& builder_;
  RangeReader ranges_;
  size_t text_column_ = 0;
  std::vector<size_t> tag_columns_;
  size_t columns_ = 0;           // On the first token's line.
  bool parted_by_tabs_ = false;  // Likewise.
  size_t tab_fields_ = 0;        // On this line, with the empty ones at its end.
  int64_t next_number_ = 0;
  bool usual_column_has_tags_ = false;
  absl::Status misplaced_tag_;
  std::vector<std::string_view> fields_;
  std::vector<std::string_view> tags_;
  Strings mended_;
};

}  // namespace

absl::Status ReadLines(RecordInput& input, CorpusFormat format, const ReadJob& job) {
  return LineReader(input, format, job).Run();
}

}  // namespace textmill::charlm
