use textmill::charlm::{
    Batcher, BatcherInputs, Corpus, Output, Predictions, Sentences, Vocabulary, score, unsort,
};
use textmill::options::{NerBatcherOptions, NerTagsOptions, Scheme};
use textmill::{Batch, ErrorKind};

use crate::{assert_fails, scratch, tokenizer};

fn corpus(content: &str) -> Corpus {
    Corpus::from_bytes(content.as_bytes(), "a.bio", &Default::default()).unwrap()
}

fn first_batch(batcher: &Batcher) -> Batch {
    batcher.loader().unwrap().epoch(0).unwrap().next().unwrap().unwrap()
}

#[test]
fn batches_lead_back_to_the_gold_entities() {
    let path = scratch("ner.bio");
    std::fs::write(&path, "ab B-X\nc I-X\n\nabcdef O\n\nc O\na B-Y\n").unwrap();
    let gold = Corpus::load(&[path], &Default::default()).unwrap();
    let built = Batcher::new(&gold, Default::default(), &Default::default()).unwrap();
    let saved = scratch("ner-vocabulary.json");
    built.vocabulary().unwrap().save(&saved).unwrap();
    let json = Vocabulary::load(saved, &Default::default()).unwrap().to_json().unwrap();
    let vocabulary = Vocabulary::from_bytes(json.as_bytes(), &Default::default()).unwrap();
    let inputs = BatcherInputs { vocabulary: Some(&vocabulary), ..Default::default() };
    let batcher = Batcher::new(&gold, inputs, &Default::default()).unwrap();

    let batch = first_batch(&batcher);
    assert_eq!(batch.values::<i64>("word_orig_idx").unwrap(), [4, 2, 3, 1, 0]);
    let lengths = batch.values::<i64>("sentlens").unwrap();
    assert_eq!(unsort(lengths, batch.values("orig_idx").unwrap()).unwrap(), [2, 1, 2]);
    let mut predictions = Predictions::new(&batcher, &Default::default()).unwrap();
    predictions.add(&batch, Output::Ids(batch.values("tags").unwrap())).unwrap();
    let scores = score(&gold, &predictions.corpus().unwrap(), &Default::default()).unwrap();
    assert_eq!((scores.entities.all.f1, scores.entities.types["Y"].right), (1.0, 1));
}

#[test]
fn logits_become_spans_of_raw_text() {
    let raw = Corpus::from_texts(&["é, win"], &Default::default()).unwrap();
    let tokenizer = tokenizer();
    let inputs = BatcherInputs { tokenizer: Some(&tokenizer), ..Default::default() };
    let batcher =
        Batcher::new(&raw, inputs, &NerBatcherOptions::new().labels(["O", "B-X"])).unwrap();
    assert_eq!(batcher.info().unwrap().labels, ["O", "B-X"]);
    let batch = first_batch(&batcher);
    let mut logits = vec![0.0; 2 * batch.values::<i64>("input_ids").unwrap().len()];
    logits[2 * batch.values::<i64>("first_pieces").unwrap()[2] as usize + 1] = 1.0;
    let mut predictions = Predictions::new(&batcher, &Default::default()).unwrap();
    predictions.add_subwords(&batch, Output::Logits(&logits, 2)).unwrap();
    let spans = predictions.corpus().unwrap().spans(&Default::default()).unwrap();
    assert_eq!(spans.values::<i64>("ranges").unwrap(), [4, 7]);
}

#[test]
fn tags_are_checked_converted_and_merged() {
    let flawed = corpus("a B-X\nb O\nc I-X\n");
    assert_eq!(flawed.validate(&Default::default()).unwrap().problems[0].place, "a.bio:3");
    assert_fails(flawed.convert(&Default::default()), ErrorKind::InvalidArgument, "a.bio:3");
    let mended = flawed.convert(&NerTagsOptions::new().repair(true)).unwrap();
    assert_eq!(mended.info().unwrap().counters["entities_repaired"], 1);

    let tags = Some((&["O", "B-Y", "O"]).into());
    let other = Corpus::from_sentences(Sentences { tags, splits: &[0, 3], ..Default::default() });
    let options = NerTagsOptions::new().scheme(Scheme::Bilou);
    let merged = Corpus::merge([&mended, &other.unwrap()], &options).unwrap();
    assert_eq!(merged.to_text(&Default::default()).unwrap(), "a\tU-X\nb\tU-Y\nc\tU-X\n\n");
    assert_eq!(merged.tokens(0..1).unwrap().len(), 3);
}
