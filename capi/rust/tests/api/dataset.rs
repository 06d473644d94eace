use textmill::options::{
    CleanOptions, LoaderOptions, PrepareOptions, ReadOptions, ReaderOptions, Split, SplitOptions,
};
use textmill::{Cleaner, Dataset, Loader, prepare, stratified_split};

use super::*;

#[test]
fn a_cleaner_is_rebuilt_from_its_options() -> Result<()> {
    let options =
        CleanOptions::new().stopwords(true).keep_words(["not"]).replacements([("shut", "open")]);
    let twin = Cleaner::new(&Cleaner::new(&options)?.options()?)?;
    assert_eq!(twin.clean("The <b>Café</b> is not shut!")?, "café not open");
    assert_eq!(texts(&twin.clean_batch(&["The", "Café"])?), ["", "café"]);
    Ok(())
}

#[test]
fn reads_texts() -> Result<()> {
    let content = b"id,body\n1,rain\n2,moon\n";
    let dataset = Dataset::from_bytes(content, "rows.csv")?;
    assert_eq!(dataset.columns(&ReadOptions::new())?, ["id", "body"]);
    let mut reader = dataset.reader(&ReaderOptions::new().text(["body"]))?;
    let batches = reader.by_ref().collect::<Result<Vec<_>>>()?;
    assert_eq!(batches.iter().flat_map(texts).collect::<Vec<_>>(), ["rain", "moon"]);
    assert_eq!(reader.progress()?.bytes as usize, content.len());
    Ok(())
}

#[test]
fn a_pass_ends_at_its_first_error() -> Result<()> {
    let dataset = Dataset::from_bytes(b"body\nrain\n\"moon\n", "rows.csv")?;
    let options = LoaderOptions::new().text(["body"]);
    let epoch = Loader::new(&dataset, Some(&tokenizer()), None, &options)?.epoch(0)?;
    let reader = dataset.reader(&ReaderOptions::new().text(["body"]))?;
    let failures: Vec<_> = epoch.chain(reader).filter(Result::is_err).take(9).collect();
    assert_eq!(failures.len(), 2);
    for failure in failures {
        assert_fails(failure, ErrorKind::InvalidArgument, "rows.csv");
    }
    Ok(())
}

#[test]
fn resumes_an_epoch_as_one_of_two_ranks() -> Result<()> {
    let dataset = Dataset::from_bytes(b"a\nb\nc\nd\ne\n", "rows.txt")?;
    let options = LoaderOptions::new().batch_size(1).prefetch(2);
    let mut epoch = Loader::new(&dataset, Some(&tokenizer()), None, &options)?.epoch(0)?;
    epoch.next().unwrap()?;
    assert_eq!(epoch.steps()?, None);
    let options = options.rank(1).world_size(2);
    let mut rest =
        Loader::new(&dataset, Some(&tokenizer()), None, &options)?.resume(&epoch.state()?)?;
    assert_eq!(rest.steps()?, Some(2));
    rest.seek(1)?;
    assert_eq!(rest.next().unwrap()?.values::<i64>("source_rows")?, [4]);
    Ok(())
}

#[test]
fn serves_weighted_pairs() -> Result<()> {
    let dataset = Dataset::from_bytes(b"win\tthe\t1\t0.5\n", "pairs")?;
    let options = LoaderOptions::new()
        .preset(textmill::options::PreparePreset::Bicleaner)
        .pair_layout(textmill::options::PairLayout::Tuple)
        .max_length(4);
    let batch =
        Loader::new(&dataset, Some(&tokenizer()), None, &options)?.epoch(0)?.next().unwrap()?;
    assert_eq!(batch.values::<i32>("pair_input_ids")?, [2, 231, 3, 0]);
    assert_eq!(batch.values::<f64>("weights")?, [0.5]);
    Ok(())
}

#[test]
fn prepares_a_folder_and_loads_it() -> Result<()> {
    let (dataset, folder) = (Dataset::from_path("../../examples/data/news.csv")?, scratch("news"));
    let options = PrepareOptions::new().text(["title"]).label("topic").test_size(0.25);
    let summary = prepare(&dataset, &tokenizer(), None, &folder, &options)?;
    assert_eq!((summary.rows, summary.rows_by_class["sport"]), (24, 8));
    assert_eq!(summary.splits["test"].rows, 6);
    let taken = prepare(&dataset, &tokenizer(), None, folder.parent().unwrap(), &options);
    assert_fails(taken, ErrorKind::AlreadyExists, "");

    let options = LoaderOptions::new().split(Split::Test).batch_size(4);
    let loader = Loader::new(&Dataset::from_path(folder)?, None, None, &options)?;
    let info = loader.info()?;
    assert_eq!((info.batches, info.classes), (Some(2), summary.classes));
    let sizes = loader.epoch(0)?.map(|batch| Ok(batch?.len())).collect::<Result<Vec<_>>>()?;
    assert_eq!(sizes, [4, 2]);
    Ok(())
}

#[test]
fn splits_as_scikit_learn() -> Result<()> {
    let options = SplitOptions::new().test_size(0.25).seed(7);
    let split = stratified_split(&[0, 0, 0, 0, 1, 1, 1, 1], &options)?;
    assert_eq!(split.values::<i64>("train")?, [1, 0, 3, 5, 4, 7]);
    assert_eq!(split.values::<i64>("test")?, [2, 6]);
    Ok(())
}
