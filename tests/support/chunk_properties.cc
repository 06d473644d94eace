#include "support/chunk_properties.h"

#include <unicode/uchar.h>

#include "core/status.h"
#include "support/testing.h"
#include "unicode/utf8_codec.h"

namespace textmill {
namespace {

// How far short of the budget a guess from the whole document's tokens may leave a chunk.
constexpr int64_t kSlackTokens = 4;

class Judge {
 public:
  Judge(const Tokenizer& tokenizer, const ChunkOptions& options, std::string_view document)
      : encoder_(Must(
            Encoder::Create(tokenizer, {.add_special_tokens = options.add_special_tokens,
                                        .split_special_tokens = options.split_special_tokens}))),
        options_(options),
        document_(document) {}

  void Check(const Batch& chunks) {
    size_t last_begin = 0;
    size_t last_end = 0;
    for (size_t row = 0; row < chunks.rows() && !testing::Test::HasFailure(); ++row) {
      const auto begin = static_cast<size_t>(chunks.Row<int64_t>("ranges", row)[0]);
      const auto end = static_cast<size_t>(chunks.Row<int64_t>("ranges", row)[1]);
      SCOPED_TRACE(Concat("chunk ", row, " at ", begin, ": ", Quote(chunks.Texts()[row])));
      ASSERT_TRUE(begin < end && end <= document_.size());
      ASSERT_TRUE(chunks.Texts()[row] == Text(begin, end) && IsValidUtf8(Text(begin, end)));
      EXPECT_FALSE(IsSpace(begin) || IsSpace(end - 1));
      EXPECT_EQ(chunks.Values<int64_t>("lengths")[row], Tokens(begin, end));
      EXPECT_LE(chunks.Values<int64_t>("lengths")[row], options_.max_length);
      EXPECT_TRUE(IsBlank(last_end, begin)) << "text is lost";
      CheckEnd(end);
      if (row != 0) {
        ASSERT_TRUE(begin > last_begin && end > last_end) << "it does not advance";
        if (begin < last_end) {
          EXPECT_LE(Tokens(begin, last_end) - Tokens(0, 0), options_.overlap);
        }
        EXPECT_GT(Tokens(last_begin, end), options_.max_length - kSlackTokens)
            << "it and the chunk before it could be one";
      }
      last_begin = begin;
      last_end = end;
    }
    EXPECT_TRUE(testing::Test::HasFailure() || IsBlank(last_end, document_.size()));
  }

 private:
  std::string_view Text(size_t begin, size_t end) const {
    return document_.substr(begin, end - begin);
  }
  int64_t Tokens(size_t begin, size_t end) const {
    return static_cast<int64_t>(Must(encoder_.EncodeInto(Text(begin, end), {})));
  }
  UChar32 CharacterAt(size_t offset) const {
    const char* cursor = document_.data() + CharStartAtOrBefore(document_, offset);
    return static_cast<UChar32>(DecodeUtf8(cursor));
  }
  bool IsSpace(size_t offset) const {
    return offset == document_.size() || u_isUWhiteSpace(CharacterAt(offset));
  }
  bool IsBlank(size_t begin, size_t end) const {
    while (begin < end && IsSpace(begin)) ++begin;
    return begin >= end;
  }

  // An end that follows no punctuation or space must be in a word that is over the budget.
  // Zero-width spaces part words only in some places, so a word that has one is not judged.
  void CheckEnd(size_t end) {
    if (end < judged_up_to_ || IsSpace(end) || u_ispunct(CharacterAt(end - 1))) return;
    size_t begin = end;
    while (begin > 0 && !IsSpace(begin - 1)) --begin;
    while (!IsSpace(end)) ++end;
    judged_up_to_ = end;
    if (Text(begin, end).contains("\u200B")) return;
    EXPECT_GT(Tokens(begin, end), options_.max_length) << "it cuts " << Quote(Text(begin, end));
  }

  Encoder encoder_;
  ChunkOptions options_;
  std::string_view document_;
  size_t judged_up_to_ = 0;
};

}  // namespace

Batch ExpectGoodChunks(const Tokenizer& tokenizer, const ChunkOptions& options,
                       std::string_view document) {
  SCOPED_TRACE(OptionsToJson(options));
  const GuardedText guarded(document);
  const std::string_view rows[] = {guarded.view()};
  Batch chunks = Must(Must(Chunker::Create(tokenizer, options)).ChunkBatch(TextColumn(rows)));
  Judge(tokenizer, options, document).Check(chunks);
  return chunks;
}

}  // namespace textmill
