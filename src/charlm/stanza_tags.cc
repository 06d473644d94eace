// Stanza's conversion of tags, faults included: its models were trained on the result.
#include <algorithm>

#include "charlm/tag_layer.h"
#include "core/status.h"

namespace textmill::charlm {
namespace {

bool HasPrefixIn(std::string_view letters, std::string_view tag) {
  return tag.size() > 2 && letters.contains(tag[0]) && (tag[1] == '-' || tag[1] == '_');
}

}  // namespace

void AddLayerAsStanza(const Corpus::Impl& source, std::span<const uint32_t> tags, bool to_bioes,
                      Corpus::Impl& corpus) {
  const StringTable& names = source.tag_names;
  const auto all = [&](auto test) {
    return std::ranges::all_of(
        tags, [&](uint32_t tag) { return tag <= kOutsideTag || test(names[tag]); });
  };
  const bool bio = to_bioes && all([](auto tag) { return HasPrefixIn("BI", tag); });
  const bool basic = to_bioes && !bio && all([](auto tag) { return !HasPrefixIn("BISE", tag); });

  const Sentences& text = *source.sentences;
  Buffer<uint32_t>& out = corpus.layers.emplace_back(tags.size());
  std::string name;
  for (size_t sentence = 0; sentence < text.size(); ++sentence) {
    const auto continues = [&](uint32_t token) {
      if (token == text.splits[sentence] || token == text.splits[sentence + 1]) return false;
      const uint32_t before = tags[token - 1];
      const std::string_view tag = names[tags[token]];
      if (basic) return before == tags[token];
      return tag[0] == 'I' && before != kOutsideTag && names[before].substr(1) == tag.substr(1);
    };
    for (uint32_t token = text.splits[sentence]; token < text.splits[sentence + 1]; ++token) {
      out[token] = tags[token];
      if (tags[token] <= kOutsideTag) continue;
      const std::string_view tag = names[tags[token]];
      if (bio || basic) {
        name = {"SEBI"[continues(token) + 2 * continues(token + 1)], '-'};
        name += basic ? tag : tag.substr(2);
      } else {
        name = tag;
        if (tag[0] == 'I' && !continues(token)) name[0] = 'B';
      }
      out[token] = corpus.AddTag(name);
    }
  }
}

}  // namespace textmill::charlm
