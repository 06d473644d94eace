// What a Corpus holds. Each distinct word and tag is stored once, and tokens are their numbers.
#ifndef TEXTMILL_SRC_CHARLM_CORPUS_DATA_H_
#define TEXTMILL_SRC_CHARLM_CORPUS_DATA_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "charlm/string_table.h"
#include "core/json_writer.h"
#include "textmill/charlm_corpus.h"

namespace textmill::charlm {

// All but the tags, so that corpora with other tags share it.
struct Sentences {
  struct Source {
    uint32_t first_token;
    std::string name;
  };

  size_t size() const { return splits.size() - 1; }
  uint32_t tokens() const { return splits.back(); }
  uint32_t Length(size_t sentence) const { return splits[sentence + 1] - splits[sentence]; }
  bool has_words() const { return word_of.size() == tokens(); }
  std::string_view Word(uint32_t token) const { return words[word_of[token]]; }

  size_t SentenceOf(uint32_t token) const;
  // "train.conll:17", or for sentences from memory "sentence 3, token 0".
  std::string Place(uint32_t token) const;

  StringTable words;
  Buffer<uint32_t> word_of;
  Buffer<uint32_t> splits;
  Buffer<uint32_t> lines;   // Of each token, if it is from a file.
  Buffer<uint32_t> ranges;  // Two for each token, if they are known.
  std::vector<Source> files;
  std::vector<int64_t> document_starts;
  CorpusFormat format = CorpusFormat::kColumns;
};

// The numbers of two tags that every corpus has.
inline constexpr uint32_t kBlankTag = 0;
inline constexpr uint32_t kOutsideTag = 1;

struct Corpus::Impl {
  Impl();

  // The number of a tag, which is added if it is new.
  uint32_t AddTag(std::string_view tag) {
    if (tag.size() == 1 && tag[0] == 'O') return kOutsideTag;
    if (tag.empty() || tag == "-" || tag == "<EMPTY>") return kBlankTag;
    return tag_names.Add(tag);
  }

  // InvalidArgument if there is no such layer. `whose` names the corpus, as in "the gold".
  absl::Status CheckLayer(int64_t layer, std::string_view whose = "the corpus") const;

  std::shared_ptr<const Sentences> sentences;
  StringTable tag_names;
  std::vector<Buffer<uint32_t>> layers;
  Batch counters;
};

// InvalidArgument, naming the first place where they differ.
absl::Status CheckSameSentences(const Sentences& first, const Sentences& second, bool check_words);

// A text field in the making.
class TextField {
 public:
  TextField() { splits_.push_back(0); }

  void Append(std::string_view text) { bytes_.append(text); }
  void EndRow() { splits_.push_back(static_cast<int64_t>(bytes_.size())); }
  void AddRow(std::string_view text) {
    Append(text);
    EndRow();
  }
  TextColumn rows() const { return {bytes_.data(), std::span<const int64_t>(splits_)}; }
  void MoveTo(Batch& batch, const std::string& name) {
    batch.AddRagged(name, std::move(bytes_), name + "_splits", std::move(splits_));
  }

 private:
  Buffer<char> bytes_;
  Buffer<int64_t> splits_;
};

}  // namespace textmill::charlm

#endif  // TEXTMILL_SRC_CHARLM_CORPUS_DATA_H_
