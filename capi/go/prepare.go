package textmill

// #include <textmill/textmill.h>
import "C"

import (
	"context"

	"textmill/internal/abi"
)

// PrepareSummary is what [Prepare] wrote.
type PrepareSummary struct {
	SplitSummary                          // Of all splits together.
	Splits        map[string]SplitSummary `json:"splits"`  // "all", or "train" and "test".
	Classes       []string                `json:"classes"` // In the order of their ids.
	UnknownTokens int64                   `json:"unknown_tokens"`
	UnknownShare  float64                 `json:"unknown_share"`
	RowsCut       int64                   `json:"rows_cut"`
	RowsSkipped   int64                   `json:"rows_skipped"`
	RowsFlagged   int64                   `json:"rows_flagged"`
	RowsRepaired  int64                   `json:"rows_repaired"`
	RowsEmptied   int64                   `json:"rows_emptied"` // By the cleaner.
	// The classes that gave fewer test rows than asked for, to keep one in train.
	SmallClasses []string `json:"small_classes"`
	// The place and the cause of the first few skipped or flagged rows.
	FirstBadRows []string `json:"first_bad_rows"`
}

// SplitSummary is one split of a prepared folder.
type SplitSummary struct {
	Rows        int64            `json:"rows"`
	Tokens      int64            `json:"tokens"`
	RowsByClass map[string]int64 `json:"rows_by_class"`
}

// Prepare cleans and tokenizes a dataset into a folder, which appears whole or not at all. An
// earlier result there is replaced; anything else is left alone, with [ErrAlreadyExists]. The
// cleaner may be nil.
func Prepare(ctx context.Context, dataset *Dataset, tokenizer *Tokenizer, cleaner *Cleaner,
	folder string, options PrepareOptions) (PrepareSummary, error) {
	c := job(ctx, dataset, tokenizer, cleaner, options)
	return abi.Decode[PrepareSummary](c.string(func(a arguments, out *C.textmill_string) status {
		return C.textmill_prepare(dataset.c(), tokenizer.c(), cleaner.c(), text(folder),
			a.options, a.monitor, out, a.err)
	}))
}

// StratifiedSplit splits rows as scikit-learn would split each class alone, given the class of each
// row. It gives three int64 fields: the row numbers "train" and "test", by ascending class, and
// "small_classes", which gave fewer test rows so as to keep one in train.
func StratifiedSplit(labels []int64, options SplitOptions) (*Batch, error) {
	return call{Options: options}.batch(func(a arguments, out **C.textmill_batch) status {
		return C.textmill_stratified_split(int64s(labels), a.options, out, a.err)
	})
}
