//! Reads a labelled dataset, cleans it and serves padded batches. It prints a line for each row:
//! the class id, the cleaned text and the token ids, with tabs between them.
//!
//!     cargo run --example main_job ../../examples/data/vocab.txt ../../examples/data/news.csv

use std::error::Error;
use std::io::{Write, stdout};

use textmill::options::{CleanOptions, LoaderOptions, Preset};
use textmill::{Cleaner, Dataset, Loader, Tokenizer};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, tokenizer, dataset] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: main_job TOKENIZER DATASET".into());
    };
    let tokenizer = Tokenizer::load(tokenizer)?;
    let cleaner = Cleaner::new(&CleanOptions::new().preset(Preset::Ascii))?;
    let options = LoaderOptions::new().text(["title", "body"]).label("topic").keep_text(true);
    let loader =
        Loader::new(&Dataset::from_path(dataset)?, Some(&tokenizer), Some(&cleaner), &options)?;

    for batch in loader.epoch(0)? {
        let batch = batch?;
        let labels = batch.values::<i64>("labels")?;
        let texts = batch.field("text")?.texts()?;
        let ids = batch.field("input_ids")?.rows::<i64>()?;
        let masks = batch.field("attention_mask")?.rows::<i64>()?;
        for ((label, text), (ids, mask)) in labels.iter().zip(texts).zip(ids.zip(masks)) {
            let unpadded = ids.iter().zip(mask).filter(|(_, mask)| **mask == 1);
            let ids: Vec<_> = unpadded.map(|(id, _)| id.to_string()).collect();
            writeln!(stdout(), "{label}\t{text}\t{}", ids.join(" "))?;
        }
    }
    Ok(())
}
