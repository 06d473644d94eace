use std::ops::ControlFlow;

use crate::handle::{Handle, call};
use crate::monitor::{go_on, monitored};
use crate::options::CleanOptions;
use crate::{Batch, Progress, Result, Texts, ffi};

/// Cleans text by a preset, or by steps of your choice.
#[derive(Debug)]
pub struct Cleaner(pub(crate) Handle<ffi::Cleaner>);

impl Cleaner {
    /// Fails if a pattern is bad.
    pub fn new(options: &CleanOptions) -> Result<Self> {
        call!(textmill_cleaner_create(ffi::text(&options.to_json()))).map(Handle::new).map(Self)
    }

    /// The options with every step set, from which an equal cleaner can be built anywhere.
    pub fn options(&self) -> Result<CleanOptions> {
        call!(textmill_cleaner_options(self.0.as_ptr()))?.json()
    }

    /// Cleans one text.
    pub fn clean(&self, text: &str) -> Result<String> {
        call!(textmill_clean(self.0.as_ptr(), ffi::text(text)))?.string()
    }

    /// Gives the field "text".
    pub fn clean_batch<'a>(&self, texts: impl Into<Texts<'a>>) -> Result<Batch> {
        self.clean_batch_monitored(texts, go_on)
    }

    /// As [`clean_batch`](Self::clean_batch), with progress and cancellation.
    pub fn clean_batch_monitored<'a>(
        &self,
        texts: impl Into<Texts<'a>>,
        monitor: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Batch> {
        let texts = texts.into();
        monitored(monitor, |monitor| {
            call!(textmill_clean_batch(self.0.as_ptr(), &texts.to_ffi(), monitor)).map(Batch::new)
        })
    }
}
