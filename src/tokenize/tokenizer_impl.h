#ifndef TEXTMILL_SRC_TOKENIZE_TOKENIZER_IMPL_H_
#define TEXTMILL_SRC_TOKENIZE_TOKENIZER_IMPL_H_

#include <atomic>
#include <map>
#include <string>
#include <vector>

#include "textmill/tokenizer.h"
#include "tokenize/added_tokens.h"
#include "tokenize/cut_scanner.h"
#include "tokenize/decoder.h"
#include "tokenize/load/definition.h"
#include "tokenize/load/model_files.h"
#include "tokenize/pipeline.h"
#include "tokenize/workspace.h"

namespace textmill {

struct Tokenizer::Impl {
  // Applies the options of `files` to what was read from them.
  static absl::StatusOr<Tokenizer> Build(tokenize::Definition definition,
                                         tokenize::ModelFiles files);

  Impl(tokenize::Definition definition, tokenize::ModelFiles source);

  std::optional<std::string_view> TextOf(int64_t id) const {
    const auto added = added_texts.find(id);
    return added != added_texts.end() ? added->second : pipeline.vocabulary->TextOf(id);
  }

  tokenize::ModelFiles files;
  tokenize::Pipeline pipeline;
  TokenizerInfo info;
  std::map<std::string, int32_t, std::less<>> added_ids;
  std::map<int64_t, std::string> added_texts;  // Normalized, if that is how they are looked for.
  // For the fingerprint: by id, how each is looked for that is not a plain special token.
  std::vector<std::pair<int32_t, int>> added_flags;
  tokenize::AddedTokenFinder raw_tokens;
  tokenize::AddedTokenFinder normalized_tokens;
  tokenize::CutScanner scanner;
  std::optional<tokenize::Decoder> decoder;
  tokenize::WorkspacePool workspaces;
  mutable std::atomic<bool> warmed[2];  // Without offsets, and with them.
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_TOKENIZE_TOKENIZER_IMPL_H_
