//! Times one pass of a freshly loaded tokenizer over the lines of a file, and prints one JSON
//! object. It reads the variables BENCH_ROWS, BENCH_TOKENIZER and BENCH_OPTIONS.

use std::error::Error;
use std::time::Instant;
use std::{env, fs};

use textmill::Tokenizer;
use textmill::options::EncodeOptions;

const BATCH_ROWS: usize = 1024;

fn setting(name: &str) -> Result<String, String> {
    env::var(name).map_err(|_| format!("set {name}, or use bench/run.sh"))
}

fn main() -> Result<(), Box<dyn Error>> {
    let text = fs::read_to_string(setting("BENCH_ROWS")?)?;
    let rows: Vec<&str> = text.split_terminator('\n').collect();
    let options = EncodeOptions::from_json(env::var("BENCH_OPTIONS").as_deref().unwrap_or("{}"))?;
    let encoder = Tokenizer::load(setting("BENCH_TOKENIZER")?)?.encoder(&options)?;

    let start = Instant::now();
    let mut tokens = 0;
    for batch in rows.chunks(BATCH_ROWS) {
        tokens += encoder.encode_batch(batch)?.counter("tokens")?;
    }
    let seconds = start.elapsed().as_secs_f64();
    println!(r#"{{"seconds": {seconds}, "tokens": {tokens}}}"#);
    Ok(())
}
