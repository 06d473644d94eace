// Opens a vocabulary of any kind.
#include "charlm/torch_file.h"
#include "charlm/vocabulary_data.h"
#include "core/status.h"
#include "unicode/utf8_codec.h"

namespace textmill::charlm {
namespace {

constexpr uint64_t kLargestVocabularyJson = uint64_t{1} << 30;

// A line of vectors may start with a brace too, but a number follows that.
bool StartsAsJsonObject(std::string_view head) {
  head = WithoutByteOrderMark(head);
  constexpr std::string_view kSpace = " \t\r\n";
  head.remove_prefix(std::min(head.find_first_not_of(kSpace), head.size()));
  if (!head.starts_with('{')) return false;
  const size_t next = head.find_first_not_of(kSpace, 1);
  return next == std::string_view::npos || head[next] == '"' || head[next] == '}';
}

absl::StatusOr<Vocabulary::Impl> ReadAnyVocabulary(std::unique_ptr<StoredBytes> stored,
                                                   const VocabularyOptions& options) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  TEXTMILL_RETURN_IF_ERROR(stored->MakeSeekable());
  ByteCursor start(*stored);
  const uint64_t size = start.left();
  TEXTMILL_ASSIGN_OR_RETURN(const std::string_view head, start.Take(std::min<uint64_t>(size, 64)));
  const bool torch = StartsAsTorchFile(head);
  if (!torch && !StartsAsJsonObject(head)) return ReadTextVectors(std::move(stored), options);

  absl::StatusOr<Vocabulary::Impl> vocabulary;
  if (options.max_vocab) {
    vocabulary = InvalidArgument("max_vocab is for text vectors");
  } else if (torch) {
    vocabulary = ReadStanzaVocabulary(*stored);
  } else if (size > kLargestVocabularyJson) {
    vocabulary =
        InvalidArgument("the JSON is over the limit of ", kLargestVocabularyJson, " bytes");
  } else {
    ByteCursor whole(*stored);
    TEXTMILL_ASSIGN_OR_RETURN(const std::string_view json, whole.Take(size));
    vocabulary = ReadVocabularyJson(json);
  }
  TEXTMILL_RETURN_IF_ERROR(At(stored->name(), vocabulary.status()));
  return vocabulary;
}

absl::StatusOr<Vocabulary> OpenVocabulary(std::unique_ptr<StoredBytes> stored,
                                          const VocabularyOptions& options) {
  TEXTMILL_ASSIGN_OR_RETURN(Vocabulary::Impl tables, ReadAnyVocabulary(std::move(stored), options));
  return Vocabulary(std::make_shared<const Vocabulary::Impl>(std::move(tables)));
}

}  // namespace

absl::StatusOr<Vocabulary> Vocabulary::Load(const std::string& path,
                                            const VocabularyOptions& options) {
  TEXTMILL_ASSIGN_OR_RETURN(File file, File::OpenToRead(path));
  return OpenVocabulary(std::make_unique<StoredBytes>(std::move(file)), options);
}

absl::StatusOr<Vocabulary> Vocabulary::FromBytes(std::string bytes,
                                                 const VocabularyOptions& options) {
  auto content = std::make_shared<const std::string>(std::move(bytes));
  return OpenVocabulary(std::make_unique<StoredBytes>(std::move(content), "vocabulary"), options);
}

Strings Vocabulary::characters() const {
  return impl_->characters ? impl_->characters->Units() : Strings();
}
Strings Vocabulary::words() const { return impl_->words ? impl_->words->units.Units() : Strings(); }
Strings Vocabulary::delta() const { return impl_->delta ? impl_->delta->units.Units() : Strings(); }
Strings Vocabulary::tags(size_t layer) const {
  return layer < impl_->tags.size() ? impl_->tags[layer]->Units() : Strings();
}

}  // namespace textmill::charlm
