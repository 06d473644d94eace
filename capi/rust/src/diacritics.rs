//! Arabic diacritics: text to a model's arrays, its predictions back to text, and their scores.

use std::ops::ControlFlow;
use std::ptr::null;

use serde::Deserialize;

use crate::ffi::{Error, Object, Owned, Status, Text};
use crate::handle::Handle;
use crate::monitor::{go_on, monitored};
use crate::options::{
    DiacriticsLoaderOptions, DiacriticsOptions, DiacriticsRestoreOptions, DiacriticsScoreOptions,
    DiacriticsWordsOptions,
};
use crate::tensor::{RawTensor, Tensor};
use crate::{Batch, Dataset, Element, Loader, Progress, Result, Texts, Tokenizer, ffi};

/// As [`crate::handle::call`], for the functions that are declared here.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {{
        // SAFETY: every handle is live, and no function changes one.
        unsafe { crate::handle::output(|out, error| $function($($argument,)* out, error)) }
    }};
}

#[repr(C)]
pub(crate) struct RawEncoder([u8; 0]);

impl Object for RawEncoder {
    const FREE: unsafe extern "C" fn(*mut Self) = textmill_diacritics_encoder_free;
}

unsafe extern "C" {
    fn textmill_diacritics_encoder_free(encoder: *mut RawEncoder);
}

ffi::fallible! {
    fn textmill_diacritics_strip(lines: &ffi::Texts) -> *mut ffi::Batch;
    fn textmill_diacritics_split_words(lines: &ffi::Texts, options: Text) -> *mut ffi::Batch;
    fn textmill_diacritics_encoder_create(tokenizer: *const ffi::Tokenizer, options: Text)
        -> *mut RawEncoder;
    fn textmill_diacritics_encoder_options(encoder: *const RawEncoder) -> Owned;
    fn textmill_diacritics_encode(
        encoder: *const RawEncoder, lines: &ffi::Texts, monitor: &ffi::Monitor,
    ) -> *mut ffi::Batch;
    fn textmill_diacritics_restore(
        encoder: *const RawEncoder, lines: &ffi::Texts, predictions: &RawTensor,
        mask: *const RawTensor,
        options: Text, monitor: &ffi::Monitor,
    ) -> *mut ffi::Batch;
    fn textmill_diacritics_score(
        gold: &ffi::Texts, predicted: &ffi::Texts, options: Text, monitor: &ffi::Monitor,
    ) -> Owned;
    fn textmill_diacritics_loader_create(
        dataset: *const ffi::Dataset, encoder: *const RawEncoder, options: Text,
        monitor: &ffi::Monitor,
    ) -> *mut ffi::Loader;
}

/// What a model said of the rows of one [`Encoder::encode_batch`].
#[derive(Clone, Debug)]
pub struct Predictions<'a, T: Element> {
    /// Classes in the shape of "labels", heads in that of "head_labels", or logits. A negative
    /// class casts no vote.
    pub values: Tensor<'a, T>,
    /// In the shape of the classes. A position with 0 casts no vote.
    pub mask: Option<Tensor<'a, u8>>,
}

impl<'a, T: Element> From<Tensor<'a, T>> for Predictions<'a, T> {
    fn from(values: Tensor<'a, T>) -> Self {
        Self { values, mask: None }
    }
}

/// Each measure for all letters, without case endings, for the letters that the gold marks, and for
/// those without case endings.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Measures<T> {
    /// Of letters.
    pub der: [T; 4],
    /// Of words.
    pub wer: [T; 4],
    /// Of lines.
    pub ser: [T; 4],
}

/// What [`score`] gives.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Scores {
    /// The error rates.
    #[serde(flatten)]
    pub percent: Measures<f64>,
    /// How many were wrong, and of how many.
    pub counts: Measures<(i64, i64)>,
    /// The names of the columns of `confusion`.
    pub classes: Vec<String>,
    /// By the gold's class, and then the predicted one.
    pub confusion: Vec<Vec<i64>>,
    /// Letters of the gold whose marks clash.
    pub malformed_gold: i64,
}

/// Gives "text": the lines without their marks.
pub fn strip<'a>(lines: impl Into<Texts<'a>>) -> Result<Batch> {
    call!(textmill_diacritics_strip(&lines.into().to_ffi())).map(Batch::new)
}

/// Gives a row for each word: "text", "letters" (as a tokenizer gets it), "ranges" and
/// "source_rows".
pub fn split_words<'a>(
    lines: impl Into<Texts<'a>>,
    options: &DiacriticsWordsOptions,
) -> Result<Batch> {
    call!(textmill_diacritics_split_words(&lines.into().to_ffi(), ffi::text(&options.to_json())))
        .map(Batch::new)
}

/// Compares line by line. Fails, naming the place, if the letters differ.
pub fn score<'a>(
    gold: impl Into<Texts<'a>>,
    predicted: impl Into<Texts<'a>>,
    options: &DiacriticsScoreOptions,
) -> Result<Scores> {
    let (gold, predicted, options) = (gold.into(), predicted.into(), options.to_json());
    monitored(go_on, |monitor| {
        let options = ffi::text(&options);
        call!(textmill_diacritics_score(&gold.to_ffi(), &predicted.to_ffi(), options, monitor))
    })?
    .json()
}

/// Turns lines into a diacritizer's arrays, and its predictions into text.
#[derive(Debug)]
pub struct Encoder(Handle<RawEncoder>);

impl Encoder {
    /// Without a tokenizer there are no subword arrays.
    pub fn new(tokenizer: Option<&Tokenizer>, options: &DiacriticsOptions) -> Result<Self> {
        let tokenizer = Handle::or_null(tokenizer.map(|tokenizer| &tokenizer.0));
        call!(textmill_diacritics_encoder_create(tokenizer, ffi::text(&options.to_json())))
            .map(Handle::new)
            .map(Self)
    }

    /// The options with the preset's values and the tables filled in.
    pub fn options(&self) -> Result<DiacriticsOptions> {
        call!(textmill_diacritics_encoder_options(self.0.as_ptr()))?.json()
    }

    /// Gives a row for each window: the arrays of `outputs`, "source_rows" and "first_words".
    pub fn encode_batch<'a>(&self, lines: impl Into<Texts<'a>>) -> Result<Batch> {
        self.encode_batch_monitored(lines, go_on)
    }

    /// As [`encode_batch`](Self::encode_batch), with progress and cancellation.
    pub fn encode_batch_monitored<'a>(
        &self,
        lines: impl Into<Texts<'a>>,
        monitor: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Batch> {
        let lines = lines.into();
        monitored(monitor, |monitor| {
            call!(textmill_diacritics_encode(self.0.as_ptr(), &lines.to_ffi(), monitor))
                .map(Batch::new)
        })
    }

    /// Gives "text": the lines that were encoded, with the marks that win the windows' vote.
    pub fn restore<'a, T: Element>(
        &self,
        lines: impl Into<Texts<'a>>,
        predictions: impl Into<Predictions<'a, T>>,
        options: &DiacriticsRestoreOptions,
    ) -> Result<Batch> {
        let (lines, predictions) = (lines.into(), predictions.into());
        let mask = predictions.mask.as_ref().map(Tensor::raw);
        monitored(go_on, |monitor| {
            call!(textmill_diacritics_restore(
                self.0.as_ptr(),
                &lines.to_ffi(),
                &predictions.values.raw(),
                mask.as_ref().map_or(null(), |mask| mask),
                ffi::text(&options.to_json()),
                monitor,
            ))
            .map(Batch::new)
        })
    }

    /// Reads a corpus through, and serves its windows in batches.
    pub fn loader(&self, corpus: &Dataset, options: &DiacriticsLoaderOptions) -> Result<Loader> {
        self.loader_monitored(corpus, options, go_on)
    }

    /// As [`loader`](Self::loader), with progress and cancellation.
    pub fn loader_monitored(
        &self,
        corpus: &Dataset,
        options: &DiacriticsLoaderOptions,
        monitor: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Loader> {
        monitored(monitor, |monitor| {
            call!(textmill_diacritics_loader_create(
                corpus.0.as_ptr(),
                self.0.as_ptr(),
                ffi::text(&options.to_json()),
                monitor,
            ))
            .map(Handle::new)
            .map(Loader)
        })
    }
}
