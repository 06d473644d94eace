use std::iter::FusedIterator;
use std::ops::ControlFlow;

use serde::Deserialize;

use crate::error::check;
use crate::handle::{Handle, call};
use crate::monitor::{go_on, monitored};
use crate::options::LoaderOptions;
use crate::{Batch, Cleaner, Dataset, ErrorKind, Progress, Result, Tokenizer, ffi};

/// Serves padded batches from a dataset or a prepared folder.
#[derive(Debug)]
pub struct Loader(pub(crate) Handle<ffi::Loader>);

/// What a [`Loader`] knows before a pass.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct LoaderInfo {
    /// The rows in a pass over all ranks, unless the dataset is streamed.
    pub rows: Option<usize>,
    /// The batches of this rank in epoch 0, unless the dataset is streamed.
    pub batches: Option<usize>,
    /// Whether rows are served as they are read, so that an epoch cannot go back.
    pub streams: bool,
    /// A value of the option `label_type`, if there are labels.
    pub label_type: Option<String>,
    /// In the order of their ids.
    pub classes: Vec<String>,
    /// The classes that gave fewer test rows than asked for, to keep one in train.
    pub small_classes: Vec<String>,
    /// The place and the cause of the first few skipped or flagged rows.
    pub first_bad_rows: Vec<String>,
}

/// One pass over a loader's rows. Each batch has an encoder's fields, "source_rows" and perhaps
/// "labels". It ends after any error but a cancellation.
#[derive(Debug)]
pub struct Epoch {
    handle: Handle<ffi::Epoch>,
    ended: bool,
}

impl Loader {
    /// A prepared folder needs no tokenizer. To learn classes, shuffle, sample or split, this reads
    /// the dataset through.
    pub fn new(
        dataset: &Dataset,
        tokenizer: Option<&Tokenizer>,
        cleaner: Option<&Cleaner>,
        options: &LoaderOptions,
    ) -> Result<Self> {
        Self::new_monitored(dataset, tokenizer, cleaner, options, go_on)
    }

    /// As [`new`](Self::new), with progress and cancellation.
    pub fn new_monitored(
        dataset: &Dataset,
        tokenizer: Option<&Tokenizer>,
        cleaner: Option<&Cleaner>,
        options: &LoaderOptions,
        monitor: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Self> {
        monitored(monitor, |monitor| {
            call!(textmill_loader_create(
                dataset.0.as_ptr(),
                Handle::or_null(tokenizer.map(|tokenizer| &tokenizer.0)),
                Handle::or_null(cleaner.map(|cleaner| &cleaner.0)),
                ffi::text(&options.to_json()),
                monitor,
            ))
            .map(Handle::new)
            .map(Self)
        })
    }

    /// The numbers of rows and batches, and the classes.
    pub fn info(&self) -> Result<LoaderInfo> {
        call!(textmill_loader_info(self.0.as_ptr()))?.json()
    }

    /// Starts a pass, whose order depends on the seed and `epoch` alone.
    pub fn epoch(&self, epoch: i64) -> Result<Epoch> {
        let epoch = call!(textmill_loader_start(self.0.as_ptr(), epoch))?;
        Ok(Epoch { handle: Handle::new(epoch), ended: false })
    }

    /// Starts the rest of the epoch that gave [`state`](Epoch::state), at any rank and world size.
    pub fn resume(&self, state: &str) -> Result<Epoch> {
        let epoch = call!(textmill_loader_resume(self.0.as_ptr(), ffi::text(state)))?;
        Ok(Epoch { handle: Handle::new(epoch), ended: false })
    }
}

impl Epoch {
    /// How many batches this pass gives in all, unless its rows are streamed.
    pub fn steps(&self) -> Result<Option<usize>> {
        Ok(call!(textmill_epoch_steps(self.handle.as_ptr()))?.try_into().ok())
    }

    /// Makes the batch numbered `step` in this pass, from 0, the next. A stream cannot go back.
    pub fn seek(&mut self, step: i64) -> Result<()> {
        // SAFETY: the epoch is live and borrowed mutably.
        unsafe { check(|error| ffi::textmill_epoch_seek(self.handle.as_mut(), step, error)) }?;
        self.ended = false;
        Ok(())
    }

    /// A small JSON object from which [`Loader::resume`] goes on with the next batch.
    pub fn state(&self) -> Result<String> {
        call!(textmill_epoch_state(self.handle.as_ptr()))?.string()
    }

    /// As [`next`](Iterator::next), with progress and cancellation.
    pub fn next_monitored(
        &mut self,
        monitor: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Option<Result<Batch>> {
        if self.ended {
            return None;
        }
        let next = monitored(monitor, |monitor| {
            call!(textmill_epoch_next(self.handle.as_mut(), monitor)).map(Batch::unless_null)
        });
        self.ended = match &next {
            Ok(batch) => batch.is_none(),
            Err(error) => error.kind() != ErrorKind::Cancelled,
        };
        next.transpose()
    }
}

impl Iterator for Epoch {
    type Item = Result<Batch>;

    fn next(&mut self) -> Option<Result<Batch>> {
        self.next_monitored(go_on)
    }
}

impl FusedIterator for Epoch {}
