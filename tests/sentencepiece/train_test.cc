#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "core/status.h"
#include "sentencepiece/child_process.h"
#include "sentencepiece/small_models.h"

namespace textmill::sentencepiece {
namespace {

using testing::HasSubstr;

class TrainTest : public testing::Test {
 protected:
  absl::StatusOr<TrainSummary> Run(const TrainOptions& options, std::string lines = MadeUpLines(),
                                   const Monitor& monitor = {}) const {
    return Train(Dataset::FromBytes(std::move(lines), "corpus.txt"), path_, options, monitor);
  }

  TempDir folder_;
  const std::string path_ = folder_.Path("m.model");
};

TEST_F(TrainTest, GivesBicleanersSpecialIds) {
  Must(Run(
      {.vocab_size = 70, .unk_id = 3, .pad_id = 0, .user_defined_symbols = {"[SEP]", "a, \"b\""}}));
  const Tokenizer transformer = Must(Tokenizer::Load(path_));
  const Strings first = {"<pad>", "<s>", "</s>", "<unk>", "[SEP]", "a,▁\"b\""};
  for (int32_t id = 0; id < std::ssize(first); ++id)
    EXPECT_EQ(transformer.IdToToken(id), first[id]);
  EXPECT_EQ(transformer.info().vocab_size, 70);

  Must(Run({.vocab_size = 70, .unk_id = 1, .bos_id = -1, .eos_id = -1, .pad_id = 0}));
  const TokenizerInfo lite = Must(Tokenizer::Load(path_)).info();
  EXPECT_TRUE(lite.pad_id == 0 && lite.unk_id == 1 && !lite.bos_id && !lite.eos_id);
}

TEST_F(TrainTest, DependsOnTheSeedButNotOnThreads) {
  const std::string model = TrainedModel(R"({"vocab_size":80,"num_samples":200})");
  EXPECT_TRUE(model == TrainedModel(R"({"vocab_size":80,"num_samples":200,"threads":0})"));
  EXPECT_FALSE(model == TrainedModel(R"({"vocab_size":80,"num_samples":200,"seed":1})"));
  EXPECT_EQ(Must(Run({.vocab_size = 80, .num_samples = 200})).rows, 200);
}

TEST_F(TrainTest, LearnsFromRowsThatTheLibraryWouldPassOver) {
  const std::string lines = std::string(9000, 'a') + "x\n" + std::string(4000, 'b') + " " +
                            std::string(4000, 'b') + "y\nq\u2585z\n";
  Must(Run({.model_type = ModelType::kChar, .character_coverage = 1}, lines));
  const Tokenizer tokenizer = Must(Load(path_));
  for (const char* piece : {"x", "y", "q", "z"}) EXPECT_TRUE(tokenizer.TokenToId(piece)) << piece;
}

TEST_F(TrainTest, FailsClearlyAndSilently) {
  const struct {
    TrainOptions options;
    std::string lines, message;
  } cases[] = {
      {{}, MadeUpLines(), "vocab_size 8000 is too large: this text gives at most "},
      {{.vocab_size = 5}, "abc", "vocab_size 5 is too small"},
      {{.vocab_size = 9, .byte_fallback = true}, "abc", "vocab_size 9 is too small"},
      {{.model_type = ModelType::kChar, .vocab_size = 9, .byte_fallback = true},
       "abc",
       "vocab_size 9 is too small"},
      {{.vocab_size = 2}, "abc", "eos_id 2 is not below vocab_size 2"},
      {{.pad_id = 0}, "abc", "unk_id and pad_id are both 0"},
      {{.user_defined_symbols = {"x", "x"}}, "abc", "\"x\" is defined twice"},
      {{.character_coverage = 0.5}, "abc", "character_coverage"},
      {{}, " \n\n", "no text to train on"},
      {{}, "\u200B\n", "no text to train on"},
      {{.model_type = ModelType::kChar}, "\u200B\n", "no text to train on"},
      {{}, "abc\n\xFF\n", "corpus.txt:2: invalid UTF-8"},
  };
  for (const auto& [options, lines, message] : cases) {
    testing::internal::CaptureStderr();
    const std::string error = ErrorOf(Run(options, lines));
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    EXPECT_THAT(error, HasSubstr(message));
    EXPECT_TRUE(std::filesystem::is_empty(folder_.path()));
  }
}

TEST_F(TrainTest, CountsBadRowsThatItSkips) {
  TrainOptions options{.model_type = ModelType::kChar};
  options.bad_rows = BadRows::kSkip;
  const TrainSummary summary = Must(Run(options, "abc\n\xFF\n"));
  EXPECT_TRUE(summary.rows == 1 && summary.rows_bad == 1);
}

TEST_F(TrainTest, LeavesAnEarlierFileUnlessItIsAModelThatItCanReplace) {
  folder_.Write("m.model", "notes");
  EXPECT_TRUE(absl::IsAlreadyExists(Run({.vocab_size = 70}).status()));
  EXPECT_EQ(ReadWholeFile(path_), "notes");

  const std::string earlier = TrainedModel(R"({"vocab_size":80})");
  folder_.Write("m.model", earlier);
  const auto stop = [](const Progress&) { return false; };
  EXPECT_TRUE(absl::IsCancelled(Run({.vocab_size = 70}, MadeUpLines(), stop).status()));
  EXPECT_TRUE(ReadWholeFile(path_) == earlier);
}

absl::StatusOr<std::string> InChild(const std::function<void()>& work, bool go_on = true) {
  return RunInChild([&] { return work(), std::string("done"); }, 1, [&] { return go_on; });
}

TEST(ChildProcessTest, TurnsEachEndIntoAStatus) {
  EXPECT_EQ(Must(InChild([] {})), "done");
  EXPECT_THAT(ErrorOf(InChild([] { std::exit(dprintf(STDERR_FILENO, "the cause\nmore\n")); })),
              testing::EndsWith("while training: the cause"));
  EXPECT_THAT(ErrorOf(InChild([] { throw std::bad_alloc(); })), HasSubstr("out of memory"));
  EXPECT_TRUE(absl::IsCancelled(InChild([] { pause(); }, false).status()));
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a child is left";
}

TEST(ChildProcessTest, WorksInAHostThatIgnoresItsChildren) {
  const auto before = std::signal(SIGCHLD, SIG_IGN);
  EXPECT_EQ(ErrorOf(InChild([] {})), "no error");
  std::signal(SIGCHLD, before);
}

}  // namespace
}  // namespace textmill::sentencepiece
