// BERT's vocab.txt: one piece a line.
#include <algorithm>
#include <utility>

#include "core/status.h"
#include "tokenize/load/definition.h"

namespace textmill::tokenize {
namespace {

constexpr std::string_view kContinuation = "##";
constexpr size_t kLongestWord = 100;

absl::StatusOr<Vocabulary> ReadPieces(std::string_view text) {
  if (!IsValidUtf8(text)) {
    const size_t bad = FirstInvalidUtf8(text);
    return InvalidArgument("line ", 1 + std::ranges::count(text.substr(0, bad), '\n'),
                           " is not UTF-8, so this is no vocab.txt");
  }
  std::vector<Vocabulary::Entry> entries;
  entries.reserve(std::min<size_t>(std::ranges::count(text, '\n'), kMostIds) + 1);
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find('\n', begin), text.size());
    std::string_view line = text.substr(begin, end - begin);
    line.remove_suffix(TrailingSpace(line));
    entries.push_back({line, static_cast<int32_t>(entries.size())});
    if (entries.size() > kMostIds) break;
  }
  return Vocabulary::Of(std::move(entries));
}

// Other tokenizers keep their pieces in a vocab.txt too.
absl::Status CheckIsBert(const Config& config) {
  static constexpr std::string_view kLikeBert[] = {"",
                                                   "Bert",
                                                   "ConvBert",
                                                   "DPRContextEncoder",
                                                   "DPRQuestionEncoder",
                                                   "DistilBert",
                                                   "Electra",
                                                   "LayoutLM",
                                                   "Lxmert",
                                                   "MPNet",
                                                   "MobileBert",
                                                   "RetriBert",
                                                   "SqueezeBert"};
  const std::string_view name = config.tokenizer_class;
  const bool known = std::ranges::count(kLikeBert, name.substr(0, name.find("Tokenizer"))) != 0;
  if (known && config.beyond_bert.empty()) return absl::OkStatus();
  return absl::UnimplementedError(Concat(known ? config.beyond_bert : Quote(name),
                                         ", which tokenizer_config.json names, is not supported"));
}

// An uncased vocabulary may have stray capitals: SciBERT's are in one piece of 200.
bool IsCased(const Vocabulary& vocabulary) {
  const auto is_piece = [&](char c) { return vocabulary.Find({&c, 1}).has_value(); };
  if (std::ranges::all_of(std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZ"), is_piece)) return true;
  const size_t with_capitals =
      std::ranges::count_if(vocabulary.entries(), [](const Vocabulary::Entry& entry) {
        const std::string_view text = entry.text;
        const bool bracketed = (text.starts_with('[') && text.ends_with(']')) ||
                               (text.starts_with('<') && text.ends_with('>'));
        return !bracketed && (TraitsIn(text) & kHasLower);
      });
  return with_capitals * 100 > vocabulary.size();
}

}  // namespace

void SetBertTemplates(int32_t cls, int32_t sep, bool doubled_separator, TokenizerInfo& info) {
  const int32_t second_type = doubled_separator ? 0 : 1;
  info.single = info.pair = {{cls, 0}, {RowPart::kFirstText, 0}, {sep, 0}};
  if (doubled_separator) info.pair.push_back({sep, 0});
  info.pair.push_back({RowPart::kSecondText, second_type});
  info.pair.push_back({sep, second_type});
}

absl::StatusOr<Definition> ReadVocabularyFile(const ModelFiles& files) {
  Definition definition;
  TEXTMILL_ASSIGN_OR_RETURN(definition.config, ReadConfig(files));
  const Config& config = definition.config;
  TEXTMILL_RETURN_IF_ERROR(CheckIsBert(config));
  TEXTMILL_ASSIGN_OR_RETURN(Vocabulary pieces, ReadPieces(WithoutByteOrderMark(files.model)));
  Pipeline& pipeline = definition.pipeline;
  pipeline.vocabulary = std::make_unique<Vocabulary>(std::move(pieces));
  const Vocabulary& vocabulary = *pipeline.vocabulary;

  const auto special = [&](const char* role, const char* usual) {
    const std::string token = config.TokenFor(role, usual);
    const std::optional<int32_t> id = vocabulary.Find(token);
    if (id) definition.added_tokens.push_back({.content = token, .special = true});
    return id;
  };
  TokenizerInfo& info = definition.info;
  info.unk_id = special("unk_token", "[UNK]");
  if (!info.unk_id) {
    if (files.model.starts_with("version https://git-lfs")) {
      return InvalidArgument("this is a Git LFS pointer; run git lfs pull to get the file");
    }
    return InvalidArgument(
        "neither a tokenizer.json nor a .model, and as a vocab.txt it has no line ",
        Quote(config.TokenFor("unk_token", "[UNK]")));
  }
  info.pad_id = special("pad_token", "[PAD]");
  special("mask_token", "[MASK]");
  const std::optional<int32_t> cls = special("cls_token", "[CLS]");
  const std::optional<int32_t> sep = special("sep_token", "[SEP]");
  if ((config.special_tokens.contains("cls_token") && !cls) ||
      (config.special_tokens.contains("sep_token") && !sep)) {
    return InvalidArgument("it lacks the cls_token or the sep_token that the files beside it name");
  }
  if (cls && sep) SetBertTemplates(*cls, *sep, config.tokenizer_class.starts_with("MPNet"), info);
  for (const auto& [id, token] : config.added_tokens) {
    definition.added_tokens.emplace_back(token).id = static_cast<int32_t>(id);
  }
  for (const std::string& token : config.more_special_tokens) {
    definition.added_tokens.push_back({.content = token, .special = true});
  }

  BertSteps steps;
  const std::optional<bool> lowercase =
      files.options.lowercase ? files.options.lowercase : config.lowercase;
  steps.lowercase = lowercase ? *lowercase : !IsCased(vocabulary);
  steps.strip_accents =
      files.options.strip_accents.value_or(config.strip_accents.value_or(steps.lowercase));
  steps.space_out_ideographs = config.space_out_ideographs.value_or(true);
  pipeline.bert_normalizer = steps;
  pipeline.bert_pre_tokenizer = true;
  AddBertNormalizers(steps, pipeline.normalizers);
  AddBertPreTokenizers(pipeline.pre_tokenizers);
  pipeline.model = WordPieceModel(vocabulary, *info.unk_id, kContinuation, kLongestWord);
  definition.decoder.token_steps = {WordPieceStep(std::string(kContinuation), true)};
  return definition;
}

}  // namespace textmill::tokenize
