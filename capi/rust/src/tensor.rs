use std::borrow::Cow;
use std::ffi::{c_int, c_void};

use crate::Element;

/// Row-major numbers, owned or borrowed.
#[derive(Clone, Debug)]
pub struct Tensor<'a, T: Element> {
    values: Cow<'a, [T]>,
    shape: Vec<i64>,
}

impl<'a, T: Element> Tensor<'a, T> {
    /// Whatever takes it checks that the values make the shape.
    pub fn new(values: impl Into<Cow<'a, [T]>>, shape: &[i64]) -> Self {
        Self { values: values.into(), shape: shape.to_vec() }
    }

    /// A class id or a number for each row.
    pub fn vector(values: impl Into<Cow<'a, [T]>>) -> Self {
        Self { values: values.into(), shape: Vec::new() }
    }

    /// Logits. Whatever takes them checks that there are `rows * columns`.
    pub fn matrix(values: impl Into<Cow<'a, [T]>>, rows: usize, columns: usize) -> Self {
        Self { values: values.into(), shape: vec![rows as i64, columns as i64] }
    }

    pub(crate) fn raw(&self) -> RawTensor {
        RawTensor {
            data: self.values.as_ptr().cast(),
            size: self.values.len(),
            shape: self.shape.as_ptr(),
            rank: self.shape.len(),
            dtype: T::DTYPES[0] as c_int,
        }
    }
}

#[repr(C)]
pub(crate) struct RawTensor {
    data: *const c_void,
    size: usize,
    shape: *const i64,
    rank: usize,
    dtype: c_int,
}
