// The vocabularies in Stanza's charlm, pretrain and NER files.
#include "charlm/torch_file.h"
#include "charlm/vocabulary_data.h"
#include "core/status.h"
#include "unicode/utf8_codec.h"

namespace textmill::charlm {
namespace {

class StateReader {
 public:
  using Ref = Pickle::Ref;

  // References can repeat a long string or list for a few bytes each. A real file lists each unit
  // twice, and shares only short ones between its tables.
  explicit StateReader(const Pickle& pickle) : pickle_(pickle), budget_(4 * pickle.size()) {}

  absl::StatusOr<Vocabulary::Impl> Read() {
    const Ref root = pickle_.root();
    std::optional<Ref> state = pickle_.Find(root, "vocab");
    if (const std::optional<Ref> model = pickle_.Find(root, "model"); !state && model) {
      state = pickle_.Find(*model, "vocab");
    }
    if (!state) return InvalidArgument("the file has no \"vocab\", at the top or under \"model\"");
    if (pickle_.Find(*state, "_key2class")) return ReadTagger(*state, pickle_.Find(root, "config"));
    Vocabulary::Impl vocabulary;
    if (pickle_.Find(root, "emb")) {
      TEXTMILL_ASSIGN_OR_RETURN(vocabulary.words, ReadWords(*state, "vocab"));
    } else {
      TEXTMILL_RETURN_IF_ERROR(ReadCharacters(*state, "vocab", vocabulary));
    }
    return vocabulary;
  }

 private:
  absl::StatusOr<Vocabulary::Impl> ReadTagger(Ref state, std::optional<Ref> config) {
    Vocabulary::Impl vocabulary{.stanza_lookup = true};
    const std::optional<Ref> characters = pickle_.Find(state, "char");
    const std::optional<Ref> tags = pickle_.Find(state, "tag");
    if (!characters || !tags) {
      return InvalidArgument("\"vocab\" lacks \"char\" or \"tag\", so this is not an NER model");
    }
    TEXTMILL_RETURN_IF_ERROR(ReadCharacters(*characters, "vocab/char", vocabulary));
    TEXTMILL_RETURN_IF_ERROR(ReadTags(*tags, vocabulary));
    if (const std::optional<Ref> words = pickle_.Find(state, "word")) {
      TEXTMILL_ASSIGN_OR_RETURN(vocabulary.words, ReadWords(*words, "vocab/word"));
    }
    if (const std::optional<Ref> delta = pickle_.Find(state, "delta")) {
      TEXTMILL_ASSIGN_OR_RETURN(vocabulary.delta, ReadWords(*delta, "vocab/delta"));
      vocabulary.lowercase = vocabulary.delta->lower;
    }
    if (config) {
      vocabulary.lowercase = Flag(*config, "lowercase").value_or(vocabulary.lowercase);
      vocabulary.char_lowercase |= Flag(*config, "char_lowercase").value_or(false);
    }
    return vocabulary;
  }

  std::optional<bool> Flag(Ref dict, std::string_view key) const {
    const std::optional<Ref> value = pickle_.Find(dict, key);
    if (!value || pickle_.KindOf(*value) != Pickle::kBool) return std::nullopt;
    return pickle_.Number(*value) != 0;
  }

  absl::Status ForEachUnit(std::optional<Ref> list, std::string_view path,
                           absl::FunctionRef<absl::Status(size_t, std::string_view)> take) {
    const auto refusal = [&] { return InvalidArgument(path, " must be a list of strings"); };
    if (!list || pickle_.KindOf(*list) != Pickle::kList) return refusal();
    size_t index = 0;
    for (const Ref item : pickle_.Items(*list)) {
      if (pickle_.KindOf(item) != Pickle::kString) return refusal();
      const std::string_view unit = pickle_.Text(item);
      if (unit.size() >= budget_) {
        return InvalidArgument(path,
                               ": its references expand to over four times the pickle's size");
      }
      budget_ -= unit.size() + 1;
      // The older container has no checksum. Python may pickle a lone surrogate, led by 0xED.
      if (!IsValidUtf8(unit) && unit[FirstInvalidUtf8(unit)] != '\xED') {
        return absl::DataLossError(Concat(path, ": entry ", index, " is not valid UTF-8"));
      }
      if (const absl::Status status = take(index++, unit); !status.ok()) return At(path, status);
    }
    return absl::OkStatus();
  }

  absl::Status ReadUnits(std::optional<Ref> list, std::string_view path, UnitTable& table) {
    return ForEachUnit(list, Concat(path, "/_id2unit"), [&](size_t id, std::string_view unit) {
      return table.AppendStored(id, unit);
    });
  }

  absl::Status ReadCharacters(Ref state, std::string_view path, Vocabulary::Impl& vocabulary) {
    auto table = std::make_shared<UnitTable>();
    vocabulary.characters = table;
    vocabulary.char_lowercase = Flag(state, "lower").value_or(false);
    return ReadUnits(pickle_.Find(state, "_id2unit"), path, *table);
  }

  absl::StatusOr<std::shared_ptr<const WordTable>> ReadWords(Ref state, std::string_view path) {
    auto table = std::make_shared<WordTable>();
    table->lower = Flag(state, "lower").value_or(false);
    TEXTMILL_RETURN_IF_ERROR(ReadUnits(pickle_.Find(state, "_id2unit"), path, table->units));
    if (const std::optional<Ref> ignore = pickle_.Find(state, "ignore")) {
      TEXTMILL_RETURN_IF_ERROR(ForEachUnit(ignore, Concat(path, "/ignore"), [&](size_t, auto word) {
        table->ignore.Add(word);
        return absl::OkStatus();
      }));
    }
    return table;
  }

  // A list for each layer, by its number. Older models have the one list alone.
  absl::Status ReadTags(Ref state, Vocabulary::Impl& vocabulary) {
    const std::optional<Ref> units = pickle_.Find(state, "_id2unit");
    std::vector<std::optional<Ref>> layers = {units};
    if (units && pickle_.KindOf(*units) == Pickle::kDict) {
      const std::span<const Ref> items = pickle_.Items(*units);
      layers.assign(std::min<size_t>(items.size() / 2, kMostLayers), std::nullopt);
      for (size_t at = 0; at < items.size(); at += 2) {
        const auto layer = static_cast<uint64_t>(pickle_.Number(items[at]));
        if (pickle_.KindOf(items[at]) != Pickle::kInteger || layer >= layers.size()) {
          return InvalidArgument("vocab/tag must number its layers from 0, and have at most ",
                                 kMostLayers);
        }
        layers[layer] = items[at + 1];
      }
    }
    for (const std::optional<Ref> layer : layers) {
      auto table = std::make_shared<UnitTable>();
      TEXTMILL_RETURN_IF_ERROR(ReadUnits(layer, "vocab/tag", *table));
      vocabulary.tags.push_back(std::move(table));
    }
    return absl::OkStatus();
  }

  const Pickle& pickle_;
  uint64_t budget_;
};

}  // namespace

absl::StatusOr<Vocabulary::Impl> ReadStanzaVocabulary(const StoredBytes& stored) {
  TEXTMILL_ASSIGN_OR_RETURN(const Pickle pickle, ReadTorchObject(stored));
  return StateReader(pickle).Read();
}

}  // namespace textmill::charlm
