#include "tokenize/added_tokens.h"

#include <algorithm>
#include <utility>

#include "tokenize/characters.h"

namespace textmill::tokenize {
namespace {

bool TouchesWord(std::string_view text, size_t begin, size_t end) {
  const char* after = text.data() + end;
  return (begin > 0 && (TraitsOf(LastCharacter(text.substr(0, begin))) & kWordCharacter)) ||
         (end < text.size() && (NextTraits(after) & kWordCharacter));
}

}  // namespace

AddedTokenFinder::AddedTokenFinder(std::vector<AddedToken> tokens) : tokens_(std::move(tokens)) {
  std::erase_if(tokens_, [](const AddedToken& token) { return token.content.empty(); });
  std::vector<PieceTrie::Entry> entries;
  for (const AddedToken& token : tokens_) {
    entries.push_back({token.content, static_cast<int32_t>(entries.size())});
    one_first_byte_ &= token.content[0] == tokens_[0].content[0];
    first_bytes_.Add(token.content[0]);
    if (token.content.size() > 1) {
      second_bytes_.Add(token.content[1]);
    } else {
      second_bytes_ = ByteSet::Everything();
    }
  }
  // Of two with the same normalized content, the first counts.
  std::ranges::reverse(entries);
  trie_ = PieceTrie(entries);
}

size_t AddedTokenFinder::NextCandidate(std::string_view text, size_t from) const {
  // Most texts lack the first byte, and the search for one byte is quicker.
  if (one_first_byte_) from = std::min(text.find(tokens_[0].content[0], from), text.size());
  if (from == text.size()) return from;
  return from + FindBytePair(text.substr(from), first_bytes_, second_bytes_);
}

void AddedTokenFinder::Split(std::string_view text, bool skip_special, Visit visit) const {
  size_t visited = 0;
  for (size_t at = 0; !empty() && (at = NextCandidate(text, at)) < text.size();) {
    const PieceTrie::Prefix match =
        IsContinuationByte(text[at]) ? PieceTrie::Prefix() : trie_.Longest(text.substr(at));
    size_t begin = at;
    at += std::max<size_t>(match.length, 1);
    if (match.length == 0) continue;
    const AddedToken& token = tokens_[match.id];
    if ((skip_special && token.special) || (token.single_word && TouchesWord(text, begin, at))) {
      continue;
    }
    if (token.lstrip && visited < begin) {
      begin -= TrailingSpace(text.substr(visited, begin - visited));
    }
    if (visited < begin) visit(visited, begin, kPlainText);
    // What an earlier token stripped need not be scanned again.
    visited = token.rstrip ? std::max(visited, at) : at;
    if (token.rstrip) visited += LeadingSpace(text.substr(visited));
    visit(begin, visited, token.id);
  }
  if (visited < text.size()) visit(visited, text.size(), kPlainText);
}

}  // namespace textmill::tokenize
