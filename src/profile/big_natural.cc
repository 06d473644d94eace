#include "profile/big_natural.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace textmill::tally {

std::vector<uint64_t> FactorsOfTen(int power) {
  std::vector<uint64_t> factors;
  for (int i = 0; i < power; ++i) {
    if (i % 19 == 0) factors.push_back(1);
    factors.back() *= 10;
  }
  return factors;
}

void BigNatural::Trim() {
  while (!words_.empty() && words_.back() == 0) words_.pop_back();
}

void BigNatural::Add(std::span<const uint64_t> words, size_t offset) {
  while (!words.empty() && words.back() == 0) words = words.first(words.size() - 1);
  if (words.empty()) return;
  if (words_.size() < offset + words.size()) words_.resize(offset + words.size());
  Uint128 carry = 0;
  for (size_t i = 0; i < words.size() || carry != 0; ++i) {
    if (offset + i == words_.size()) words_.push_back(0);
    carry += words_[offset + i];
    if (i < words.size()) carry += words[i];
    words_[offset + i] = static_cast<uint64_t>(carry);
    carry >>= 64;
  }
}

void BigNatural::AddShifted(Uint128 value, size_t bits) {
  const size_t shift = bits % 64;
  const Uint128 low = value << shift;
  const uint64_t words[] = {static_cast<uint64_t>(low), static_cast<uint64_t>(low >> 64),
                            static_cast<uint64_t>(value >> 64 >> (64 - shift))};
  Add(words, bits / 64);
}

void BigNatural::MultiplyBy(uint64_t factor) {
  Uint128 carry = 0;
  for (uint64_t& word : words_) {
    carry += Uint128{word} * factor;
    word = static_cast<uint64_t>(carry);
    carry >>= 64;
  }
  words_.push_back(static_cast<uint64_t>(carry));
  Trim();
}

BigNatural BigNatural::Times(const BigNatural& other) const {
  BigNatural product;
  for (size_t i = 0; i < other.words_.size(); ++i) {
    if (other.words_[i] == 0) continue;
    BigNatural row = *this;
    row.MultiplyBy(other.words_[i]);
    product.Add(row.words_, i);
  }
  return product;
}

bool BigNatural::IsBelow(const BigNatural& other) const {
  if (words_.size() != other.words_.size()) return words_.size() < other.words_.size();
  return std::lexicographical_compare(words_.rbegin(), words_.rend(), other.words_.rbegin(),
                                      other.words_.rend());
}

BigNatural BigNatural::DistanceTo(const BigNatural& other) const {
  if (IsBelow(other)) return other.DistanceTo(*this);
  BigNatural distance = *this;
  Int128 borrow = 0;
  for (size_t i = 0; i < words_.size(); ++i) {
    borrow += words_[i];
    if (i < other.words_.size()) borrow -= other.words_[i];
    distance.words_[i] = static_cast<uint64_t>(borrow);
    borrow >>= 64;
  }
  distance.Trim();
  return distance;
}

BigNatural::Rounded BigNatural::Over(std::span<const uint64_t> divisors) const {
  if (words_.empty()) return {};
  // Enough words below the point that the quotient keeps two.
  const size_t fraction_words = divisors.size() + 2;
  BigNatural quotient;
  quotient.Add(words_, fraction_words);
  bool inexact = false;
  for (const uint64_t divisor : divisors) {
    Uint128 rest = 0;
    for (size_t i = quotient.words_.size(); i-- > 0;) {
      rest = rest << 64 | quotient.words_[i];
      quotient.words_[i] = static_cast<uint64_t>(rest / divisor);
      rest %= divisor;
    }
    inexact |= rest != 0;
  }
  quotient.Trim();
  const std::span<const uint64_t> words = quotient.words_;
  const size_t below = words.size() - 2;
  inexact |= std::ranges::any_of(words.first(below), [](uint64_t word) { return word != 0; });
  // A low bit that stands for all that was dropped makes the conversion round rightly.
  const Uint128 top = Uint128{words.back()} << 64 | words[below] | uint64_t{inexact};
  Rounded rounded;
  rounded.mantissa = std::frexp(static_cast<double>(top), &rounded.exponent);
  rounded.exponent += 64 * (static_cast<int>(below) - static_cast<int>(fraction_words));
  return rounded;
}

void BigNatural::Transfer(Archive& archive) {
  constexpr size_t kMostWords = 256;  // Past any sum of squares.
  archive.Items(words_);
  archive.Require(words_.empty() || (words_.back() != 0 && words_.size() <= kMostWords));
}

}  // namespace textmill::tally
