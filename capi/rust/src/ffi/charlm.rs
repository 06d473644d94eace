//! The declarations of charlm_c.h.

use std::marker::{PhantomData, PhantomPinned};

use super::{Batch, Error, Loader, Monitor, Object, Owned, Slice, Status, Text, Texts, Tokenizer};

opaque! { Corpus, Vocabulary, Batcher, Predictions }

objects! {
    Corpus: textmill_corpus_free,
    Vocabulary: textmill_vocabulary_free,
    Batcher: textmill_batcher_free,
    Predictions: textmill_predictions_free,
}

fallible! {
    fn textmill_corpus_load(paths: *const Text, count: usize, options: Text, monitor: &Monitor)
        -> *mut Corpus;
    fn textmill_corpus_from_bytes(bytes: Text, name: Text, options: Text) -> *mut Corpus;
    fn textmill_corpus_from_sentences(
        words: Option<&Texts>, tags: Option<&Texts>, sentence_splits: Slice<i64>,
        document_starts: Slice<i64>, ranges: Slice<i64>,
    ) -> *mut Corpus;
    fn textmill_corpus_from_texts(texts: &Texts, options: Text) -> *mut Corpus;
    fn textmill_corpus_info(corpus: *const Corpus) -> Owned;
    fn textmill_corpus_tokens(corpus: *const Corpus, begin: i64, end: i64) -> *mut Batch;
    fn textmill_corpus_write(corpus: *const Corpus, options: Text) -> Owned;
    fn textmill_corpus_validate(corpus: *const Corpus, options: Text) -> Owned;
    fn textmill_corpus_convert(corpus: *const Corpus, options: Text) -> *mut Corpus;
    fn textmill_corpus_merge(corpora: *const *const Corpus, count: usize, options: Text)
        -> *mut Corpus;
    fn textmill_corpus_spans(corpus: *const Corpus, options: Text) -> *mut Batch;
    fn textmill_corpus_score(gold: *const Corpus, predicted: *const Corpus, options: Text) -> Owned;

    fn textmill_vocabulary_load(path: Text, options: Text) -> *mut Vocabulary;
    fn textmill_vocabulary_from_bytes(bytes: Text, options: Text) -> *mut Vocabulary;
    fn textmill_vocabulary_to_json(vocabulary: *const Vocabulary) -> Owned;

    fn textmill_batcher_create(
        corpus: *const Corpus, vocabulary: *const Vocabulary, charlm: *const Vocabulary,
        pretrain: *const Vocabulary, tokenizer: *const Tokenizer, options: Text, monitor: &Monitor,
    ) -> *mut Batcher;
    fn textmill_batcher_loader(batcher: *const Batcher) -> *mut Loader;
    fn textmill_batcher_vocabulary(batcher: *const Batcher) -> *mut Vocabulary;
    fn textmill_invert_order(order: Slice<i64>) -> *mut Batch;

    fn textmill_predictions_create(batcher: *const Batcher, options: Text) -> *mut Predictions;
    fn textmill_predictions_corpus(predictions: *const Predictions) -> *mut Corpus;
}

unsafe extern "C" {
    pub fn textmill_vocabulary_save(
        vocabulary: *const Vocabulary,
        path: Text,
        error: *mut Error,
    ) -> Status;
    pub fn textmill_predictions_add_ids(
        predictions: *mut Predictions,
        source_rows: Slice<i64>,
        first_pieces: Slice<i64>,
        ids: Slice<i64>,
        error: *mut Error,
    ) -> Status;
    pub fn textmill_predictions_add_logits(
        predictions: *mut Predictions,
        source_rows: Slice<i64>,
        first_pieces: Slice<i64>,
        logits: *const f32,
        count: usize,
        classes: i64,
        error: *mut Error,
    ) -> Status;
}
