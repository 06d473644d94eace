#include "cli/decimal.h"

#include <gtest/gtest.h>

#include <random>
#include <string>

namespace textmill::cli {
namespace {

TEST(DecimalTest, WritesAsTheStandardLibraryDoes) {
  const auto check = [](int64_t number) {
    char text[kLongestInteger];
    ASSERT_EQ(std::string(text, WriteInteger(number, text)), std::to_string(number));
  };
  for (int again = 0; again < 2; ++again) {
    for (int64_t number = -200; number < 270'000; ++number) check(number);
  }
  for (int64_t power = 10; power < INT64_MAX / 10; power *= 10) {
    for (const int64_t number : {power - 1, power, power + 1}) check(number);
  }
  check(INT64_MIN);
  check(INT64_MAX);
}

TEST(DecimalTest, ReadsAsTheStandardLibraryDoes) {
  constexpr std::string_view kOthers = " -,/:\x80\xB5\xFF";
  std::mt19937 draw(1);
  for (int round = 0; round < 100'000; ++round) {
    std::string text(draw() % 14, ' ');
    for (char& c : text) {
      c = draw() % 6 == 0 ? kOthers[draw() % kOthers.size()] : static_cast<char>('0' + draw() % 10);
    }
    const char* const end = text.data() + text.size();
    int32_t got = -1;
    int32_t expected = -1;
    ASSERT_EQ(ReadInteger(text.data(), end, got), std::from_chars(text.data(), end, expected))
        << text;
    ASSERT_EQ(got, expected) << text;
  }
}

}  // namespace
}  // namespace textmill::cli
