#include "textmill/split.h"

#include <cmath>

#include "support/testing.h"
#include "textmill/random.h"

namespace textmill {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST(RandomStateTest, PermutesAsNumPyDoes) {
  EXPECT_THAT(RandomState(1234).Permutation(10), ElementsAre(7, 2, 9, 1, 0, 8, 4, 5, 6, 3));
  EXPECT_THAT(RandomState(7).Permutation(6), ElementsAre(3, 5, 0, 2, 1, 4));
  EXPECT_THAT(RandomState(7).Permutation(0), IsEmpty());
}

TEST(StratifiedSplitTest, SplitsEachClassWithAFreshGenerator) {
  std::vector<uint32_t> classes(20);
  for (size_t row = 0; row < classes.size(); row += 2) classes[row] = 1;
  const SplitRows split = Must(StratifiedSplit(classes, 0.2, 1234));
  EXPECT_THAT(split.test, ElementsAre(15, 5, 14, 4));
  EXPECT_THAT(split.train, ElementsAre(19, 3, 1, 17, 9, 11, 13, 7, 18, 2, 0, 16, 8, 10, 12, 6));
  EXPECT_THAT(split.small_classes, IsEmpty());
}

TEST(StratifiedSplitTest, CountsTestRowsAsScikitLearnDoes) {
  const std::vector<uint32_t> classes(100);
  for (const auto& [size, rows] : {std::pair(0.07, 8U), {0.55, 56U}, {0.001, 1U}, {3.0, 3U}}) {
    EXPECT_EQ(Must(StratifiedSplit(classes, size, 0)).test.size(), rows) << size;
  }
}

TEST(StratifiedSplitTest, KeepsOneRowOfASmallClassInTrain) {
  const std::vector<uint32_t> classes = {0, 3, 3, 1, 1, 1, 1, 1};
  const SplitRows split = Must(StratifiedSplit(classes, 0.6, 0, Pick::kInOrder));
  EXPECT_THAT(split.train, ElementsAre(0, 3, 4, 1));
  EXPECT_THAT(split.test, ElementsAre(5, 6, 7, 2));
  EXPECT_THAT(split.small_classes, ElementsAre(0, 3));
}

TEST(StratifiedSplitTest, RefusesWhatIsNeitherAFractionNorACount) {
  for (const double size : {0.0, -1.0, 1.5, std::nan("")}) {
    EXPECT_THAT(ErrorOf(StratifiedSplit({}, size, 0)), HasSubstr("test_size")) << size;
  }
}

}  // namespace
}  // namespace textmill
