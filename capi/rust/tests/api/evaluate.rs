use std::error::Error;
use std::panic::catch_unwind;

use textmill::options::{EvaluateOptions, LoaderOptions, ScoreOptions};
use textmill::{Batch, Dataset, ErrorKind, Loader, Result, Tensor, evaluate, score, score_dataset};

use crate::{assert_fails, tokenizer};

fn loader() -> Loader {
    let dataset = Dataset::from_bytes(b"text,y\nrain,a\nmoon,b\nplay,b\n", "rows.csv").unwrap();
    let options = LoaderOptions::new().label("y").batch_size(2);
    Loader::new(&dataset, Some(&tokenizer()), None, &options).unwrap()
}

#[test]
fn a_model_is_scored() {
    let model = |batch: &Batch| -> Result<_> {
        Ok(Tensor::matrix([0f32, 1.].repeat(batch.len()), batch.len(), 2))
    };
    let result = evaluate(model, &loader(), &EvaluateOptions::new()).unwrap();
    assert_eq!((result.f1, result.pearson), (Some(0.8), None));
    assert_eq!(result.confusion, [[0, 1], [0, 2]]);
    assert_eq!(result.classes[1].name, "b");

    let fixed = |_: &Batch| Ok(Tensor::matrix(vec![0f32; 4], 2, 2));
    let result = evaluate(fixed, &loader(), &EvaluateOptions::new());
    assert_fails(result, ErrorKind::InvalidArgument, "batch 1");
}

#[test]
fn the_models_error_or_panic_reaches_the_caller() {
    let options = EvaluateOptions::new();
    let failed =
        evaluate::<f32, Box<dyn Error>>(|_| Err(std::fmt::Error.into()), &loader(), &options);
    assert!(failed.unwrap_err().is::<std::fmt::Error>());
    let run = || evaluate::<f32, textmill::Error>(|_| panic!("no device"), &loader(), &options);
    assert_eq!(catch_unwind(run).unwrap_err().downcast_ref(), Some(&"no device"));
}

#[test]
fn slices_and_files_score_alike() {
    let (labels, guesses) = (Tensor::vector(&[0i64, 1, 1]), Tensor::vector(&[0i32, 1, 0]));
    let result = score(&labels, &guesses, &EvaluateOptions::new()).unwrap();
    assert_eq!(result.accuracy, Some(2. / 3.));
    let file = Dataset::from_bytes(b"label,prediction\n0,0\n1,1\n1,0\n", "rows.csv").unwrap();
    assert_eq!(score_dataset(&file, None, &ScoreOptions::new()), Ok(result));
}
