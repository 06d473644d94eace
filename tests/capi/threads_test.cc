// Run these under the tsan preset too.
#include <sys/wait.h>
#include <unistd.h>

#include <random>
#include <thread>

#include "capi/c_testing.h"

namespace textmill {
namespace {

constexpr std::string_view kTwoThreads = R"({"threads": 2, "padding": "none"})";

// Made-up words, so that the tokenizer's caches keep changing.
class CThreadsTest : public testing::Test {
 protected:
  CThreadsTest() : texts_(3000) {
    std::mt19937 random(1);
    for (std::string& text : texts_) {
      while (text.size() < 120) text += random() % 5 == 0 ? ' ' : 'a' + random() % 26;
      refs_.push_back(Text(text));
    }
    expected_ = IdsOf(Encode(SampleEncoder(R"({"padding": "none"})").get(), Refs(refs_)));
  }

  bool BatchIsRight(const textmill_encoder* encoder) const {
    return IdsOf(Encode(encoder, Refs(refs_))) == expected_;
  }

  bool RowsAreRight(const textmill_encoder* encoder) const {
    Int64s all;
    for (const textmill_text text : refs_) {
      int32_t ids[128];
      all.insert(all.end(), ids, ids + Call<size_t>(textmill_encode_into, encoder, text, ids, 128));
    }
    return all == expected_;
  }

  std::vector<std::string> texts_;
  std::vector<textmill_text> refs_;
  Int64s expected_;
};

TEST_F(CThreadsTest, EightThreadsShareOneTokenizer) {
  const auto tokenizer = SampleTokenizer();
  const auto shared =
      Make<textmill_encoder>(textmill_encoder_create, tokenizer.get(), Text(kTwoThreads));
  std::vector<std::jthread> threads(8);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      const auto own = Make<textmill_encoder>(textmill_encoder_create, tokenizer.get(), kDefaults);
      EXPECT_EQ(StringFrom(textmill_tokenizer_fingerprint, tokenizer.get()).size(), 32);
      EXPECT_TRUE(BatchIsRight(shared.get()));
      EXPECT_TRUE(RowsAreRight(shared.get()));
      EXPECT_TRUE(RowsAreRight(own.get()));
    });
  }
}

TEST_F(CThreadsTest, AChildForkedDuringThreadedUseKeepsWorking) {
  const auto encoder = SampleEncoder(kTwoThreads);
  ASSERT_TRUE(BatchIsRight(encoder.get()));
  const std::jthread busy([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) EXPECT_TRUE(BatchIsRight(encoder.get()));
  });
  for (int round = 0; round < 10; ++round) {
    const pid_t child = fork();
    ASSERT_GE(child, 0);
    if (child == 0) {
      alarm(60);
      _exit(BatchIsRight(encoder.get()) && RowsAreRight(encoder.get()) ? 0 : 1);
    }
    int status = -1;
    ASSERT_EQ(waitpid(child, &status, 0), child);
    ASSERT_EQ(status, 0);
  }
}

}  // namespace
}  // namespace textmill
