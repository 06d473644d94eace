use std::ops::ControlFlow;

use crate::handle::{Handle, call};
use crate::monitor::{go_on, monitored};
use crate::{Batch, Progress, Result, Texts, ffi};

/// Cuts documents into chunks that each fit a token budget when they are encoded again.
/// [`Tokenizer::chunker`](crate::Tokenizer::chunker) makes one.
#[derive(Debug)]
pub struct Chunker(pub(crate) Handle<ffi::Chunker>);

impl Chunker {
    /// Gives a row for each chunk: "text", "ranges" (its start and end in its document),
    /// "source_rows" and "lengths" (its tokens).
    pub fn chunk_batch<'a>(&self, texts: impl Into<Texts<'a>>) -> Result<Batch> {
        self.chunk_batch_monitored(texts, go_on)
    }

    /// As [`chunk_batch`](Self::chunk_batch), with progress and cancellation.
    pub fn chunk_batch_monitored<'a>(
        &self,
        texts: impl Into<Texts<'a>>,
        monitor: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Batch> {
        let texts = texts.into();
        monitored(monitor, |monitor| {
            call!(textmill_chunk_batch(self.0.as_ptr(), &texts.to_ffi(), monitor)).map(Batch::new)
        })
    }
}
