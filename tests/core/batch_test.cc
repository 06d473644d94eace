#include "textmill/batch.h"

#include "core/status.h"
#include "support/testing.h"

namespace textmill {
namespace {

using ::testing::ElementsAre;

template <class T>
Buffer<T> BufferOf(std::initializer_list<T> values) {
  Buffer<T> buffer;
  for (const T value : values) buffer.push_back(value);
  return buffer;
}

TEST(BatchTest, GivesRowsOfDenseAndRaggedFields) {
  Batch batch(2);
  batch.Add(Field::Of("dense", BufferOf<int32_t>({1, 2, 3, 4}), {2, 2}));
  batch.AddRagged("text", BufferOf({'a', 'b', 'c'}), "text_splits", BufferOf<int64_t>({0, 1, 3}));
  EXPECT_THAT(ToVector(batch.Row<int32_t>("dense", 1)), ElementsAre(3, 4));
  EXPECT_EQ(batch.Texts()[1], "bc");
  EXPECT_TRUE(batch.Values<int64_t>("dense").empty()) << "the wrong type";
  EXPECT_EQ(batch.Find("absent"), nullptr);
}

TEST(BatchTest, AFieldOutlivesItsBatch) {
  Field field;
  {
    Batch batch(1);
    batch.Add(Field::Of("x", BufferOf<int64_t>({7})));
    field = *batch.Find("x");
  }
  const Buffer<int64_t> reuser = BufferOf<int64_t>({9});
  EXPECT_THAT(ToVector(field.values<int64_t>()), ElementsAre(7));
}

TEST(BufferTest, KeepsItsElementsAsItGrows) {
  Buffer<int32_t> buffer;
  for (int32_t i = 0; i < 100000; ++i) buffer.push_back(i);
  for (int32_t i = 0; i < 100000; i += 997) EXPECT_EQ(buffer[i], i);
  EXPECT_THROW(buffer.reserve(SIZE_MAX), std::bad_alloc);
}

TEST(QuoteTest, NothingReachesTheTerminalThatSteersIt) {
  EXPECT_EQ(Quote("é\x1b[0m\xff\u009b"), R"("é\u001B[0m\xFF\u009B")");
}

}  // namespace
}  // namespace textmill
