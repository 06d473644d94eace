// Holds the fast paths against plain ones.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <random>
#include <regex>

#include "core/status.h"
#include "profile/count_chars.h"
#include "profile/moments.h"
#include "profile/number_kernels.h"
#include "profile/order_key.h"
#include "profile/packed_list.h"
#include "profile/spelled_number.h"
#include "support/testing.h"
#include "unicode/utf8_codec.h"

namespace textmill::tally {
namespace {

std::string AlmostANumber(std::mt19937_64& random, size_t longest) {
  std::string text(1 + random() % longest, '0');
  for (size_t i = random() % 4 == 0 ? random() % 12 : 0; i < text.size(); ++i) {
    text[i] = static_cast<char>('0' + random() % 10);
  }
  for (uint64_t marks = random() % 3; marks > 0; --marks) {
    text[random() % 2 == 0 ? random() % 2 % text.size() : random() % text.size()] =
        "....-e/:\xB5"[random() % 9];
  }
  return text;
}

TEST(SpelledNumberTest, HasTheValueOfStrtodAndGivesItsTextBack) {
  const std::regex plain(R"(-?(0|[1-9][0-9]*)(\.[0-9]{1,20})?)");
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 30'000; ++trial) {
    const std::string text = AlmostANumber(random, 26);
    std::string digits = text;
    std::erase_if(digits, [](char c) { return c == '-' || c == '.'; });
    const size_t significant =
        digits.size() - std::min(digits.find_first_not_of('0'), digits.size());
    const std::string padded = text + std::string(24, '7');
    const auto number = SpelledNumber::Parse(std::string_view(padded).substr(0, text.size()), '.');
    ASSERT_EQ(number.has_value(), std::regex_match(text, plain) && significant <= 17) << text;
    if (!number) continue;
    char storage[SpelledNumber::kLongestText];
    ASSERT_EQ(number->Text(storage), text);
    ASSERT_EQ(number->Value(), std::strtod(text.c_str(), nullptr)) << text;
  }
}

TEST(SpelledNumberTest, EachTargetParsesManyCellsAsItDoesOne) {
  ForEachSimdTarget([] {
    std::mt19937_64 random(6);
    for (int trial = 0; trial < 2000; ++trial) {
      const char point = trial % 3 == 0 ? ',' : '.';
      std::vector<std::string> padded(1 + random() % kMostCellsAtOnce);
      std::vector<std::string_view> cells;
      std::vector<uint64_t> expected;
      for (std::string& text : padded) {
        if (random() % 20 != 0) text = AlmostANumber(random, trial % 2 == 0 ? 8 : 36);
        std::ranges::replace(text, '.', point);
        const size_t size = text.size();
        text.append(32, "7-.\n"[random() % 4]);
        cells.emplace_back(text.data(), size);
        expected.push_back(size == 0 ? SpelledNumber::kNotPlain
                                     : SpelledNumber::ParseAny(cells.back(), point));
      }
      std::vector<uint64_t> words(cells.size());
      const bool all = ParseSpelledNumbers(cells.data(), 1, point, words);
      ASSERT_EQ(words, expected);
      ASSERT_EQ(all, std::ranges::count(expected, SpelledNumber::kNotPlain) == 0);
    }
  });
}

TEST(RangeOfWordsTest, EachTargetFindsTheExtremesAndTheBitsThatVary) {
  ForEachSimdTarget([] {
    std::mt19937_64 random(7);
    for (size_t size = 1; size < 200; ++size) {
      std::vector<uint64_t> words(size);
      uint64_t varying = 0;
      for (uint64_t& word : words) {
        word = uint64_t{1} << random() % 64;
        varying |= word ^ words[0];
      }
      const WordRange range = RangeOfWords(words);
      ASSERT_EQ(range.least, std::ranges::min(words));
      ASSERT_EQ(range.most, std::ranges::max(words));
      ASSERT_EQ(range.varying, varying);
    }
  });
}

TEST(SpelledNumberTest, EachTargetRoundsAsStrtodDoes) {
  ForEachSimdTarget([] {
    std::mt19937_64 random(5);
    std::vector<uint64_t> words;
    std::vector<uint64_t> expected;
    while (words.size() < 20'000) {
      const uint64_t digits = random() >> ((words.size() < 10'000 ? 7 : 11) + random() % 6);
      const size_t scale = random() % 21;
      const std::optional<SpelledNumber> number = SpelledNumber::Of(digits, scale);
      if (!number) continue;
      words.push_back(number->word());
      expected.push_back(OrderKey(std::strtod(Concat(digits, "e-", scale).c_str(), nullptr)));
    }
    ReplaceSpelledWithKeys(words);
    ASSERT_EQ(words, expected);
  });
}

TEST(PackedListTest, CopiesOfALongListGrowApart) {
  std::mt19937_64 random(4);
  const auto grow = [&](PackedList& list, std::vector<uint64_t>& expected, int chunks) {
    for (std::vector<uint64_t> words(PackedList::kChunkWords); chunks > 0; --chunks) {
      for (uint64_t& word : words) word = random() >> chunks % 3 * 8;
      list.AppendChunk(words, RangeOfWords(words));
      expected.insert(expected.end(), words.begin(), words.end());
    }
  };
  PackedList lists[2];
  std::vector<uint64_t> expected[2];
  grow(lists[0], expected[0], 400);
  lists[1] = lists[0];
  expected[1] = expected[0];
  for (const int side : {0, 1, 0, 1}) grow(lists[side], expected[side], 200);
  for (const int side : {0, 1}) {
    std::vector<uint64_t> held;
    lists[side].ForEachChunk(
        [&](std::span<uint64_t> words) { held.insert(held.end(), words.begin(), words.end()); });
    EXPECT_TRUE(held == expected[side]);
  }
}

TEST(KeysAtRanksTest, FindsWhatSortingDoes) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<uint64_t> keys(1 + random() % 5000);
    const uint64_t spread = 1 + random() % 64;
    for (uint64_t& key : keys) key = random() >> (63 - random() % spread);
    std::vector<uint64_t> sorted = keys;
    std::ranges::sort(sorted);
    std::vector<uint64_t> ranks(30);
    for (uint64_t& rank : ranks) rank = random() % keys.size();
    std::ranges::sort(ranks);
    std::vector<uint64_t> expected = ranks;
    for (uint64_t& rank : expected) rank = sorted[rank];
    ASSERT_EQ(KeysAtRanks(keys, ranks), expected);
  }
}

TEST(MomentsTest, AnyDoublesCancelExactly) {
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 200; ++trial) {
    const auto any = [&] {
      const auto value = std::bit_cast<double>(random() >> random() % 3 * 6);
      return std::isfinite(value) ? value : 0;
    };
    std::vector<double> values = {any()};
    const double left = values[0];
    while (values.size() < 100) {
      values.push_back(any());
      values.push_back(-values.back());
    }
    ForEachSimdTarget([&] {
      std::vector<uint64_t> keys(values.size());
      std::ranges::transform(values, keys.begin(), OrderKey);
      Moments moments;
      moments.Add(keys);
      ASSERT_EQ(moments.Mean(1), left);
    });
  }
}

TEST(CountCharsTest, EachTargetCountsCodePointsAndReadsNoFurther) {
  ForEachSimdTarget([] {
    std::mt19937_64 random(4);
    std::string text;
    for (size_t chars = 0; chars < 200; ++chars) {
      ASSERT_EQ(CountChars(GuardedText(text).view()), chars);
      AppendUtf8(U"aé羊😀"[random() % 4], text);
    }
  });
}

}  // namespace
}  // namespace textmill::tally
