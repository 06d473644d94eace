// The readers of tagged corpora, and of a tagger's vocabulary.
#include "fuzz/target.h"
#include "support/testing.h"
#include "textmill/charlm_batcher.h"

namespace textmill {
namespace {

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

// A checksum of 0 is not checked, which lets a changed pickle reach its parser.
std::string WithoutChecksums(std::string zip) {
  for (size_t at = 0; (at = zip.find("PK\1\2", at)) != zip.npos; at += 4) {
    zip.replace(at + 16, 4, 4, '\0');
  }
  return zip;
}

Strings TorchSeeds() {
  const std::string zip = Sample("tests/charlm/data/zip.pt");
  return InEachVariant(1, {Sample("tests/charlm/data/legacy.pt"), zip, WithoutChecksums(zip),
                           WithoutChecksums(Sample("tests/charlm/data/one_layer.pt"))});
}

Strings VocabularySeeds() {
  return InEachVariant(1, {Sample("tests/charlm/data/version-1.json"),
                           "2 2\nrain 0.5 1\n<unk> 0 0\n", "New York 1e3\r\nrain -1\r\n"});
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

std::vector<FuzzTarget> CharlmTargets() {
  return {
      {"tagged_corpus", 2, [] { return InEachVariant(2, CorpusSamples()); },
       JsonWords("\tB-X\n \tI-X\n \tE-X\n \tS-Y\n \tL-X\n \tU-X\n \tO\n \n\n \r\n -DOCSTART- # 1-2 "
                 "1.1 \t_ |SpaceAfter=No ner= \xEF\xBB\xBF é \"multi_ner\": \"ner\":"),
       ReadCorpus},
      {"torch_file", 1, TorchSeeds,
       WordList("PK\1\2 PK\3\4 PK\5\6 PK\6\6 PK\6\7 data.pkl \x80\x04 \x85 \x86 \x87 \x88 \x8A\x08 "
                "\x8F \x90 \x93 \x94 \x95 ]( }( h\x01 _id2unit _unit2id ignore lower vocab"),
       LoadVocabulary},
      {"vocabulary", 1, VocabularySeeds,
       JsonWords(R"("<PAD>", "<UNK>", "B-X", "bioes" "delta": "word": "char": "tag": <unk> é)"),
       LoadVocabulary},
  };
}

}  // namespace textmill
