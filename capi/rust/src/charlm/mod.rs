//! Named entities: from tagged files to a tagger's batches, and from its output back to entities.

mod batcher;
mod corpus;

pub use batcher::{Batcher, BatcherInfo, BatcherInputs, Output, Predictions, Vocabulary, unsort};
pub use corpus::{
    Corpus, CorpusInfo, LayerSummary, Problem, Scores, Sentences, Tallies, Tally, Validation, score,
};
