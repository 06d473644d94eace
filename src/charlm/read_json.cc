// Stanza's NER JSON: a list of sentences, each a list of tokens.
#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "charlm/conllu.h"
#include "charlm/formats.h"
#include "core/status.h"
#include "dataset/line_feeds.h"
#include "dataset/scanner.h"
#include "dataset/table_source.h"

namespace textmill::charlm {
namespace {

// The members that matter. Each is null if it is absent or JSON's null.
struct TokenMembers {
  explicit TokenMembers(const JsonNode& token) {
    for (const JsonNode* node = token.children(); node != token.after(); node = node->after()) {
      const JsonNode* const value = node->kind == JsonNode::kNull ? nullptr : node;
      const auto is = [&](std::string_view key) {
        return node->key_size == key.size() &&
               std::memcmp(node->key_data, key.data(), key.size()) == 0;
      };
      if (is("text")) text = value;
      if (is("ner")) ner = value;
      if (is("multi_ner")) multi_ner = value;
      if (is("id")) id = value;
      if (is("misc")) misc = value;
    }
  }

  const JsonNode* text = nullptr;
  const JsonNode* ner = nullptr;
  const JsonNode* multi_ner = nullptr;
  const JsonNode* id = nullptr;
  const JsonNode* misc = nullptr;
};

std::optional<WordId> IdOfToken(const JsonNode* id) {
  if (id == nullptr) return WordId();
  if (id->kind != JsonNode::kList) return ParseWordId(id->text());
  if (id->child_count == 0 || id->descendants > 2) return std::nullopt;
  const std::optional<int64_t> first = ParseCount(id->children()->text());
  const std::optional<int64_t> last = ParseCount((id->after() - 1)->text());
  return first && last ? std::optional(WordId{*first, *last}) : std::nullopt;
}

// From one token to the next is seldom further than the padding, and then needs no branch.
int64_t LinesBetweenTokens(const char* begin, const char* end) {
  if (std::cmp_greater(end - begin, RowRun::kPadding)) return LinesIn(begin, end);
  const auto size = static_cast<int8_t>(end - begin);
  uint8_t found = 0;
  for (int8_t at = 0; at < int8_t{RowRun::kPadding}; ++at)
    found += (begin[at] == '\n') & (at < size);
  return found;
}

class JsonReader {
 public:
  JsonReader(std::string name, const ReadJob& job)
      : name_(std::move(name)), job_(job), ranges_(job.builder) {}

  absl::Status TakeSentence(const JsonNode& sentence, int64_t line) {
    const auto placed = [&](const absl::Status& status) {
      return At(Concat(name_, ':', line), status);
    };
    if (!sentence.text().starts_with('[')) {
      return placed(InvalidArgument("a sentence must be a list of tokens"));
    }
    const char* counted = sentence.text_data;
    for (const JsonNode* node = sentence.children(); node != sentence.after();
         node = node->after()) {
      if (node->kind != JsonNode::kObject) {
        return placed(InvalidArgument("a token must be an object with \"text\" and \"ner\""));
      }
      line += LinesBetweenTokens(std::exchange(counted, node->text_data), node->text_data);
      if (const absl::Status status = TakeToken(TokenMembers(*node), line); !status.ok()) {
        return placed(status);
      }
    }
    job_.builder.EndSentence();
    const absl::Status status = ranges_.EndSentence();
    return status.ok() ? status : placed(status);
  }

  bool saw_label() const { return ranges_.saw_label(); }

 private:
  absl::Status TakeToken(const TokenMembers& token, int64_t line) {
    if (token.text == nullptr || token.text->kind != JsonNode::kString) {
      return InvalidArgument("the token has no string called \"text\"");
    }
    const std::string_view word = token.text->text();
    const auto refusal = [&](std::string_view cause) {
      return InvalidArgument("the token ", Quote(word), ": ", cause);
    };
    const std::optional<WordId> id = IdOfToken(token.id);
    if (!id) return refusal("\"id\" must be a number or a range");
    tags_.clear();
    if (!job_.options.tagged) return ranges_.Add(*id, word, tags_, /*labelled=*/true, line);

    if (const JsonNode* list = token.multi_ner) {
      constexpr std::string_view kWanted = "\"multi_ner\" must be a list of strings";
      if (list->kind != JsonNode::kList) return refusal(kWanted);
      for (const JsonNode* tag = list->children(); tag != list->after(); tag = tag->after()) {
        if (tag->kind != JsonNode::kString && tag->kind != JsonNode::kNull) return refusal(kWanted);
        tags_.push_back(tag->text());
      }
    }
    bool labelled = !tags_.empty();
    if (!labelled) {
      if (token.ner != nullptr && token.ner->kind != JsonNode::kString) {
        return refusal("\"ner\" must be a string");
      }
      std::optional<std::string_view> tag;
      if (token.misc != nullptr)
        tag = TagInMisc(token.misc->text(), /*or_name=*/token.ner == nullptr);
      if (!tag && token.ner != nullptr) tag = token.ner->text();
      labelled = tag.has_value();
      tags_.push_back(tag.value_or(""));
    }
    return ranges_.Add(*id, word, tags_, labelled, line);
  }

  std::string name_;
  const ReadJob& job_;
  RangeReader ranges_;
  std::vector<std::string_view> tags_;
};

}  // namespace

absl::Status ReadJson(std::unique_ptr<RecordInput> input, const ReadJob& job) {
  TEXTMILL_ASSIGN_OR_RETURN(const std::unique_ptr<TableSource> source, OpenJson(std::move(input)));
  JsonReader reader(source->name(), job);
  const uint32_t tokens_before = job.builder.tokens();
  while (true) {
    RowRun run;
    TEXTMILL_RETURN_IF_ERROR(source->Scan(run));
    const JsonNode* sentence = run.nodes.data();
    for (size_t row = 0; row < run.rows; ++row, sentence = sentence->after()) {
      TEXTMILL_RETURN_IF_ERROR(
          reader.TakeSentence(*sentence, run.lines.empty() ? 1 : run.lines[row]));
    }
    if (!run.bad_row.empty()) return InvalidArgument(run.bad_row);
    if (run.rows == 0) break;
    if (run.rows_repaired != 0) {
      job.builder.corpus().counters.Count("sentences_repaired", run.rows_repaired);
    }
    TEXTMILL_RETURN_IF_ERROR(job.report());
  }
  if (reader.saw_label() || job.builder.tokens() == tokens_before) return absl::OkStatus();
  return At(source->name(), InvalidArgument("no token has \"ner\" or \"multi_ner\"; if the file "
                                            "has no tags, turn tagged off"));
}

}  // namespace textmill::charlm
