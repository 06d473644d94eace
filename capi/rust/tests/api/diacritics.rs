use textmill::diacritics::{Encoder, Predictions, score, split_words, strip};
use textmill::options::{DiacriticsLoaderOptions, DiacriticsOptions};
use textmill::{Dataset, ErrorKind, Result, Tensor};

use crate::{assert_fails, texts, tokenizer};

const KATABA: &str = "\u{643}\u{64E}\u{62A}\u{64E}\u{628}\u{64E}";

#[test]
fn encodes_restores_and_scores() -> Result<()> {
    let options = DiacriticsOptions::new().max_words(1).max_letters(3).narrow(true);
    let encoder = Encoder::new(Some(&tokenizer()), &options)?;
    let batch = encoder.encode_batch(&[KATABA])?;
    assert_eq!(batch.values::<i16>("char_ids")?, [32, 13, 11]);
    assert_eq!(batch.field("decoder_input")?.shape(), [1, 1, 3, 8]);

    let bare = strip(&[KATABA])?;
    let values = Tensor::new(batch.values::<i8>("labels")?, &[1, 1, 3]);
    let mask = Some(Tensor::new(vec![1, 1, 0], &[1, 1, 3]));
    assert_eq!(
        texts(&encoder.restore(&texts(&bare), values.clone(), &Default::default())?),
        [KATABA]
    );
    let partial = encoder.restore(&[KATABA], Predictions { values, mask }, &Default::default())?;
    let scores = score(&[KATABA], &texts(&partial), &Default::default())?;
    assert_eq!((scores.percent.der, scores.counts.der[0]), ([33.33, 0.0, 33.33, 0.0], (1, 3)));

    let short =
        encoder.restore(&[KATABA], Tensor::new(vec![1i64], &[1, 1, 3]), &Default::default());
    assert_fails(short, ErrorKind::InvalidArgument, "do not make the shape");
    assert_eq!(texts(&split_words(&["a: (b"], &Default::default())?), ["a", ":(", "b"]);
    Ok(())
}

#[test]
fn serves_the_windows_of_a_corpus() -> Result<()> {
    let first = Encoder::new(None, &DiacriticsOptions::new().max_words(2))?;
    let encoder = Encoder::new(None, &first.options()?)?;
    let corpus = Dataset::from_bytes(b"a b c\n\nd\n", "corpus.txt")?;
    let loader = encoder.loader(&corpus, &DiacriticsLoaderOptions::new())?;
    assert_eq!(loader.info()?.rows, Some(3));
    assert_eq!(loader.epoch(0)?.next().unwrap()?.values::<i64>("source_rows")?, [0, 0, 2]);
    Ok(())
}
