//! Takes over what a C function gives through `out`.

use std::fmt;
use std::mem::MaybeUninit;
use std::ptr::NonNull;

use serde::de::DeserializeOwned;

use crate::error::{Error, Result, check};
use crate::ffi::{self, Object};

/// Calls a C function, adding its last two arguments, and evaluates to a `Result` of `*out`.
///
/// This is where the crate's calls are unsafe. Its user must pass live handles, and borrow a handle
/// mutably for a function that changes it.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {{
        // SAFETY: as said above.
        unsafe {
            $crate::handle::output(|out, error| $crate::ffi::$function($($argument,)* out, error))
        }
    }};
}
pub(crate) use call;

/// # Safety
/// `function` must fill in its first argument if it succeeds, and its second if it fails.
pub unsafe fn output<T>(
    function: impl FnOnce(*mut T, *mut ffi::Error) -> ffi::Status,
) -> Result<T> {
    let mut out = MaybeUninit::uninit();
    // SAFETY: the caller vouches for both.
    unsafe {
        check(|error| function(out.as_mut_ptr(), error))?;
        Ok(out.assume_init())
    }
}

/// Owns an object of the library.
pub struct Handle<T: Object>(NonNull<T>);

// SAFETY: no object is tied to a thread.
unsafe impl<T: Object> Send for Handle<T> {}
// SAFETY: the functions that must take turns need `as_mut`, and so an exclusive borrow.
unsafe impl<T: Object> Sync for Handle<T> {}

impl<T: Object> Handle<T> {
    /// Takes over what a constructor gave.
    pub fn new(object: *mut T) -> Self {
        Self(NonNull::new(object).expect("a constructor that succeeds gives an object"))
    }

    pub fn as_ptr(&self) -> *const T {
        self.0.as_ptr()
    }

    pub fn as_mut(&mut self) -> *mut T {
        self.0.as_ptr()
    }

    pub fn or_null(handle: Option<&Self>) -> *const T {
        handle.map_or(std::ptr::null(), Self::as_ptr)
    }
}

impl<T: Object> Drop for Handle<T> {
    fn drop(&mut self) {
        // SAFETY: this is the object's only owner.
        unsafe { T::FREE(self.as_mut()) }
    }
}

impl<T: Object> fmt::Debug for Handle<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl ffi::Owned {
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the bytes last until `self` is dropped.
        unsafe { ffi::slice(self.data, self.size) }
    }

    pub fn string(&self) -> Result<String> {
        let bytes = self.bytes().to_vec();
        // This check takes half the time of the one for UTF-8.
        if bytes.is_ascii() {
            // SAFETY: ASCII is UTF-8.
            return Ok(unsafe { String::from_utf8_unchecked(bytes) });
        }
        String::from_utf8(bytes).map_err(Error::internal)
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(self.bytes()).map_err(Error::internal)
    }
}

impl Drop for ffi::Owned {
    fn drop(&mut self) {
        // SAFETY: only the library makes these.
        unsafe { ffi::textmill_string_free(self) }
    }
}
