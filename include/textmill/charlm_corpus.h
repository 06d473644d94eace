// Tagged sentences: see docs/ner.md.
#ifndef TEXTMILL_CHARLM_CORPUS_H_
#define TEXTMILL_CHARLM_CORPUS_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "textmill/batch.h"
#include "textmill/export.h"
#include "textmill/monitor.h"
#include "textmill/options.h"
#include "textmill/text_column.h"

namespace textmill::charlm {

inline constexpr int64_t kMostLayers = 64;

enum class CorpusFormat { kColumns, kIob2, kConllu, kJson, kText };

inline void DescribeFormat(OptionSet& set, auto* member, std::string_view help) {
  set.AddChoice("format", member, {"columns", "iob2", "conllu", "json", "text"}, help);
}

// How plain text becomes words.
struct WordOptions {
  bool split_punctuation = true;
  bool count_characters = false;

  void Describe(OptionSet& set) {
    set.Add("split_punctuation", &split_punctuation,
            "Make a word of each punctuation mark and each Han character of plain text, besides "
            "splitting it at white space.");
    set.Add("count_characters", &count_characters,
            "Give places in plain text as characters, not bytes.");
  }
};

struct CorpusOptions {
  std::optional<CorpusFormat> format;
  bool tagged = true;
  std::optional<int64_t> text_column;
  Strings tag_columns;
  std::optional<std::string> layer_separator;
  std::optional<std::string> encoding;
  InvalidUtf8 invalid_utf8 = InvalidUtf8::kError;
  WordOptions words;

  void Describe(OptionSet& set) {
    DescribeFormat(set, &format,
                   "The file format. By default the content says, except for text, which has a "
                   "sentence on each line.");
    set.Add("tagged", &tagged, "Whether the tokens have tags. If not, none are read.");
    set.AddRange("text_column", &text_column, 1, 1000,
                 "The position of the tokens, from 1. By default 1, and 2 in iob2.");
    set.Add("tag_columns", &tag_columns,
            "The position of each layer of tags, from 1. By default the last, and 3 in iob2.");
    set.Add("layer_separator", &layer_separator,
            "What joins several layers in one column, such as #.");
    set.Add("encoding", &encoding,
            "The encoding of files with no byte-order mark, such as windows-1252. By default "
            "UTF-8.");
    DescribeInvalidUtf8(set, &invalid_utf8);
    words.Describe(set);
  }
};

struct WriteOptions {
  std::optional<CorpusFormat> format;
  std::optional<int64_t> layer;

  void Describe(OptionSet& set) {
    DescribeFormat(set, &format, "The format to write. By default the one that was read.");
    set.AddRange("layer", &layer, 0, kMostLayers - 1,
                 "The only layer of tags to write, from 0. By default all.");
  }
};

// Sentences in memory. All of it is borrowed.
struct SentenceInput {
  std::optional<TextColumn> words;  // Tags alone are enough to convert and to score.
  TextColumn tags;  // For each token, its tag in each layer. None for untagged sentences.
  std::span<const int64_t> sentence_splits;  // Sentence i has tokens [splits[i], splits[i + 1]).
  std::span<const int64_t> document_starts;  // If known, the first sentence of each document.
  std::span<const int64_t> ranges;  // If known, each token's start and end in its raw text.
};

// Sentences of tokens, each with a tag in every layer. Immutable and cheap to copy.
class TEXTMILL_API Corpus {
 public:
  static constexpr size_t kLongestToken = 65535;  // In bytes.
  static constexpr size_t kMostTokens = size_t{1} << 31;

  // Paths and glob patterns, compressed or not; "-" is standard input. An error names the line.
  static absl::StatusOr<Corpus> Load(const Strings& patterns, const CorpusOptions& options = {},
                                     const Monitor& monitor = {});
  // The content of a file. `name` stands for it in messages.
  static absl::StatusOr<Corpus> FromBytes(std::string bytes, std::string name,
                                          const CorpusOptions& options = {});
  static absl::StatusOr<Corpus> FromSentences(const SentenceInput& input);
  // An untagged sentence of each text. Its words keep their places in that text.
  static absl::StatusOr<Corpus> FromTexts(TextColumn texts, const WordOptions& options = {});

  size_t sentences() const;
  size_t tokens() const;
  size_t layers() const;

  // The views live as long as the corpus. A blank tag is "_". Both must be in range.
  std::vector<std::string_view> Words(size_t sentence) const;
  std::vector<std::string_view> Tags(size_t sentence, size_t layer = 0) const;

  // A row for each token of sentences [begin, end): the texts "words", "tags_0", "tags_1" and so
  // on, and "ranges" if they are known. "sentence_splits" has the sentences' offsets.
  absl::StatusOr<Batch> Tokens(int64_t begin, int64_t end) const;

  // The first sentence of each file, and of each document that a file marks.
  std::span<const int64_t> document_starts() const;
  // What was repaired or lost in making this corpus.
  std::span<const Counter> counters() const;

  // A JSON object: "sentences", "tokens", "layers", "document_starts" and "counters".
  std::string InfoJson() const;

  // The content of a file. InvalidArgument for a token that the format cannot hold.
  absl::StatusOr<std::string> Write(const WriteOptions& options = {}) const;

  // For textmill's own use.
  struct Impl;
  explicit Corpus(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}
  const Impl& impl() const { return *impl_; }

 private:
  std::shared_ptr<const Impl> impl_;
};

}  // namespace textmill::charlm

#endif  // TEXTMILL_CHARLM_CORPUS_H_
