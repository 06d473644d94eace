// Options and loader states, and the jobs that they steer.
#include <algorithm>

#include "core/status.h"
#include "fuzz/target.h"
#include "support/testing.h"
#include "textmill/charlm_batcher.h"
#include "textmill/chunker.h"
#include "textmill/diacritics.h"
#include "textmill/profile.h"

namespace textmill {
namespace {

Dataset LabelledRows() {
  return Dataset::FromBytes("text,y\na,1\nb c,2\nd,1\n<b>e</b>,2\nf,1\ng,2\nh,1\n", "a.csv");
}

const Strings& SomeTexts() {
  static const Strings texts = {"The mill &amp; café, <i>12</i> a@b.org http://a.b. كَتَبَ الوَلَدُ", ""};
  return texts;
}

// Options that ask for gigabytes of padding or a thousand threads are slow, and no fault.
bool IsCostly(const OptionSet& set) {
  return std::ranges::any_of(set.options(), [](const Option& option) {
    const OptionValue value = option.Get();
    const int64_t* number = std::get_if<int64_t>(&value);
    const bool pads = option.name.starts_with("pad_to") || option.name == "max_length" ||
                      option.name == "max_words" || option.name == "max_letters" ||
                      option.name == "max_characters" || option.name == "max_tokens";
    return number != nullptr && *number > (option.name == "threads" ? 3 : pads ? 999 : INT64_MAX);
  });
}

struct OptionJob {
  std::string defaults;
  std::string sample;
  Strings words;
  std::function<void(std::string_view)> run;
};

template <class Options>
OptionJob JobOf(const char* sample, void (*use)(const Options&)) {
  Options defaults;
  Strings words;
  const OptionSet set(&defaults);
  for (const Option& option : set.options()) {
    words.push_back(Concat('"', option.name, "\":"));
    for (const auto& choice : option.choices) words.push_back(Concat('"', choice, '"'));
  }
  Must(OptionsFromJson<Options>(sample));
  return {set.ToJson(), sample, words, [use](std::string_view json) {
            absl::StatusOr<Options> options = OptionsFromJson<Options>(json);
            if (!options.ok()) return;
            const std::string saved = OptionsToJson(*options);
            Require(OptionsToJson(Must(OptionsFromJson<Options>(saved))) == saved,
                    "saved options open unchanged");
            if (!IsCostly(OptionSet(&*options))) use(*options);
          }};
}

void ResumeFrom(std::string_view state) {
  for (const bool store : {true, false}) {
    const LoaderOptions options{.batching = {2}, .store = store};
    Drain(Must(Loader::Create(LabelledRows(), ToyBert(), {}, options)).Resume(state));
  }
}

const std::vector<OptionJob>& OptionJobs() {
  static const std::vector<OptionJob> jobs = {
      {"{}", Sample("tests/batch/state_v1.json"), {}, ResumeFrom},
      JobOf<LoaderOptions>(
          R"({"label":"y","shuffle":true,"shuffle_window":3,"world_size":3,"rank":2,"keep":["y"],
              "max_batch_tokens":9,"group_by_length":true,"pair":"text","max_length":5})",
          [](const LoaderOptions& options) {
            const auto loader = Loader::Create(LabelledRows(), ToyBert(), {}, options);
            if (loader.ok()) Drain(loader->Start(1));
          }),
      JobOf<EncodeOptions>(
          R"({"max_length":9,"stride":1,"offsets":true,"pad_to_multiple_of":3,"dtype":"int32"})",
          [](const EncodeOptions& options) {
            const auto encoder = Encoder::Create(ToyBert(), options);
            if (!encoder.ok()) return;
            encoder->EncodeBatch(SomeTexts()).IgnoreError();
            encoder->EncodeBatch({SomeTexts(), SomeTexts()}).IgnoreError();
          }),
      JobOf<CleanOptions>(
          R"j({"replacements":[["(l+)|$","\\1-"]],"extra_stopwords":["a b"],"alignment":true})j",
          [](const CleanOptions& options) {
            const auto cleaner = Cleaner::Create(options);
            if (cleaner.ok()) cleaner->CleanBatch(SomeTexts()).IgnoreError();
          }),
      JobOf<ChunkOptions>(R"({"max_length":8,"overlap":2})",
                          [](const ChunkOptions& options) {
                            const auto chunker = Chunker::Create(ToyBert(), options);
                            if (chunker.ok()) chunker->ChunkBatch(SomeTexts()).IgnoreError();
                          }),
      JobOf<ProfileOptions>(R"({"fail_on":["duplicates=5%"],"max_length":3,"delimiter":","})",
                            [](const ProfileOptions& options) {
                              const auto profile =
                                  Profile::Of(LabelledRows(), options, {LabelledRows(), ToyBert()});
                              if (profile.ok()) Must(profile->Report({ReportStyle::kHtml}));
                            }),
      JobOf<diacritics::EncoderOptions>(
          R"({"max_words":3,"stride":2,"max_letters":4})",
          [](const diacritics::EncoderOptions& options) {
            for (const auto& tokenizer : {std::optional(ToyBert()), std::optional<Tokenizer>()}) {
              const auto encoder = diacritics::Encoder::Create(tokenizer, options);
              if (encoder.ok()) encoder->EncodeBatch(SomeTexts()).IgnoreError();
            }
          }),
      JobOf<charlm::BatcherOptions>(R"({"preset":"stanza","batch_size":2})",
                                    [](const charlm::BatcherOptions& options) {
                                      const auto corpus = charlm::Corpus::FromBytes(
                                          "a B-X\nmill I-X\n\nc O\n", "corpus");
                                      const auto batcher = charlm::Batcher::Create(
                                          Must(corpus), options, {.tokenizer = ToyBert()});
                                      if (batcher.ok()) Drain(batcher->loader().Start());
                                    }),
  };
  return jobs;
}

Strings OptionSeeds() {
  Strings seeds;
  for (size_t variant = 0; variant < OptionJobs().size(); ++variant) {
    seeds.push_back(Seed(variant, OptionJobs()[variant].defaults));
    seeds.push_back(Seed(variant, OptionJobs()[variant].sample));
  }
  return seeds;
}

}  // namespace

std::vector<FuzzTarget> OptionTargets() {
  Strings words = JsonWords("");
  for (const OptionJob& job : OptionJobs()) {
    words.insert(words.end(), job.words.begin(), job.words.end());
  }
  return {{"options", OptionJobs().size(), OptionSeeds, words,
           [](size_t variant, std::string_view data) { OptionJobs()[variant].run(data); }}};
}

}  // namespace textmill
