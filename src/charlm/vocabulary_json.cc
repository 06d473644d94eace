// textmill's own file of a vocabulary.
#include "charlm/tag_layer.h"
#include "charlm/vocabulary_data.h"
#include "core/json_reader.h"
#include "core/replace_file.h"

namespace textmill::charlm {
namespace {

constexpr std::string_view kVocabularyFormat = "textmill-ner-vocabulary";
constexpr int64_t kVocabularyVersion = 1;

void WriteUnits(const UnitTable& table, JsonWriter& json) {
  json.BeginArray();
  for (int32_t id = 0; id < table.size(); ++id) json.Value(table[id]);
  json.EndArray();
}

void WriteWords(std::string_view key, const WordTable* table, JsonWriter& json) {
  if (table == nullptr) return;
  json.Key(key).BeginObject().Member("lower", table->lower).Key("ignore").BeginArray();
  for (uint32_t word = 0; word < table->ignore.size(); ++word) json.Value(table->ignore[word]);
  WriteUnits(table->units, json.EndArray().Key("units"));
  json.EndObject();
}

using MaybeJson = simdjson::simdjson_result<Json>;

absl::Status ForEachString(MaybeJson value, std::string_view key,
                           absl::FunctionRef<absl::Status(size_t, std::string_view)> take) {
  const auto refusal = [&] { return InvalidArgument(Quote(key), " must be a list of strings"); };
  simdjson::dom::array list;
  if (value.get(list)) return refusal();
  size_t index = 0;
  for (const Json item : list) {
    std::string_view text;
    if (item.get(text)) return refusal();
    TEXTMILL_RETURN_IF_ERROR(take(index++, text));
  }
  return absl::OkStatus();
}

absl::Status ReadUnits(MaybeJson value, std::string_view key, UnitTable& table) {
  return ForEachString(value, key, [&](size_t id, std::string_view unit) {
    const absl::Status status = table.AppendStored(id, unit);
    return status.ok() ? status : At(Quote(key), status);
  });
}

absl::Status ReadFlag(Json object, std::string_view key, bool& flag) {
  return object[key].get(flag) ? InvalidArgument(Quote(key), " must be true or false")
                               : absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const WordTable>> ReadWords(Json root, std::string_view key) {
  Json object;
  if (root[key].get(object)) return nullptr;
  auto table = std::make_shared<WordTable>();
  TEXTMILL_RETURN_IF_ERROR(At(Quote(key), ReadFlag(object, "lower", table->lower)));
  TEXTMILL_RETURN_IF_ERROR(ReadUnits(object["units"], key, table->units));
  TEXTMILL_RETURN_IF_ERROR(ForEachString(object["ignore"], "ignore", [&](size_t, auto word) {
    table->ignore.Add(word);
    return absl::OkStatus();
  }));
  return table;
}

absl::StatusOr<std::optional<Scheme>> ReadScheme(Json root) {
  if (root["scheme"].error()) return std::nullopt;
  std::string_view name;
  const bool is_text = !root["scheme"].get(name);
  for (int scheme = 0; is_text && scheme <= static_cast<int>(Scheme::kBilou); ++scheme) {
    if (NameOf(Scheme{scheme}) == name) return Scheme{scheme};
  }
  return InvalidArgument("\"scheme\" is not a scheme of tags");
}

}  // namespace

std::string Vocabulary::ToJson() const {
  JsonWriter json;
  json.BeginObject().Member("format", kVocabularyFormat).Member("version", kVocabularyVersion);
  json.Member("lowercase", impl_->lowercase).Member("char_lowercase", impl_->char_lowercase);
  json.Member("stanza_lookup", impl_->stanza_lookup);
  if (impl_->scheme) json.Member("scheme", NameOf(*impl_->scheme));
  json.Key("tag").BeginArray();
  for (const auto& layer : impl_->tags) WriteUnits(*layer, json);
  json.EndArray();
  if (impl_->characters != nullptr) WriteUnits(*impl_->characters, json.Key("char"));
  WriteWords("delta", impl_->delta.get(), json);
  WriteWords("word", impl_->words.get(), json);
  return json.EndObject().Finish();
}

absl::Status Vocabulary::Save(const std::string& path) const {
  const std::string start = Concat("{\"format\":\"", kVocabularyFormat, '"');
  return ReplaceFile(path, ToJson() + '\n', {start, "a saved vocabulary"});
}

absl::StatusOr<Vocabulary::Impl> ReadVocabularyJson(std::string_view json) {
  simdjson::dom::parser parser;
  TEXTMILL_ASSIGN_OR_RETURN(const Json root, ParseJsonObject(parser, json));
  std::string_view format;
  int64_t version = 0;
  if (root["format"].get(format) || format != kVocabularyFormat || root["version"].get(version)) {
    return InvalidArgument("this JSON is not a saved vocabulary");
  }
  if (version != kVocabularyVersion) {
    return absl::UnimplementedError(Concat("the vocabulary has format version ", version,
                                           ", and this textmill reads ", kVocabularyVersion));
  }
  Vocabulary::Impl vocabulary;
  TEXTMILL_RETURN_IF_ERROR(ReadFlag(root, "lowercase", vocabulary.lowercase));
  TEXTMILL_RETURN_IF_ERROR(ReadFlag(root, "char_lowercase", vocabulary.char_lowercase));
  TEXTMILL_RETURN_IF_ERROR(ReadFlag(root, "stanza_lookup", vocabulary.stanza_lookup));
  TEXTMILL_ASSIGN_OR_RETURN(vocabulary.scheme, ReadScheme(root));
  simdjson::dom::array layers;
  if (root["tag"].get(layers) || std::cmp_greater(layers.size(), kMostLayers)) {
    return InvalidArgument("\"tag\" must be a list of at most ", kMostLayers, " layers");
  }
  for (Json layer : layers) {
    auto table = std::make_shared<UnitTable>();
    TEXTMILL_RETURN_IF_ERROR(ReadUnits(MaybeJson(Json(layer)), "tag", *table));
    vocabulary.tags.push_back(std::move(table));
  }
  if (!root["char"].error()) {
    auto table = std::make_shared<UnitTable>();
    TEXTMILL_RETURN_IF_ERROR(ReadUnits(root["char"], "char", *table));
    vocabulary.characters = std::move(table);
  }
  TEXTMILL_ASSIGN_OR_RETURN(vocabulary.delta, ReadWords(root, "delta"));
  TEXTMILL_ASSIGN_OR_RETURN(vocabulary.words, ReadWords(root, "word"));
  return vocabulary;
}

}  // namespace textmill::charlm
