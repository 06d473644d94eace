#include <algorithm>

#include "tokenize/model.h"
#include "tokenize/piece_trie.h"

namespace textmill::tokenize {
namespace {

PieceTrie ContinuationsOf(const Vocabulary& vocabulary, std::string_view prefix) {
  std::vector<PieceTrie::Entry> entries;
  entries.reserve(vocabulary.entries().size());
  for (const auto& [text, id] : vocabulary.entries()) {
    if (text.starts_with(prefix)) entries.push_back({text.substr(prefix.size()), id});
  }
  return PieceTrie(entries);
}

class WordPiece final : public Model {
 public:
  WordPiece(const Vocabulary& vocabulary, int32_t unk_id, std::string_view prefix,
            size_t longest_word)
      : starts_(vocabulary.entries()),
        continuations_(ContinuationsOf(vocabulary, prefix)),
        unk_id_(unk_id),
        longest_word_(longest_word) {}

  void Encode(std::string_view word, ModelScratch& scratch) const override {
    const size_t before = scratch.tokens.size();
    if (!IsTooLong(word) && Cover(word, scratch.tokens)) return;
    scratch.tokens.resize(before);
    scratch.tokens.push_back({unk_id_, {0, static_cast<uint32_t>(word.size())}});
  }

 private:
  bool IsTooLong(std::string_view word) const {
    return word.size() > longest_word_ &&
           word.size() - std::ranges::count_if(word, IsContinuationByte) > longest_word_;
  }

  bool Cover(std::string_view word, Buffer<Token>& tokens) const {
    const PieceTrie* trie = &starts_;
    for (uint32_t offset = 0; offset < word.size(); trie = &continuations_) {
      const PieceTrie::Prefix piece = trie->Longest(word.substr(offset));
      if (piece.length == 0) return false;
      tokens.push_back({piece.id, {offset, static_cast<uint32_t>(offset + piece.length)}});
      offset += piece.length;
    }
    return true;
  }

  PieceTrie starts_;
  PieceTrie continuations_;
  int32_t unk_id_;
  size_t longest_word_;  // In characters.
};

}  // namespace

ModelPtr WordPieceModel(const Vocabulary& vocabulary, int32_t unk_id, std::string_view prefix,
                        size_t longest_word) {
  return std::make_unique<WordPiece>(vocabulary, unk_id, prefix, longest_word);
}

}  // namespace textmill::tokenize
