use textmill::options::{PrepareOptions, ReadOptions};
use textmill::{Dataset, ErrorKind, Result, arrow, prepare};

use crate::{assert_fails, scratch, tokenizer};

#[test]
fn writes_parquet_and_reads_it() -> Result<()> {
    let (prepared, out) = (scratch("for_parquet"), scratch("parquet"));
    let news = Dataset::from_path("../../examples/data/news.csv")?;
    prepare(&news, &tokenizer(), None, &prepared, &PrepareOptions::new().text(["title"]))?;
    arrow::write_parquet(&prepared, &out)?;
    assert_fails(arrow::write_parquet(&prepared, &prepared), ErrorKind::InvalidArgument, "apart");

    let (path, options) = (out.join("all.parquet"), ReadOptions::new());
    let bytes = std::fs::read(&path).unwrap();
    for dataset in [arrow::from_paths(&[&path])?, arrow::from_bytes(&bytes, "a.parquet")?] {
        assert_eq!(dataset.columns(&options)?, ["input_ids", "source_rows"]);
    }
    let refused = Dataset::from_path(path)?.columns(&options);
    assert_fails(refused, ErrorKind::Unimplemented, "textmill::arrow");
    Ok(())
}
