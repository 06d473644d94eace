//! Turns text datasets into model-ready tensors.
//!
//! ```no_run
//! use textmill::{Tokenizer, options::EncodeOptions};
//!
//! let tokenizer = Tokenizer::load("bert-base-uncased/")?;
//! let encoder = tokenizer.encoder(&EncodeOptions::new().max_length(128))?;
//! let batch = encoder.encode_batch(&["Rain stops play", "Bees can count"])?;
//! for ids in batch.field("input_ids")?.rows::<i64>()? {
//!     println!("{ids:?}");
//! }
//! # Ok::<(), textmill::Error>(())
//! ```
//!
//! Every object keeps alive what it was made from, so they may be dropped in any order.
//!
//! A function whose name ends in `_monitored` takes a closure that it calls now and then, on the
//! caller's thread, with its [`Progress`]. If that breaks, the call ends with
//! [`ErrorKind::Cancelled`].

#[cfg(feature = "arrow")]
pub mod arrow;
mod batch;
pub mod charlm;
mod chunker;
mod cleaner;
mod dataset;
mod decoder;
pub mod diacritics;
mod encoder;
mod error;
mod evaluate;
mod ffi;
mod handle;
mod loader;
mod monitor;
pub mod options;
mod prepare;
mod profile;
#[cfg(feature = "sentencepiece")]
pub mod sentencepiece;
mod split;
mod tensor;
mod texts;
mod tokenizer;

pub use batch::{Batch, DType, Element, Field};
pub use chunker::Chunker;
pub use cleaner::Cleaner;
pub use dataset::{Dataset, Reader};
pub use decoder::Decoder;
pub use encoder::{Encoder, Rows};
pub use error::{Error, ErrorKind, Result};
pub use evaluate::{
    ClassScore, Evaluation, evaluate, evaluate_monitored, score, score_dataset,
    score_dataset_monitored,
};
pub use ffi::{
    ArrowArray, ArrowArrayStream, ArrowSchema, DLManagedTensor, DLManagedTensorVersioned,
};
pub use loader::{Epoch, Loader, LoaderInfo};
pub use monitor::Progress;
pub use prepare::{PrepareSummary, SplitSummary, prepare, prepare_monitored};
pub use profile::{Profile, ProfileExtras};
pub use split::stratified_split;
pub use tensor::Tensor;
pub use texts::Texts;
pub use tokenizer::{Tokenizer, TokenizerInfo};

/// "major.minor.patch" of the library that is running.
pub fn version() -> &'static str {
    // SAFETY: the version is in static memory.
    unsafe { ffi::name(ffi::textmill_version()) }
}

/// The version of the running library's C ABI.
pub fn abi_version() -> i32 {
    // SAFETY: it takes no arguments.
    unsafe { ffi::textmill_abi_version() }
}
