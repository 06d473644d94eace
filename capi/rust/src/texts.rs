use std::ptr::{null, null_mut};

use crate::ffi::{self, ArrowArray, ArrowArrayStream, ArrowSchema};

/// Many borrowed texts. None is copied.
///
/// A slice, array or vector of strings or of bytes converts to this, and an iterator of references
/// to them collects into it. The library checks that bytes are UTF-8.
#[derive(Debug)]
pub struct Texts<'a>(Form<'a>);

#[derive(Debug)]
enum Form<'a> {
    Refs(Vec<ffi::Text<'a>>),
    Offsets32(&'a [u8], &'a [i32]),
    Offsets64(&'a [u8], &'a [i64]),
    Array(*const ArrowSchema, *const ArrowArray),
    Stream(*mut ArrowArrayStream),
}

// SAFETY: the borrows are shared ones, and the Arrow constructors ask for it.
unsafe impl Send for Texts<'_> {}

impl<'a> Texts<'a> {
    /// Row `i` is `data[offsets[i]..offsets[i + 1]]`, as in an Arrow `utf8` array.
    pub fn from_offsets32(data: &'a [u8], offsets: &'a [i32]) -> Self {
        Self(Form::Offsets32(data, if offsets.is_empty() { &[0] } else { offsets }))
    }

    /// Row `i` is `data[offsets[i]..offsets[i + 1]]`, as in an Arrow `large_utf8` array.
    pub fn from_offsets64(data: &'a [u8], offsets: &'a [i64]) -> Self {
        Self(Form::Offsets64(data, if offsets.is_empty() { &[0] } else { offsets }))
    }

    /// An Arrow array of strings, string views or a dictionary of them. A null is an empty text.
    ///
    /// # Safety
    /// Both must follow Arrow's C data interface and stay as they are for `'a`. They remain yours
    /// to release.
    pub unsafe fn from_arrow_array(schema: *const ArrowSchema, array: *const ArrowArray) -> Self {
        Self(Form::Array(schema, array))
    }

    /// A stream of such arrays. The call that takes these texts releases it, even if it fails.
    ///
    /// # Safety
    /// It must follow Arrow's C stream interface, be usable from any thread, and be left alone for
    /// `'a`.
    pub unsafe fn from_arrow_stream(stream: *mut ArrowArrayStream) -> Self {
        Self(Form::Stream(stream))
    }

    pub(crate) fn to_ffi(&self) -> ffi::Texts<'_> {
        let none = ffi::Texts {
            rows: 0,
            refs: null(),
            data: ffi::Text::default(),
            offsets32: null(),
            offsets64: null(),
            schema: null(),
            array: null(),
            stream: null_mut(),
        };
        match self.0 {
            Form::Refs(ref refs) => ffi::Texts { rows: refs.len(), refs: refs.as_ptr(), ..none },
            Form::Offsets32(data, offsets) => ffi::Texts {
                rows: offsets.len() - 1,
                data: ffi::text(data),
                offsets32: offsets.as_ptr(),
                ..none
            },
            Form::Offsets64(data, offsets) => ffi::Texts {
                rows: offsets.len() - 1,
                data: ffi::text(data),
                offsets64: offsets.as_ptr(),
                ..none
            },
            Form::Array(schema, array) => ffi::Texts { schema, array, ..none },
            Form::Stream(stream) => ffi::Texts { stream, ..none },
        }
    }
}

impl<'a, S: AsRef<[u8]> + ?Sized> FromIterator<&'a S> for Texts<'a> {
    fn from_iter<I: IntoIterator<Item = &'a S>>(texts: I) -> Self {
        Self(Form::Refs(texts.into_iter().map(ffi::text).collect()))
    }
}

impl<'a, S: AsRef<[u8]>> From<&'a [S]> for Texts<'a> {
    fn from(texts: &'a [S]) -> Self {
        texts.iter().collect()
    }
}

impl<'a, S: AsRef<[u8]>, const N: usize> From<&'a [S; N]> for Texts<'a> {
    fn from(texts: &'a [S; N]) -> Self {
        texts.iter().collect()
    }
}

impl<'a, S: AsRef<[u8]>> From<&'a Vec<S>> for Texts<'a> {
    fn from(texts: &'a Vec<S>) -> Self {
        texts.iter().collect()
    }
}
