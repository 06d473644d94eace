#include "tokenize/vocabulary.h"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <utility>

#include "core/status.h"

namespace textmill::tokenize {
namespace {

// Most tokens have at most 16 bytes, which two words cover with no loop.
struct Ends {
  explicit Ends(std::string_view text) {
    const auto at = [&](size_t offset) -> uint64_t {
      uint32_t word = 0;
      std::memcpy(&word, &text[offset], sizeof(word));
      return word;
    };
    if (const size_t size = text.size(); size >= 4) {
      const size_t inner = size >= 8 ? 4 : 0;
      head = at(0) | at(inner) << 32;
      tail = at(size - 4) | at(size - 4 - inner) << 32;
    } else if (size != 0) {
      head = static_cast<uint8_t>(text[0]) | static_cast<uint8_t>(text[size / 2]) << 8;
      tail = static_cast<uint8_t>(text[size - 1]);
    }
  }
  bool operator==(const Ends&) const = default;

  static constexpr size_t kMostBytes = 16;
  uint64_t head = 0;
  uint64_t tail = 0;
};

inline uint64_t HashOfToken(std::string_view text) {
  if (text.size() > Ends::kMostBytes) return XXH3_64bits(text.data(), text.size());
  const Ends ends(text);
  const uint64_t head = (ends.head + text.size()) * 0x9E3779B97F4A7C15;
  const uint64_t both = (head ^ head >> 32 ^ ends.tail) * 0xBF58476D1CE4E5B9;
  return (both ^ both >> 29) * 0x94D049BB133111EB;
}

inline bool SameToken(std::string_view a, std::string_view b) {
  return b.size() > Ends::kMostBytes ? a == b : a.size() == b.size() && Ends(a) == Ends(b);
}

constexpr bool SpellsItself(int byte) {
  return (byte > 0x20 && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
}

struct ByteSpelling {
  std::array<char32_t, 256> character{};
  std::array<int16_t, 324> byte{};
};

constexpr ByteSpelling kByteSpelling = [] {
  ByteSpelling spelling;
  spelling.byte.fill(-1);
  char32_t spare = 256;
  for (int16_t byte = 0; byte < 256; ++byte) {
    spelling.character[byte] = SpellsItself(byte) ? byte : spare++;
    spelling.byte[spelling.character[byte]] = byte;
  }
  return spelling;
}();

}  // namespace

absl::Status TooLong(std::string_view token) {
  return InvalidArgument("the token ", Quote(token), " is longer than the limit of ", kLongestToken,
                         " bytes");
}

absl::StatusOr<Vocabulary> Vocabulary::Of(std::vector<Entry> entries) {
  size_t bytes = 1;
  int64_t size = 0;
  for (const auto& [text, id] : entries) {
    if (id < 0 || id >= kMostIds) {
      return InvalidArgument("the id of ", Quote(text), " is not from 0 to ", kMostIds - 1);
    }
    if (text.size() > kLongestToken) return TooLong(text);
    bytes += text.size();
    size = std::max<int64_t>(size, id + 1);
  }
  Vocabulary vocabulary;
  vocabulary.entries_ = std::move(entries);
  vocabulary.texts_.reserve(bytes);
  vocabulary.by_id_.resize(size);
  vocabulary.slots_.resize(std::bit_ceil(vocabulary.entries_.size() * 2 + 1));
  uint32_t number = 0;
  for (auto& [text, id] : vocabulary.entries_) {
    const uint64_t hash = HashOfToken(text);
    vocabulary.by_id_[id] = ++number;
    vocabulary.slots_[vocabulary.SlotOf(text, hash)] = (hash & vocabulary.TagMask()) | number;
    vocabulary.texts_.append(text);
    text = {vocabulary.texts_.end() - text.size(), text.size()};
  }
  return vocabulary;
}

[[gnu::always_inline]] inline size_t Vocabulary::SlotOf(std::string_view text,
                                                        uint64_t hash) const {
  for (size_t slot = hash >> 32;; ++slot) {
    slot &= slots_.size() - 1;
    if (slots_[slot] == 0) return slot;
    const uint32_t number = slots_[slot] ^ (hash & TagMask());
    if (number < slots_.size() && SameToken(entries_[number - 1].text, text)) return slot;
  }
}

int32_t Vocabulary::IdOf(std::string_view text) const {
  const uint32_t number = slots_[SlotOf(text, HashOfToken(text))] & ~TagMask();
  return number == 0 ? PieceTrie::kNoPiece : entries_[number - 1].id;
}

std::array<int32_t, 256> Vocabulary::ByteIds() const {
  std::array<int32_t, 256> ids{};
  for (unsigned byte = 0; byte < 256; ++byte) {
    char token[8];
    std::snprintf(token, sizeof(token), "<0x%02X>", byte);
    ids[byte] = Find(token).value_or(PieceTrie::kNoPiece);
  }
  return ids;
}

std::optional<char> ByteOfToken(std::string_view token) {
  uint8_t byte = 0;
  if (token.size() != 6 || !token.starts_with("<0x") || !token.ends_with('>') ||
      std::from_chars(&token[3], &token[5], byte, 16).ptr != &token[5]) {
    return std::nullopt;
  }
  return static_cast<char>(byte);
}

char32_t CharacterOfByte(uint8_t byte) { return kByteSpelling.character[byte]; }

std::optional<std::string> BytesOfCharacters(std::string_view token) {
  std::string bytes;
  for (const char* cursor = token.data(); cursor < token.data() + token.size();) {
    const char32_t c = DecodeUtf8(cursor);
    if (c >= kByteSpelling.byte.size() || kByteSpelling.byte[c] < 0) return std::nullopt;
    bytes += static_cast<char>(kByteSpelling.byte[c]);
  }
  return bytes;
}

}  // namespace textmill::tokenize
