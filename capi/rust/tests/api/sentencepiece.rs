use textmill::options::{DecodeOptions, ModelType, TokenizerOptions, TrainOptions};
use textmill::{Dataset, sentencepiece};

use super::*;

#[test]
fn trains_and_loads_a_char_model() -> Result<()> {
    let (dataset, path) =
        (Dataset::from_bytes(b"rain\nmoon\n", "rows.txt")?, scratch("char.model"));
    let options = TrainOptions::new().model_type(ModelType::Char);
    assert_eq!(sentencepiece::train(&dataset, &path, &options)?.rows, 2);
    assert_fails(Tokenizer::load(&path), ErrorKind::Unimplemented, "sentencepiece");

    let loaded = sentencepiece::load(&path, &TokenizerOptions::new())?;
    let twin = sentencepiece::from_bytes(&loaded.to_bytes()?, &TokenizerOptions::new())?;
    let ids = loaded.encoder(&EncodeOptions::new())?.encode("roam")?;
    assert_eq!(twin.decode(&ids, &DecodeOptions::new())?, "roam");
    Ok(())
}
