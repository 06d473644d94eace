#include "sentencepiece/library_model.h"

#include <protozero/pbf_writer.hpp>
#include <stdexcept>
#include <utility>

#include "core/short_format.h"
#include "core/status.h"
#include "sentencepiece/library.h"

namespace textmill::sentencepiece {
namespace {

using tokenize::kSpaceMark;
using tokenize::PieceKind;
using tokenize::SentencePieceFile;

// The library's copy of a model. It has only what was checked, so no self-test that might print,
// and it differs from the file in two ways:
// - It always has byte fallback, since the library joins unknown characters in quadratic time.
// - No text spells a control piece, which would make the library fail.
std::string CopyForLibrary(const SentencePieceFile& file) {
  std::string bytes;
  protozero::pbf_writer model(bytes);
  const auto add_piece = [&](std::string_view text, double score, PieceKind kind) {
    protozero::pbf_writer piece(model, 1);
    piece.add_string(1, Concat(kind == PieceKind::kControl ? "\xFF" : "", text));
    piece.add_float(2, static_cast<float>(score));
    piece.add_enum(3, static_cast<int32_t>(kind));
  };
  for (const auto& [text, id] : file.pieces) add_piece(text, file.scores[id], file.kinds[id]);
  for (int byte = 0; byte < 256 && !file.byte_fallback; ++byte) {
    add_piece(ShortFormat("<0x%02X>", byte), 0, PieceKind::kByte);
  }
  {
    protozero::pbf_writer trainer(model, 2);
    trainer.add_enum(3, static_cast<int32_t>(file.type));
    trainer.add_bool(24, file.space_as_suffix);
    trainer.add_bool(35, true);
  }
  {
    protozero::pbf_writer normalizer(model, 3);
    normalizer.add_bytes(2, std::string(file.normalizer.table));
    normalizer.add_bool(3, file.normalizer.add_dummy_prefix);
    normalizer.add_bool(4, file.normalizer.remove_extra_spaces);
    normalizer.add_bool(5, file.normalizer.escape_spaces);
  }
  return bytes;
}

class WholeRowModel final : public tokenize::WordByWordModel {
 public:
  WholeRowModel(const SentencePieceFile& file, int32_t unk_id)
      : unk_id_(unk_id), space_as_suffix_(file.space_as_suffix) {
    for (const auto& [text, id] : file.pieces) {
      parts_words_.push_back(space_as_suffix_ ? text.ends_with(kSpaceMark)
                                              : text.starts_with(kSpaceMark));
    }
  }

  LibraryError Load(std::string_view model) { return processor_.Load(model); }

  void EncodeWord(tokenize::Word& word, tokenize::ModelScratch& scratch) const override {
    const std::string_view row = scratch.TextOf(word);
    std::vector<Processor::Piece> pieces;
    if (const LibraryError error = processor_.Encode(row, pieces)) {
      // Only a broken invariant of the library leads here.
      throw std::logic_error(*error);
    }
    int32_t previous = -1;
    for (const auto& [piece, begin, end] : pieces) {
      const int32_t id = std::cmp_less(piece, parts_words_.size()) ? piece : unk_id_;
      if (id == unk_id_ && previous == unk_id_) {
        scratch.tokens.back().span.end = end;
        continue;
      }
      const bool starts_word =
          space_as_suffix_ ? previous >= 0 && parts_words_[previous]
                           : parts_words_[id] || (id == unk_id_ && row.substr(begin, 1) == " ");
      scratch.tokens.push_back({id, {begin, end}, starts_word});
      previous = id;
    }
  }

 private:
  Processor processor_;
  int32_t unk_id_;
  bool space_as_suffix_;
  std::vector<bool> parts_words_;  // By id: whether the piece has a space on its outer side.
};

}  // namespace

absl::StatusOr<tokenize::ModelPtr> LibraryModel(const SentencePieceFile& file, int32_t unk_id) {
  TEXTMILL_RETURN_IF_ERROR(tokenize::CheckRuleTable(file.normalizer.table));
  for (const auto& [text, id] : file.pieces) {
    // The library's tries take pieces as C strings.
    if (text.contains('\0')) return InvalidArgument("piece ", id, " has a NUL");
  }
  auto model = std::make_unique<WholeRowModel>(file, unk_id);
  if (const LibraryError error = model->Load(CopyForLibrary(file))) {
    return InvalidArgument("the SentencePiece model is damaged: ", Printable(*error));
  }
  return model;
}

}  // namespace textmill::sentencepiece
