#include "tokenize/piece_trie.h"

#include <random>
#include <string>

#include "support/testing.h"
#include "tokenize/vocabulary.h"

namespace textmill::tokenize {
namespace {

// Over few letters, many are equal or start alike.
std::vector<std::string> RandomPieces(std::mt19937& random, size_t count, size_t letters) {
  std::vector<std::string> pieces(count);
  for (std::string& piece : pieces) {
    for (size_t left = random() % (random() % 8 == 0 ? 24 : 5); left > 0; --left) {
      const char32_t letter = random() % letters;
      AppendUtf8(letter < 3 ? letter : 0xE000 + letter * 97, piece);
    }
  }
  return pieces;
}

TEST(PieceTrieTest, FindsWhatASearchOfAllPiecesFinds) {
  std::mt19937 random(1);
  for (const size_t letters : {1, 2, 5, 40, 3000}) {
    for (const size_t count : {0, 1, 2, 30, 600}) {
      const std::vector<std::string> pieces = RandomPieces(random, count, letters);
      std::vector<PieceTrie::Entry> entries;
      entries.reserve(count);
      for (const std::string& piece : pieces) {
        entries.push_back({piece, static_cast<int32_t>(entries.size())});
      }
      const PieceTrie trie(entries);
      const Vocabulary vocabulary = Must(Vocabulary::Of(entries));
      for (std::string text : RandomPieces(random, 300, letters)) {
        if (count != 0 && random() % 2 == 0) text.insert(0, pieces[random() % count]);
        PieceTrie::Prefix longest;
        std::optional<int32_t> equal;
        for (const auto& [piece, id] : entries) {
          if (piece == text) equal = id;
          if (piece.empty() || !text.starts_with(piece) || piece.size() < longest.length) continue;
          longest = {static_cast<uint32_t>(piece.size()), id};
        }
        ASSERT_EQ(trie.Longest(text).length, longest.length);
        ASSERT_EQ(trie.Longest(text).id, longest.id);
        ASSERT_EQ(vocabulary.Find(text), equal);
      }
    }
  }
}

}  // namespace
}  // namespace textmill::tokenize
