//! The jobs of bench/run.sh through the crate. bench/cases.py describes the settings and the output.

use std::error::Error;
use std::time::Instant;
use std::{env, fs};

use textmill::charlm::{self, Batcher, BatcherInputs, Corpus};
use textmill::options::*;
use textmill::{
    Batch, Cleaner, Dataset, Encoder, Loader, Profile, ProfileExtras, Rows, Tokenizer, diacritics,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn optional(name: &str) -> Option<String> {
    env::var(format!("BENCH_{name}")).ok().filter(|value| !value.is_empty())
}

fn setting(name: &str) -> Result<String> {
    Ok(optional(name).ok_or(format!("set BENCH_{name}, or use bench/run.sh"))?)
}

fn json(name: &str) -> String {
    optional(name).unwrap_or("{}".into())
}

/// None if the setting is missing.
fn lines(name: &str) -> Result<Vec<&'static str>> {
    let text = optional(name).map(fs::read_to_string).transpose()?.unwrap_or_default();
    Ok(text.leak().split_terminator('\n').collect())
}

fn tokenizer() -> Result<Tokenizer> {
    let options = TokenizerOptions::from_json(&json("TOKENIZER_OPTIONS"))?;
    Ok(Tokenizer::load_with(setting("TOKENIZER")?, &options)?)
}

fn encoder(tokenizer: &Tokenizer) -> Result<Encoder> {
    Ok(tokenizer.encoder(&EncodeOptions::from_json(&json("OPTIONS"))?)?)
}

fn cleaner() -> Result<Option<Cleaner>> {
    let steps = optional("CLEAN").map(|steps| CleanOptions::from_json(&steps)).transpose()?;
    Ok(steps.as_ref().map(Cleaner::new).transpose()?)
}

fn dataset(name: &str) -> Result<Dataset> {
    Ok(textmill::arrow::from_paths(&[setting(name)?])?)
}

fn tagged(name: &str) -> Result<Corpus> {
    Ok(Corpus::load(&[setting(name)?], &NerCorpusOptions::new())?)
}

fn batcher() -> Result<Loader> {
    let options = NerBatcherOptions::from_json(&json("OPTIONS"))?;
    Ok(Batcher::new(&tagged("FILE")?, BatcherInputs::default(), &options)?.loader()?)
}

fn count_rows(batches: impl Iterator<Item = textmill::Result<Batch>>) -> Result<usize> {
    batches.map(|batch| Ok(batch?.len())).sum()
}

/// The count of a job that gives one result.
fn whole<T>(result: textmill::Result<T>) -> Result<usize> {
    Ok(result.map(|_| 0)?)
}

/// Times `pass` and prints the figures. All since `began` counts as loading.
fn time(began: Instant, pass: impl FnOnce() -> Result<usize>) -> Result<()> {
    let (load_seconds, start) = (began.elapsed().as_secs_f64(), Instant::now());
    let count = pass()?;
    let seconds = start.elapsed().as_secs_f64();
    println!(r#"{{"load_seconds": {load_seconds}, "seconds": {seconds}, "count": {count}}}"#);
    Ok(())
}

fn main() -> Result<()> {
    let (rows, second, options) = (lines("ROWS")?, lines("SECOND")?, json("OPTIONS"));
    let batch_rows = optional("BATCH_ROWS").map_or(Ok(1024), |rows| rows.parse())?;
    let batches = rows.chunks(batch_rows);
    let began = Instant::now();
    match setting("JOB")?.as_str() {
        "Encode" => {
            let (encoder, mut pairs) = (encoder(&tokenizer()?)?, second.chunks(batch_rows));
            let encode = |texts: &[&str]| {
                let batch = match pairs.next() {
                    Some(pairs) => encoder.encode_batch(Rows::new(texts).pairs(pairs)),
                    None => encoder.encode_batch(texts),
                };
                Ok(batch?.counter("tokens")? as usize)
            };
            time(began, || batches.map(encode).sum())
        }
        "Query" => {
            let (encoder, mut ids) = (encoder(&tokenizer()?)?, Vec::new());
            let encode = |text: &&str| {
                ids.clear();
                encoder.encode_into(text, &mut ids)?;
                Ok(ids.len())
            };
            time(began, || rows.iter().map(encode).sum())
        }
        "Decode" => {
            let (tokenizer, options) = (tokenizer()?, DecodeOptions::new());
            let batch = encoder(&tokenizer)?.encode_batch(&rows)?;
            let ids = batch.field("input_ids")?.rows::<i32>()?;
            time(began, || ids.map(|ids| Ok(tokenizer.decode(ids, &options)?.len())).sum())
        }
        "Chunk" => {
            let chunker = tokenizer()?.chunker(&ChunkOptions::from_json(&options)?)?;
            time(began, || count_rows(batches.map(|texts| chunker.chunk_batch(texts))))
        }
        "Clean" => {
            let cleaner = cleaner()?.ok_or("set BENCH_CLEAN")?;
            time(began, || count_rows(batches.map(|texts| cleaner.clean_batch(texts))))
        }
        "Reader" => {
            let options = ReaderOptions::from_json(&options)?;
            time(began, || count_rows(dataset("FILE")?.reader(&options)?))
        }
        "FileToBatches" => {
            let (tokenizer, cleaner) = (Some(tokenizer()?), cleaner()?);
            let (tokenizer, cleaner) = (tokenizer.as_ref(), cleaner.as_ref());
            let options = LoaderOptions::from_json(&options)?;
            time(began, || {
                count_rows(Loader::new(&dataset("FILE")?, tokenizer, cleaner, &options)?.epoch(0)?)
            })
        }
        "Prepare" => {
            let (tokenizer, cleaner, out) = (tokenizer()?, cleaner()?, setting("OUT")?);
            let (file, options) = (dataset("FILE")?, PrepareOptions::from_json(&options)?);
            time(began, || {
                whole(textmill::prepare(&file, &tokenizer, cleaner.as_ref(), out, &options))
            })
        }
        "Profile" => {
            let against = optional("AGAINST").map(|_| dataset("AGAINST")).transpose()?;
            let tokenizer = optional("TOKENIZER").map(|_| tokenizer()).transpose()?;
            let (against, tokenizer) = (against.as_ref(), tokenizer.as_ref());
            let extras = ProfileExtras { against, tokenizer, again: None };
            let options = ProfileOptions::from_json(&options)?;
            time(began, || {
                let profile = Profile::new(&dataset("FILE")?, extras, &options)?;
                Ok(profile.report(&ReportOptions::new())?.len())
            })
        }
        "Score" => {
            let options = ScoreOptions::from_json(&options)?;
            time(began, || whole(textmill::score_dataset(&dataset("FILE")?, None, &options)))
        }
        "Diacritics" => {
            let options = DiacriticsOptions::from_json(&options)?;
            let encoder = diacritics::Encoder::new(Some(&tokenizer()?), &options)?;
            time(began, || count_rows(batches.map(|lines| encoder.encode_batch(lines))))
        }
        "DiacriticsScore" => {
            let (predicted, options) = (lines("PREDICTED")?, DiacriticsScoreOptions::new());
            time(began, || whole(diacritics::score(&rows, &predicted, &options)))
        }
        "NerLoad" => time(began, || batcher().map(|_| 0)),
        "NerEpoch" => {
            let loader = batcher()?;
            time(began, || count_rows(loader.epoch(1)?))
        }
        "NerScore" => {
            let (gold, predicted) = (tagged("FILE")?, tagged("PREDICTED")?);
            time(began, || whole(charlm::score(&gold, &predicted, &NerScoreOptions::new())))
        }
        job => Err(format!("there is no job {job}").into()),
    }
}
