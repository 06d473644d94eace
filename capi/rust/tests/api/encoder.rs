use std::ops::ControlFlow;

use textmill::options::{ChunkOptions, CleanOptions, Dtype, TokenizerOptions};
use textmill::{Cleaner, DType, Rows, Texts};

use super::*;

#[test]
fn encodes_one_text() -> Result<()> {
    assert_eq!(unpadded().encode("")?, [2, 3]);
    for mut ids in [vec![], vec![7], vec![7; 9]] {
        unpadded().encode_into("moon", &mut ids)?;
        assert_eq!(ids, [2, 176, 3]);
    }
    Ok(())
}

#[test]
fn pads_a_batch() -> Result<()> {
    let encoder = tokenizer().encoder(&EncodeOptions::new().dtype(Dtype::Int32))?;
    let batch = encoder.encode_batch(&SAMPLE)?;
    let ids = batch.field("input_ids")?;
    assert_eq!((batch.len(), ids.dtype(), ids.shape()), (2, DType::Int32, &[2, 6][..]));
    assert_eq!(ids.rows::<i32>()?.last().unwrap(), [2, 176, 3, 0, 0, 0]);
    let mut names: Vec<_> = batch.fields().map(|field| field.name()).collect();
    names.sort_unstable();
    assert_eq!(names, ["attention_mask", "input_ids", "token_type_ids"]);
    assert_eq!(batch.counter("tokens")?, 9);
    assert!(batch.counters().any(|counter| counter == ("tokens", 9)));
    assert_fails(batch.field("labels"), ErrorKind::NotFound, "attention_mask");
    assert_fails(ids.values::<i64>(), ErrorKind::InvalidArgument, "holds Int32, not i64");
    assert_fails(ids.texts().map(drop), ErrorKind::InvalidArgument, "not text");
    Ok(())
}

#[test]
fn takes_every_form_of_texts() -> Result<()> {
    let owned = Vec::from(SAMPLE.map(String::from));
    let packed = b"Rain stops playmoon";
    for texts in [
        Texts::from(&owned),
        Texts::from(&SAMPLE[..]),
        "Rain stops play\nmoon".lines().collect(),
        Texts::from_offsets32(packed, &[0, 15, 19]),
        Texts::from_offsets64(packed, &[0, 15, 19]),
    ] {
        assert_eq!(rows(&unpadded().encode_batch(texts)?, "input_ids"), SAMPLE_IDS);
    }
    for none in [Texts::from(&SAMPLE[..0]), Texts::from_offsets32(b"", &[])] {
        assert!(rows(&unpadded().encode_batch(none)?, "input_ids").is_empty());
    }
    let past_the_end = Texts::from_offsets64(packed, &[0, 20]);
    assert_fails(unpadded().encode_batch(past_the_end), ErrorKind::InvalidArgument, "offsets[1]");
    assert_fails(unpadded().encode_batch(&[b"\xff"]), ErrorKind::InvalidArgument, "UTF-8");
    Ok(())
}

#[test]
fn encodes_pairs_and_words() -> Result<()> {
    let encoder = tokenizer().encoder(&EncodeOptions::new().offsets(true))?;
    let pair = || Rows::new(&["rain"]).pairs(&["cold moon"]);
    let batch = encoder.encode_batch(pair())?;
    assert_eq!(rows(&batch, "input_ids"), [[2, 194, 3, 121, 176, 3]]);
    assert_eq!(rows(&batch, "token_type_ids"), [[0, 0, 0, 1, 1, 1]]);
    assert_eq!(encoder.count_tokens(pair())?.values::<i64>("lengths")?, [6]);

    let words = Rows::new(&["rain", "stops"]).word_splits(&[0, 2]);
    let batch = encoder.encode_batch(words.pairs(&["moon"]).pair_word_splits(&[0, 1]))?;
    assert_eq!(rows(&batch, "word_ids"), [[-1, 0, 1, 1, -1, 0, -1]]);
    Ok(())
}

#[test]
fn gives_windows_with_a_stride() -> Result<()> {
    let encoder = tokenizer().encoder(&EncodeOptions::new().max_length(4).stride(1))?;
    let batch = encoder.encode_batch(&["cold rain play"])?;
    assert_eq!(rows(&batch, "input_ids"), [[2, 121, 194, 3], [2, 194, 187, 3]]);
    assert_eq!(batch.values::<i64>("source_rows")?, [0, 0]);
    Ok(())
}

#[test]
fn offsets_point_through_a_cleaner_into_the_raw_text() -> Result<()> {
    let plain = tokenizer().encoder(&EncodeOptions::new().offsets(true).padding(Padding::None))?;
    let encoder = plain.with_cleaner(&Cleaner::new(&CleanOptions::new())?)?;
    let batch = encoder.encode_batch(&["moon", "<b>Rain</b>"])?;
    assert_eq!(rows(&batch, "offset_mapping"), [[0, 0, 0, 4, 0, 0], [0, 0, 3, 7, 0, 0]]);
    assert_eq!(batch.field("offset_mapping")?.splits(), Some(&[0, 3, 6][..]));
    Ok(())
}

#[test]
fn sampling_depends_on_epoch_and_row_number() -> Result<()> {
    let model = br#"{"model": {"type": "BPE", "vocab": {"a": 0, "aa": 1}, "merges": ["a a"]}}"#;
    let options = EncodeOptions::new().sampling(0.5).padding(Padding::None);
    let encoder = Tokenizer::from_bytes(model, &TokenizerOptions::new())?.encoder(&options)?;
    let last_row = |epoch, numbers: &[i64]| {
        let texts = vec!["a".repeat(128); numbers.len()];
        let batch = encoder.encode_batch(Rows::new(&texts).row_numbers(numbers).epoch(epoch));
        rows(&batch.unwrap(), "input_ids").pop().unwrap().to_vec()
    };
    assert_eq!(last_row(0, &[4, 9]), last_row(0, &[9]));
    assert_ne!(last_row(1, &[9]), last_row(0, &[9]));
    Ok(())
}

#[test]
fn chunks_documents() -> Result<()> {
    let chunker = tokenizer().chunker(&ChunkOptions::new().max_length(4))?;
    let batch = chunker.chunk_batch(&["cold rain\n\nmoon play"])?;
    assert_eq!(texts(&batch), ["cold rain", "moon play"]);
    assert_eq!(rows(&batch, "ranges"), [[0, 9], [11, 20]]);
    Ok(())
}

#[test]
fn threads_share_an_encoder_and_hand_batches_over() {
    let encoder = unpadded();
    std::thread::scope(|scope| {
        for thread in [(); 8].map(|()| scope.spawn(|| encoder.encode_batch(&SAMPLE))) {
            assert_eq!(rows(&thread.join().unwrap().unwrap(), "input_ids"), SAMPLE_IDS);
        }
    });
}

#[test]
fn a_monitor_cancels_a_call() {
    let mut totals = Vec::new();
    let result = unpadded().encode_batch_monitored(&SAMPLE.repeat(200_000), |progress| {
        totals.push(progress.total_bytes());
        ControlFlow::Break(())
    });
    assert_fails(result, ErrorKind::Cancelled, "");
    assert_eq!(totals, [Some(200_000 * 19)]);
}

#[test]
#[should_panic = "stop"]
fn a_monitors_panic_reaches_the_caller() {
    let _ = unpadded().count_tokens_monitored(&SAMPLE.repeat(200_000), |_| panic!("stop"));
}
