// Hugging Face's tokenizer.json.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "tokenize/load/json_steps.h"

namespace textmill::tokenize {
namespace {

// The reference's JSON parser divides a number's digits by a power of ten, which can be a bit off,
// and that bit decides ties. The files hold the shortest digits that give each number.
double AsReferenceReads(double number) {
  char text[32];
  const char* const end =
      std::to_chars(text, std::end(text), std::abs(number), std::chars_format::scientific).ptr;
  uint64_t digits = 0;
  int decimals = -1;
  const char* at = text;
  for (; *at != 'e'; ++at) {
    if (*at == '.') continue;
    digits = digits * 10 + (*at - '0');
    ++decimals;
  }
  int exponent = 0;
  std::from_chars(at + 1 + (at[1] == '+'), end, exponent);
  constexpr int kLastExactPower = 22;
  if (decimals <= exponent || decimals - exponent > kLastExactPower) return number;
  double divisor = 1;
  for (int count = exponent; count < decimals; ++count) divisor *= 10;
  return std::copysign(static_cast<double>(digits) / divisor, number);
}

const Vocabulary& Keep(const JsonNode& node, std::vector<Vocabulary::Entry> entries,
                       Pipeline& pipeline) {
  pipeline.vocabulary =
      std::make_unique<Vocabulary>(node.Unwrap(Vocabulary::Of(std::move(entries))));
  return *pipeline.vocabulary;
}

const Vocabulary& ReadVocabularyMap(const JsonNode& node, Pipeline& pipeline) {
  std::vector<Vocabulary::Entry> entries;
  entries.reserve(node.As<simdjson::dom::object>().size());
  for (const auto [text, id] : node.As<simdjson::dom::object>()) {
    entries.push_back({text, node.Id(node.Part<int64_t>(id))});
  }
  return Keep(node, std::move(entries), pipeline);
}

int32_t IdOf(std::string_view token, const Vocabulary& vocabulary, const JsonNode& where) {
  const std::optional<int32_t> id = vocabulary.Find(token);
  if (!id) where.Fail("needs ", Quote(token), ", which is not in the vocabulary");
  return *id;
}

void ReadWordPiece(const JsonNode& model, Definition& definition) {
  const JsonNode tokens = model["vocab"];
  const Vocabulary& vocabulary = ReadVocabularyMap(tokens, definition.pipeline);
  definition.info.unk_id = IdOf(model["unk_token"].Text(), vocabulary, model["unk_token"]);
  definition.pipeline.model =
      WordPieceModel(vocabulary, *definition.info.unk_id, model["continuing_subword_prefix"].Text(),
                     model["max_input_chars_per_word"].As<uint64_t>());
}

void ReadUnigram(const JsonNode& model, Definition& definition) {
  const JsonNode pieces = model["vocab"];
  std::vector<Vocabulary::Entry> entries;
  std::vector<double> scores;
  entries.reserve(pieces.As<simdjson::dom::array>().size());
  scores.reserve(entries.capacity() + 1);
  for (const Json piece : pieces.As<simdjson::dom::array>()) {
    entries.push_back({pieces.Part<std::string_view>(piece.at(0)), pieces.Id(entries.size())});
    scores.push_back(AsReferenceReads(pieces.Part<double>(piece.at(1))));
    if (!std::isfinite(static_cast<float>(scores.back()))) pieces.Fail("has a score out of range");
  }
  if (!model["unk_id"]) model.Refuse("Unigram without unk_id");
  const int32_t unk_id = model["unk_id"].Id();
  if (static_cast<size_t>(unk_id) >= entries.size()) model["unk_id"].Fail("is past the vocabulary");
  definition.info.unk_id = unk_id;
  definition.pipeline.model =
      UnigramModel(Keep(pieces, std::move(entries), definition.pipeline), std::move(scores), {},
                   {.id = unk_id, .byte_fallback = model["byte_fallback"].FlagOr(false)});
}

static_assert(kLargestModelFile / std::string_view(R"("a b",)").size() < kMostMerges);

std::vector<Merge> ReadMerges(const JsonNode& node, const Vocabulary& vocabulary) {
  std::vector<Merge> merges;
  merges.reserve(node.As<simdjson::dom::array>().size());
  std::string joined;
  for (const Json item : node.As<simdjson::dom::array>()) {
    std::string_view left;
    std::string_view right;
    if (item.is_array()) {
      left = node.Part<std::string_view>(item.at(0));
      right = node.Part<std::string_view>(item.at(1));
    } else {
      const auto line = node.Part<std::string_view>(item);
      if (line.starts_with("#version")) continue;
      if (std::ranges::count(line, ' ') != 1) node.Fail("has ", Quote(line), ", which is no pair");
      left = line.substr(0, line.find(' '));
      right = line.substr(left.size() + 1);
    }
    joined.assign(left).append(right);
    merges.push_back({IdOf(left, vocabulary, node), IdOf(right, vocabulary, node),
                      IdOf(joined, vocabulary, node), static_cast<uint32_t>(merges.size())});
  }
  return merges;
}

void ReadBpe(const JsonNode& model, bool byte_level, Definition& definition) {
  for (const char* affix : {"continuing_subword_prefix", "end_of_word_suffix"}) {
    if (!model[affix].TextOr("").empty()) model.Refuse(Concat("BPE with ", affix));
  }
  if (model["dropout"].IfPresent<double>().value_or(0) != 0) {
    model.Refuse("dropout in the file, as against the option sampling,");
  }
  const JsonNode tokens = model["vocab"];
  const Vocabulary& vocabulary = ReadVocabularyMap(tokens, definition.pipeline);
  // Byte-level files often name an unknown token that they neither have nor need.
  if (const JsonNode unknown = model["unk_token"]) {
    definition.info.unk_id =
        byte_level ? vocabulary.Find(unknown.Text()) : IdOf(unknown.Text(), vocabulary, unknown);
  }
  const BpeSettings settings{.unknowns = {.id = definition.info.unk_id,
                                          .byte_fallback = model["byte_fallback"].FlagOr(false),
                                          .fuse = model["fuse_unk"].FlagOr(false)},
                             .byte_level = byte_level,
                             .ignore_merges = model["ignore_merges"].FlagOr(false)};
  definition.pipeline.model =
      BpeModel(vocabulary, ReadMerges(model["merges"], vocabulary), settings);
}

void ReadModel(const JsonNode& model, bool byte_level, Definition& definition) {
  // Older files leave the type to be told from the fields.
  const std::string type =
      model["type"].TextOr(model["merges"]                             ? "BPE"
                           : model["max_input_chars_per_word"]         ? "WordPiece"
                           : model["vocab"].Is<simdjson::dom::array>() ? "Unigram"
                                                                       : "WordLevel");
  if (type == "BPE") return ReadBpe(model, byte_level, definition);
  if (type != "WordPiece" && type != "Unigram") model.Refuse(Concat("the type ", Quote(type)));
  if (byte_level) model.Refuse(Concat(type, " after ByteLevel"));
  (type == "WordPiece" ? ReadWordPiece : ReadUnigram)(model, definition);
}

}  // namespace

absl::StatusOr<Definition> ReadJsonFile(const ModelFiles& files) {
  Definition definition;
  TEXTMILL_ASSIGN_OR_RETURN(definition.config, ReadConfig(files));
  TEXTMILL_RETURN_IF_ERROR(Reading(files.model, [&](const JsonNode& root) {
    if (!root["model"].Is<simdjson::dom::object>()) {
      root["model"].Fail("is missing, so this is no tokenizer.json");
    }
    ReadNormalizer(root["normalizer"], files.options, definition.pipeline);
    const bool byte_level = ReadPreTokenizer(root["pre_tokenizer"], definition.pipeline);
    ReadPostProcessor(root["post_processor"], definition);
    ReadDecoder(root["decoder"], definition.decoder);
    ReadModel(root["model"], byte_level, definition);
    if (const JsonNode added = root["added_tokens"]) {
      for (const JsonNode& token : added.Items()) {
        definition.added_tokens.push_back(ReadAddedToken(token));
      }
    }
    if (const JsonNode pad = root["padding"]["pad_token"]) {
      definition.config.special_tokens.try_emplace("pad_token", pad.Text());
    }
  }));
  return definition;
}

}  // namespace textmill::tokenize
