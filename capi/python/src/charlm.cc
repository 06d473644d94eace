#include <optional>
#include <vector>

#include "bindings.h"
#include "textmill/charlm_c.h"

namespace textmill::python {
namespace {

using Corpus = Handle<textmill_corpus, textmill_corpus_free>;
using Vocabulary = Handle<textmill_vocabulary, textmill_vocabulary_free>;
using Batcher = Handle<textmill_batcher, textmill_batcher_free>;
using Predictions = Handle<textmill_predictions, textmill_predictions_free>;
using Int64s = Vector<int64_t>;

// These bind a function of the C ABI that takes a handle and perhaps options.
template <class Result, auto kFunction, class Owner, class... Options>
Result HandleOf(const Owner& owner, const Options&... options) {
  return CallFor<Result>(
      [&](auto out, auto error) { return kFunction(owner.get(), View(options)..., out, error); });
}

template <auto kFunction, class Owner, class... Options>
nb::object StrOf(const Owner& owner, const Options&... options) {
  return CallForStr(
      [&](auto out, auto error) { return kFunction(owner.get(), View(options)..., out, error); });
}

Corpus LoadCorpus(const nb::tuple& given, const nb::bytes& options, nb::handle progress) {
  std::vector<textmill_text> paths;
  for (const nb::handle path : given) paths.push_back(View(nb::cast<nb::bytes>(path)));
  const Monitor monitor(progress);
  return CallFor<Corpus>([&](auto out, auto error) {
    return textmill_corpus_load(paths.data(), paths.size(), View(options), monitor.get(), out,
                                error);
  });
}

Corpus CorpusFromBytes(const nb::bytes& bytes, const nb::bytes& name, const nb::bytes& options) {
  return CallFor<Corpus>([&](auto out, auto error) {
    return textmill_corpus_from_bytes(View(bytes), View(name), View(options), out, error);
  });
}

Corpus CorpusFromSentences(nb::handle given_words, nb::handle given_tags, const Int64s& splits,
                           const Int64s& document_starts, const Int64s& ranges) {
  std::optional<Texts> words;
  if (!given_words.is_none()) words.emplace(given_words, "words");
  Texts tags(given_tags, "tags");
  return CallFor<Corpus>([&](auto out, auto error) {
    return textmill_corpus_from_sentences(words ? words->Convert() : nullptr, tags.Convert(),
                                          View(splits), View(document_starts), View(ranges), out,
                                          error);
  });
}

Corpus CorpusFromTexts(nb::handle given, const nb::bytes& options) {
  Texts texts(given, "texts");
  Corpus corpus;
  CallOn(
      [&](auto error) {
        return textmill_corpus_from_texts(texts.Convert(), View(options), corpus.out(), error);
      },
      texts);
  return corpus;
}

Corpus MergeCorpora(const nb::tuple& given, const nb::bytes& options) {
  std::vector<const textmill_corpus*> corpora;
  for (const nb::handle corpus : given) corpora.push_back(nb::cast<const Corpus&>(corpus).get());
  return CallFor<Corpus>([&](auto out, auto error) {
    return textmill_corpus_merge(corpora.data(), corpora.size(), View(options), out, error);
  });
}

nb::object CorpusTokens(const Corpus& corpus, int64_t begin, int64_t end) {
  return Unpack(CallFor<Batch>([&](auto out, auto error) {
    return textmill_corpus_tokens(corpus.get(), begin, end, out, error);
  }));
}

nb::object CorpusSpans(const Corpus& corpus, const nb::bytes& options) {
  return Unpack(HandleOf<Batch, textmill_corpus_spans>(corpus, options));
}

nb::object ScoreCorpus(const Corpus& gold, const Corpus& predicted, const nb::bytes& options) {
  return CallForStr([&](auto out, auto error) {
    return textmill_corpus_score(gold.get(), predicted.get(), View(options), out, error);
  });
}

template <auto kOpen>
Vocabulary OpenVocabulary(const nb::bytes& source, const nb::bytes& options) {
  return CallFor<Vocabulary>(
      [&](auto out, auto error) { return kOpen(View(source), View(options), out, error); });
}

void SaveVocabulary(const Vocabulary& vocabulary, const nb::bytes& path) {
  Call([&](auto error) { return textmill_vocabulary_save(vocabulary.get(), View(path), error); });
}

Batcher CreateBatcher(const Corpus& corpus, const Vocabulary* vocabulary, const Vocabulary* charlm,
                      const Vocabulary* pretrain, const Tokenizer* tokenizer,
                      const nb::bytes& options) {
  const Monitor monitor;
  return CallFor<Batcher>([&](auto out, auto error) {
    return textmill_batcher_create(corpus.get(), GetIfAny(vocabulary), GetIfAny(charlm),
                                   GetIfAny(pretrain), GetIfAny(tokenizer), View(options),
                                   monitor.get(), out, error);
  });
}

void AddIds(const Predictions& predictions, const Int64s& rows, const Int64s& first_pieces,
            const Int64s& ids) {
  Call([&](auto error) {
    return textmill_predictions_add_ids(predictions.get(), View(rows), View(first_pieces),
                                        View(ids), error);
  });
}

void AddLogits(const Predictions& predictions, const Int64s& rows, const Int64s& first_pieces,
               const Vector<float>& logits, int64_t classes) {
  Call([&](auto error) {
    return textmill_predictions_add_logits(predictions.get(), View(rows), View(first_pieces),
                                           logits.data(), logits.size(), classes, error);
  });
}

nb::object InvertOrder(const Int64s& order) {
  return Unpack(CallFor<Batch>(
      [&](auto out, auto error) { return textmill_invert_order(View(order), out, error); }));
}

}  // namespace

void BindCharlm(nb::module_& module) {
  constexpr auto kOrNone = nb::arg().none();
  using Options = nb::bytes;
  nb::class_<Corpus>(module, "Corpus")
      .def_static("load", LoadCorpus, nb::arg(), nb::arg(), kOrNone)
      .def_static("from_bytes", CorpusFromBytes)
      .def_static("from_sentences", CorpusFromSentences, kOrNone, nb::arg(), nb::arg(), nb::arg(),
                  nb::arg())
      .def_static("from_texts", CorpusFromTexts, kOrNone, nb::arg())
      .def_static("merge", MergeCorpora)
      .def("info", StrOf<textmill_corpus_info, Corpus>)
      .def("tokens", CorpusTokens)
      .def("write", StrOf<textmill_corpus_write, Corpus, Options>)
      .def("validate", StrOf<textmill_corpus_validate, Corpus, Options>)
      .def("convert", HandleOf<Corpus, textmill_corpus_convert, Corpus, Options>)
      .def("spans", CorpusSpans)
      .def("score", ScoreCorpus);
  nb::class_<Vocabulary>(module, "Vocabulary")
      .def_static("load", OpenVocabulary<textmill_vocabulary_load>)
      .def_static("from_bytes", OpenVocabulary<textmill_vocabulary_from_bytes>)
      .def("to_json", StrOf<textmill_vocabulary_to_json, Vocabulary>)
      .def("save", SaveVocabulary);
  nb::class_<Batcher>(module, "Batcher")
      .def_static("create", CreateBatcher, nb::arg(), kOrNone, kOrNone, kOrNone, kOrNone, nb::arg())
      .def("loader", HandleOf<Loader, textmill_batcher_loader, Batcher>)
      .def("vocabulary", HandleOf<Vocabulary, textmill_batcher_vocabulary, Batcher>);
  nb::class_<Predictions>(module, "Predictions")
      .def_static("create", HandleOf<Predictions, textmill_predictions_create, Batcher, Options>)
      .def("add_ids", AddIds)
      .def("add_logits", AddLogits)
      .def("corpus", HandleOf<Corpus, textmill_predictions_corpus, Predictions>);
  module.def("invert_order", InvertOrder);
}

}  // namespace textmill::python
