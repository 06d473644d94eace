use std::ops::ControlFlow;
use std::path::Path;

use crate::error::check;
use crate::handle::{Handle, call};
use crate::monitor::{go_on, monitored};
use crate::options::{ProfileOptions, ReportOptions};
use crate::{Dataset, Progress, Result, Tokenizer, ffi};

/// The statistics of every column of a dataset.
#[derive(Debug)]
pub struct Profile(Handle<ffi::Profile>);

/// What the findings of a [`Profile`] draw on.
#[derive(Clone, Copy, Debug, Default)]
pub struct ProfileExtras<'a> {
    /// Another split, to look for the same rows in. It asks for findings.
    pub against: Option<&'a Dataset>,
    /// It asks for findings too.
    pub tokenizer: Option<&'a Tokenizer>,
    /// Findings take a pass of their own. For a dataset that can be read only once, its rows again.
    pub again: Option<&'a Dataset>,
}

impl Profile {
    /// Reads a dataset through.
    pub fn new(dataset: &Dataset, extras: ProfileExtras, options: &ProfileOptions) -> Result<Self> {
        Self::new_monitored(dataset, extras, options, go_on)
    }

    /// As [`Profile::new`], with progress and cancellation.
    pub fn new_monitored(
        dataset: &Dataset,
        extras: ProfileExtras,
        options: &ProfileOptions,
        monitor: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Self> {
        monitored(monitor, |monitor| {
            call!(textmill_profile_create(
                dataset.0.as_ptr(),
                Handle::or_null(extras.against.map(|dataset| &dataset.0)),
                Handle::or_null(extras.tokenizer.map(|tokenizer| &tokenizer.0)),
                Handle::or_null(extras.again.map(|dataset| &dataset.0)),
                ffi::text(&options.to_json()),
                monitor,
            ))
            .map(Self::own)
        })
    }

    /// The profile that the shards' rows would give together. It has no findings.
    pub fn merge<'a>(shards: impl IntoIterator<Item = &'a Self>) -> Result<Self> {
        let shards: Vec<_> = shards.into_iter().map(|shard| shard.0.as_ptr()).collect();
        call!(textmill_profile_merge(shards.as_ptr(), shards.len())).map(Self::own)
    }

    /// Opens what [`Profile::save`] wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        call!(textmill_profile_load(ffi::path(path.as_ref()))).map(Self::own)
    }

    /// Opens what [`Profile::to_bytes`] gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        call!(textmill_profile_from_bytes(ffi::Text::new(bytes))).map(Self::own)
    }

    /// Writes the statistics, not the findings. It replaces no other kind of file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = ffi::path(path.as_ref());
        // SAFETY: the handle is live, and the function fills in the error if it fails.
        unsafe { check(|error| ffi::textmill_profile_save(self.0.as_ptr(), path, error)) }
    }

    /// What [`Profile::save`] would write.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(call!(textmill_profile_to_bytes(self.0.as_ptr()))?.bytes().to_vec())
    }

    /// The report as JSON, terminal text or an HTML page.
    pub fn report(&self, options: &ReportOptions) -> Result<String> {
        call!(textmill_profile_report(self.0.as_ptr(), ffi::text(&options.to_json())))?.string()
    }

    fn own(object: *mut ffi::Profile) -> Self {
        Self(Handle::new(object))
    }
}
