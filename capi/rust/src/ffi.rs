//! The declarations of the C headers.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::marker::{PhantomData, PhantomPinned};
use std::path::Path;

use crate::Progress;

macro_rules! opaque {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {$(
        $(#[$doc])*
        #[repr(C)]
        pub struct $name([u8; 0], PhantomData<(*mut u8, PhantomPinned)>);
    )*};
}

opaque! {
    /// The struct of Arrow's C data interface. Cast a pointer to your Arrow crate's own.
    ArrowSchema,
    /// The struct of Arrow's C data interface. Cast a pointer to your Arrow crate's own.
    ArrowArray,
    /// The struct of Arrow's C stream interface. Cast a pointer to your Arrow crate's own.
    ArrowArrayStream,
    /// DLPack's tensor. Cast a pointer to your DLPack crate's own.
    DLManagedTensorVersioned,
    /// DLPack's tensor before 1.0. Cast a pointer to your DLPack crate's own.
    DLManagedTensor,
    Batch, Tokenizer, Decoder, Encoder, Chunker, Cleaner, Dataset, Reader, Loader, Epoch,
    Profile,
}

pub type Status = c_int;
pub type Error = [c_char; 2048];

/// textmill_text and textmill_int64s.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Slice<'a, T> {
    pub data: *const T,
    pub size: usize,
    borrowed: PhantomData<&'a [T]>,
}

pub type Text<'a> = Slice<'a, u8>;

// SAFETY: it is a `&[T]` with a fixed layout.
unsafe impl<T: Sync> Send for Slice<'_, T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Slice<'_, T> {}

impl<'a, T> Slice<'a, T> {
    pub fn new(values: &'a [T]) -> Self {
        Self { data: values.as_ptr(), size: values.len(), borrowed: PhantomData }
    }
}

impl<T> Default for Slice<'_, T> {
    fn default() -> Self {
        Self { data: std::ptr::null(), size: 0, borrowed: PhantomData }
    }
}

pub fn text(bytes: &(impl AsRef<[u8]> + ?Sized)) -> Text<'_> {
    Slice::new(bytes.as_ref())
}

pub fn path(path: &Path) -> Text<'_> {
    text(path.as_os_str().as_encoded_bytes())
}

/// # Safety
/// `data` must point to `size` values that last for `'a`. It may be null if there are none.
pub unsafe fn slice<'a, T>(data: *const T, size: usize) -> &'a [T] {
    // SAFETY: the caller vouches for it.
    if size == 0 { &[] } else { unsafe { std::slice::from_raw_parts(data, size) } }
}

/// # Safety
/// `name` must end in a NUL and last for `'a`.
pub unsafe fn name<'a>(name: *const c_char) -> &'a str {
    // SAFETY: the caller vouches for it.
    unsafe { CStr::from_ptr(name) }.to_str().expect("the library's names are UTF-8")
}

/// textmill_string.
#[repr(C)]
pub struct Owned {
    pub data: *mut u8,
    pub size: usize,
}

#[repr(C)]
pub struct Texts<'a> {
    pub rows: usize,
    pub refs: *const Text<'a>,
    pub data: Text<'a>,
    pub offsets32: *const i32,
    pub offsets64: *const i64,
    pub schema: *const ArrowSchema,
    pub array: *const ArrowArray,
    pub stream: *mut ArrowArrayStream,
}

#[repr(C)]
pub struct Monitor {
    pub call: unsafe extern "C" fn(context: *mut c_void, progress: &Progress) -> c_int,
    pub context: *mut c_void,
}

#[repr(C)]
pub struct Field {
    pub name: *const c_char,
    pub data: *mut c_void,
    pub size: usize,
    pub shape: *const i64,
    pub rank: usize,
    pub splits: *const i64,
    pub splits_name: *const c_char,
    pub dtype: c_int,
}

#[repr(C)]
pub struct Counter {
    pub name: *const c_char,
    pub value: i64,
}

#[repr(C)]
pub struct BatchContents {
    pub rows: usize,
    pub fields: *const Field,
    pub field_count: usize,
    pub counters: *const Counter,
    pub counter_count: usize,
}

#[repr(C)]
#[derive(Debug, Default)]
pub struct RowDetails<'a> {
    pub word_splits: Slice<'a, i64>,
    pub pair_word_splits: Slice<'a, i64>,
    pub row_numbers: Slice<'a, i64>,
    pub epoch: i64,
}

/// Declares functions whose last two parameters are `out` and `error`.
macro_rules! fallible {
    ($(fn $name:ident($($parameter:ident: $type:ty),* $(,)?) -> $out:ty;)*) => {
        unsafe extern "C" {
            $(pub(crate) fn $name($($parameter: $type,)* out: *mut $out, error: *mut Error) -> Status;)*
        }
    };
}
pub(crate) use fallible;

fallible! {
    fn textmill_option_schemas() -> Owned;

    fn textmill_batch_field(batch: *const Batch, name: Text) -> *const Field;
    fn textmill_batch_counter(batch: *const Batch, name: Text) -> i64;
    fn textmill_batch_to_dlpack_versioned(batch: *const Batch, name: Text)
        -> *mut DLManagedTensorVersioned;
    fn textmill_batch_to_dlpack(batch: *const Batch, name: Text) -> *mut DLManagedTensor;
    fn textmill_batch_to_arrow(batch: *const Batch, name: Text, schema: *mut ArrowSchema)
        -> ArrowArray;

    fn textmill_tokenizer_load(path: Text, options: Text) -> *mut Tokenizer;
    fn textmill_tokenizer_from_bytes(bytes: Text, options: Text) -> *mut Tokenizer;
    fn textmill_tokenizer_serialize(tokenizer: *const Tokenizer) -> Owned;
    fn textmill_tokenizer_fingerprint(tokenizer: *const Tokenizer) -> Owned;
    fn textmill_tokenizer_info(tokenizer: *const Tokenizer) -> Owned;
    fn textmill_tokenizer_token_to_id(tokenizer: *const Tokenizer, token: Text) -> i32;
    fn textmill_tokenizer_id_to_token(tokenizer: *const Tokenizer, id: i64) -> Text;
    fn textmill_tokenizer_decode(
        tokenizer: *const Tokenizer, ids: *const i32, count: usize, options: Text,
    ) -> Owned;

    fn textmill_decoder_create(tokenizer: *const Tokenizer, options: Text) -> *mut Decoder;
    fn textmill_decoder_push(decoder: *mut Decoder, ids: *const i32, count: usize) -> Owned;
    fn textmill_decoder_finish(decoder: *mut Decoder) -> Owned;

    fn textmill_encoder_create(tokenizer: *const Tokenizer, options: Text) -> *mut Encoder;
    fn textmill_encoder_with_cleaner(encoder: *const Encoder, cleaner: *const Cleaner)
        -> *mut Encoder;
    fn textmill_encode_batch(
        encoder: *const Encoder, texts: &Texts, pairs: Option<&Texts>, details: &RowDetails,
        monitor: &Monitor,
    ) -> *mut Batch;
    fn textmill_count_tokens(
        encoder: *const Encoder, texts: &Texts, pairs: Option<&Texts>, details: &RowDetails,
        monitor: &Monitor,
    ) -> *mut Batch;
    fn textmill_encode_into(encoder: *const Encoder, text: Text, ids: *mut i32, capacity: usize)
        -> usize;

    fn textmill_chunker_create(tokenizer: *const Tokenizer, options: Text) -> *mut Chunker;
    fn textmill_chunk_batch(chunker: *const Chunker, texts: &Texts, monitor: &Monitor)
        -> *mut Batch;

    fn textmill_cleaner_create(options: Text) -> *mut Cleaner;
    fn textmill_cleaner_options(cleaner: *const Cleaner) -> Owned;
    fn textmill_clean(cleaner: *const Cleaner, text: Text) -> Owned;
    fn textmill_clean_batch(cleaner: *const Cleaner, texts: &Texts, monitor: &Monitor)
        -> *mut Batch;

    fn textmill_dataset_from_paths(paths: *const Text, count: usize) -> *mut Dataset;
    fn textmill_dataset_from_bytes(bytes: Text, name: Text) -> *mut Dataset;
    fn textmill_dataset_from_arrow(stream: *mut ArrowArrayStream) -> *mut Dataset;
    fn textmill_dataset_columns(dataset: *const Dataset, options: Text) -> Owned;

    fn textmill_reader_open(dataset: *const Dataset, options: Text) -> *mut Reader;
    fn textmill_reader_next(reader: *mut Reader) -> *mut Batch;
    fn textmill_reader_progress(reader: *const Reader) -> Progress;

    fn textmill_loader_create(
        dataset: *const Dataset, tokenizer: *const Tokenizer, cleaner: *const Cleaner,
        options: Text, monitor: &Monitor,
    ) -> *mut Loader;
    fn textmill_loader_info(loader: *const Loader) -> Owned;
    fn textmill_loader_start(loader: *const Loader, epoch: i64) -> *mut Epoch;
    fn textmill_loader_resume(loader: *const Loader, state: Text) -> *mut Epoch;
    fn textmill_epoch_next(epoch: *mut Epoch, monitor: &Monitor) -> *mut Batch;
    fn textmill_epoch_steps(epoch: *const Epoch) -> i64;
    fn textmill_epoch_state(epoch: *const Epoch) -> Owned;

    fn textmill_prepare(
        dataset: *const Dataset, tokenizer: *const Tokenizer, cleaner: *const Cleaner,
        folder: Text, options: Text, monitor: &Monitor,
    ) -> Owned;
    fn textmill_stratified_split(labels: Slice<i64>, options: Text) -> *mut Batch;

    fn textmill_profile_create(
        dataset: *const Dataset, against: *const Dataset, tokenizer: *const Tokenizer,
        again: *const Dataset, options: Text, monitor: &Monitor,
    ) -> *mut Profile;
    fn textmill_profile_merge(shards: *const *const Profile, count: usize) -> *mut Profile;
    fn textmill_profile_report(profile: *const Profile, options: Text) -> Owned;
    fn textmill_profile_to_bytes(profile: *const Profile) -> Owned;
    fn textmill_profile_load(path: Text) -> *mut Profile;
    fn textmill_profile_from_bytes(bytes: Text) -> *mut Profile;
}

#[cfg(feature = "arrow")]
fallible! {
    fn textmill_arrow_from_paths(paths: *const Text, count: usize) -> *mut Dataset;
    fn textmill_arrow_from_bytes(bytes: Text, name: Text) -> *mut Dataset;
}

#[cfg(feature = "arrow")]
unsafe extern "C" {
    pub fn textmill_arrow_write_parquet(
        prepared: Text,
        out: Text,
        monitor: &Monitor,
        error: *mut Error,
    ) -> Status;
}

#[cfg(feature = "sentencepiece")]
fallible! {
    fn textmill_sentencepiece_load(path: Text, options: Text) -> *mut Tokenizer;
    fn textmill_sentencepiece_from_bytes(bytes: Text, options: Text) -> *mut Tokenizer;
    fn textmill_sentencepiece_train(
        dataset: *const Dataset, path: Text, options: Text, monitor: &Monitor,
    ) -> Owned;
}

unsafe extern "C" {
    pub fn textmill_version() -> *const c_char;
    pub fn textmill_abi_version() -> i32;
    pub fn textmill_batch_view(batch: *const Batch) -> *const BatchContents;
    pub fn textmill_profile_save(profile: *const Profile, path: Text, error: *mut Error) -> Status;
    pub fn textmill_epoch_seek(epoch: *mut Epoch, step: i64, error: *mut Error) -> Status;
    pub fn textmill_string_free(string: *mut Owned);
}

/// What a handle points to.
pub trait Object {
    const FREE: unsafe extern "C" fn(*mut Self);
}

macro_rules! objects {
    ($($type:ty: $free:ident,)*) => {$(
        unsafe extern "C" {
            fn $free(object: *mut $type);
        }
        impl Object for $type {
            const FREE: unsafe extern "C" fn(*mut Self) = $free;
        }
    )*};
}

objects! {
    Batch: textmill_batch_free,
    Tokenizer: textmill_tokenizer_free,
    Decoder: textmill_decoder_free,
    Encoder: textmill_encoder_free,
    Chunker: textmill_chunker_free,
    Cleaner: textmill_cleaner_free,
    Dataset: textmill_dataset_free,
    Reader: textmill_reader_free,
    Loader: textmill_loader_free,
    Epoch: textmill_epoch_free,
    Profile: textmill_profile_free,
}

// After the macros, which it uses.
mod charlm;
pub use charlm::*;
