use std::path::Path;

use serde::Deserialize;

use super::Corpus;
use crate::error::check;
use crate::ffi::Slice;
use crate::handle::{Handle, call};
use crate::monitor::{go_on, monitored};
use crate::options::{NerBatcherOptions, NerPredictionsOptions, NerVocabularyOptions};
use crate::{Batch, Error, Loader, Result, Tokenizer, ffi};

/// A tagger's characters, words and tags.
#[derive(Debug)]
pub struct Vocabulary(Handle<ffi::Vocabulary>);

impl Vocabulary {
    /// Opens a saved vocabulary, a .pt file of Stanza's or text vectors. It executes nothing.
    pub fn load(path: impl AsRef<Path>, options: &NerVocabularyOptions) -> Result<Self> {
        call!(textmill_vocabulary_load(ffi::path(path.as_ref()), ffi::text(&options.to_json())))
            .map(Self::own)
    }

    /// As [`Vocabulary::load`], from a file's content.
    pub fn from_bytes(bytes: &[u8], options: &NerVocabularyOptions) -> Result<Self> {
        call!(textmill_vocabulary_from_bytes(ffi::text(bytes), ffi::text(&options.to_json())))
            .map(Self::own)
    }

    /// Each table's entries in the order of their ids.
    pub fn to_json(&self) -> Result<String> {
        call!(textmill_vocabulary_to_json(self.0.as_ptr()))?.string()
    }

    /// Writes [`Vocabulary::to_json`]. It replaces no other kind of file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = ffi::path(path.as_ref());
        // SAFETY: the handle is live, and the function fills in the error if it fails.
        unsafe { check(|error| ffi::textmill_vocabulary_save(self.0.as_ptr(), path, error)) }
    }

    fn own(object: *mut ffi::Vocabulary) -> Self {
        Self(Handle::new(object))
    }
}

/// Serves a corpus to a tagger.
#[derive(Debug)]
pub struct Batcher(Handle<ffi::Batcher>);

/// What a [`Batcher`] takes its ids from.
#[derive(Clone, Copy, Debug, Default)]
pub struct BatcherInputs<'a> {
    /// A model's. Without it, one is built from the corpus.
    pub vocabulary: Option<&'a Vocabulary>,
    /// The characters of a new vocabulary.
    pub charlm: Option<&'a Vocabulary>,
    /// The pretrained words of a new vocabulary.
    pub pretrain: Option<&'a Vocabulary>,
    /// For a transformer's batches, and for `max_length`.
    pub tokenizer: Option<&'a Tokenizer>,
}

/// What a [`Batcher`] found in setting up.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct BatcherInfo {
    /// The tags that the field "labels" numbers.
    pub labels: Vec<String>,
    /// The sentences that `max_length` left out.
    pub long_sentences: Vec<usize>,
    /// What is doubtful, but no error.
    pub warnings: Vec<String>,
}

impl Batcher {
    /// Checks and converts the tags, and builds a vocabulary unless it is given one.
    pub fn new(
        corpus: &Corpus,
        inputs: BatcherInputs,
        options: &NerBatcherOptions,
    ) -> Result<Self> {
        let table = |given: Option<&Vocabulary>| Handle::or_null(given.map(|table| &table.0));
        monitored(go_on, |monitor| {
            call!(textmill_batcher_create(
                corpus.0.as_ptr(),
                table(inputs.vocabulary),
                table(inputs.charlm),
                table(inputs.pretrain),
                Handle::or_null(inputs.tokenizer.map(|tokenizer| &tokenizer.0)),
                ffi::text(&options.to_json()),
                monitor,
            ))
            .map(|object| Self(Handle::new(object)))
        })
    }

    /// The loader that serves its epochs.
    pub fn loader(&self) -> Result<Loader> {
        call!(textmill_batcher_loader(self.0.as_ptr())).map(|object| Loader(Handle::new(object)))
    }

    /// The vocabulary that it was given or built.
    pub fn vocabulary(&self) -> Result<Vocabulary> {
        call!(textmill_batcher_vocabulary(self.0.as_ptr())).map(Vocabulary::own)
    }

    /// Its labels, the sentences that it left out and its warnings.
    pub fn info(&self) -> Result<BatcherInfo> {
        let loader = self.loader()?;
        call!(textmill_loader_info(loader.0.as_ptr()))?.json()
    }
}

/// What a model gave for a batch, row-major.
#[derive(Clone, Copy, Debug)]
pub enum Output<'a> {
    /// The id of a tag or label at each position.
    Ids(&'a [i64]),
    /// Logits, and how many of them each position has.
    Logits(&'a [f32], usize),
}

/// Gathers a model's output for batches in any order.
#[derive(Debug)]
pub struct Predictions(Handle<ffi::Predictions>);

impl Predictions {
    /// For the batches of `batcher`.
    pub fn new(batcher: &Batcher, options: &NerPredictionsOptions) -> Result<Self> {
        call!(textmill_predictions_create(batcher.0.as_ptr(), ffi::text(&options.to_json())))
            .map(|object| Self(Handle::new(object)))
    }

    /// Takes a tag of the vocabulary for each word, padded or end to end.
    pub fn add(&mut self, batch: &Batch, output: Output) -> Result<()> {
        self.add_at(batch, &[], output)
    }

    /// Takes a label for each of the batch's "input_ids".
    pub fn add_subwords(&mut self, batch: &Batch, output: Output) -> Result<()> {
        self.add_at(batch, batch.values("first_pieces")?, output)
    }

    /// The batcher's corpus with the predicted tags. A sentence that got none is all O.
    pub fn corpus(&self) -> Result<Corpus> {
        call!(textmill_predictions_corpus(self.0.as_ptr())).map(Corpus::own)
    }

    fn add_at(&mut self, batch: &Batch, first_pieces: &[i64], output: Output) -> Result<()> {
        let (rows, pieces) = (Slice::new(batch.values("source_rows")?), Slice::new(first_pieces));
        let this = self.0.as_mut();
        // SAFETY: the handle is live, and the functions fill in the error if they fail.
        unsafe {
            check(|error| match output {
                Output::Ids(ids) => {
                    ffi::textmill_predictions_add_ids(this, rows, pieces, Slice::new(ids), error)
                }
                Output::Logits(logits, classes) => ffi::textmill_predictions_add_logits(
                    this,
                    rows,
                    pieces,
                    logits.as_ptr(),
                    logits.len(),
                    classes as i64,
                    error,
                ),
            })
        }
    }
}

/// The items as they were before the sort that gave `order`, such as a batch's "orig_idx".
pub fn unsort<T: Clone>(items: &[T], order: &[i64]) -> Result<Vec<T>> {
    if items.len() != order.len() {
        return Err(Error::invalid("the items and their order differ in length"));
    }
    let inverse = call!(textmill_invert_order(Slice::new(order))).map(Batch::new)?;
    Ok(inverse.values::<i64>("places")?.iter().map(|&at| items[at as usize].clone()).collect())
}
