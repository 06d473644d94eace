#include "tokenize/vocabulary.h"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdio>
#include <utility>

#include "core/status.h"

namespace textmill::tokenize {
namespace {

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

absl::StatusOr<Vocabulary> Vocabulary::Of(std::vector<Entry> entries) {
  size_t bytes = 1;
  int64_t size = 0;
  for (const auto& [text, id] : entries) {
    if (id < 0 || id >= kMostIds) {
      return InvalidArgument("the id of ", Quote(text), " is not from 0 to ", kMostIds - 1);
    }
    bytes += text.size();
    size = std::max<int64_t>(size, id + 1);
  }
  Vocabulary vocabulary;
  vocabulary.entries_ = std::move(entries);
  vocabulary.texts_.reserve(bytes);
  vocabulary.by_id_.resize(size);
  vocabulary.slots_.resize(std::bit_ceil(vocabulary.entries_.size() * 3 + 1));
  uint32_t number = 0;
  for (auto& [text, id] : vocabulary.entries_) {
    vocabulary.texts_.append(text);
    text = {vocabulary.texts_.end() - text.size(), text.size()};
    vocabulary.slots_[vocabulary.SlotOf(text)] = vocabulary.by_id_[id] = ++number;
  }
  return vocabulary;
}

size_t Vocabulary::SlotOf(std::string_view text) const {
  for (size_t slot = XXH3_64bits(text.data(), text.size());; ++slot) {
    slot &= slots_.size() - 1;
    if (slots_[slot] == 0 || entries_[slots_[slot] - 1].text == text) return slot;
  }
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
