use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;

use serde::Deserialize;

use crate::handle::{Handle, call};
use crate::monitor::{go_on, monitored};
use crate::options::PrepareOptions;
use crate::{Cleaner, Dataset, Progress, Result, Tokenizer, ffi};

/// What [`prepare`] wrote.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct PrepareSummary {
    /// The rows of all splits.
    pub rows: u64,
    /// The tokens of all splits.
    pub tokens: u64,
    /// The tokens that stand for unknown text.
    pub unknown_tokens: u64,
    /// Their share of all tokens, from 0 to 1.
    pub unknown_share: f64,
    /// The rows that were cut to the maximum length.
    pub rows_cut: u64,
    /// In the order of their ids.
    pub classes: Vec<String>,
    /// The rows of each class.
    pub rows_by_class: BTreeMap<String, u64>,
    /// "all", or "train" and "test".
    pub splits: BTreeMap<String, SplitSummary>,
    /// The classes that gave fewer test rows than asked for, to keep one in train.
    pub small_classes: Vec<String>,
    /// The bad rows that were left out.
    pub rows_skipped: u64,
    /// The bad rows that were kept and marked.
    pub rows_flagged: u64,
    /// The rows in which invalid bytes were replaced.
    pub rows_repaired: u64,
    /// The rows of which the cleaner left nothing.
    pub rows_emptied: u64,
    /// The place and the cause of the first few skipped or flagged rows.
    pub first_bad_rows: Vec<String>,
}

/// One split of a prepared folder.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct SplitSummary {
    /// Its rows.
    pub rows: u64,
    /// Its tokens.
    pub tokens: u64,
    /// Its rows of each class.
    pub rows_by_class: BTreeMap<String, u64>,
}

/// Cleans and tokenizes a dataset into `folder`, which appears whole or not at all. An earlier
/// result there is replaced; anything else is left alone, with an error.
pub fn prepare(
    dataset: &Dataset,
    tokenizer: &Tokenizer,
    cleaner: Option<&Cleaner>,
    folder: impl AsRef<Path>,
    options: &PrepareOptions,
) -> Result<PrepareSummary> {
    prepare_monitored(dataset, tokenizer, cleaner, folder, options, go_on)
}

/// As [`prepare`], with progress and cancellation.
pub fn prepare_monitored(
    dataset: &Dataset,
    tokenizer: &Tokenizer,
    cleaner: Option<&Cleaner>,
    folder: impl AsRef<Path>,
    options: &PrepareOptions,
    monitor: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<PrepareSummary> {
    let folder = ffi::path(folder.as_ref());
    monitored(monitor, |monitor| {
        call!(textmill_prepare(
            dataset.0.as_ptr(),
            tokenizer.0.as_ptr(),
            Handle::or_null(cleaner.map(|cleaner| &cleaner.0)),
            folder,
            ffi::text(&options.to_json()),
            monitor,
        ))?
        .json()
    })
}
