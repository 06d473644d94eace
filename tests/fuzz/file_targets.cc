// The parsers of files.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <filesystem>

#include "fuzz/target.h"
#include "support/testing.h"
#include "textmill/charlm_batcher.h"
#include "textmill/loader.h"
#include "textmill/profile.h"
#include "textmill/reader.h"
#include "tokenize/toy_tokenizers.h"
#include "unicode/utf8_codec.h"

namespace textmill {
namespace {

std::string Sample(std::string_view path) { return ReadWholeFile(SourcePath(path)); }

const Tokenizer& ToyBert() {
  static const Tokenizer tokenizer = Must(Tokenizer::FromBytes(ToyVocabulary()));
  return tokenizer;
}

void Drain(const absl::StatusOr<std::unique_ptr<Epoch>>& epoch) {
  while (epoch.ok() && (*epoch)->Next().value_or(std::nullopt)) {
  }
}

void ReportAndSave(const absl::StatusOr<Profile>& profile) {
  if (!profile.ok()) return;
  for (const ReportStyle style : {ReportStyle::kText, ReportStyle::kHtml}) {
    Require(IsValidUtf8(Must(profile->Report({style}))), "a report is text");
  }
  Require(Must(Must(Profile::FromBytes(profile->ToBytes())).Report()) == Must(profile->Report()),
          "a saved profile gives the same report");
}

void ReadTable(size_t variant, std::string_view data, const char* name) {
  const ReadOptions read{.header = variant != 1,
                         .invalid_utf8 = variant == 2 ? InvalidUtf8::kReplace : InvalidUtf8::kError,
                         .decimal_comma = variant == 3};
  const BadRows bad_rows = variant < 2 ? BadRows::kError : BadRows::kSkip;
  const Dataset dataset = Dataset::FromBytes(std::string(data), name);
  ReportAndSave(Profile::Of(dataset, {read, bad_rows, false, variant == 3 ? 64 : 1 << 20}));
  LoaderOptions options{.selection = {.shuffle = variant % 2 == 0}};
  options.rows.read = read;
  options.rows.bad_rows = bad_rows;
  options.rows.text = {"1"};
  options.rows.keep_text = true;
  options.rows.labels.label = "2";
  options.rows.labels.label_type = static_cast<LabelType>(variant);
  const absl::StatusOr<Loader> loader = Loader::Create(dataset, ToyBert(), {}, options);
  if (loader.ok()) Drain(loader->Start());
}

Strings DelimitedSamples() {
  return {"text,y,n\r\n\"a, \"\"b\"\"\n\",1,0.5\r\nc\xC3\xA9,\"[1, 2]\",-1e9\r\n",
          "\xEF\xBB\xBFtext;y\na;1,5\nb;NA\n", "a\tb\n\"x\t2024-01-02\ntrue\t7\n"};
}

Strings JsonSamples() {
  const std::string nested =
      R"({"t":"a\u00e9\ud83d\ude00","y":[1,2.5e3],"s":{"k":null,"l":[{"m":true}]}})";
  return {nested + '\n' + R"({"t":"b","y":-7})", R"([{"t":"a","y":1},{"t":"b","y":"c"}])",
          R"({"t":["a","b"],"y":[1,2]})", R"({"columns":["t","y"],"data":[["a",1]]})",
          R"([["a",1],["b",2]])"};
}

Strings TokenizerSamples() {
  Strings files;
  for (const ToyModel& model : ToyModels()) files.push_back(model.file);
  files.push_back(ToyBert().Serialize());
  return files;
}

void LoadTokenizer(size_t, std::string_view data) {
  const absl::StatusOr<Tokenizer> tokenizer = Tokenizer::FromBytes(data);
  if (!tokenizer.ok()) return;
  const std::string_view rows[] = {"The mills' [SEP] 12 caf\xC3\xA9s  \xE4\xB8\xAD<mask>\n", ""};
  for (const bool offsets : {false, true}) {
    const auto encoder = Encoder::Create(*tokenizer, {.pad_id = 0, .offsets = offsets});
    if (!encoder.ok()) continue;
    const Strings texts(std::begin(rows), std::end(rows));
    encoder->EncodeBatch({texts, texts}).IgnoreError();
    const auto ids = encoder->Encode(rows[0]);
    if (ids.ok()) Require(IsValidUtf8(tokenizer->Decode(*ids).value_or("")), "ids decode to text");
  }
}

Strings ProfileSamples() {
  Strings files = {Sample("tests/profile/version-1.profile")};
  files.push_back(Must(Profile::Of(Dataset::FromBytes(JsonSamples()[0], "a.jsonl"))).ToBytes());
  files.push_back(
      Must(Profile::Of(Dataset::FromBytes(DelimitedSamples()[0], "a.csv"), {.memory_budget = 0}))
          .ToBytes());
  for (std::string& file : files) file.resize(file.size() - sizeof(uint64_t));
  return files;
}

// With the checksum that lets it reach the parser.
void LoadProfile(size_t, std::string_view data) {
  const uint64_t checksum = XXH3_64bits(data.data(), data.size());
  const absl::StatusOr<Profile> profile = Profile::FromBytes(
      std::string(data).append(reinterpret_cast<const char*>(&checksum), sizeof(checksum)));
  if (!profile.ok()) return;
  profile->Report({ReportStyle::kHtml}).IgnoreError();
  const Profile shards[] = {*profile, *profile};
  if (const auto merged = Profile::Merge(shards); merged.ok()) merged->Report().IgnoreError();
}

constexpr const char* kPreparedFiles[] = {"manifest.json",         "all/input_ids.npy",
                                          "all/row_splits.npy",    "all/labels.npy",
                                          "all/first_lengths.npy", "all/weights.npy"};

Strings PreparedSamples() {
  Strings files;
  for (const std::string file : kPreparedFiles) {
    files.push_back(Sample("tests/batch/prepared_v1_pairs/" + file));
  }
  return files;
}

void OpenPrepared(size_t file, std::string_view data) {
  const TempDir folder;
  std::filesystem::copy(SourcePath("tests/batch/prepared_v1_pairs"), folder.path(),
                        std::filesystem::copy_options::recursive);
  folder.Write(kPreparedFiles[file], data);
  for (const char* options : {"", R"({"test_size":0.5,"max_batch_tokens":9,"max_length":4})"}) {
    const auto loader = Loader::Create(Must(Dataset::FromPaths({folder.path()})), {}, {},
                                       Must(OptionsFromJson<LoaderOptions>(options)));
    if (loader.ok()) Drain(loader->Start());
  }
}

Strings SettingsSamples() {
  return {Sample("tests/batch/state_v1.json"), OptionsToJson(LoaderOptions()),
          R"({"label":"y","shuffle":true,"shuffle_window":3,"world_size":3,"rank":2,"keep":["y"],
              "max_batch_tokens":9,"group_by_length":true,"pair":"text","max_length":5})"};
}

void UseSettings(size_t, std::string_view data) {
  const Dataset rows = Dataset::FromBytes("text,y\na,1\nb c,2\nd,1\ne,2\nf,1\ng,2\nh,1\n", "a.csv");
  Drain(Must(Loader::Create(rows, ToyBert(), {}, {.batching = {2}, .store = true})).Resume(data));
  absl::StatusOr<LoaderOptions> options = OptionsFromJson<LoaderOptions>(data);
  // Wide padding is slow, and no fault.
  if (!options.ok() || options->encode.max_length > 999 ||
      options->encode.pad_to_multiple_of > 99) {
    return;
  }
  options->encode.threads = 1;
  const absl::StatusOr<Loader> loader = Loader::Create(rows, ToyBert(), {}, *options);
  if (loader.ok()) Drain(loader->Start(1));
}

Strings CorpusSamples() {
  return {"-DOCSTART- -X- O\n\nNew NNP B-LOC\nYork NNP I-LOC\n\nrain\tNN\tO\n",
          "# newdoc id = 1\n1\tOslo\tS-LOC\t-\t-\n2\tsnows\tO\t-\t-\n",
          "1-2\tdel\t_\t_\t_\t_\t_\t_\t_\t_\n1\tde\t_\t_\t_\t_\t_\t_\t_\tner=U-X\n"
          "2\tel\t_\t_\t_\t_\t_\t_\t_\tname=O\n",
          R"([[{"id":1,"text":"a","ner":"B-X"},{"text":"b","multi_ner":["E-X"]}],[]])"};
}

void ServeCorpus(const charlm::Corpus& corpus, const charlm::BatcherOptions& options,
                 const charlm::BatcherInputs& inputs) {
  const auto batcher = charlm::Batcher::Create(corpus, options, inputs);
  if (batcher.ok()) Drain(batcher->loader().Start());
}

void ReadCorpus(size_t variant, std::string_view data) {
  const auto corpus = charlm::Corpus::FromBytes(std::string(data), "corpus");
  if (!corpus.ok()) return;
  charlm::Validate(*corpus).IgnoreError();
  charlm::Spans(*corpus).IgnoreError();
  if (const auto text = corpus->Write(); text.ok() && corpus->tokens() != 0) {
    const charlm::Corpus again = Must(charlm::Corpus::FromBytes(*text, "written"));
    Require(again.tokens() == corpus->tokens(), "a written corpus keeps its tokens");
  }
  const char* const options[] = {R"({"repair":true})", R"({"preset":"stanza"})"};
  ServeCorpus(*corpus, Must(OptionsFromJson<charlm::BatcherOptions>(options[variant])),
              {.tokenizer = ToyBert()});
}

Strings VocabularySamples() {
  return {Sample("tests/charlm/data/legacy.pt"), Sample("tests/charlm/data/zip.pt"),
          Sample("tests/charlm/data/one_layer.pt"), Sample("tests/charlm/data/version-1.json"),
          "2 2\nrain 0.5 1\n<unk> 0 0\n"};
}

void LoadVocabulary(size_t, std::string_view data) {
  const auto vocabulary = charlm::Vocabulary::FromBytes(std::string(data));
  if (!vocabulary.ok()) return;
  Require(
      Must(charlm::Vocabulary::FromBytes(vocabulary->ToJson())).ToJson() == vocabulary->ToJson(),
      "a saved vocabulary opens unchanged");
  const charlm::Corpus corpus = Must(charlm::Corpus::FromBytes(CorpusSamples()[0], "corpus"));
  ServeCorpus(corpus, {.unknown_tags = charlm::UnknownTags::kUnk}, {*vocabulary});
  ServeCorpus(corpus, {}, {.charlm = *vocabulary});
  ServeCorpus(corpus, {}, {.pretrain = *vocabulary});
}

}  // namespace

std::vector<FuzzTarget> FileTargets() {
  return {
      {"delimited", 5, DelimitedSamples,
       [](size_t variant, std::string_view data) { ReadTable(variant, data, "rows.csv"); }},
      {"json", 10, JsonSamples,
       [](size_t variant, std::string_view data) {
         ReadTable(variant / 2, data, variant % 2 == 0 ? "rows.json" : "rows.jsonl");
       }},
      {"tokenizer_file", 1, TokenizerSamples, LoadTokenizer},
      {"saved_profile", 1, ProfileSamples, LoadProfile},
      {"prepared_folder", std::size(kPreparedFiles), PreparedSamples, OpenPrepared},
      {"options", 1, SettingsSamples, UseSettings},
      {"tagged_corpus", 2, CorpusSamples, ReadCorpus},
      {"vocabulary", 1, VocabularySamples, LoadVocabulary},
  };
}

}  // namespace textmill
