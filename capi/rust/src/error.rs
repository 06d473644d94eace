use std::ffi::CStr;
use std::fmt;
use std::mem::MaybeUninit;

use crate::ffi;

/// The result of a call that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed. It displays as one line that names the cause and the place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A bad option, or bad input such as invalid UTF-8 or a malformed row.
    InvalidArgument,
    /// There is no such file, field or counter.
    NotFound,
    /// The output's place is taken.
    AlreadyExists,
    /// A file may not be read or written.
    PermissionDenied,
    /// Reading or writing failed, as on a full disk.
    Io,
    /// A file is damaged or cut short.
    DataLoss,
    /// The input needs something that textmill lacks.
    Unimplemented,
    /// A monitor ended the call.
    Cancelled,
    /// The library could not allocate.
    OutOfMemory,
    /// A fault in textmill.
    Internal,
}

pub(crate) const BUFFER_TOO_SMALL: ffi::Status = 9;

impl ErrorKind {
    fn of(status: ffi::Status) -> Self {
        match status {
            1 => Self::InvalidArgument,
            2 => Self::NotFound,
            3 => Self::AlreadyExists,
            4 => Self::PermissionDenied,
            5 => Self::Io,
            6 => Self::DataLoss,
            7 => Self::Unimplemented,
            8 => Self::Cancelled,
            10 => Self::OutOfMemory,
            _ => Self::Internal,
        }
    }
}

impl Error {
    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn invalid(message: impl ToString) -> Self {
        Self { kind: ErrorKind::InvalidArgument, message: message.to_string() }
    }

    pub(crate) fn internal(message: impl ToString) -> Self {
        Self { kind: ErrorKind::Internal, message: message.to_string() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// # Safety
/// `function` must fill in its argument if it fails.
pub(crate) unsafe fn check(function: impl FnOnce(*mut ffi::Error) -> ffi::Status) -> Result<()> {
    let mut error = MaybeUninit::uninit();
    let status = function(error.as_mut_ptr());
    if status == 0 {
        return Ok(());
    }
    // SAFETY: the message was written, up to its NUL.
    let message = unsafe { CStr::from_ptr(error.as_ptr().cast()) };
    Err(Error { kind: ErrorKind::of(status), message: message.to_string_lossy().into_owned() })
}
