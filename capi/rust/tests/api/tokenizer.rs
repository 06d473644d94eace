use textmill::options::{DecodeOptions, SplitOptions, TokenizerOptions};

use super::*;

#[test]
fn describes_the_library() -> Result<()> {
    assert_eq!(textmill::version(), env!("CARGO_PKG_VERSION"));
    assert_eq!(textmill::abi_version(), 1);
    assert!(textmill::options::schemas()?.contains("max_length"));
    Ok(())
}

#[test]
fn looks_up_the_vocabulary() -> Result<()> {
    let tokenizer = tokenizer();
    let info = tokenizer.info()?;
    assert_eq!((info.vocab_size, info.pad_id, info.prefix_tokens), (248, Some(0), 1));
    assert_eq!(tokenizer.token_to_id("rain"), Some(194));
    assert_eq!(tokenizer.id_to_token(194).as_deref(), Some("rain"));
    assert_eq!((tokenizer.token_to_id("zebra"), tokenizer.id_to_token(248)), (None, None));
    Ok(())
}

#[test]
fn travels_as_bytes() -> Result<()> {
    let twin = Tokenizer::from_bytes(&tokenizer().to_bytes()?, &TokenizerOptions::new())?;
    assert_eq!(twin.fingerprint()?, tokenizer().fingerprint()?);
    Ok(())
}

#[test]
fn decodes_at_once_and_as_ids_come() -> Result<()> {
    let ids = [2, 194, 225, 83, 187, 3];
    let keep_all = DecodeOptions::new().skip_special_tokens(false);
    assert_eq!(tokenizer().decode(&ids[..2], &keep_all)?, "[CLS] rain");

    let mut decoder = tokenizer().decoder(&DecodeOptions::new())?;
    let mut text = String::new();
    for id in ids {
        text += &decoder.push(&[id])?;
        assert_fails(decoder.push(&[999]), ErrorKind::InvalidArgument, "999");
    }
    assert_eq!(text + &decoder.finish()?, "rain stops play");
    Ok(())
}

#[test]
fn errors_name_their_cause() -> Result<()> {
    let invalid = ErrorKind::InvalidArgument;
    assert_fails(Tokenizer::load("absent.txt"), ErrorKind::NotFound, "absent.txt");
    assert_fails(tokenizer().encoder(&EncodeOptions::new().max_length(0)), invalid, "max_length");
    assert_fails(tokenizer().encoder(&EncodeOptions::from_json(r#"{"x": 1}"#)?), invalid, "\"x\"");
    assert_fails(EncodeOptions::from_json("[]"), invalid, "options");
    let not_a_number = SplitOptions::new().test_size(f64::NAN);
    assert_fails(textmill::stratified_split(&[0, 0], &not_a_number), invalid, "NaN");
    Ok(())
}
