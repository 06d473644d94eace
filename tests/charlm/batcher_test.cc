#include <cmath>

#include "charlm/corpora.h"

namespace textmill::charlm {
namespace {

constexpr std::string_view kStanza = R"({"preset": "stanza"})";

// [PAD] 0, [UNK] 1, [CLS] 2, [SEP] 3, a 4, b 5, ##b 6, "," 7.
BatcherInputs WithPieces() {
  return {.tokenizer = Must(Tokenizer::FromBytes("[PAD]\n[UNK]\n[CLS]\n[SEP]\na\nb\n##b\n,\n"))};
}

std::vector<Numbers> SentencesOf(const std::vector<Batch>& batches) {
  std::vector<Numbers> sentences;
  sentences.reserve(batches.size());
  for (const Batch& batch : batches) {
    sentences.push_back(
        Must(Unsort(batch.Values<int64_t>("source_rows"), Ints(batch, "orig_idx"))));
  }
  return sentences;
}

TEST(NerBatcherTest, GivesStanzasTwelveOutputs) {
  const Batch batch = FirstBatch(Tagged("B-X I-X / O / O B-Y", "ab c / abcdef / c a"), kStanza);
  EXPECT_EQ(batch.Texts("words")[1], "ab c");
  EXPECT_EQ(ToVector(batch.Row<int64_t>("word_ends", 1)), (Numbers{2, 4}));
  EXPECT_EQ(Ints(batch, "orig_idx"), (Numbers{2, 0, 1}));
  EXPECT_EQ(Ints(batch, "word_orig_idx"), (Numbers{4, 2, 3, 1, 0}));
  EXPECT_EQ(Ints(batch, "char_orig_idx"), (Numbers{2, 1, 0}));
  EXPECT_EQ(Ints(batch, "sentlens"), (Numbers{2, 2, 1}));
  EXPECT_EQ(Ints(batch, "wordlens"), (Numbers{6, 2, 1, 1, 1}));
  EXPECT_EQ(Ints(batch, "charlens"), (Numbers{8, 6, 5}));
  EXPECT_EQ(Ints(batch, "tags"), (Numbers{6, 7, 4, 5, 6, 0}));
  EXPECT_EQ(Ints(batch, "charoffsets"), (Numbers{7, 3, 5, 2, 4, 7, 5, 2, 4, 2}));
  const auto part = [](const auto& all, size_t start, size_t size) {
    return Numbers(all.begin() + start, all.begin() + start + size);
  };
  EXPECT_EQ(part(Ints(batch, "chars"), 8, 8), (Numbers{1, 5, 6, 1, 4, 1, 1, 1}));
  EXPECT_EQ(part(Ints(batch, "chars"), 32, 8), (Numbers{1, 4, 1, 6, 5, 1, 1, 1}));
  EXPECT_EQ(part(Ints(batch, "wordchars"), 0, 12), (Numbers{5, 6, 4, 9, 8, 7, 5, 6, 0, 0, 0, 0}));
  EXPECT_EQ(part(batch.Values<uint8_t>("wordchars_mask"), 5, 9),
            (Numbers{0, 0, 0, 1, 1, 1, 1, 0, 1}));
}

TEST(NerBatcherTest, EachRowNamesItsSentenceThroughSamplesAndShuffles) {  // Fault 1.
  const Corpus corpus = Tagged("O / O / O / O / O / O / O / O / O / O", "0 1 2 3 4 5 6 7 8 9");
  const Batcher batcher = Must(TryBatcher(corpus, R"({"shuffle": true, "sample_fraction": 0.5})"));
  for (int epoch = 0; epoch < 3; ++epoch) {
    const Batch batch = EpochOf(batcher, epoch).at(0);
    ASSERT_EQ(batch.rows(), 5);
    for (size_t row = 0; row < 5; ++row) {
      EXPECT_EQ(batch.Texts("words")[row], std::to_string(Ints(batch, "source_rows")[row]));
    }
  }
  EXPECT_NE(SentencesOf(EpochOf(batcher, 0)), SentencesOf(EpochOf(batcher, 1)));
}

TEST(NerBatcherTest, ClosesABatchBeforeItsLimitOfWords) {  // Fault 2.
  const Corpus corpus = Tagged("O O O O O O O O O / O O O O O O O O O / O");
  const auto batches = [&](std::string_view options) {
    return SentencesOf(EpochOf(Must(TryBatcher(corpus, options))));
  };
  using Batches = std::vector<Numbers>;
  EXPECT_EQ(batches(R"({"max_batch_tokens": 10})"), (Batches{{0}, {1, 2}}));
  EXPECT_EQ(batches(R"({"max_batch_tokens": 5})"), (Batches{{0}, {1}, {2}}));
  EXPECT_EQ(batches(R"({"max_batch_tokens": 10, "preset": "stanza"})"), (Batches{{0, 1}, {2}}));
}

TEST(NerBatcherTest, LowerCasesCharactersAlikeInBuildingAndLookingUp) {
  const auto ids = [](const std::string& words, const std::string& more) {
    return Ints(FirstBatch(Tagged("O O", words), "{\"char_lowercase\": true" + more + "}"),
                "wordchars");
  };
  const std::string stanza = R"(, "preset": "stanza")";
  EXPECT_EQ(ids("Q a", ""), (Numbers{5, 4}));  // Fault 3.
  EXPECT_EQ(ids("Q a", stanza), (Numbers{4, 1}));
  EXPECT_EQ(ids("İz iZ", ""), (Numbers{5, 4, 5, 4}));  // Fault 4.
  EXPECT_EQ(ids("İz iZ", stanza), (Numbers{6, 5, 1, 5}));
  EXPECT_EQ(ids("Σ ς", ""), (Numbers{4, 4}));
}

TEST(NerBatcherTest, BoundariesHaveIdsOfTheirOwn) {  // Fault 5.
  const Corpus corpus = Tagged("O", "a");
  EXPECT_EQ(Ints(FirstBatch(corpus), "chars"), (Numbers{6, 4, 5, 6, 4, 5}));
  const Batcher stanza = Must(TryBatcher(corpus, kStanza));
  EXPECT_THAT(stanza.warnings(), testing::IsEmpty());
  EXPECT_THAT(Must(TryBatcher(corpus, "", {stanza.vocabulary()})).warnings().at(0),
              HasSubstr("lacks space"));
}

TEST(NerBatcherTest, ReservedIdsStayFixed) {  // Fault 6.
  const auto ids = [](std::string_view options) {
    const Batcher trained = Must(TryBatcher(Tagged("O O O", "<UNK> <PAD> a"), options));
    return Ints(FirstBatch(Tagged("O O O", "new <PAD> a"), "", {trained.vocabulary()}),
                "delta_ids");
  };
  EXPECT_EQ(ids(R"({"lowercase": false})"), (Numbers{1, 1, 4}));
  EXPECT_EQ(ids(R"({"lowercase": false, "preset": "stanza"})"), (Numbers{4, 5, 6}));
}

TEST(NerBatcherTest, WordAndDeltaIdsFollowThePretrain) {
  const BatcherInputs inputs{.pretrain = Must(Vocabulary::FromBytes("a 1\nb 1\nοδος 1\n"))};
  const Batcher trained = Must(
      TryBatcher(Tagged("O O O", "A rare ΟΔΟΣ"), R"({"emb_finetune_known_only": true})", inputs));
  const Batch batch =
      FirstBatch(Tagged("O O O O O", "A b Rare new ΟΔΟΣ"), "", {trained.vocabulary()});
  EXPECT_EQ(Ints(batch, "word_ids"), (Numbers{4, 5, 1, 1, 6}));
  EXPECT_EQ(Ints(batch, "delta_ids"), (Numbers{4, 0, 2, 1, 5}));
}

TEST(NerBatcherTest, ConvertsToTheSchemeThatIsAskedFor) {  // Fault 12.
  const auto tags = [](std::string_view options) {
    const Strings all = Must(TryBatcher(Tagged("I-X I-X"), options)).vocabulary().tags();
    return Strings(all.begin() + kReservedIds, all.end());
  };
  EXPECT_EQ(tags(""), (Strings{"B-X", "E-X"}));
  EXPECT_EQ(tags(R"({"scheme": "bilou"})"), (Strings{"B-X", "L-X"}));
  EXPECT_EQ(tags(R"({"convert_tags": false})"), Strings{"I-X"});
  const Vocabulary bio = Must(TryBatcher(Tagged("B-X I-X"), R"({"scheme": "bio"})")).vocabulary();
  EXPECT_EQ(Ints(FirstBatch(Tagged("B-X E-X"), "", {bio}), "tags"), (Numbers{4, 5}));
}

TEST(NerBatcherTest, SkipsAndCountsEmptySentences) {  // Fault 13.
  const Batch batch = FirstBatch(Must(Read(R"([[], [{"text": "a", "ner": "O"}]])")));
  EXPECT_EQ(Ints(batch, "source_rows"), Numbers{1});
  EXPECT_EQ(batch.counter("empty_sentences"), 1);
  for (const char* content : {"", "[]", "[[]]"}) {
    EXPECT_THAT(EpochOf(Must(TryBatcher(Must(Read(content)), R"({"shuffle": true})"))),
                testing::IsEmpty());
  }
}

TEST(NerBatcherTest, RefusesLimitsThatGiveNoBatches) {  // Fault 14.
  const auto error = [](const BatcherOptions& options) {
    return ErrorOf(Batcher::Create(Tagged("O"), options));
  };
  EXPECT_THAT(error({.batching = {.max_batch_tokens = 0}}), HasSubstr("max_batch_tokens"));
  EXPECT_THAT(error({.batching = {.batch_size = -1}}), HasSubstr("batch_size"));
  EXPECT_THAT(error({.order = {.sample_fraction = 0.5}}), HasSubstr("sample_fraction"));
  EXPECT_THAT(error({.lookup = {.emb_finetune_known_only = true}}), HasSubstr("needs a pretrain"));
}

TEST(NerBatcherTest, NamesAnUnknownTagOrCountsIt) {
  const BatcherInputs inputs{Must(TryBatcher(Tagged("O B-X"))).vocabulary()};
  const Corpus corpus = Must(Read("a O\nb B-Y\nc _\n"));
  EXPECT_THAT(ErrorOf(TryBatcher(corpus, "", inputs)),
              HasSubstr("f:2: the tag \"S-Y\" is not in the vocabulary"));
  const Batch batch = FirstBatch(corpus, kStanza, inputs);
  EXPECT_EQ(Ints(batch, "tags"), (Numbers{4, kUnknownId, kEmptyId}));
  EXPECT_EQ(batch.counter("unknown_tags"), 1);
}

TEST(NerSubwordTest, PutsEachTagOnItsWordsFirstPiece) {
  const Corpus corpus = Tagged("B-X / B-X O I-X _ O", "b / abb \u200B b a [SEP]");
  const Batch batch =
      FirstBatch(corpus, R"({"labels": ["O", "B-X"], "repair": true})", WithPieces());
  EXPECT_EQ(ToVector(batch.Row<int64_t>("input_ids", 0)), (Numbers{2, 4, 6, 6, 5, 4, 1, 1, 1, 3}));
  EXPECT_EQ(ToVector(batch.Row<int64_t>("labels", 0)),
            (Numbers{-100, 1, -100, -100, 1, -100, 0, -100, -100, -100}));
  EXPECT_EQ(Ints(batch, "first_pieces"), (Numbers{1, -1, 4, 5, 6, 1, -1, -1, -1, -1}));
  EXPECT_EQ(batch.counter("words_without_pieces"), 1);
  EXPECT_THAT(ErrorOf(TryBatcher(Tagged("B-Y"), R"({"labels": ["O", "B-X"]})", WithPieces())),
              HasSubstr("the tag \"B-Y\" is not in labels"));
}

TEST(NerSubwordTest, EntitiesOfLongSentencesCountAsMissed) {  // Fault 20.
  const Corpus gold = Tagged("B-X O / B-X", "abb a / abb");
  const Batcher batcher = Must(TryBatcher(gold, R"({"max_length": 5})", WithPieces()));
  EXPECT_THAT(batcher.loader().InfoJson(), HasSubstr("\"long_sentences\":[0]"));
  const Batch batch = EpochOf(batcher).at(0);
  Predictions predictions = Must(Predictions::Create(batcher));
  ModelOutput output = ModelOutput::ForSubwords(batch);
  output.ids = batch.Values<int64_t>("labels");
  Must(predictions.Add(output));
  const Corpus predicted = Must(predictions.ToCorpus());
  EXPECT_EQ(Must(Score(gold, predicted)).entities.all.recall(), 0.5);
  EXPECT_THAT(predicted.InfoJson(), HasSubstr("\"sentences_not_predicted\":1"));
  EXPECT_THAT(Must(TryBatcher(gold, R"({"max_length": 7, "preset": "stanza"})", WithPieces()))
                  .loader()
                  .InfoJson(),
              HasSubstr("\"long_sentences\":[0]"));
}

TEST(NerSubwordTest, AWordWithoutPiecesDoesNotSplitItsEntity) {
  const std::string tags = "O B-X I-X I-X I-X O B-X O";
  const Corpus gold = Tagged(tags, "\u200B a \u200B \u200B b \u200B a \u200B");
  const Batcher batcher =
      Must(TryBatcher(gold, R"({"labels": ["O", "B-X", "I-X"]})", WithPieces()));
  const Batch batch = EpochOf(batcher).at(0);
  Predictions predictions = Must(Predictions::Create(batcher));
  ModelOutput output = ModelOutput::ForSubwords(batch);
  output.ids = batch.Values<int64_t>("labels");
  Must(predictions.Add(output));
  EXPECT_EQ(Shown(Must(predictions.ToCorpus())), tags);
}

TEST(NerSubwordTest, LogitsGiveByteOffsetsInTheRawText) {
  const Corpus raw = Must(Corpus::FromTexts(Strings{"", "é  ab,b a"}));
  const Batcher batcher = Must(TryBatcher(raw, R"({"labels": ["O", "B-X", "I-X"]})", WithPieces()));
  const Batch batch = EpochOf(batcher).at(0);
  std::vector<float> logits;
  for (const int best : {1, 0, 1, 0, 2, 2, 0, 1}) {  // [CLS] é a ##b , b a [SEP]
    for (int label = 0; label < 3; ++label) logits.push_back(label == best ? 1 : -1);
  }
  Predictions predictions = Must(Predictions::Create(batcher));
  ModelOutput output = ModelOutput::ForSubwords(batch);
  output.logits = logits;
  output.classes = 3;
  Must(predictions.Add(output));
  const Batch spans = Must(Spans(Must(predictions.ToCorpus())));
  EXPECT_EQ(Ints(spans, "source_rows"), Numbers{1});
  EXPECT_EQ(Ints(spans, "ranges"), (Numbers{4, 8}));
  EXPECT_EQ(spans.Texts()[0], "ab,b");

  logits[3] = NAN;
  EXPECT_THAT(ErrorOf(predictions.Add(output)), HasSubstr("row 0, word 0: a logit is NaN"));
  output.classes = 4;
  EXPECT_THAT(ErrorOf(predictions.Add(output)), HasSubstr("4 classes, but there are 3 labels"));
}

TEST(NerPredictionsTest, UnsortsRepairsAndChecksIds) {
  const Corpus gold = Tagged("S-X / B-X E-X O");  // S-X 4, B-X 5, E-X 6, O 7.
  const auto predict = [&](const Numbers& ids, std::string_view options = "") {
    const Batcher batcher = Must(TryBatcher(gold, options));
    const Batch batch = EpochOf(batcher).at(0);
    Predictions predictions = Must(Predictions::Create(batcher));
    ModelOutput output = ModelOutput::ForWords(batch);
    output.ids = ids;
    const absl::Status status = predictions.Add(output);
    return status.ok() ? Shown(Must(predictions.ToCorpus())) : ErrorOf(status);
  };
  EXPECT_EQ(predict({5, 6, 7, 4, 0, 0}), Shown(gold));
  EXPECT_EQ(predict({5, 6, 7, 4}), Shown(gold));
  EXPECT_EQ(predict({5, 1, 6, 7}), "O / S-X O S-X");
  EXPECT_EQ(predict({5, 1, 6, 7}, kStanza), "O / S-X S-X S-X");
  EXPECT_THAT(predict({5, 6, 7, 8}), HasSubstr("row 1, word 0: the id 8"));
  EXPECT_THAT(predict({5, 6, 7}), HasSubstr("the batch has 2 x 3 words"));
  EXPECT_THAT(ErrorOf(InvertOrder(Numbers{1, 1})), HasSubstr("order[1] is 1"));
}

}  // namespace
}  // namespace textmill::charlm
