// Opens tagged files, and finds out their format.
#include <algorithm>
#include <utility>

#include "batch/pipeline.h"
#include "charlm/conllu.h"
#include "charlm/formats.h"
#include "core/status.h"
#include "dataset/paths.h"

namespace textmill::charlm {
namespace {

constexpr int kLinesToJudgeBy = 50;
constexpr int64_t kShortLineBytes = 6;

// [[{, [[], or [] alone, with any white space between. No line of columns starts so.
absl::StatusOr<bool> StartsAsJson(RecordInput& input) {
  std::string start;
  for (size_t at = 0; start.size() < 3; ++at) {
    TEXTMILL_ASSIGN_OR_RETURN(at, input.FindFirstNotOf(" \t\r\n", at));
    if (at == input.unread().size()) break;
    start += input.unread()[at];
  }
  return start == "[[{" || start == "[[]" || start == "[]" || start == "[{\"" || start == "[[\"";
}

// How many fields the first line has, if the first lines all start with their token's number.
absl::StatusOr<std::optional<size_t>> FieldsIfNumbered(RecordInput& input, char delimiter) {
  const Dialect dialect = input.lines();
  std::optional<size_t> fields;
  size_t offset = 0;
  for (int lines = 0; lines < kLinesToJudgeBy && offset < RecordInput::kLookAheadBytes;) {
    TEXTMILL_ASSIGN_OR_RETURN(const Record* line, input.Peek(offset, dialect));
    if (line == nullptr || line->flaw != Record::kNone) break;
    offset += line->size;
    const size_t start = line->text.find_first_not_of(" \t\r");
    if (start == std::string_view::npos || line->text[start] == '#') continue;
    const std::string_view text =
        line->text.substr(start, line->text.find_last_not_of(" \t\r") + 1 - start);
    const std::optional<WordId> id = ParseWordId(text.substr(0, text.find(delimiter)));
    if (!id) return lines >= 3 ? fields : std::nullopt;  // A damaged line is the reader's to name.
    if (!fields) {
      if (id->first > 1) break;
      fields = 1;
      for (size_t at = 1; at < text.size(); ++at) {
        *fields += text[at] == delimiter && (delimiter == '\t' || text[at - 1] != delimiter);
      }
    } else if (lines == 1 && id->first > 2) {
      return std::nullopt;
    }
    ++lines;
  }
  return fields;
}

absl::StatusOr<CorpusFormat> FindFormat(RecordInput& input, const CorpusOptions& options) {
  if (options.format && options.format != CorpusFormat::kColumns) return *options.format;
  if (!options.format) {
    TEXTMILL_ASSIGN_OR_RETURN(const bool json, StartsAsJson(input));
    if (json) return CorpusFormat::kJson;
  }
  TEXTMILL_ASSIGN_OR_RETURN(const std::optional<size_t> fields, FieldsIfNumbered(input, '\t'));
  if (!fields && !options.text_column) {
    TEXTMILL_ASSIGN_OR_RETURN(const std::optional<size_t> spaced, FieldsIfNumbered(input, ' '));
    if (spaced.value_or(0) >= 3) {
      return At(input.stored().name(),
                InvalidArgument("the first column numbers the tokens; say which has the words "
                                "with text_column"));
    }
  }
  if (fields.value_or(0) < 3 || options.text_column == 1) return CorpusFormat::kColumns;
  const bool chosen = options.text_column || !options.tag_columns.empty();
  if (options.format) {
    if (options.text_column) return CorpusFormat::kColumns;
  } else if (fields == 10 && !chosen) {
    return CorpusFormat::kConllu;
  } else if (fields == 3 || fields == 5 || !options.tag_columns.empty() || !options.tagged) {
    return CorpusFormat::kIob2;
  }
  return At(input.stored().name(),
            InvalidArgument("the first column numbers the tokens; set format to iob2 or conllu, or "
                            "say where things are with text_column and tag_columns"));
}

class CorpusLoad {
 public:
  CorpusLoad(const CorpusOptions& options, Monitor monitor)
      : options_(options), monitor_(std::move(monitor)) {}

  absl::Status Read(std::unique_ptr<StoredBytes> stored) {
    TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options_));
    const ReadOptions read{.encoding = options_.encoding, .invalid_utf8 = options_.invalid_utf8};
    TEXTMILL_ASSIGN_OR_RETURN(auto input,
                              RecordInput::Open(std::move(stored), Format::kText, read));
    input->SetHeldWhole(true);
    TEXTMILL_ASSIGN_OR_RETURN(const CorpusFormat format, FindFormat(*input, options_));
    const StoredBytes& source = input->stored();
    if (format != CorpusFormat::kColumns && format != CorpusFormat::kIob2 &&
        (options_.text_column || !options_.tag_columns.empty() || options_.layer_separator)) {
      return At(source.name(), InvalidArgument("text_column, tag_columns and layer_separator are "
                                               "for the formats columns and iob2"));
    }
    builder_.BeginFile(source.name(), format);
    if (source.file())
      builder_.ExpectTokens(source.file()->RegularSize().value_or(0) / kShortLineBytes);
    const int64_t bytes_before = bytes_;
    const auto report = [&] {
      bytes_ = bytes_before + source.bytes_read();
      return Report(monitor_, {static_cast<int64_t>(builder_.sentences().size()), bytes_});
    };
    const ReadJob job{builder_, options_, report};
    if (format == CorpusFormat::kJson) return ReadJson(std::move(input), job);
    TEXTMILL_RETURN_IF_ERROR(ReadLines(*input, format, job));
    return report();
  }

  Corpus Finish() {
    return builder_.Finish(options_.tagged && options_.format != CorpusFormat::kText);
  }

 private:
  const CorpusOptions& options_;
  Monitor monitor_;
  CorpusBuilder builder_;
  int64_t bytes_ = 0;
};

}  // namespace

absl::StatusOr<Corpus> Corpus::Load(const Strings& patterns, const CorpusOptions& options,
                                    const Monitor& monitor) {
  TEXTMILL_ASSIGN_OR_RETURN(const Dataset files, Dataset::FromPaths(patterns));
  CorpusLoad load(options, monitor);
  for (const std::string& path : files.paths()) {
    TEXTMILL_ASSIGN_OR_RETURN(File file, OpenInput(path));
    TEXTMILL_RETURN_IF_ERROR(load.Read(std::make_unique<StoredBytes>(std::move(file))));
  }
  return load.Finish();
}

absl::StatusOr<Corpus> Corpus::FromBytes(std::string bytes, std::string name,
                                         const CorpusOptions& options) {
  CorpusLoad load(options, {});
  TEXTMILL_RETURN_IF_ERROR(load.Read(std::make_unique<StoredBytes>(
      std::make_shared<const std::string>(std::move(bytes)), std::move(name))));
  return load.Finish();
}

}  // namespace textmill::charlm
