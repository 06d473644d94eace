#include "tokenize/load/sentencepiece_file.h"

#include <algorithm>
#include <cmath>
#include <protozero/pbf_reader.hpp>
#include <utility>

#include "core/status.h"

namespace textmill::tokenize {
namespace {

using protozero::pbf_reader;
using protozero::pbf_wire_type;

// Fields are matched by number and wire type, so that a damaged one is skipped, not misread.
constexpr uint32_t Bytes(uint32_t field) {
  return protozero::tag_and_type(field, pbf_wire_type::length_delimited);
}
constexpr uint32_t Number(uint32_t field) {
  return protozero::tag_and_type(field, pbf_wire_type::varint);
}

std::string_view TextOf(pbf_reader& message) {
  const protozero::data_view view = message.get_view();
  return {view.data(), view.size()};
}

void ReadPiece(pbf_reader message, SentencePieceFile& file) {
  file.pieces.push_back({"", static_cast<int32_t>(file.pieces.size())});
  file.scores.push_back(0);
  file.kinds.push_back(PieceKind::kNormal);
  while (message.next()) {
    switch (message.tag_and_type()) {
      case Bytes(1):
        file.pieces.back().text = TextOf(message);
        break;
      case protozero::tag_and_type(2, pbf_wire_type::fixed32):
        file.scores.back() = message.get_float();
        break;
      case Number(3):
        file.kinds.back() = static_cast<PieceKind>(std::clamp(message.get_enum(), 0, 255));
        break;
      default:
        message.skip();
    }
  }
}

void ReadTrainer(pbf_reader message, SentencePieceFile& file) {
  while (message.next()) {
    switch (message.tag_and_type()) {
      case Number(3):
        file.type = static_cast<SentencePieceFile::Type>(message.get_enum());
        break;
      case Number(24):
        file.space_as_suffix = message.get_uint64() != 0;
        break;
      case Number(35):
        file.byte_fallback = message.get_uint64() != 0;
        break;
      case Bytes(44):
        file.unknown_surface = TextOf(message);
        break;
      case Bytes(46):
        file.bos_piece = TextOf(message);
        break;
      case Bytes(47):
        file.eos_piece = TextOf(message);
        break;
      case Bytes(48):
        file.pad_piece = TextOf(message);
        break;
      default:
        message.skip();
    }
  }
}

SentencePieceSteps ReadNormalizer(pbf_reader message) {
  SentencePieceSteps steps;
  while (message.next()) {
    switch (message.tag_and_type()) {
      case Bytes(2):
        steps.table = TextOf(message);
        break;
      case Number(3):
        steps.add_dummy_prefix = message.get_uint64() != 0;
        break;
      case Number(4):
        steps.remove_extra_spaces = message.get_uint64() != 0;
        break;
      case Number(5):
        steps.escape_spaces = message.get_uint64() != 0;
        break;
      default:
        message.skip();
    }
  }
  return steps;
}

// Returns whether the file has its normalizer, which comes last but for optional parts.
bool ReadModel(pbf_reader message, SentencePieceFile& file) {
  bool whole = false;
  while (message.next() && file.pieces.size() <= kMostIds) {
    switch (message.tag_and_type()) {
      case Bytes(1):
        ReadPiece(message.get_message(), file);
        break;
      case Bytes(2):
        ReadTrainer(message.get_message(), file);
        break;
      case Bytes(3):
        file.normalizer = ReadNormalizer(message.get_message());
        whole = true;
        break;
      case Bytes(5):
        file.has_denormalizer = !ReadNormalizer(message.get_message()).table.empty();
        break;
      default:
        message.skip();
    }
  }
  return whole;
}

}  // namespace

absl::StatusOr<SentencePieceFile> SentencePieceFile::Parse(std::string_view bytes) {
  const auto damaged = [](const auto&... why) {
    return InvalidArgument("the SentencePiece model is damaged: ", why...);
  };
  SentencePieceFile file;
  constexpr size_t kShortestUsualPiece = 10;  // With its score and tags.
  file.pieces.reserve(std::min<size_t>(bytes.size() / kShortestUsualPiece, kMostIds));
  file.scores.reserve(file.pieces.capacity());
  file.kinds.reserve(file.pieces.capacity());
  try {
    if (!ReadModel({bytes.data(), bytes.size()}, file)) return damaged("it ends early");
  } catch (const protozero::exception& error) {
    return damaged(error.what());
  }
  // One long text is checked much sooner than many short ones.
  Buffer<char> joined;
  joined.reserve(bytes.size() / 2);
  for (const Vocabulary::Entry& piece : file.pieces) joined.append(piece.text);
  const bool valid = IsValidUtf8({joined.data(), joined.size()});
  for (const auto& [text, id] : file.pieces) {
    const PieceKind kind = file.kinds[id];
    if (text.empty() || IsContinuationByte(text[0]) || !(valid || IsValidUtf8(text)) ||
        !std::isfinite(file.scores[id]) || kind < PieceKind::kNormal || kind > PieceKind::kByte) {
      return damaged("see piece ", id);
    }
    if (kind == PieceKind::kUserDefined) file.normalizer.user_symbols.push_back(text);
  }
  if (std::ranges::count(file.kinds, PieceKind::kUnknown) != 1) {
    return damaged("it needs exactly one unknown piece");
  }
  if (!IsValidUtf8(file.unknown_surface)) return damaged("unk_surface is not UTF-8");
  return file;
}

absl::StatusOr<Definition> SentencePieceFile::DefineVocabulary() {
  Definition definition;
  TEXTMILL_ASSIGN_OR_RETURN(Vocabulary built, Vocabulary::Of(std::move(pieces)));
  definition.pipeline.vocabulary = std::make_unique<Vocabulary>(std::move(built));
  definition.pipeline.words_start_at_marks = true;
  const Vocabulary& vocabulary = *definition.pipeline.vocabulary;
  if (byte_fallback && std::ranges::count(vocabulary.ByteIds(), PieceTrie::kNoPiece) != 0) {
    return InvalidArgument("the SentencePiece model has byte fallback but not all 256 bytes");
  }

  const auto control = [&](std::string_view piece) {
    const std::optional<int32_t> id = vocabulary.Find(piece);
    return id && kinds[*id] != PieceKind::kUnknown ? id : std::nullopt;
  };
  TokenizerInfo& info = definition.info;
  info.unk_id = std::ranges::find(kinds, PieceKind::kUnknown) - kinds.begin();
  info.bos_id = control(bos_piece);
  info.eos_id = control(eos_piece);
  info.pad_id = control(pad_piece);
  definition.config.token_type_ids = false;

  DecoderSteps& decoder = definition.decoder;
  for (const auto& [text, id] : vocabulary.entries()) {
    if (kinds[id] == PieceKind::kControl) decoder.special_ids.push_back(id);
  }
  if (byte_fallback) decoder.bytes = DecoderSteps::Bytes::kSentencePiece;
  decoder.empty_tokens_start_text = !normalizer.remove_extra_spaces;
  decoder.token_steps = {[unknown = std::string(vocabulary.entries()[*info.unk_id].text),
                          surface = std::string(unknown_surface),
                          strip = normalizer.add_dummy_prefix || normalizer.remove_extra_spaces](
                             std::string& token, bool first) {
    if (first && strip && token.starts_with(kSpaceMark)) token.erase(0, kSpaceMark.size());
    ReplaceAll(token, kSpaceMark, " ");
    if (token == unknown) token = surface;
  }};
  return definition;
}

absl::StatusOr<Definition> ReadSentencePieceFile(const ModelFiles& files,
                                                 MakeLibraryModel library) {
  using Type = SentencePieceFile::Type;
  TEXTMILL_ASSIGN_OR_RETURN(SentencePieceFile file, SentencePieceFile::Parse(files.model));
  const char* const needs_library = file.type == Type::kWord   ? "a word model"
                                    : file.type == Type::kChar ? "a char model"
                                    : file.space_as_suffix     ? "treat_whitespace_as_suffix"
                                                               : nullptr;
  if (needs_library != nullptr && library == nullptr) {
    return absl::UnimplementedError(
        Concat(needs_library, " needs the sentencepiece library: use textmill::sentencepiece"));
  }
  if (file.has_denormalizer) return absl::UnimplementedError("denormalization is not supported");
  if (file.type < Type::kUnigram || file.type > Type::kChar) {
    return absl::UnimplementedError(
        Concat("model type ", static_cast<int>(file.type), " is unknown"));
  }
  TEXTMILL_ASSIGN_OR_RETURN(Definition definition, file.DefineVocabulary());
  Pipeline& pipeline = definition.pipeline;
  if (needs_library != nullptr) {
    pipeline.words_start_at_marks = false;
    file.pieces.assign(pipeline.vocabulary->entries().begin(),
                       pipeline.vocabulary->entries().end());
    TEXTMILL_ASSIGN_OR_RETURN(pipeline.model, library(file, definition.info.unk_id.value_or(0)));
    return definition;
  }
  TEXTMILL_RETURN_IF_ERROR(AddSentencePieceNormalizers(file.normalizer, pipeline.normalizers));
  const Unknowns unknowns{.id = definition.info.unk_id, .byte_fallback = file.byte_fallback};
  pipeline.model =
      file.type == Type::kBpe
          ? SentencePieceBpeModel(*pipeline.vocabulary, file.scores, file.kinds, unknowns)
          : UnigramModel(*pipeline.vocabulary, std::move(file.scores), file.kinds, unknowns);
  return definition;
}

}  // namespace textmill::tokenize
