//! The crate as its users see it. The ids are those that Hugging Face tokenizers gives for the
//! sample vocabulary.

#[cfg(feature = "arrow")]
mod arrow;
mod charlm;
mod dataset;
mod diacritics;
mod encoder;
mod evaluate;
mod exchange;
mod profile;
#[cfg(feature = "sentencepiece")]
mod sentencepiece;
mod tokenizer;

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use textmill::options::{EncodeOptions, Padding};
use textmill::{Batch, Encoder, ErrorKind, Result, Tokenizer};

const SAMPLE: [&str; 2] = ["Rain stops play", "moon"];
const SAMPLE_IDS: [&[i64]; 2] = [&[2, 194, 225, 83, 187, 3], &[2, 176, 3]];

fn tokenizer() -> Tokenizer {
    Tokenizer::load("../../examples/data/vocab.txt").unwrap()
}

fn unpadded() -> Encoder {
    tokenizer().encoder(&EncodeOptions::new().padding(Padding::None)).unwrap()
}

fn rows<'a>(batch: &'a Batch, name: &str) -> Vec<&'a [i64]> {
    batch.field(name).unwrap().rows().unwrap().collect()
}

fn texts(batch: &Batch) -> Vec<&str> {
    batch.field("text").unwrap().texts().unwrap().collect()
}

/// Where a test may write. What an earlier run left there is a result that textmill replaces.
fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

#[track_caller]
fn assert_fails(result: Result<impl Debug>, kind: ErrorKind, part: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(part), "{error:?}");
}
