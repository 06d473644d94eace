#include <random>

#include "core/status.h"
#include "support/chunk_properties.h"
#include "support/testing.h"
#include "textmill/reader.h"

namespace textmill {
namespace {

// Every `step`th row of a corpus.
Strings SomeRows(std::string_view corpus, int64_t step) {
  Reader reader = Must(Reader::Open(Must(Dataset::FromPaths({DataPath(corpus)}))));
  Strings rows;
  while (const std::optional<Batch> batch = Must(reader.Next())) {
    for (size_t row = 0; row < batch->rows(); ++row) {
      if (batch->Values<int64_t>("source_rows")[row] % step == 0) {
        rows.emplace_back(batch->Texts()[row]);
      }
    }
  }
  return rows;
}

std::string DocumentOf(const Strings& rows, size_t bytes, std::mt19937& random) {
  constexpr const char* kJoints[] = {" ", " ", "\n", "\n\n", "\r\n\r\n"};
  std::string document;
  for (size_t row = random(); document.size() < bytes; ++row) {
    document += rows[row % rows.size()] + kJoints[random() % std::size(kJoints)];
  }
  return document;
}

class ChunkerReferenceTest : public testing::TestWithParam<const char*> {
 protected:
  const Tokenizer tokenizer_ = Must(Tokenizer::Load(DataPath(Concat("tokenizers/", GetParam()))));
};

TEST_P(ChunkerReferenceTest, KeepsItsPromisesOnRealText) {
  static const Strings corpora[] = {SomeRows("text/english.txt.zst", 5),
                                    SomeRows("text/multilingual.txt.zst", 5)};
  std::mt19937 random(1);
  for (int round = 0; round < 120 && !HasFailure(); ++round) {
    ChunkOptions options{.max_length = int64_t{24} << random() % 5};
    options.overlap = random() % 2 ? static_cast<int64_t>(random() % (options.max_length / 2)) : 0;
    options.boundary = static_cast<ChunkBoundary>(random() % 3);
    const Batch chunks =
        ExpectGoodChunks(tokenizer_, options, DocumentOf(corpora[round % 2], 20'000, random));
    if (options.boundary == ChunkBoundary::kWord && options.max_length > 100 && round % 2 == 0) {
      // All but the last are nearly full.
      EXPECT_GT(chunks.counter("tokens") * 100 / options.max_length, 97 * (chunks.rows() - 1));
    }
  }
}

// Quadratic time would take hours here.
TEST_P(ChunkerReferenceTest, CutsHugeRunsOfOneThing) {
  for (const std::string_view unit : {"a", " ", "\n", ".", "\u0301", "我们今天去学校"}) {
    SCOPED_TRACE(unit);
    std::string document = "x";
    while (document.size() < 2'000'000) document += unit;
    ExpectGoodChunks(tokenizer_, {.max_length = 128, .overlap = 16}, document + "x");
  }
}

INSTANTIATE_TEST_SUITE_P(, ChunkerReferenceTest,
                         testing::Values("bert-base-cased-tokenizer.json",
                                         "bert-base-multilingual-cased-vocab.txt",
                                         "bert-base-uncased-vocab.txt", "gpt2-tokenizer.json",
                                         "mistral-v1-tokenizer.json", "mistral-v1-tokenizer.model",
                                         "roberta-base-tokenizer.json", "t5-spiece.model",
                                         "t5-tokenizer.json", "xlnet-base-cased-spiece.model"));

}  // namespace
}  // namespace textmill
