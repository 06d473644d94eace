//! Trains SentencePiece models, and loads the few that [`Tokenizer::load`] cannot: word models,
//! char models and those with `treat_whitespace_as_suffix`.
//!
//! It links the sentencepiece library, which must not share a program with another C++ protobuf.

use std::ops::ControlFlow;
use std::path::Path;

use serde::Deserialize;

use crate::handle::{Handle, call};
use crate::monitor::{go_on, monitored};
use crate::options::{TokenizerOptions, TrainOptions};
use crate::{Dataset, Progress, Result, Tokenizer, ffi};

/// What [`train`] made, and from how much text.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct TrainSummary {
    /// The pieces of the model.
    pub vocab_size: usize,
    /// The rows that it was trained on.
    pub rows: u64,
    /// Their bytes.
    pub bytes: u64,
    /// The malformed rows.
    pub rows_bad: u64,
    /// The rows in which invalid bytes were replaced.
    pub rows_repaired: u64,
}

/// As [`Tokenizer::load_with`], for all that it reads and the models above.
pub fn load(path: impl AsRef<Path>, options: &TokenizerOptions) -> Result<Tokenizer> {
    let (path, options) = (ffi::path(path.as_ref()), options.to_json());
    call!(textmill_sentencepiece_load(path, ffi::text(&options))).map(Handle::new).map(Tokenizer)
}

/// Likewise, as [`Tokenizer::from_bytes`].
pub fn from_bytes(bytes: &[u8], options: &TokenizerOptions) -> Result<Tokenizer> {
    call!(textmill_sentencepiece_from_bytes(ffi::text(bytes), ffi::text(&options.to_json())))
        .map(Handle::new)
        .map(Tokenizer)
}

/// Trains a model in a forked process and writes it to `path`, whole or not at all.
pub fn train(
    dataset: &Dataset,
    path: impl AsRef<Path>,
    options: &TrainOptions,
) -> Result<TrainSummary> {
    train_monitored(dataset, path, options, go_on)
}

/// As [`train`], with progress and cancellation.
pub fn train_monitored(
    dataset: &Dataset,
    path: impl AsRef<Path>,
    options: &TrainOptions,
    monitor: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<TrainSummary> {
    let (dataset, path, options) =
        (dataset.0.as_ptr(), ffi::path(path.as_ref()), options.to_json());
    monitored(monitor, |monitor| {
        call!(textmill_sentencepiece_train(dataset, path, ffi::text(&options), monitor))?.json()
    })
}
