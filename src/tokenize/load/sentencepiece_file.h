// SentencePiece's .model file, read without protobuf.
#ifndef TEXTMILL_SRC_TOKENIZE_LOAD_SENTENCEPIECE_FILE_H_
#define TEXTMILL_SRC_TOKENIZE_LOAD_SENTENCEPIECE_FILE_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tokenize/charsmap.h"
#include "tokenize/load/definition.h"

namespace textmill::tokenize {

// Borrows from the file's bytes.
struct SentencePieceFile {
  enum class Type { kUnigram = 1, kBpe, kWord, kChar };

  static absl::StatusOr<SentencePieceFile> Parse(std::string_view bytes);

  // All but the normalizers and the model. It takes `pieces`.
  absl::StatusOr<Definition> DefineVocabulary();

  Type type = Type::kUnigram;
  std::vector<Vocabulary::Entry> pieces;
  std::vector<double> scores;
  std::vector<PieceKind> kinds;
  SentencePieceSteps normalizer;
  bool byte_fallback = false;
  bool space_as_suffix = false;
  bool has_denormalizer = false;
  std::string_view unknown_surface = " \xE2\x81\x87 ";
  std::string_view bos_piece = "<s>";
  std::string_view eos_piece = "</s>";
  std::string_view pad_piece = "<pad>";
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_LOAD_SENTENCEPIECE_FILE_H_
