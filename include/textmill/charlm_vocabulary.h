#ifndef TEXTMILL_CHARLM_VOCABULARY_H_
#define TEXTMILL_CHARLM_VOCABULARY_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "textmill/export.h"
#include "textmill/options.h"

namespace textmill::charlm {

// Every table starts with these.
enum ReservedId : int32_t { kPadId, kUnknownId, kEmptyId, kRootId, kReservedIds };

struct VocabularyOptions {
  std::optional<int64_t> max_vocab;

  void Describe(OptionSet& set) {
    set.AddRange("max_vocab", &max_vocab, kReservedIds + 1, INT32_MAX,
                 "The most ids to take from text vectors, the four reserved ones included.");
  }
};

// The tables of a tagger: its characters, a pretrain's words, its own "delta" words and each
// layer's tags. Any may be absent. A Batcher builds one. Immutable and cheap to copy.
class TEXTMILL_API Vocabulary {
 public:
  // What Save() wrote, a charlm, pretrain or NER .pt file of Stanza's, or text vectors. A .pt file
  // is read as data: nothing in it is executed, and one that names anything unexpected is refused.
  static absl::StatusOr<Vocabulary> Load(const std::string& path,
                                         const VocabularyOptions& options = {});
  static absl::StatusOr<Vocabulary> FromBytes(std::string bytes,
                                              const VocabularyOptions& options = {});

  // Each table's entries in the order of their ids, and how they are looked up.
  std::string ToJson() const;
  // Writes ToJson() whole or not at all. AlreadyExists if `path` holds another kind of file.
  absl::Status Save(const std::string& path) const;

  // In the order of their ids. Empty if there is no such table.
  Strings characters() const;
  Strings words() const;
  Strings delta() const;
  Strings tags(size_t layer = 0) const;

  // For textmill's own use.
  struct Impl;
  explicit Vocabulary(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
  const Impl& impl() const { return *impl_; }

 private:
  std::shared_ptr<const Impl> impl_;
};

}  // namespace textmill::charlm

#endif  // TEXTMILL_CHARLM_VOCABULARY_H_
