// What a Vocabulary holds, and how it is made.
#ifndef TEXTMILL_SRC_CHARLM_VOCABULARY_DATA_H_
#define TEXTMILL_SRC_CHARLM_VOCABULARY_DATA_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "charlm/corpus_data.h"
#include "dataset/byte_stream.h"
#include "textmill/charlm_tags.h"
#include "textmill/charlm_vocabulary.h"

namespace textmill::charlm {

inline constexpr std::string_view kReservedUnits[kReservedIds] = {"<PAD>", "<UNK>", "<EMPTY>",
                                                                  "<ROOT>"};
inline constexpr std::string_view kNoBreakSpace = "\u00A0";

// Units by id, and ids by unit. It starts with the reserved ones.
class UnitTable {
 public:
  UnitTable() {
    for (const std::string_view unit : kReservedUnits) Append(unit);
  }

  int32_t size() const { return static_cast<int32_t>(unit_of_id_.size()); }
  std::string_view operator[](int32_t id) const { return units_[unit_of_id_[id]]; }

  // Of a unit that is listed twice, the last id.
  std::optional<int32_t> Find(std::string_view unit) const {
    const std::optional<uint32_t> number = units_.Find(unit);
    if (!number || id_of_unit_[*number] == kUnlisted) return std::nullopt;
    return id_of_unit_[*number];
  }

  void Reserve(size_t count) { units_.Reserve(count + kReservedIds); }
  void Append(std::string_view unit) { List(Hold(unit)); }
  // Append() in two steps, for units that are counted first. They are numbered as they come, after
  // the reserved ones, and Find() knows only those that are listed.
  uint32_t Hold(std::string_view unit);
  void List(uint32_t number);
  std::string_view Held(uint32_t number) const { return units_[number]; }

  // Takes the unit at `id` of a stored list, whose first four must be the reserved ones.
  absl::Status AppendStored(size_t id, std::string_view unit);

  Strings Units(int32_t first_id = 0) const;

 private:
  static constexpr int32_t kUnlisted = -1;

  StringTable units_;
  Buffer<uint32_t> unit_of_id_;
  Buffer<int32_t> id_of_unit_;
};

struct WordTable {
  UnitTable units;
  bool lower = false;
  StringTable ignore;  // Words that get kEmptyId.
};

// Tables are shared with the vocabularies that they were taken from.
struct Vocabulary::Impl {
  std::shared_ptr<const UnitTable> characters;
  std::shared_ptr<const WordTable> words;
  std::shared_ptr<const WordTable> delta;
  std::vector<std::shared_ptr<const UnitTable>> tags;
  std::optional<Scheme> scheme;
  bool lowercase = true;
  bool char_lowercase = false;
  bool stanza_lookup = false;

  // The character that stands for `c` in the table, or nothing if none can.
  std::optional<char32_t> Fold(char32_t c) const;
  int32_t CharacterId(char32_t c) const;
  std::optional<int32_t> FindInPretrain(std::string_view word, std::string& scratch) const;
  // For a word that is in lower case already, if `lowercase` asks for that.
  int32_t PretrainId(std::string_view word, std::string& scratch) const;
  int32_t DeltaId(std::string_view word, std::string& scratch) const;
};

// Unicode's full lower case. It lies in `scratch`, which `text` must not.
std::string_view Lowercase(std::string_view text, std::string& scratch);

// `text` with `with` for each `what`.
void AppendReplacing(std::string_view text, std::string_view what, std::string_view with,
                     std::string& out);

struct BuildSettings {
  bool boundary_chars;
  bool known_only;
};

// Adds the tables that `vocabulary` lacks, from the `kept` sentences of `corpus`.
void BuildVocabulary(const Corpus::Impl& corpus, std::span<const uint32_t> kept,
                     const BuildSettings& settings, Vocabulary::Impl& vocabulary);

// The readers of each kind of file. `stored` can be read at any offset.
absl::StatusOr<Vocabulary::Impl> ReadVocabularyJson(std::string_view json);
absl::StatusOr<Vocabulary::Impl> ReadStanzaVocabulary(const StoredBytes& stored);
absl::StatusOr<Vocabulary::Impl> ReadTextVectors(std::unique_ptr<StoredBytes> stored,
                                                 const VocabularyOptions& options);

}  // namespace textmill::charlm

#endif  // TEXTMILL_SRC_CHARLM_VOCABULARY_DATA_H_
