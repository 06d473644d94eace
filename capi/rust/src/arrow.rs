//! Reads Parquet and Arrow IPC files, and writes prepared rows as Parquet.

use std::ops::ControlFlow;
use std::path::Path;

use crate::error::check;
use crate::handle::{Handle, call};
use crate::monitor::{go_on, monitored};
use crate::{Dataset, Progress, Result, ffi};

/// As [`Dataset::from_paths`], for all that it reads and also for Parquet and Arrow IPC.
pub fn from_paths(paths: &[impl AsRef<Path>]) -> Result<Dataset> {
    let paths: Vec<_> = paths.iter().map(|path| ffi::path(path.as_ref())).collect();
    call!(textmill_arrow_from_paths(paths.as_ptr(), paths.len())).map(Handle::new).map(Dataset)
}

/// Likewise, as [`Dataset::from_bytes`].
pub fn from_bytes(bytes: &[u8], name: &str) -> Result<Dataset> {
    call!(textmill_arrow_from_bytes(ffi::text(bytes), ffi::text(name)))
        .map(Handle::new)
        .map(Dataset)
}

/// Writes the rows of the folder `prepared` to the folder `out`, whole or not at all, as one
/// Parquet file for each split. An earlier result there is replaced; anything else is left alone,
/// with an error.
pub fn write_parquet(prepared: impl AsRef<Path>, out: impl AsRef<Path>) -> Result<()> {
    write_parquet_monitored(prepared, out, go_on)
}

/// As [`write_parquet`], with progress and cancellation.
pub fn write_parquet_monitored(
    prepared: impl AsRef<Path>,
    out: impl AsRef<Path>,
    monitor: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<()> {
    let (prepared, out) = (ffi::path(prepared.as_ref()), ffi::path(out.as_ref()));
    // SAFETY: the paths and the monitor outlive the call, which fills in the error if it fails.
    monitored(monitor, |monitor| unsafe {
        check(|error| ffi::textmill_arrow_write_parquet(prepared, out, monitor, error))
    })
}
