// A short, seeded run of each fuzz target, which needs no libFuzzer.
#include <random>

#include "core/status.h"
#include "fuzz/target.h"
#include "gtest/gtest.h"

namespace textmill {
namespace {

std::string Mutated(std::string input, const Strings& words, std::mt19937& random) {
  for (auto edits = 1 + random() % 3; edits != 0 && input.size() > 1; --edits) {
    const auto place = [&] { return 1 + random() % (input.size() - 1); };
    const size_t at = place();
    const size_t length = 1 + random() % 8;
    switch (random() % 4) {
      case 0:
        input[at] = static_cast<char>(random());
        break;
      case 1:
        input.erase(at, length);
        break;
      case 2:
        input.insert(at, words[random() % words.size()]);
        break;
      default:
        input.insert(at, input.substr(place(), length));
    }
  }
  return input;
}

TEST(FuzzTest, TargetsBearTheirSeedsAndMutationsOfThem) {
  for (const FuzzTarget& target : FuzzTargets()) {
    std::mt19937 random(1);
    const Strings seeds = target.seeds();
    for (size_t round = 0; round < seeds.size() + 300; ++round) {
      const std::string& seed = seeds[round % seeds.size()];
      const std::string input = round < seeds.size() ? seed : Mutated(seed, target.words, random);
      ASSERT_NO_THROW(target.Run(input)) << target.name << ": " << Printable(input);
    }
  }
}

}  // namespace
}  // namespace textmill
