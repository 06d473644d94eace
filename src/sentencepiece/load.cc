#include "sentencepiece/library_model.h"
#include "textmill/sentencepiece.h"

namespace textmill::sentencepiece {

using tokenize::ModelFiles;

absl::StatusOr<Tokenizer> Load(const std::string& path, const TokenizerOptions& options) {
  return tokenize::BuildTokenizer(ModelFiles::Read(path, options), LibraryModel);
}

absl::StatusOr<Tokenizer> FromBytes(std::string_view bytes, const TokenizerOptions& options) {
  return tokenize::BuildTokenizer(ModelFiles::FromBytes(bytes, options), LibraryModel);
}

}  // namespace textmill::sentencepiece
