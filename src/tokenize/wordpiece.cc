#include <algorithm>
#include <bit>
#include <utility>

#include "tokenize/model.h"
#include "tokenize/piece_trie.h"

namespace textmill::tokenize {
namespace {

class WordPiece final : public Model {
 public:
  WordPiece(const Vocabulary& vocabulary, int32_t unk_id, std::string_view prefix,
            size_t longest_word)
      : trie_(vocabulary.entries()),
        continuations_(trie_.NodeOf(prefix)),
        unk_id_(unk_id),
        longest_word_(longest_word) {}

  void Encode(ModelScratch& scratch) const override {
    const std::span<Word> words = scratch.words;
    scratch.Prepare(scratch.text.size(), sizeof(Piece));
    Piece* const pieces = reinterpret_cast<Piece*>(scratch.Take<uint64_t>(scratch.text.size()));
    size_t most_tokens = 0;
    for (size_t first = 0; first < words.size(); first += kWordsAtOnce) {
      most_tokens += FindPieces(words.subspan(first, std::min(kWordsAtOnce, words.size() - first)),
                                scratch, pieces);
    }
    Buffer<Token>& tokens = scratch.tokens;
    tokens.reserve(tokens.size() + most_tokens);
    Token* out = tokens.end();
    for (Word& word : words) {
      out = WriteTokens(pieces + word.begin, word.end - word.begin, out);
      word.tokens_end = out - tokens.data();
    }
    tokens.resize(out - tokens.data());
  }

 private:
  static constexpr size_t kWordsAtOnce = 64;

  using Piece = PieceTrie::Prefix;  // Kept at the offset where it starts.

  bool IsTooLong(std::string_view word) const {
    return word.size() > longest_word_ &&
           word.size() - std::ranges::count_if(word, IsContinuationByte) > longest_word_;
  }

  // The first pieces of all the words, then the second ones, and so on. Returns the most
  // tokens that they can make.
  size_t FindPieces(std::span<const Word> words, const ModelScratch& scratch, Piece* pieces) const {
    const char* const text = scratch.text.data();
    PieceTrie::Walk walks[kWordsAtOnce];
    size_t count = 0;
    for (const Word& word : words) {
      pieces[word.begin].id = PieceTrie::kNoPiece;
      if (IsTooLong(scratch.TextOf(word))) continue;
      trie_.Start(text + word.begin, text + word.end, walks[count++]);
    }
    size_t most_tokens = words.size();
    while (count != 0) {
      WalkInStep(trie_, {walks, count});
      uint64_t unfinished = 0;
      for (size_t i = 0; i < count; ++i) {
        PieceTrie::Walk& walk = walks[i];
        pieces[walk.begin - text] = walk.longest;
        walk.begin += walk.longest.length;
        unfinished |= static_cast<uint64_t>((walk.longest.length != 0) & (walk.begin != walk.end))
                      << i;
      }
      for (count = 0; unfinished != 0; unfinished &= unfinished - 1) {
        const PieceTrie::Walk& walk = walks[std::countr_zero(unfinished)];
        trie_.Start(walk.begin, walk.end, walks[count++], continuations_);
      }
      most_tokens += count;
    }
    return most_tokens;
  }

  static void WalkInStep(const PieceTrie& trie, std::span<PieceTrie::Walk> walks) {
    // Bits, since a list's stores would wait for the trie, and the next loads for those.
    for (uint64_t going = ~uint64_t{0} >> (64 - walks.size()); going != 0;) {
      for (uint64_t left = std::exchange(going, 0); left != 0; left &= left - 1) {
        going |= left & -left & -uint64_t{trie.Advance(walks[std::countr_zero(left)])};
      }
    }
  }

  // Returns the end of the word's tokens.
  Token* WriteTokens(const Piece* pieces, uint32_t size, Token* const first) const {
    Token* out = first;
    for (uint32_t offset = 0; offset < size; offset += pieces[offset].length) {
      if (pieces[offset].id == PieceTrie::kNoPiece) {
        *first = {unk_id_, {0, size}};
        return first + 1;
      }
      *out++ = {pieces[offset].id, {offset, offset + pieces[offset].length}};
    }
    return out;
  }

  PieceTrie trie_;
  uint32_t continuations_;  // The node of their prefix.
  int32_t unk_id_;
  size_t longest_word_;  // In characters.
};

}  // namespace

ModelPtr WordPieceModel(const Vocabulary& vocabulary, int32_t unk_id, std::string_view prefix,
                        size_t longest_word) {
  return std::make_unique<WordPiece>(vocabulary, unk_id, prefix, longest_word);
}

}  // namespace textmill::tokenize
