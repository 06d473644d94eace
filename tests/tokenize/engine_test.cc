// Cutting and caching must never show: the engine is held against the pipeline on whole rows.
#include <protozero/pbf_writer.hpp>

#include "absl/strings/str_replace.h"
#include "core/status.h"
#include "support/testing.h"
#include "tokenize/tokenizer_impl.h"
#include "tokenize/toy_tokenizers.h"

namespace textmill {
namespace {

class EngineTest : public testing::TestWithParam<ToyModel> {
 protected:
  EngineTest() {
    std::mt19937 random(7);
    for (int row = 0; row < 1500; ++row) rows_.push_back(RandomText(random, row % 300 ? 12 : 9000));
  }

  void ExpectSameAsUncut(EncodeOptions options) {
    options.padding = Padding::kNone;
    const Batch expected = EncodeRows(Uncut(GetParam().file), options, rows_);
    ForEachSimdTarget([&] {
      const Tokenizer tokenizer = Must(Tokenizer::FromBytes(GetParam().file));
      ASSERT_TRUE(tokenizer.impl().scanner.rules.cuts.Has(' '));
      for (const int64_t threads : {1, 3}) {
        options.threads = threads;
        ASSERT_TRUE(tokenizer.impl().workspaces.PrepareThreads(threads, 1 << 30, options.offsets));
        const Batch got = EncodeRows(tokenizer, options, rows_);
        EXPECT_EQ(got.counter("rows_cut"), expected.counter("rows_cut"));
        for (const Field& field : expected.fields()) {
          for (size_t row = 0; !field.splits.empty() && row < rows_.size(); ++row) {
            ASSERT_TRUE(std::ranges::equal(got.Row<int64_t>(field.name, row),
                                           expected.Row<int64_t>(field.name, row)))
                << field.name << " of " << testing::PrintToString(rows_[row].substr(0, 300));
          }
        }
      }
    });
  }

  Strings rows_;
};

TEST_P(EngineTest, GivesThePipelinesIds) { ExpectSameAsUncut({}); }

TEST_P(EngineTest, GivesThePipelinesOffsets) { ExpectSameAsUncut({.offsets = true}); }

TEST_P(EngineTest, StopsEarlyWithTheSameTokens) { ExpectSameAsUncut({.max_length = 40}); }

TEST_P(EngineTest, ReadsNothingPastAText) {
  const Encoder encoder = Must(Encoder::Create(Must(Tokenizer::FromBytes(GetParam().file))));
  for (size_t row = 0; row < 150; ++row) {
    EXPECT_EQ(Must(encoder.Encode(GuardedText(rows_[row]).view())),
              Must(encoder.Encode(rows_[row])));
  }
}

INSTANTIATE_TEST_SUITE_P(, EngineTest, testing::ValuesIn(ToyModels()),
                         [](const auto& test) { return test.param.name; });

TEST(CutsTest, LeaveWholeWhatMergesUnderAnotherTextsId) {
  const std::string file =
      ToyJson{absl::StrReplaceAll(ToyBpeModel(), {{R"("<0x00>":0,)", R"("<0x00>":0,"Σ":272,)"}})}
          .Text();
  const Tokenizer tokenizer = Must(Tokenizer::FromBytes(file));
  const Encoder encoder = Must(Encoder::Create(tokenizer));
  ASSERT_EQ(Must(encoder.Encode("Σ")), Must(encoder.Encode("t")));
  EXPECT_EQ(Must(encoder.Encode("Σhe")), Must(encoder.Encode("the")));
}

TEST(CutsTest, LeaveARunOfUnknownsWholeWhereAPieceIsUnused) {
  std::string file = ToySentencePieceFile(1, false, true);
  {
    protozero::pbf_writer model(file);
    protozero::pbf_writer piece(model, 1);
    piece.add_string(1, "#");
    piece.add_enum(3, static_cast<int>(tokenize::PieceKind::kUnused));
  }
  const Encoder encoder = Must(Encoder::Create(Must(Tokenizer::FromBytes(file))));
  EXPECT_EQ(Must(encoder.Encode("z#")), Must(encoder.Encode("z")));
}

TEST(ChunkCacheTest, GivesTheSameIdsAfterItHasOverflowed) {
  std::mt19937 random(3);
  Strings rows(3000);
  for (std::string& row : rows) {
    while (row.size() < 1500)
      row += random() % 12 == 0 ? ' ' : static_cast<char>('a' + random() % 26);
  }
  const EncodeOptions options{.padding = Padding::kNone};
  const Batch got = EncodeRows(Must(Tokenizer::FromBytes(ToyVocabulary())), options, rows);
  const Batch expected = EncodeRows(Uncut(ToyVocabulary()), options, rows);
  EXPECT_TRUE(
      std::ranges::equal(got.Values<int64_t>("input_ids"), expected.Values<int64_t>("input_ids")));
}

}  // namespace
}  // namespace textmill
