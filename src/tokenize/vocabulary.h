#ifndef TEXTMILL_SRC_TOKENIZE_VOCABULARY_H_
#define TEXTMILL_SRC_TOKENIZE_VOCABULARY_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tokenize/piece_trie.h"

namespace textmill::tokenize {

inline constexpr int64_t kMostIds = int64_t{1} << 22;
// A match may be tried at each byte of a text, and walk this far before it fails.
inline constexpr size_t kLongestToken = 4096;

absl::Status TooLong(std::string_view token);

// Tokens by id, and ids by token.
class Vocabulary {
 public:
  using Entry = PieceTrie::Entry;

  // Copies the texts. Of two entries with one text, Find() gives the last.
  static absl::StatusOr<Vocabulary> Of(std::vector<Entry> entries);

  // The highest id plus one.
  size_t size() const { return by_id_.size(); }
  std::span<const Entry> entries() const { return entries_; }

  std::optional<int32_t> Find(std::string_view text) const {
    const int32_t id = IdOf(text);
    return id == PieceTrie::kNoPiece ? std::nullopt : std::optional(id);
  }

  std::optional<std::string_view> TextOf(int64_t id) const {
    if (static_cast<uint64_t>(id) >= size() || by_id_[id] == 0) return std::nullopt;
    return entries_[by_id_[id] - 1].text;
  }

  // The ids of <0x00> to <0xFF>, or PieceTrie::kNoPiece.
  std::array<int32_t, 256> ByteIds() const;

 private:
  int32_t IdOf(std::string_view text) const;
  size_t SlotOf(std::string_view text, uint64_t hash) const;
  // The bits of a slot that hold some of the hash, so that few texts need comparing.
  uint32_t TagMask() const { return ~static_cast<uint32_t>(slots_.size() - 1); }

  Buffer<char> texts_;
  std::vector<Entry> entries_;
  std::vector<uint32_t> by_id_;  // Both hold an index of entries_ plus one.
  std::vector<uint32_t> slots_;
};

// The byte that a token such as <0x0A> stands for.
std::optional<char> ByteOfToken(std::string_view token);

// Byte-level vocabularies spell each byte as a printable character.
char32_t CharacterOfByte(uint8_t byte);
// Nothing if `token` has a character that spells no byte.
std::optional<std::string> BytesOfCharacters(std::string_view token);

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_VOCABULARY_H_
