#include "capi/c_testing.h"

namespace textmill {
namespace {

TEST(CChunkerTest, GivesARowForEachChunk) {
  const auto chunker = Make<textmill_chunker>(textmill_chunker_create, SampleTokenizer().get(),
                                              Text(R"({"max_length": 4})"));
  const textmill_text rows[] = {Text(""), Text("the win the")};
  const textmill_texts texts = Refs(rows);
  const auto chunks = Make<textmill_batch>(textmill_chunk_batch, chunker.get(), &texts, nullptr);
  EXPECT_EQ(IdsOf(chunks, "ranges"), Int64s({0, 7, 8, 11}));
  EXPECT_EQ(IdsOf(chunks, "source_rows"), Int64s({1, 1}));
  EXPECT_EQ(IdsOf(chunks, "lengths"), Int64s({4, 3}));
}

}  // namespace
}  // namespace textmill
