use std::borrow::Cow;
use std::path::Path;

use serde::Deserialize;

use crate::handle::{Handle, call};
use crate::options::{ChunkOptions, DecodeOptions, EncodeOptions, TokenizerOptions};
use crate::{Chunker, Decoder, Encoder, Result, ffi};

/// A model's vocabulary and rules.
#[derive(Debug)]
pub struct Tokenizer(pub(crate) Handle<ffi::Tokenizer>);

/// What a model's files say of it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct TokenizerInfo {
    /// One more than the largest id.
    pub vocab_size: usize,
    /// The id that pads rows.
    pub pad_id: Option<i32>,
    /// The id of unknown text.
    pub unk_id: Option<i32>,
    /// The id that starts a sequence.
    pub bos_id: Option<i32>,
    /// The id that ends a sequence.
    pub eos_id: Option<i32>,
    /// The number of special tokens before a text.
    pub prefix_tokens: usize,
    /// The number of special tokens after a text.
    pub suffix_tokens: usize,
    /// Whether the model takes token type ids.
    pub token_type_ids: bool,
}

impl Tokenizer {
    /// Loads a vocab.txt, a tokenizer.json, a SentencePiece .model or a model's folder.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &TokenizerOptions::new())
    }

    /// As [`load`](Self::load), with options.
    pub fn load_with(path: impl AsRef<Path>, options: &TokenizerOptions) -> Result<Self> {
        let (path, options) = (ffi::path(path.as_ref()), options.to_json());
        call!(textmill_tokenizer_load(path, ffi::text(&options))).map(Handle::new).map(Self)
    }

    /// Loads a file's content, or what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8], options: &TokenizerOptions) -> Result<Self> {
        call!(textmill_tokenizer_from_bytes(ffi::text(bytes), ffi::text(&options.to_json())))
            .map(Handle::new)
            .map(Self)
    }

    /// Bytes from which an equal tokenizer can be built, on a machine without the files.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(call!(textmill_tokenizer_serialize(self.0.as_ptr()))?.bytes().to_vec())
    }

    /// 32 hex digits. Tokenizers with equal fingerprints give equal ids.
    pub fn fingerprint(&self) -> Result<String> {
        call!(textmill_tokenizer_fingerprint(self.0.as_ptr()))?.string()
    }

    /// The size of the vocabulary, and the special tokens.
    pub fn info(&self) -> Result<TokenizerInfo> {
        call!(textmill_tokenizer_info(self.0.as_ptr()))?.json()
    }

    /// The id of a token, if the vocabulary has it.
    pub fn token_to_id(&self, token: &str) -> Option<i32> {
        call!(textmill_tokenizer_token_to_id(self.0.as_ptr(), ffi::text(token))).ok()
    }

    /// The token with an id, if the vocabulary has one.
    pub fn id_to_token(&self, id: impl Into<i64>) -> Option<Cow<'_, str>> {
        let id = id.into();
        let token = call!(textmill_tokenizer_id_to_token(self.0.as_ptr(), id)).ok()?;
        // SAFETY: a token lives as long as the tokenizer.
        Some(String::from_utf8_lossy(unsafe { ffi::slice(token.data, token.size) }))
    }

    /// An encoder with these options. It is cheap to make, and is meant to be kept.
    pub fn encoder(&self, options: &EncodeOptions) -> Result<Encoder> {
        call!(textmill_encoder_create(self.0.as_ptr(), ffi::text(&options.to_json())))
            .map(Handle::new)
            .map(Encoder)
    }

    /// A chunker. Fails if the special tokens and the overlap leave no room for new text.
    pub fn chunker(&self, options: &ChunkOptions) -> Result<Chunker> {
        call!(textmill_chunker_create(self.0.as_ptr(), ffi::text(&options.to_json())))
            .map(Handle::new)
            .map(Chunker)
    }

    /// The text of some ids.
    pub fn decode(&self, ids: &[i32], options: &DecodeOptions) -> Result<String> {
        let (this, options) = (self.0.as_ptr(), options.to_json());
        call!(textmill_tokenizer_decode(this, ids.as_ptr(), ids.len(), ffi::text(&options)))?
            .string()
    }

    /// A decoder for ids that come a few at a time.
    pub fn decoder(&self, options: &DecodeOptions) -> Result<Decoder> {
        call!(textmill_decoder_create(self.0.as_ptr(), ffi::text(&options.to_json())))
            .map(Handle::new)
            .map(Decoder)
    }
}
