use crate::handle::{Handle, call};
use crate::{Result, ffi};

/// Decodes ids as they come. [`Tokenizer::decoder`](crate::Tokenizer::decoder) makes one.
#[derive(Debug)]
pub struct Decoder(pub(crate) Handle<ffi::Decoder>);

impl Decoder {
    /// The text that these ids add. Bytes are held back until their character is whole. After an
    /// error the decoder is as it was.
    pub fn push(&mut self, ids: &[i32]) -> Result<String> {
        call!(textmill_decoder_push(self.0.as_mut(), ids.as_ptr(), ids.len()))?.string()
    }

    /// What was still held back, as U+FFFD. The decoder then starts anew.
    pub fn finish(&mut self) -> Result<String> {
        call!(textmill_decoder_finish(self.0.as_mut()))?.string()
    }
}
