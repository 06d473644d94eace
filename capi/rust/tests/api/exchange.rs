//! Arrow and DLPack, with just enough of their structs to stand in for a library of each.

use std::ffi::c_int;
use std::mem::zeroed;

use textmill::options::CleanOptions;
use textmill::{Cleaner, Dataset, Texts};

use super::*;

/// Arrow's structs all end in a release callback and its data.
#[repr(C)]
struct Released<Head, Data = usize> {
    head: Head,
    release: Option<unsafe extern "C" fn(&mut Self)>,
    data: Data,
}

impl<Head: Copy> Released<Head> {
    fn take(&mut self) -> Self {
        Self { release: self.release.take(), ..*self }
    }
}

impl<Head, Data> Drop for Released<Head, Data> {
    fn drop(&mut self) {
        if let Some(release) = self.release {
            // SAFETY: a struct that still has its callback is live.
            unsafe { release(self) }
        }
    }
}

type Schema = Released<[u64; 7]>;
type Array = Released<[u64; 8]>;
type Stream = Released<Callbacks, *mut (Schema, Array)>;

#[repr(C)]
struct Callbacks(
    unsafe extern "C" fn(&mut Stream, *mut Schema) -> c_int,
    unsafe extern "C" fn(&mut Stream, *mut Array) -> c_int,
    extern "C" fn(&mut Stream) -> *const u8,
);

/// A stream that gives away what `exported` holds.
fn stream(exported: &mut (Schema, Array)) -> Stream {
    unsafe extern "C" fn schema(stream: &mut Stream, out: *mut Schema) -> c_int {
        // SAFETY: `exported` outlives the stream.
        unsafe { out.write((*stream.data).0.take()) };
        0
    }
    unsafe extern "C" fn next(stream: &mut Stream, out: *mut Array) -> c_int {
        // SAFETY: as above.
        unsafe { out.write((*stream.data).1.take()) };
        0
    }
    extern "C" fn last_error(_: &mut Stream) -> *const u8 {
        std::ptr::null()
    }
    extern "C" fn release(stream: &mut Stream) {
        stream.release = None;
    }
    Stream { head: Callbacks(schema, next, last_error), release: Some(release), data: exported }
}

fn export_sample() -> Result<(Schema, Array)> {
    let batch = Cleaner::new(&CleanOptions::new())?.clean_batch(&SAMPLE)?;
    // SAFETY: zeros are released structs, which have Arrow's layout.
    unsafe {
        let (mut schema, mut array): (Schema, Array) = zeroed();
        batch.field("text")?.to_arrow((&raw mut schema).cast(), (&raw mut array).cast())?;
        Ok((schema, array))
    }
}

#[test]
fn encodes_an_arrow_array() -> Result<()> {
    let (schema, array) = export_sample()?;
    // SAFETY: both outlive the call.
    let texts =
        unsafe { Texts::from_arrow_array((&raw const schema).cast(), (&raw const array).cast()) };
    assert_eq!(rows(&unpadded().encode_batch(texts)?, "input_ids"), SAMPLE_IDS);
    Ok(())
}

#[test]
fn encodes_and_releases_an_arrow_stream() -> Result<()> {
    let mut exported = export_sample()?;
    let mut stream = stream(&mut exported);
    // SAFETY: the stream outlives the call.
    let texts = unsafe { Texts::from_arrow_stream((&raw mut stream).cast()) };
    assert_eq!(rows(&unpadded().encode_batch(texts)?, "input_ids"), SAMPLE_IDS);
    assert!(stream.release.is_none());
    Ok(())
}

#[test]
fn a_dataset_takes_over_an_arrow_stream() -> Result<()> {
    let mut exported = export_sample()?;
    let mut stream = stream(&mut exported);
    // SAFETY: `exported` outlives the dataset.
    drop(unsafe { Dataset::from_arrow((&raw mut stream).cast()) });
    assert!(stream.release.is_none());
    Ok(())
}

#[repr(C)]
struct Tensor {
    data: *const [i64; 3],
    device_rank_and_type: [u32; 4],
    shape: *const [i64; 2],
    strides_offset_and_context: [u64; 3],
    deleter: unsafe extern "C" fn(*mut Tensor),
}

#[test]
fn a_dlpack_tensor_outlives_its_batch() -> Result<()> {
    let batch = tokenizer().encoder(&EncodeOptions::new())?.encode_batch(&["moon"])?;
    let tensor = batch.field("input_ids")?.to_dlpack()?.as_ptr().cast::<Tensor>();
    drop(batch);
    // SAFETY: the tensor is live until its deleter runs.
    unsafe {
        assert_eq!(*(*tensor).shape, [1, 3]);
        assert_eq!(*(*tensor).data, SAMPLE_IDS[1]);
        ((*tensor).deleter)(tensor);
    }
    Ok(())
}

#[repr(C)]
struct VersionedTensor {
    version: [u32; 2],
    context: usize,
    deleter: unsafe extern "C" fn(*mut VersionedTensor),
    flags: u64,
    data: *const [i64; 3],
}

#[test]
fn a_versioned_tensor_is_of_dlpack_1() -> Result<()> {
    let batch = tokenizer().encoder(&EncodeOptions::new())?.encode_batch(&["moon"])?;
    let tensor =
        batch.field("input_ids")?.to_dlpack_versioned()?.as_ptr().cast::<VersionedTensor>();
    // SAFETY: the tensor is live until its deleter runs.
    unsafe {
        assert_eq!((*tensor).version, [1, 0]);
        assert_eq!(*(*tensor).data, SAMPLE_IDS[1]);
        ((*tensor).deleter)(tensor);
    }
    Ok(())
}
