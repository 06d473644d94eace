#ifndef TEXTMILL_SRC_CHARLM_CORPUS_BUILDER_H_
#define TEXTMILL_SRC_CHARLM_CORPUS_BUILDER_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "charlm/corpus_data.h"

namespace textmill::charlm {

// Makes a corpus token by token. Texts must be UTF-8. The caller adds the place to an error.
class CorpusBuilder {
 public:
  CorpusBuilder();

  void BeginFile(std::string name, CorpusFormat format);
  // Spares the copies and fresh pages of growing. Room that is never used costs no memory.
  void ExpectTokens(size_t count);
  // The next token starts a document.
  void BeginDocument() { document_begins_ = true; }

  // `line` is 0 for a token that is not from a file.
  absl::Status AddToken(std::string_view word, std::span<const std::string_view> tags,
                        int64_t line);
  // For a token with no word.
  absl::Status AddTags(std::span<const std::string_view> tags);
  // Adds an untagged sentence.
  absl::Status AddText(std::string_view text, const WordOptions& options, int64_t line);

  void EndSentence() { text_->splits.push_back(tokens_); }
  void EndSentenceIfAny() {
    if (tokens_ != text_->splits.back()) EndSentence();
  }

  uint32_t tokens() const { return tokens_; }
  Sentences& sentences() { return *text_; }
  Corpus::Impl& corpus() { return *corpus_; }

  // With no tokens at all, it has one layer if it is `tagged`.
  Corpus Finish(bool tagged);

 private:
  // For a token with so many tags that begins a document, sets the layers or is refused.
  absl::Status PrepareUnusualToken(size_t tags);

  std::shared_ptr<Sentences> text_ = std::make_shared<Sentences>();
  std::shared_ptr<Corpus::Impl> corpus_ = std::make_shared<Corpus::Impl>();
  uint32_t tokens_ = 0;
  bool document_begins_ = false;
};

}  // namespace textmill::charlm

#endif  // TEXTMILL_SRC_CHARLM_CORPUS_BUILDER_H_
