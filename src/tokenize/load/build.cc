// From what the files say to a tokenizer: added tokens get their ids, and options apply.
#include <algorithm>
#include <set>
#include <utility>

#include "core/status.h"
#include "tokenize/engine.h"
#include "tokenize/tokenizer_impl.h"

namespace textmill {
namespace {

using tokenize::AddedToken;
using tokenize::Definition;

absl::Status NumberAddedTokens(Definition& definition) {
  const tokenize::Vocabulary& vocabulary = *definition.pipeline.vocabulary;
  std::map<std::string, AddedToken> tokens;
  size_t next_id = vocabulary.size();
  for (AddedToken& token : definition.added_tokens) {
    if (token.content.empty()) continue;
    if (token.content.size() > tokenize::kLongestToken) return tokenize::TooLong(token.content);
    const int32_t stated_id = token.id;
    if (!IsValidUtf8(token.content)) {
      return InvalidArgument("the added token ", Quote(token.content), " is not UTF-8");
    }
    if (const auto earlier = tokens.find(token.content); earlier != tokens.end()) {
      token.id = earlier->second.id;
      token.special |= earlier->second.special;
    } else if (const std::optional<int32_t> id = vocabulary.Find(token.content)) {
      token.id = *id;
    } else {
      token.id = static_cast<int32_t>(next_id++);
    }
    if (stated_id >= 0 && stated_id != token.id) {
      return InvalidArgument("the added token ", Quote(token.content), " is said to have id ",
                             stated_id, ", but by its place it has ", token.id);
    }
    tokens[token.content] = token;
  }
  if (next_id > tokenize::kMostIds) return InvalidArgument("over ", tokenize::kMostIds, " ids");
  definition.info.vocab_size = next_id;
  definition.added_tokens.clear();
  for (auto& [content, token] : tokens) definition.added_tokens.push_back(std::move(token));
  std::ranges::sort(definition.added_tokens, {}, &AddedToken::id);
  return absl::OkStatus();
}

// Fills in the special ids that the model's own file does not name.
void FindSpecialIds(Definition& definition) {
  const auto find = [&](const char* role, std::initializer_list<const char*> usual) {
    std::optional<int32_t> id;
    for (const char* name : usual) {
      const std::string token = definition.config.TokenFor(role, name);
      const auto added = std::ranges::find(definition.added_tokens, token, &AddedToken::content);
      id = added != definition.added_tokens.end() ? added->id
                                                  : definition.pipeline.vocabulary->Find(token);
      if (id) break;
    }
    return id;
  };
  TokenizerInfo& info = definition.info;
  if (!info.pad_id) info.pad_id = find("pad_token", {"[PAD]", "<pad>"});
  if (!info.bos_id && info.single.front().id >= 0) info.bos_id = info.single.front().id;
  if (!info.eos_id && info.single.back().id >= 0) info.eos_id = info.single.back().id;
  if (!info.bos_id) info.bos_id = find("bos_token", {"<s>", "<|endoftext|>"});
  if (!info.eos_id) info.eos_id = find("eos_token", {"</s>", "<|endoftext|>"});
}

// Puts `id` before, or after, each text of both templates, or takes it from there.
absl::Status SetEdgeToken(std::optional<bool> wanted, std::optional<int32_t> id, bool before,
                          TokenizerInfo& info) {
  if (wanted == true && !id) {
    return InvalidArgument(before ? "add_bos" : "add_eos",
                           " is set, but the model has no such token");
  }
  if (!wanted || !id ||
      *wanted == ((before ? info.single.front() : info.single.back()).id == *id)) {
    return absl::OkStatus();
  }
  // Unless the second text has a BOS of its own, an EOS is all that parts it from the first.
  const bool keeps_separator =
      !before && std::ranges::count(info.pair, info.bos_id.value_or(INT32_MAX), &RowPart::id) < 2;
  for (RowTemplate* parts : {&info.single, &info.pair}) {
    RowTemplate changed;
    for (const RowPart& part : *parts) {
      const bool add = *wanted && part.id < 0;
      if (add && before) changed.push_back({*id, part.type_id});
      if (*wanted || part.id != *id || (keeps_separator && &part != &parts->back())) {
        changed.push_back(part);
      }
      if (add && !before) changed.push_back({*id, part.type_id});
    }
    *parts = std::move(changed);
  }
  return absl::OkStatus();
}

absl::Status CompleteInfo(const TokenizerOptions& options, Definition& definition) {
  TokenizerInfo& info = definition.info;
  FindSpecialIds(definition);
  TEXTMILL_RETURN_IF_ERROR(SetEdgeToken(options.add_eos, info.eos_id, false, info));
  TEXTMILL_RETURN_IF_ERROR(SetEdgeToken(options.add_bos, info.bos_id, true, info));
  info.prefix_tokens =
      std::ranges::find(info.single, RowPart::kFirstText, &RowPart::id) - info.single.begin();
  info.suffix_tokens = info.single.size() - info.prefix_tokens - 1;
  // Only encoders take type ids, and their templates both separate and end the texts.
  const auto are_texts = [](const RowPart& a, const RowPart& b) { return a.id < 0 && b.id < 0; };
  const bool typed = info.pair.back().id >= 0 && info.pair.back().type_id != 0 &&
                     std::ranges::adjacent_find(info.pair, are_texts) == info.pair.end();
  info.token_type_ids = definition.config.token_type_ids.value_or(typed);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Tokenizer> Tokenizer::Impl::Build(Definition definition,
                                                 tokenize::ModelFiles files) {
  const TokenizerOptions& options = files.options;
  if ((options.lowercase || options.strip_accents) && !definition.pipeline.bert_normalizer) {
    return InvalidArgument("lowercase and strip_accents apply to BERT's normalizer alone");
  }
  std::set<std::string> known;
  for (const AddedToken& token : definition.added_tokens) known.insert(token.content);
  for (const std::string& content : options.added_tokens) {
    if (!known.contains(content)) {
      definition.added_tokens.push_back({.content = content, .normalized = true});
    }
  }
  TEXTMILL_RETURN_IF_ERROR(NumberAddedTokens(definition));
  TEXTMILL_RETURN_IF_ERROR(CompleteInfo(options, definition));
  definition.pipeline.cut_rules = definition.pipeline.FindCutRules();
  const auto impl = std::make_shared<const Impl>(std::move(definition), std::move(files));
  tokenize::WarmCache(*impl, /*offsets=*/false);
  return Tokenizer(impl);
}

Tokenizer::Impl::Impl(Definition definition, tokenize::ModelFiles source)
    : files(std::move(source)),
      pipeline(std::move(definition.pipeline)),
      info(std::move(definition.info)),
      scanner(pipeline.cut_rules) {
  std::vector<AddedToken> raw;
  std::vector<AddedToken> normalized;
  tokenize::Scratch scratch;
  // With a .model's space in front, a token would be found only at the start of a word.
  const tokenize::Position position = files.format() == tokenize::ModelFiles::Format::kSentencePiece
                                          ? tokenize::Position::kContinuation
                                          : tokenize::Position::kStartOfRow;
  for (AddedToken& token : definition.added_tokens) {
    added_ids[token.content] = token.id;
    const int flags = (token.special ? 0 : 1) | token.normalized << 1 | token.single_word << 2 |
                      token.lstrip << 3 | token.rstrip << 4;
    if (flags != 0) added_flags.emplace_back(token.id, flags);
    if (token.normalized) {
      token.content =
          std::string(pipeline.Normalize(token.content, position, false, scratch).text.bytes);
    }
    added_texts[token.id] = token.content;
    if (token.special) definition.decoder.special_ids.push_back(token.id);
    (token.normalized ? normalized : raw).push_back(std::move(token));
  }
  raw_tokens = tokenize::AddedTokenFinder(std::move(raw));
  normalized_tokens = tokenize::AddedTokenFinder(std::move(normalized));
  decoder.emplace(std::move(definition.decoder));
}

}  // namespace textmill
