use std::iter::FusedIterator;
use std::path::Path;

use crate::ffi::{self, ArrowArrayStream};
use crate::handle::{Handle, call};
use crate::options::{ReadOptions, ReaderOptions};
use crate::{Batch, Progress, Result};

/// Where rows come from.
#[derive(Debug)]
pub struct Dataset(pub(crate) Handle<ffi::Dataset>);

/// One pass over the texts of a dataset, in constant memory. Each batch has the fields "text" and
/// "source_rows". It ends after an error.
#[derive(Debug)]
pub struct Reader {
    handle: Handle<ffi::Reader>,
    ended: bool,
}

impl Dataset {
    /// A file, a glob pattern or a prepared folder; "-" is standard input.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_paths(&[path])
    }

    /// Several of what [`from_path`](Self::from_path) takes, one after another.
    pub fn from_paths(paths: &[impl AsRef<Path>]) -> Result<Self> {
        let paths: Vec<_> = paths.iter().map(|path| ffi::path(path.as_ref())).collect();
        call!(textmill_dataset_from_paths(paths.as_ptr(), paths.len())).map(Handle::new).map(Self)
    }

    /// A copy of a file's content. `name` stands for the file in messages and gives its format.
    pub fn from_bytes(bytes: &[u8], name: &str) -> Result<Self> {
        call!(textmill_dataset_from_bytes(ffi::text(bytes), ffi::text(name)))
            .map(Handle::new)
            .map(Self)
    }

    /// Record batches, which can be read once. This takes over the stream, even if it fails.
    ///
    /// # Safety
    /// It must follow Arrow's C stream interface and be usable from any thread.
    pub unsafe fn from_arrow(stream: *mut ArrowArrayStream) -> Result<Self> {
        call!(textmill_dataset_from_arrow(stream)).map(Handle::new).map(Self)
    }

    /// The names of the columns. This uses up a pipe.
    pub fn columns(&self, options: &ReadOptions) -> Result<Vec<String>> {
        call!(textmill_dataset_columns(self.0.as_ptr(), ffi::text(&options.to_json())))?.json()
    }

    /// Starts a pass over the texts.
    pub fn reader(&self, options: &ReaderOptions) -> Result<Reader> {
        let reader = call!(textmill_reader_open(self.0.as_ptr(), ffi::text(&options.to_json())))?;
        Ok(Reader { handle: Handle::new(reader), ended: false })
    }
}

impl Reader {
    /// How much has been read.
    pub fn progress(&mut self) -> Result<Progress> {
        call!(textmill_reader_progress(self.handle.as_mut()))
    }
}

impl Iterator for Reader {
    type Item = Result<Batch>;

    fn next(&mut self) -> Option<Result<Batch>> {
        if self.ended {
            return None;
        }
        let next = call!(textmill_reader_next(self.handle.as_mut())).map(Batch::unless_null);
        self.ended = !matches!(next, Ok(Some(_)));
        next.transpose()
    }
}

impl FusedIterator for Reader {}
