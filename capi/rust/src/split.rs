use crate::handle::call;
use crate::options::SplitOptions;
use crate::{Batch, Result, ffi};

/// Splits rows as scikit-learn would split each class alone. `labels` holds the class of each row.
///
/// Gives three `i64` fields: the row numbers "train" and "test", by ascending class, and
/// "small_classes", which gave fewer test rows so as to keep one in train.
pub fn stratified_split(labels: &[i64], options: &SplitOptions) -> Result<Batch> {
    call!(textmill_stratified_split(ffi::Slice::new(labels), ffi::text(&options.to_json())))
        .map(Batch::new)
}
