use std::any::Any;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use serde::Deserialize;

use crate::handle::{Handle, output};
use crate::monitor::{go_on, monitored};
use crate::options::{EvaluateOptions, ScoreOptions};
use crate::tensor::{RawTensor, Tensor};
use crate::{Batch, Dataset, Element, Error, Loader, Progress, Result, ffi};

/// How well a model's outputs match the labels. A figure that does not apply, or is not defined,
/// is `None`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Evaluation {
    /// The mean cross-entropy of logits, or the mean squared error.
    #[serde(rename = "eval_loss")]
    pub loss: Option<f64>,
    /// The share of right predictions.
    #[serde(rename = "eval_accuracy")]
    pub accuracy: Option<f64>,
    /// Of the second of two classes.
    #[serde(rename = "eval_f1")]
    pub f1: Option<f64>,
    /// For any number of classes.
    #[serde(rename = "eval_matthews_correlation")]
    pub matthews_correlation: Option<f64>,
    /// The mean over the classes that occur.
    #[serde(rename = "eval_macro_precision")]
    pub macro_precision: Option<f64>,
    /// The mean over the classes that occur.
    #[serde(rename = "eval_macro_recall")]
    pub macro_recall: Option<f64>,
    /// The mean over the classes that occur.
    #[serde(rename = "eval_macro_f1")]
    pub macro_f1: Option<f64>,
    /// The mean over the classes, by their support.
    #[serde(rename = "eval_weighted_f1")]
    pub weighted_f1: Option<f64>,
    /// In the order of their ids.
    #[serde(rename = "eval_classes")]
    pub classes: Vec<ClassScore>,
    /// The rows by label and then by prediction. Empty past 1,000 classes.
    #[serde(rename = "eval_confusion")]
    pub confusion: Vec<Vec<u64>>,
    /// The linear correlation.
    #[serde(rename = "eval_pearson")]
    pub pearson: Option<f64>,
    /// The correlation of ranks.
    #[serde(rename = "eval_spearmanr")]
    pub spearmanr: Option<f64>,
    /// The mean of a GLUE task's metrics.
    #[serde(rename = "eval_combined_score")]
    pub combined_score: Option<f64>,
    /// The rows that were scored.
    #[serde(rename = "eval_samples")]
    pub samples: u64,
    /// The rows that were left out for their label.
    #[serde(rename = "eval_rows_ignored")]
    pub rows_ignored: u64,
    /// The seconds of the model and the scoring, and not of the loader.
    #[serde(rename = "eval_runtime")]
    pub runtime: Option<f64>,
    /// Over that time.
    #[serde(rename = "eval_samples_per_second")]
    pub samples_per_second: Option<f64>,
    /// Batches, over that time.
    #[serde(rename = "eval_steps_per_second")]
    pub steps_per_second: Option<f64>,
    /// The batches' counters, summed.
    #[serde(rename = "eval_counters")]
    pub counters: BTreeMap<String, i64>,
}

/// One class of an [`Evaluation`].
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct ClassScore {
    /// Its label, or its id in digits.
    pub name: String,
    /// The share of its predictions that are right.
    pub precision: f64,
    /// The share of its rows that were found.
    pub recall: f64,
    /// The harmonic mean of those two.
    pub f1: f64,
    /// The rows that have it as their label.
    pub support: u64,
    /// The rows that have it as their prediction.
    pub predicted: u64,
}

/// Calls `model` with each batch of epoch 0. Its error or panic ends the run and goes on from here.
pub fn evaluate<'a, T: Element, E: From<Error>>(
    model: impl FnMut(&Batch) -> std::result::Result<Tensor<'a, T>, E>,
    loader: &Loader,
    options: &EvaluateOptions,
) -> std::result::Result<Evaluation, E> {
    evaluate_monitored(model, loader, options, go_on)
}

/// As [`evaluate`], with progress and cancellation.
pub fn evaluate_monitored<'a, T: Element, E: From<Error>>(
    mut model: impl FnMut(&Batch) -> std::result::Result<Tensor<'a, T>, E>,
    loader: &Loader,
    options: &EvaluateOptions,
    monitor: impl FnMut(Progress) -> ControlFlow<()>,
) -> std::result::Result<Evaluation, E> {
    let mut failure = None;
    let mut answer = |batch: Batch, logits, error| match model(&batch) {
        // SAFETY: the library gave these pointers for this call, and the tensor is live.
        Ok(tensor) => unsafe { textmill_logits_set(logits, &tensor.raw(), error) },
        Err(reason) => {
            failure = Some(reason);
            CANCELLED
        }
    };
    let mut context = Context { answer: &mut answer, panic: None };
    let raw = RawModel { call: run_model, context: (&raw mut context).cast() };
    let options = options.to_json();
    // SAFETY: the handle is live, and the context outlasts the call.
    let result = monitored(monitor, |monitor| unsafe {
        output(|out, error| {
            textmill_evaluate(&raw, loader.0.as_ptr(), ffi::text(&options), monitor, out, error)
        })
    });
    if let Some(panic) = context.panic {
        resume_unwind(panic);
    }
    match failure {
        Some(reason) => Err(reason),
        None => Ok(result?.json()?),
    }
}

/// Scores what a model gave against a vector of class ids or numbers.
pub fn score(
    labels: &Tensor<impl Element>,
    predictions: &Tensor<impl Element>,
    options: &EvaluateOptions,
) -> Result<Evaluation> {
    let (labels, predictions, options) = (labels.raw(), predictions.raw(), options.to_json());
    // SAFETY: the tensors are borrowed for the call.
    unsafe {
        output(|out, error| textmill_score(&labels, &predictions, ffi::text(&options), out, error))
    }?
    .json()
}

/// As [`score`], for a dataset. The labels are in `gold`, or else beside the predictions.
pub fn score_dataset(
    predictions: &Dataset,
    gold: Option<&Dataset>,
    options: &ScoreOptions,
) -> Result<Evaluation> {
    score_dataset_monitored(predictions, gold, options, go_on)
}

/// As [`score_dataset`], with progress and cancellation.
pub fn score_dataset_monitored(
    predictions: &Dataset,
    gold: Option<&Dataset>,
    options: &ScoreOptions,
    monitor: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<Evaluation> {
    let (predictions, gold) = (predictions.0.as_ptr(), Handle::or_null(gold.map(|gold| &gold.0)));
    let options = options.to_json();
    // SAFETY: the handles are live.
    monitored(monitor, |monitor| unsafe {
        output(|out, error| {
            textmill_score_dataset(predictions, gold, ffi::text(&options), monitor, out, error)
        })
    })?
    .json()
}

const CANCELLED: ffi::Status = 8;

struct Context<'a> {
    answer: &'a mut dyn FnMut(Batch, *mut c_void, *mut ffi::Error) -> ffi::Status,
    panic: Option<Box<dyn Any + Send>>,
}

unsafe extern "C" fn run_model(
    context: *mut c_void,
    batch: *mut ffi::Batch,
    logits: *mut c_void,
    error: *mut ffi::Error,
) -> ffi::Status {
    // SAFETY: the library calls back only during the call, and on its thread.
    let context = unsafe { &mut *context.cast::<Context>() };
    let answer = AssertUnwindSafe(|| (context.answer)(Batch::new(batch), logits, error));
    catch_unwind(answer).unwrap_or_else(|panic| {
        context.panic = Some(panic);
        CANCELLED
    })
}

#[repr(C)]
struct RawModel {
    call: unsafe extern "C" fn(
        *mut c_void,
        *mut ffi::Batch,
        *mut c_void,
        *mut ffi::Error,
    ) -> ffi::Status,
    context: *mut c_void,
}

unsafe extern "C" {
    fn textmill_logits_set(
        logits: *mut c_void,
        values: &RawTensor,
        error: *mut ffi::Error,
    ) -> ffi::Status;
    fn textmill_evaluate(
        model: &RawModel,
        loader: *const ffi::Loader,
        options: ffi::Text,
        monitor: &ffi::Monitor,
        out: *mut ffi::Owned,
        error: *mut ffi::Error,
    ) -> ffi::Status;
    fn textmill_score(
        labels: &RawTensor,
        predictions: &RawTensor,
        options: ffi::Text,
        out: *mut ffi::Owned,
        error: *mut ffi::Error,
    ) -> ffi::Status;
    fn textmill_score_dataset(
        predictions: *const ffi::Dataset,
        gold: *const ffi::Dataset,
        options: ffi::Text,
        monitor: &ffi::Monitor,
        out: *mut ffi::Owned,
        error: *mut ffi::Error,
    ) -> ffi::Status;
}
