// Stanza 1.14.0's vocabularies, batches, orders, tags and scores.
#include <zlib.h>

#include "absl/strings/str_join.h"
#include "charlm/corpora.h"
#include "support/records.h"

namespace textmill::charlm {
namespace {

std::string NerPath(Json relative) { return DataPath("charlm/" + StringOf(relative)); }

class Expected {
 public:
  explicit Expected(const std::string& name)
      : root_(parser_.parse(ReadUnzipped(DataPath("charlm/expected/" + name + ".json.gz")))) {}
  Json root() const { return root_; }

 private:
  simdjson::dom::parser parser_;
  Json root_;
};

BatcherOptions OptionsOfRun(Json run) {
  const Json args = run["args"];
  BatcherOptions options{.preset = BatcherPreset::kStanza};
  options.batching.batch_size = int64_t{run["batch_size"]};
  if (!run["max_batch_words"].is_null())
    options.batching.max_batch_tokens = int64_t{run["max_batch_words"]};
  options.tags.scheme = StringOf(args["scheme"]) == "bio" ? Scheme::kBio : Scheme::kBioes;
  options.lookup.lowercase = bool{args["lowercase"]};
  options.lookup.char_lowercase = bool{args["char_lowercase"]};
  options.lookup.emb_finetune_known_only = args["emb_finetune_known_only"];
  options.order.sample_fraction = args["sample_train"];
  return options;
}

Numbers Checksums(const std::vector<Batch>& batches) {
  Numbers checksums;
  for (const Batch& batch : batches) {
    uLong checksum = 0;
    for (const char* name :
         {"wordchars", "wordchars_mask", "chars", "tags", "orig_idx", "word_orig_idx",
          "char_orig_idx", "sentlens", "wordlens", "charlens", "charoffsets"}) {
      Numbers values = Ints(batch, name);
      for (const uint8_t flag : batch.Values<uint8_t>(name)) values.push_back(flag);
      checksum = crc32(checksum, reinterpret_cast<const Bytef*>(values.data()), 8 * values.size());
    }
    checksums.push_back(static_cast<int64_t>(checksum));
  }
  return checksums;
}

void ExpectTables(const Vocabulary& vocabulary, Json tables) {
  EXPECT_EQ(vocabulary.characters(), ItemsOf<std::string>(tables["char"]["id2unit"]));
  EXPECT_EQ(vocabulary.delta(), ItemsOf<std::string>(tables["delta"]["id2unit"]));
  EXPECT_EQ(vocabulary.words(),
            tables["word"].error() ? Strings() : ItemsOf<std::string>(tables["word"]["id2unit"]));
  size_t layer = 0;
  for (const Json units : tables["tag"]["id2unit"].get_array()) {
    EXPECT_EQ(vocabulary.tags(layer++), ItemsOf<std::string>(units));
  }
  simdjson::dom::parser parser;
  Strings ignored = ItemsOf<std::string>(parser.parse(vocabulary.ToJson())["delta"]["ignore"]);
  std::ranges::sort(ignored);
  EXPECT_EQ(ignored, ItemsOf<std::string>(tables["delta"]["ignore"]));
}

// A blank is "_" on both sides.
std::string TagOf(Json tag) {
  const std::string text = tag.is_null() ? "" : StringOf(tag);
  return text.empty() || text == "<EMPTY>" ? "_" : text;
}

std::string SentenceOf(Json tags) {
  std::string text;
  for (const Json tag : tags.get_array()) text += (text.empty() ? "" : " ") + TagOf(tag);
  return text;
}

std::string SentencesOf(Json sentences) {
  std::string text;
  for (const Json tags : sentences.get_array())
    text += (text.empty() ? "" : " / ") + SentenceOf(tags);
  return text;
}

void ExpectGoldTags(const Corpus& converted, Json gold) {
  size_t sentence = 0;
  for (const Json tokens : gold.get_array()) {
    for (size_t layer = 0; layer < converted.layers(); ++layer) {
      Strings tags;
      for (const Json token : tokens.get_array()) tags.push_back(TagOf(token.at(layer)));
      ASSERT_THAT(converted.Tags(sentence, layer), testing::ElementsAreArray(tags));
    }
    ++sentence;
  }
  EXPECT_EQ(sentence, converted.sentences());
}

TEST(NerReferenceTest, VocabulariesAndBatchesAreStanzas) {
  for (const char* name :
       {"wnut_default", "wnut_charlm_pretrain", "ru_char_lowercase_bio", "zh_max_batch_words",
        "da_multi_layer", "da_partial_layers", "da_conllu"}) {
    SCOPED_TRACE(name);
    const Expected expected(name);
    const Json run = expected.root();
    const BatcherOptions options = OptionsOfRun(run);
    BatcherInputs sources;
    if (run["args"]["charlm"])
      sources.charlm = Must(Vocabulary::Load(NerPath(run["args"]["charlm_forward_file"])));
    if (!run["pretrain"].is_null())
      sources.pretrain = Must(Vocabulary::Load(NerPath(run["pretrain"])));
    const Vocabulary built =
        Must(Batcher::Create(Must(Corpus::Load({NerPath(run["vocab_from"])})), options, sources))
            .vocabulary();
    ExpectTables(built, run["vocab"]);

    const Corpus corpus = Must(Corpus::Load({NerPath(run["input"])}));
    const Vocabulary reloaded = Must(Vocabulary::FromBytes(built.ToJson()));
    const std::vector<Batch> batches = EpochOf(Must(Batcher::Create(corpus, options, {reloaded})));
    EXPECT_EQ(Checksums(batches), ItemsOf<int64_t>(run["batch_crc32"]));
    for (const Json batch : run["batches"].get_array()) {
      size_t row = 0;
      const Batch& ours = batches.at(uint64_t{batch["index"]});
      for (const Json words : batch["words"].get_array()) {
        EXPECT_EQ(ours.Texts("words")[row++], absl::StrJoin(ItemsOf<std::string>(words), " "));
      }
      for (const char* array : {"wordchars", "wordchars_mask", "chars", "tags"}) {
        const Field& field = *ours.Find(array);
        EXPECT_EQ(Numbers(field.shape.begin(), field.shape.begin() + field.rank),
                  ItemsOf<int64_t>(batch[array]["shape"]));
      }
    }
    // On these corpora, both conversions give Stanza's tags.
    for (const bool stanza : {true, false}) {
      const TagOptions tags{
          .scheme = options.tags.scheme, .repair = true, .stanza_conversion = stanza};
      ExpectGoldTags(Must(Convert(corpus, tags)), run["gold_tags"]);
    }
  }
}

TEST(NerReferenceTest, EachKindOfFileGivesItsTables) {
  const Expected expected("wnut_charlm_pretrain");
  const auto load = [](const std::string& name) {
    return Must(Vocabulary::Load(DataPath("charlm/vocab/" + name)));
  };
  const Vocabulary model = load("ner_vocab.pt");
  ExpectTables(model, expected.root()["vocab"]);
  EXPECT_EQ(load("charlm_checkpoint.pt").characters(), model.characters());
  EXPECT_EQ(load("pretrain.txt").words(), model.words());
  const Corpus corpus = Must(Corpus::Load({NerPath(expected.root()["input"])}));
  EXPECT_EQ(
      Checksums(EpochOf(Must(Batcher::Create(corpus, OptionsOfRun(expected.root()), {model})))),
      ItemsOf<int64_t>(expected.root()["batch_crc32"]));
}

TEST(NerReferenceTest, SeededEpochsComeInStanzasOrder) {
  const Expected expected("training_order");
  for (const Json run : expected.root().get_array()) {
    BatcherOptions options = OptionsOfRun(run);
    options.order.shuffle = true;
    options.order.seed = run["seed"];
    const Batcher batcher =
        Must(Batcher::Create(Must(Corpus::Load({NerPath(run["input"])})), options));
    for (size_t number = 0; number < 3; ++number) {
      const Json epoch = run["epochs"].at(number);
      const std::vector<Batch> batches = EpochOf(batcher, static_cast<int64_t>(number));
      ASSERT_EQ(Checksums(batches), ItemsOf<int64_t>(epoch["batch_crc32"]));
      for (size_t at = 0; at < batches.size(); ++at) {
        EXPECT_EQ(
            Must(Unsort(batches[at].Values<int64_t>("source_rows"), Ints(batches[at], "orig_idx"))),
            ItemsOf<int64_t>(epoch["sentences"].at(at)));
      }
    }
  }
}

TEST(NerReferenceTest, TagsAreConvertedRepairedAndMergedAsStanzaDoes) {
  const Expected expected("tag_cases");
  for (const Json example : expected.root()["convert"].get_array()) {
    const Scheme scheme = StringOf(example["scheme"]) == "bio" ? Scheme::kBio : Scheme::kBioes;
    const std::string input = SentencesOf(example["input"]);
    const Corpus converted =
        Must(Convert(Tagged(input), {.scheme = scheme, .stanza_conversion = true}));
    if (example["output"].error()) continue;  // Fault 11: Stanza fails on a null.
    EXPECT_EQ(Shown(converted), SentencesOf(example["output"])) << input;
  }
  for (const Json example : expected.root()["spans"].get_array()) {
    const Corpus corpus = Tagged(SentenceOf(example["tags"]));
    Strings spans;
    for (const Json span : example["spans"].get_array()) {
      spans.push_back(
          Concat("0:", int64_t{span.at(0)}, '-', int64_t{span.at(1)}, ' ', StringOf(span.at(2))));
    }
    EXPECT_EQ(SpansOf(corpus, R"({"rules": "stanza"})"), spans);
    EXPECT_EQ(Shown(Must(Convert(corpus, {.scheme = Scheme::kBioes, .repair = true}))),
              SentenceOf(example["repaired"]));
  }
  for (const Json example : expected.root()["merge"].get_array()) {
    std::vector<Corpus> corpora;
    for (const Json tags : example["inputs"].get_array())
      corpora.push_back(Tagged(SentenceOf(tags)));
    EXPECT_EQ(Shown(Must(Merge(corpora))), SentenceOf(example["merged"]));
  }
}

TEST(NerReferenceTest, ScoresAreStanzas) {
  const Expected expected("tag_cases");
  const auto expect_tally = [](const Tally& tally, Json figures) {
    EXPECT_THAT((std::vector{tally.precision(), tally.recall(), tally.f1()}),
                testing::Pointwise(testing::DoubleEq(), ItemsOf<double>(figures)));
  };
  for (const Json example : expected.root()["score"].get_array()) {
    const ScoreOptions options{.entities = {EntityRules::kStanza},
                               .ignore = ItemsOf<std::string>(example["ignore"])};
    const Scores scores = Must(
        Score(Tagged(SentencesOf(example["gold"])), Tagged(SentencesOf(example["pred"])), options));
    expect_tally(scores.entities.all, example["entity_prf"]);
    expect_tally(scores.tokens.all, example["token_prf"]);
    const simdjson::dom::object by_type = example["entity_f1_by_type"];
    EXPECT_EQ(scores.entities.types.size(), by_type.size());
    for (const auto [type, f1] : by_type) {
      EXPECT_DOUBLE_EQ(scores.entities.types.at(std::string(type)).f1(), double{f1});
    }
  }
}

}  // namespace
}  // namespace textmill::charlm
