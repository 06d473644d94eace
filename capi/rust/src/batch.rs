use std::any::type_name;
use std::fmt;
use std::ops::Range;
use std::ptr::NonNull;

use crate::error::{Error, Result, check};
use crate::ffi::{self, ArrowArray, ArrowSchema, DLManagedTensor, DLManagedTensorVersioned};
use crate::handle::{Handle, call};

/// Named fields over the same rows, and counters.
///
/// Slices borrow from the batch, so they cannot outlive it:
///
/// ```compile_fail,E0515
/// fn ids(batch: textmill::Batch) -> &'static [i64] {
///     batch.values("input_ids").unwrap()
/// }
/// ```
pub struct Batch(Handle<ffi::Batch>);

/// A contiguous, row-major tensor in a [`Batch`]. A ragged one has rows of different lengths.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    batch: &'a Batch,
    raw: &'a ffi::Field,
}

// SAFETY: it only reads from a batch, which threads may share.
unsafe impl Send for Field<'_> {}
// SAFETY: as above.
unsafe impl Sync for Field<'_> {}

/// The type of a field's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DType {
    /// Bytes that spell text, read with [`Field::texts`] or as `u8`.
    Utf8,
    /// `u8`
    UInt8,
    /// `i32`
    Int32,
    /// `i64`
    Int64,
    /// `f32`
    Float32,
    /// `f64`
    Float64,
    /// `i8`
    Int8,
    /// `i16`
    Int16,
}

/// A number that a field can hold: `u8`, `i8`, `i16`, `i32`, `i64`, `f32` or `f64`.
pub trait Element: sealed::Element + Copy + 'static {}

mod sealed {
    pub trait Element {
        const DTYPES: &[super::DType];
    }
}

macro_rules! elements {
    ($($type:ty: $($dtype:ident)|+),*) => {$(
        impl Element for $type {}
        impl sealed::Element for $type {
            const DTYPES: &[DType] = &[$(DType::$dtype),+];
        }
    )*};
}
elements!(u8: UInt8 | Utf8, i8: Int8, i16: Int16, i32: Int32, i64: Int64, f32: Float32, f64: Float64);

impl Batch {
    pub(crate) fn new(batch: *mut ffi::Batch) -> Self {
        Self(Handle::new(batch))
    }

    /// For functions that give null at the end of their input.
    pub(crate) fn unless_null(batch: *mut ffi::Batch) -> Option<Self> {
        (!batch.is_null()).then(|| Self::new(batch))
    }

    fn contents(&self) -> &ffi::BatchContents {
        // SAFETY: the contents live as long as the batch.
        unsafe { &*ffi::textmill_batch_view(self.0.as_ptr()) }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.contents().rows
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A field by name. The error for a missing one lists those that there are.
    pub fn field(&self, name: &str) -> Result<Field<'_>> {
        let raw = call!(textmill_batch_field(self.0.as_ptr(), ffi::text(name)))?;
        // SAFETY: a field lives as long as the batch.
        Ok(Field { batch: self, raw: unsafe { &*raw } })
    }

    /// All the elements of a field; see [`Field::values`].
    pub fn values<T: Element>(&self, name: &str) -> Result<&[T]> {
        self.field(name)?.values()
    }

    /// Every field.
    pub fn fields(&self) -> impl ExactSizeIterator<Item = Field<'_>> {
        let contents = self.contents();
        // SAFETY: the fields live as long as the batch.
        let fields = unsafe { ffi::slice(contents.fields, contents.field_count) };
        fields.iter().map(|raw| Field { batch: self, raw })
    }

    /// How often something happened while the batch was made, such as "rows_cut".
    pub fn counter(&self, name: &str) -> Result<i64> {
        call!(textmill_batch_counter(self.0.as_ptr(), ffi::text(name)))
    }

    /// The name and the value of every counter.
    pub fn counters(&self) -> impl ExactSizeIterator<Item = (&str, i64)> {
        let contents = self.contents();
        // SAFETY: the counters and their names live as long as the batch.
        unsafe {
            let counters = ffi::slice(contents.counters, contents.counter_count);
            counters.iter().map(|counter| (ffi::name(counter.name), counter.value))
        }
    }
}

impl<'a> Field<'a> {
    /// Such as "input_ids".
    pub fn name(&self) -> &'a str {
        // SAFETY: the name lives as long as the batch.
        unsafe { ffi::name(self.raw.name) }
    }

    /// The type of the elements.
    pub fn dtype(&self) -> DType {
        use DType::*;
        [Utf8, UInt8, Int32, Int64, Float32, Float64, Int8, Int16][self.raw.dtype as usize]
    }

    /// The size of each axis. In a ragged field the first runs through all rows, end to end.
    pub fn shape(&self) -> &'a [i64] {
        // SAFETY: the shape lives as long as the batch.
        unsafe { ffi::slice(self.raw.shape, self.raw.rank) }
    }

    /// For a ragged field, where each row starts on the first axis, and where the last one ends.
    pub fn splits(&self) -> Option<&'a [i64]> {
        // SAFETY: a ragged field has one split more than the batch has rows.
        (!self.raw.splits.is_null())
            .then(|| unsafe { ffi::slice(self.raw.splits, self.batch.len() + 1) })
    }

    /// All the elements, with no copy. Fails if `T` is not their type.
    pub fn values<T: Element>(&self) -> Result<&'a [T]> {
        if !T::DTYPES.contains(&self.dtype()) {
            return Err(self.is_not(type_name::<T>()));
        }
        // SAFETY: the elements are of this type, and live as long as the batch.
        Ok(unsafe { ffi::slice(self.raw.data.cast(), self.raw.size) })
    }

    /// The elements of each row, whether padded or ragged. Fails if `T` is not their type.
    pub fn rows<T: Element>(&self) -> Result<impl ExactSizeIterator<Item = &'a [T]> + use<'a, T>> {
        let values = self.values()?;
        Ok(self.ranges().map(|range| &values[range]))
    }

    /// The text of each row. Fails if the field is not text.
    pub fn texts(&self) -> Result<impl ExactSizeIterator<Item = &'a str> + use<'a>> {
        if self.dtype() != DType::Utf8 {
            return Err(self.is_not("text"));
        }
        let text = std::str::from_utf8(self.values()?).map_err(Error::internal)?;
        Ok(self.ranges().map(|range| &text[range]))
    }

    /// A DLPack tensor that shares the field's memory and may outlive the batch. Its own deleter
    /// releases it. Nothing may write to it while a slice of the field is in use.
    pub fn to_dlpack_versioned(&self) -> Result<NonNull<DLManagedTensorVersioned>> {
        let (batch, name) = (self.batch.0.as_ptr(), ffi::text(self.name()));
        let tensor = call!(textmill_batch_to_dlpack_versioned(batch, name))?;
        Ok(NonNull::new(tensor).expect("a call that succeeds gives a tensor"))
    }

    /// The same in the struct that DLPack had before 1.0.
    pub fn to_dlpack(&self) -> Result<NonNull<DLManagedTensor>> {
        let tensor =
            call!(textmill_batch_to_dlpack(self.batch.0.as_ptr(), ffi::text(self.name())))?;
        Ok(NonNull::new(tensor).expect("a call that succeeds gives a tensor"))
    }

    /// Exports a text field as an Arrow `large_utf8` array that shares its memory and may outlive
    /// the batch. The structs' own callbacks release them.
    ///
    /// # Safety
    /// Each pointer must be valid for writing its struct of Arrow's C data interface.
    pub unsafe fn to_arrow(&self, schema: *mut ArrowSchema, array: *mut ArrowArray) -> Result<()> {
        let (batch, name) = (self.batch.0.as_ptr(), ffi::text(self.name()));
        // SAFETY: the caller vouches for the pointers.
        unsafe { check(|error| ffi::textmill_batch_to_arrow(batch, name, schema, array, error)) }
    }

    /// Where each row lies among the elements.
    fn ranges(&self) -> impl ExactSizeIterator<Item = Range<usize>> + use<'a> {
        let (shape, splits) = (self.shape(), self.splits());
        let width = shape[1..].iter().product::<i64>() as usize;
        let rows = splits.map_or(shape[0] as usize, |splits| splits.len() - 1);
        let start = move |row: usize| width * splits.map_or(row, |splits| splits[row] as usize);
        (0..rows).map(move |row| start(row)..start(row + 1))
    }

    fn is_not(&self, wanted: &str) -> Error {
        let (name, dtype) = (self.name(), self.dtype());
        Error::invalid(format!("the field {name:?} holds {dtype:?}, not {wanted}"))
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Batch")
            .field("rows", &self.len())
            .field("fields", &self.fields().collect::<Vec<_>>())
            .field("counters", &self.counters().collect::<Vec<_>>())
            .finish()
    }
}

impl fmt::Debug for Field<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}: {:?} {:?}", self.name(), self.dtype(), self.shape())
    }
}
