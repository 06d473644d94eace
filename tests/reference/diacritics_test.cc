// Left out, by the number of the original's fault:
//  5  the labels and decoder_input of edge-13 to edge-16, which vary between its runs;
//  6  those of edge-10, where it gives a sixteenth class;
//  7  edge-00 to edge-02, empty lines, where it crashes or gives a wrong shape;
//  8  the output of the windows "mark alone between words";
// 15  the output of the windows "word of 14 letters", where it crashes;
// 17  the scores "different letters", which are refused.
// Where its scorer aborts on any measure, the whole call is refused.
#include "textmill/diacritics.h"

#include <set>

#include "absl/strings/str_split.h"
#include "core/status.h"
#include "support/records.h"
#include "support/testing.h"
#include "textmill/diacritics_score.h"

namespace textmill::diacritics {
namespace {

Tokenizer MultilingualBert() {
  static const Tokenizer tokenizer =
      Must(Tokenizer::Load(DataPath("tokenizers/bert-base-multilingual-cased-vocab.txt")));
  return tokenizer;
}

Strings CorpusLines(std::string_view name) {
  Strings lines = absl::StrSplit(ReadUnzipped(DataPath(Concat("diacritics/", name))), '\n');
  lines.pop_back();
  return lines;
}

Strings TextsIn(const Batch& batch) {
  Strings texts;
  for (size_t row = 0; row < batch.rows(); ++row) texts.emplace_back(batch.Texts()[row]);
  return texts;
}

std::vector<int64_t> Flattened(Json nested) {
  if (!nested.is_array()) return {nested.get_int64().value()};
  std::vector<int64_t> all;
  for (const Json item : simdjson::dom::array(nested)) {
    for (const int64_t value : Flattened(item)) all.push_back(value);
  }
  return all;
}

void ExpectArrays(Json record, const std::optional<Preset>& preset) {
  const std::string id = StringOf(record["id"]);
  const Strings line = {StringOf(record["text"])};
  SCOPED_TRACE(id);
  EXPECT_EQ(TextsIn(Must(SplitWords(line, {{preset}}))), ItemsOf<std::string>(record["words"]));
  if (id <= "edge-02") return;
  const Json settings = record["settings"];
  const Encoder encoder = Must(
      Encoder::Create(MultilingualBert(), {.text = {preset},
                                           .max_words = int64_t(settings["max_sent_len"]),
                                           .max_letters = int64_t(settings["max_word_len"]),
                                           .max_tokens = int64_t(settings["max_tokens"]),
                                           .decoder_signal = bool(settings["decoder_signal"])}));
  const Batch batch = Must(encoder.EncodeBatch(line));
  if (!preset && (batch.rows() != 1 || batch.counter("word_splits") != 0)) return;
  Strings names = {"subword_ids", "subword_lengths", "char_ids"};
  if (bool(record["stable"]) && id != "edge-10") names.emplace_back("labels");
  if (names.back() == "labels" && preset) names.emplace_back("decoder_input");
  for (const std::string& name : names) {
    EXPECT_EQ(ToVector(batch.Values<int64_t>(name)), Flattened(record[name])) << name;
  }
}

TEST(DiacriticsReferenceTest, ThePresetGivesTheOriginalArrays) {
  EXPECT_EQ(ForEachRecord(DataPath("diacritics/expected.jsonl.gz"),
                          [](Json record) { ExpectArrays(record, Preset::kD2); }),
            323);
}

TEST(DiacriticsReferenceTest, SoDoTheDefaultsWhereCleanTextFits) {
  ForEachRecord(DataPath("diacritics/expected.jsonl.gz"), [](Json record) {
    if (StringOf(record["id"]).starts_with("val")) ExpectArrays(record, std::nullopt);
  });
}

void ExpectWindows(Json record) {
  const Strings line = {StringOf(record["text"])};
  SCOPED_TRACE(line[0]);
  EncoderOptions options{.text = {Preset::kD2},
                         .max_words = int64_t(record["window"]),
                         .max_letters = int64_t(record["max_word_len"]),
                         .min_words = int64_t(record["min_window"])};
  if (const int64_t stride = record["stride"]; stride > 0) options.stride = stride;
  const Encoder encoder = Must(Encoder::Create(std::nullopt, options));
  const Batch batch = Must(encoder.EncodeBatch(line));
  const Strings windows = ItemsOf<std::string>(record["windows"]);
  ASSERT_EQ(batch.rows(), windows.size());
  options.stride.reset();
  const Batch each_alone = Must(Must(Encoder::Create(std::nullopt, options)).EncodeBatch(windows));
  for (const char* name : {"char_ids", "labels"}) {
    EXPECT_EQ(ToVector(batch.Values<int64_t>(name)), ToVector(each_alone.Values<int64_t>(name)));
  }

  const std::string_view note = record["note"].error() ? "" : std::string_view(record["note"]);
  if (note == "mark alone between words" || note == "word of 14 letters") return;
  std::vector<int64_t> classes;
  for (const Json window : simdjson::dom::array(record["predicted"])) {
    const size_t start = classes.size();
    for (const Json word : simdjson::dom::array(window)) {
      std::vector<int64_t> padded = Flattened(word);
      padded.resize(*options.max_letters);
      classes.insert(classes.end(), padded.begin(), padded.end());
    }
    classes.resize(start + *options.max_words * *options.max_letters);
  }
  const std::vector<int64_t> shape = {std::ssize(windows), *options.max_words,
                                      *options.max_letters};
  EXPECT_EQ(Must(encoder.Restore(line, {Tensor(classes, shape)})).Texts()[0],
            StringOf(record["output"]));
}

TEST(DiacriticsReferenceTest, ThePresetGivesTheOriginalWindowsAndVotes) {
  EXPECT_EQ(ForEachRecord(DataPath("diacritics/windows.jsonl.gz"), ExpectWindows), 45);
}

void ExpectScores(const Strings& gold, const Strings& predicted, Json expected,
                  const std::optional<Preset>& preset) {
  for (const auto& [name, style] :
       {std::pair("Fadel", Style::kFadel), std::pair("Zitouni", Style::kZitouni)}) {
    SCOPED_TRACE(name);
    const absl::StatusOr<Scores> scores = Score(gold, predicted, {{preset}, style});
    ASSERT_EQ(scores.ok(), expected[name]["wer"].is_array()) << scores.status();
    if (!scores.ok()) continue;
    for (const auto& [measure, rates] :
         {std::pair("der", scores->der), std::pair("wer", scores->wer),
          std::pair("ser", scores->ser)}) {
      std::vector<double> got;
      for (const ErrorRate& rate : rates) got.push_back(rate.percent());
      EXPECT_EQ(got, ItemsOf<double>(expected[name][measure])) << measure;
    }
  }
}

TEST(DiacriticsReferenceTest, GivesTheOriginalScores) {
  simdjson::dom::parser parser;
  const Json metrics =
      Must(ParseJsonObject(parser, ReadWholeFile(DataPath("diacritics/metrics.json"))));
  const Strings gold = CorpusLines("val.txt.gz");
  const Strings lookup = CorpusLines("val.lookup.txt.gz");
  ExpectScores(gold, lookup, metrics["corpus"], Preset::kD2);
  ExpectScores(gold, lookup, metrics["corpus"], std::nullopt);
  const std::set<std::string> repaired = {"second vowel", "shadda with sukun", "dagger alef"};
  for (const Json pair : simdjson::dom::array(metrics["cases"])) {
    const std::string note = StringOf(pair["note"]);
    SCOPED_TRACE(note);
    if (note == "different letters") continue;
    const Strings truth = {StringOf(pair["gold"])};
    const Strings guess = {StringOf(pair["predicted"])};
    ExpectScores(truth, guess, pair, Preset::kD2);
    if (!repaired.contains(note)) ExpectScores(truth, guess, pair, std::nullopt);
  }
}

TEST(DiacriticsReferenceTest, TrueLabelsRestoreEveryLineOfTheCorpus) {
  const Strings lines = CorpusLines("val.txt.gz");
  const Batch bare = Must(Strip(lines));
  for (const char* json : {R"({"narrow": true, "max_words": 10, "stride": 3, "threads": 2})",
                           R"({"narrow": true, "max_letters": 4, "max_tokens": 16})",
                           R"({"narrow": true, "layout": "flat", "max_characters": 100})"}) {
    SCOPED_TRACE(json);
    const Encoder encoder =
        Must(Encoder::Create(MultilingualBert(), Must(OptionsFromJson<EncoderOptions>(json))));
    const Batch batch = Must(encoder.EncodeBatch(lines));
    EXPECT_TRUE(TextsIn(Must(encoder.Restore(bare.Texts(), {Tensor::Of(*batch.Find("labels"))}))) ==
                lines);
  }
}

TEST(DiacriticsReferenceTest, ThePresetCountsWhatTheOriginalLoses) {
  const Strings lines = CorpusLines("val.txt.gz");
  for (const auto& [max_words, lost] : {std::pair(10, 96255), std::pair(20, 77359)}) {
    const EncoderOptions options{.text = {Preset::kD2}, .max_words = max_words, .narrow = true};
    const Batch batch = Must(Must(Encoder::Create(std::nullopt, options)).EncodeBatch(lines));
    EXPECT_EQ(batch.counter("words"), 120075);
    EXPECT_EQ(batch.counter("words_cut"), lost);
  }
}

}  // namespace
}  // namespace textmill::diacritics
