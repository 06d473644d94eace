use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::path::Path;

use serde::Deserialize;

use crate::ffi::Slice;
use crate::handle::{Handle, call};
use crate::monitor::{go_on, monitored};
use crate::options::{
    NerCorpusOptions, NerEntitiesOptions, NerScoreOptions, NerTagsOptions, NerValidateOptions,
    NerWordsOptions, NerWriteOptions,
};
use crate::{Batch, Progress, Result, Texts, ffi};

/// Sentences of tokens, each with a tag in every layer.
#[derive(Debug)]
pub struct Corpus(pub(super) Handle<ffi::Corpus>);

/// Sentences in memory.
#[derive(Debug, Default)]
pub struct Sentences<'a> {
    /// All tokens. Tags alone are enough to convert and to score.
    pub words: Option<Texts<'a>>,
    /// For each token, its tag in each layer.
    pub tags: Option<Texts<'a>>,
    /// Sentence `i` has the tokens `splits[i]..splits[i + 1]`.
    pub splits: &'a [i64],
    /// If known, the first sentence of each document.
    pub document_starts: &'a [i64],
    /// If known, each token's start and end in its raw text.
    pub ranges: &'a [i64],
}

/// The size of a [`Corpus`].
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct CorpusInfo {
    /// Empty ones count.
    pub sentences: usize,
    /// In all sentences.
    pub tokens: usize,
    /// Of tags.
    pub layers: usize,
    /// The first sentence of each document.
    pub document_starts: Vec<usize>,
    /// What was repaired or lost in making the corpus.
    pub counters: BTreeMap<String, i64>,
}

/// What [`Corpus::validate`] found.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct Validation {
    /// One for each layer of tags.
    pub layers: Vec<LayerSummary>,
    /// All problems, listed or not.
    pub problem_count: usize,
    /// The first ones.
    pub problems: Vec<Problem>,
}

/// One layer of tags.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct LayerSummary {
    /// The name of the scheme that it was held to.
    pub scheme: String,
    /// How many there are of each type.
    pub entities: BTreeMap<String, usize>,
}

/// A tag that is unknown or out of place.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct Problem {
    /// The file and the line.
    pub place: String,
    /// From 0.
    pub sentence: usize,
    /// In its sentence, from 0.
    pub token: usize,
    /// From 0.
    pub layer: usize,
    /// What is wrong.
    pub cause: String,
}

/// Shares from 0 to 1, and the counts behind them.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// The share of the predicted that are right.
    pub precision: f64,
    /// The share of the gold that are found.
    pub recall: f64,
    /// The harmonic mean of the two.
    pub f1: f64,
    /// How many are on both sides.
    pub right: usize,
    /// How many are in the gold.
    pub gold: usize,
    /// How many are predicted.
    pub predicted: usize,
}

/// Scores over all types and for each.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Tallies {
    /// Over all types.
    #[serde(flatten)]
    pub all: Tally,
    /// For each type.
    pub types: BTreeMap<String, Tally>,
}

/// What [`score`] gives.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Scores {
    /// For whole entities.
    #[serde(flatten)]
    pub entities: Tallies,
    /// For each token's tag.
    pub tokens: Tallies,
    /// Blank in the gold, and so not scored.
    pub unlabelled_tokens: usize,
}

impl Corpus {
    /// Reads files or glob patterns, compressed or not.
    pub fn load(paths: &[impl AsRef<Path>], options: &NerCorpusOptions) -> Result<Self> {
        Self::load_monitored(paths, options, go_on)
    }

    /// As [`Corpus::load`], with progress and cancellation.
    pub fn load_monitored(
        paths: &[impl AsRef<Path>],
        options: &NerCorpusOptions,
        monitor: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Self> {
        let paths: Vec<_> = paths.iter().map(|path| ffi::path(path.as_ref())).collect();
        let options = options.to_json();
        monitored(monitor, |monitor| {
            call!(textmill_corpus_load(paths.as_ptr(), paths.len(), ffi::text(&options), monitor))
                .map(Self::own)
        })
    }

    /// The content of a file. `name` stands for the file in messages.
    pub fn from_bytes(bytes: &[u8], name: &str, options: &NerCorpusOptions) -> Result<Self> {
        let (bytes, name) = (ffi::text(bytes), ffi::text(name));
        call!(textmill_corpus_from_bytes(bytes, name, ffi::text(&options.to_json()))).map(Self::own)
    }

    /// Copies sentences that are in memory.
    pub fn from_sentences(sentences: Sentences) -> Result<Self> {
        call!(textmill_corpus_from_sentences(
            sentences.words.as_ref().map(Texts::to_ffi).as_ref(),
            sentences.tags.as_ref().map(Texts::to_ffi).as_ref(),
            Slice::new(sentences.splits),
            Slice::new(sentences.document_starts),
            Slice::new(sentences.ranges),
        ))
        .map(Self::own)
    }

    /// An untagged sentence of each text. Its entities will know their places in that text.
    pub fn from_texts<'a>(texts: impl Into<Texts<'a>>, options: &NerWordsOptions) -> Result<Self> {
        let texts = texts.into();
        call!(textmill_corpus_from_texts(&texts.to_ffi(), ffi::text(&options.to_json())))
            .map(Self::own)
    }

    /// The entities of the first corpus, and each entity of a later one that overlaps none.
    pub fn merge<'a>(
        corpora: impl IntoIterator<Item = &'a Self>,
        options: &NerTagsOptions,
    ) -> Result<Self> {
        let all: Vec<_> = corpora.into_iter().map(|corpus| corpus.0.as_ptr()).collect();
        call!(textmill_corpus_merge(all.as_ptr(), all.len(), ffi::text(&options.to_json())))
            .map(Self::own)
    }

    /// Its size, its documents and its counters.
    pub fn info(&self) -> Result<CorpusInfo> {
        call!(textmill_corpus_info(self.0.as_ptr()))?.json()
    }

    /// A row for each token of these sentences: the texts "words", "tags_0" and so on.
    pub fn tokens(&self, sentences: Range<i64>) -> Result<Batch> {
        call!(textmill_corpus_tokens(self.0.as_ptr(), sentences.start, sentences.end))
            .map(Batch::new)
    }

    /// The content of a file.
    pub fn to_text(&self, options: &NerWriteOptions) -> Result<String> {
        call!(textmill_corpus_write(self.0.as_ptr(), ffi::text(&options.to_json())))?.string()
    }

    /// Finds the tags that are unknown or out of place.
    pub fn validate(&self, options: &NerValidateOptions) -> Result<Validation> {
        call!(textmill_corpus_validate(self.0.as_ptr(), ffi::text(&options.to_json())))?.json()
    }

    /// The same sentences with their tags in another scheme, or repaired.
    pub fn convert(&self, options: &NerTagsOptions) -> Result<Self> {
        call!(textmill_corpus_convert(self.0.as_ptr(), ffi::text(&options.to_json())))
            .map(Self::own)
    }

    /// A row for each entity: "source_rows", "first", "last", "types", "text" and perhaps "ranges".
    pub fn spans(&self, options: &NerEntitiesOptions) -> Result<Batch> {
        call!(textmill_corpus_spans(self.0.as_ptr(), ffi::text(&options.to_json()))).map(Batch::new)
    }

    pub(super) fn own(object: *mut ffi::Corpus) -> Self {
        Self(Handle::new(object))
    }
}

/// Compares the tags of two corpora of the same sentences.
pub fn score(gold: &Corpus, predicted: &Corpus, options: &NerScoreOptions) -> Result<Scores> {
    let (gold, predicted) = (gold.0.as_ptr(), predicted.0.as_ptr());
    call!(textmill_corpus_score(gold, predicted, ffi::text(&options.to_json())))?.json()
}
