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
#include "profile/spelled_number.h"
#include "support/testing.h"
#include "unicode/utf8_codec.h"

namespace textmill::tally {
namespace {

TEST(SpelledNumberTest, HasTheValueOfStrtodAndGivesItsTextBack) {
  const std::regex plain(R"(-?(0|[1-9][0-9]*)(\.[0-9]{1,20})?)");
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 30'000; ++trial) {
    std::string text(1 + random() % 26, '0');
    for (size_t i = random() % 4 == 0 ? random() % 12 : 0; i < text.size(); ++i) {
      text[i] = static_cast<char>('0' + random() % 10);
    }
    for (uint64_t marks = random() % 3; marks > 0; --marks) {
      text[random() % 2 == 0 ? random() % 2 % text.size() : random() % text.size()] =
          "....-e/:\xB5"[random() % 9];
    }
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

TEST(SpelledNumberTest, EachTargetRoundsAsStrtodDoes) {
  ForEachSimdTarget([] {
    std::mt19937_64 random(5);
    std::vector<uint64_t> words;
    std::vector<uint64_t> expected;
    while (words.size() < 20'000) {
      const uint64_t digits = random() >> (7 + random() % 6);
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
