use std::ops::ControlFlow;

use crate::error::{BUFFER_TOO_SMALL, check};
use crate::handle::{Handle, call};
use crate::monitor::{go_on, monitored};
use crate::{Batch, Cleaner, Progress, Result, Texts, ffi};

/// A tokenizer with options. [`Tokenizer::encoder`](crate::Tokenizer::encoder) makes one.
#[derive(Debug)]
pub struct Encoder(pub(crate) Handle<ffi::Encoder>);

/// The rows to encode. Whatever converts to [`Texts`] also converts to this.
#[derive(Debug)]
pub struct Rows<'a> {
    texts: Texts<'a>,
    pairs: Option<Texts<'a>>,
    details: ffi::RowDetails<'a>,
}

impl<'a> Rows<'a> {
    /// Rows of one text each.
    pub fn new(texts: impl Into<Texts<'a>>) -> Self {
        Self { texts: texts.into(), pairs: None, details: ffi::RowDetails::default() }
    }

    /// The second text of each row.
    #[must_use]
    pub fn pairs(mut self, pairs: impl Into<Texts<'a>>) -> Self {
        self.pairs = Some(pairs.into());
        self
    }

    /// For input that is split into words: the texts are the words, and row `i` has those in
    /// `splits[i]..splits[i + 1]`.
    #[must_use]
    pub fn word_splits(mut self, splits: &'a [i64]) -> Self {
        self.details.word_splits = ffi::Slice::new(splits);
        self
    }

    /// As [`word_splits`](Self::word_splits), for the second texts.
    #[must_use]
    pub fn pair_word_splits(mut self, splits: &'a [i64]) -> Self {
        self.details.pair_word_splits = ffi::Slice::new(splits);
        self
    }

    /// With the seed and the epoch, these alone decide what sampling draws. By default rows count
    /// from 0.
    #[must_use]
    pub fn row_numbers(mut self, numbers: &'a [i64]) -> Self {
        self.details.row_numbers = ffi::Slice::new(numbers);
        self
    }

    /// The epoch that sampling draws for; 0 by default.
    #[must_use]
    pub fn epoch(mut self, epoch: i64) -> Self {
        self.details.epoch = epoch;
        self
    }

    fn to_ffi(&self) -> (ffi::Texts<'_>, Option<ffi::Texts<'_>>, &ffi::RowDetails<'_>) {
        (self.texts.to_ffi(), self.pairs.as_ref().map(Texts::to_ffi), &self.details)
    }
}

impl<'a, T: Into<Texts<'a>>> From<T> for Rows<'a> {
    fn from(texts: T) -> Self {
        Self::new(texts)
    }
}

impl Encoder {
    /// A second encoder that cleans each text first. Its offsets point into the raw text.
    pub fn with_cleaner(&self, cleaner: &Cleaner) -> Result<Self> {
        call!(textmill_encoder_with_cleaner(self.0.as_ptr(), cleaner.0.as_ptr()))
            .map(Handle::new)
            .map(Self)
    }

    /// The ids of one text, never padded.
    pub fn encode(&self, text: &str) -> Result<Vec<i32>> {
        // Few texts have more ids than bytes, so this saves encoding twice.
        let mut ids = Vec::with_capacity(text.len() + 8);
        self.encode_into(text, &mut ids)?;
        ids.shrink_to_fit();
        Ok(ids)
    }

    /// As [`encode`](Self::encode), replacing what `ids` held. It allocates only if `ids` lacks
    /// the capacity.
    pub fn encode_into(&self, text: &str, ids: &mut Vec<i32>) -> Result<()> {
        let (this, text, mut count) = (self.0.as_ptr(), ffi::text(text), 0);
        ids.clear();
        // SAFETY: the library keeps within the capacity, and has written `count` ids on success.
        unsafe {
            check(|error| {
                loop {
                    let (room, capacity) = (ids.as_mut_ptr(), ids.capacity());
                    match ffi::textmill_encode_into(this, text, room, capacity, &mut count, error) {
                        BUFFER_TOO_SMALL => ids.reserve(count),
                        status => return status,
                    }
                }
            })?;
            ids.set_len(count);
        }
        Ok(())
    }

    /// Padded rows give "input_ids", "attention_mask" and perhaps "token_type_ids"; unpadded ones,
    /// the ragged "input_ids". Offsets add "offset_mapping", "word_ids" and "sequence_ids", and a
    /// stride adds "source_rows".
    pub fn encode_batch<'a>(&self, rows: impl Into<Rows<'a>>) -> Result<Batch> {
        self.encode_batch_monitored(rows, go_on)
    }

    /// As [`encode_batch`](Self::encode_batch), with progress and cancellation.
    pub fn encode_batch_monitored<'a>(
        &self,
        rows: impl Into<Rows<'a>>,
        monitor: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Batch> {
        let rows = rows.into();
        let (texts, pairs, details) = rows.to_ffi();
        monitored(monitor, |monitor| {
            call!(textmill_encode_batch(self.0.as_ptr(), &texts, pairs.as_ref(), details, monitor))
                .map(Batch::new)
        })
    }

    /// Gives only "lengths": each row's tokens before it is cut, special tokens included.
    pub fn count_tokens<'a>(&self, rows: impl Into<Rows<'a>>) -> Result<Batch> {
        self.count_tokens_monitored(rows, go_on)
    }

    /// As [`count_tokens`](Self::count_tokens), with progress and cancellation.
    pub fn count_tokens_monitored<'a>(
        &self,
        rows: impl Into<Rows<'a>>,
        monitor: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Batch> {
        let rows = rows.into();
        let (texts, pairs, details) = rows.to_ffi();
        monitored(monitor, |monitor| {
            call!(textmill_count_tokens(self.0.as_ptr(), &texts, pairs.as_ref(), details, monitor))
                .map(Batch::new)
        })
    }
}
