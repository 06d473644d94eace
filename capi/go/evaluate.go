package textmill

// #include <textmill/evaluate_c.h>
// extern textmill_status textmillGoModel(void*, textmill_batch*, textmill_logits*, textmill_error*);
import "C"

import (
	"context"
	"runtime"
	"runtime/cgo"
	"slices"
	"unsafe"

	"textmill/internal/abi"
)

// Number is what a [Tensor] can hold for evaluation.
type Number interface {
	int32 | int64 | float32 | float64
}

// Tensor is row-major numbers. With no shape they are a vector.
type Tensor[T Element] struct {
	Values []T
	Shape  []int64
}

// AnyTensor is a [Tensor] of any type.
type AnyTensor interface {
	c(*runtime.Pinner) *C.textmill_tensor
}

// Evaluation is how well a model's outputs match the labels. A figure that does not apply, or is
// not defined, is nil.
type Evaluation struct {
	Loss *float64 `json:"eval_loss"` // Cross-entropy of logits, or squared error.

	Accuracy            *float64     `json:"eval_accuracy"`
	F1                  *float64     `json:"eval_f1"` // Of the second of two classes.
	MatthewsCorrelation *float64     `json:"eval_matthews_correlation"`
	MacroPrecision      *float64     `json:"eval_macro_precision"`
	MacroRecall         *float64     `json:"eval_macro_recall"`
	MacroF1             *float64     `json:"eval_macro_f1"`
	WeightedF1          *float64     `json:"eval_weighted_f1"`
	Classes             []ClassScore `json:"eval_classes"`
	Confusion           [][]int64    `json:"eval_confusion"` // By label, then by prediction.

	Pearson   *float64 `json:"eval_pearson"`
	Spearmanr *float64 `json:"eval_spearmanr"`

	CombinedScore *float64 `json:"eval_combined_score"` // The mean of a GLUE task's metrics.

	Samples     int64 `json:"eval_samples"`
	RowsIgnored int64 `json:"eval_rows_ignored"`

	// Of [Evaluate] alone. The seconds are those of the model and the scoring.
	Runtime          float64          `json:"eval_runtime"`
	SamplesPerSecond float64          `json:"eval_samples_per_second"`
	StepsPerSecond   float64          `json:"eval_steps_per_second"`
	Counters         map[string]int64 `json:"eval_counters"`
}

// ClassScore is one class of an [Evaluation].
type ClassScore struct {
	Name      string  `json:"name"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	Support   int64   `json:"support"`   // The rows that have it as their label.
	Predicted int64   `json:"predicted"` // Those that have it as their prediction.
}

// Evaluate calls model with each batch of epoch 0, and closes the batch afterwards. The model gives
// rows x labels logits, or a class id or a number for each row. Its error or panic ends the run and
// goes on from here.
func Evaluate[T Number](ctx context.Context, model func(*Batch) (Tensor[T], error), loader *Loader,
	options EvaluateOptions) (Evaluation, error) {
	var failure error
	run := &modelRun{answer: func(batch *Batch, logits *C.textmill_logits, message *C.textmill_error) status {
		var tensor Tensor[T]
		if tensor, failure = model(batch); failure != nil {
			return C.TEXTMILL_CANCELLED
		}
		var pinner runtime.Pinner
		defer pinner.Unpin()
		return C.textmill_logits_set(logits, tensor.c(&pinner), message)
	}}
	self := cgo.NewHandle(run)
	defer self.Delete()
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(&self)
	callback := &C.textmill_model{call: (*[0]byte)(C.textmillGoModel), context: unsafe.Pointer(&self)}

	c := call{Uses: uses(loader.handle()), Options: options, Context: ctx}
	result, err := c.string(func(a arguments, out *C.textmill_string) status {
		return C.textmill_evaluate(callback, loader.c(), a.options, a.monitor, out, a.err)
	})
	if run.panicked != nil {
		panic(run.panicked)
	}
	if failure != nil {
		err = failure
	}
	return abi.Decode[Evaluation](result, err)
}

// Score scores what a model gave against class ids or numbers.
func Score[L, P Number](labels []L, predictions Tensor[P], options EvaluateOptions) (Evaluation, error) {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	truth, predicted := Tensor[L]{Values: labels}.c(&pinner), predictions.c(&pinner)
	return abi.Decode[Evaluation](call{Options: options}.string(func(a arguments, out *C.textmill_string) status {
		return C.textmill_score(truth, predicted, a.options, out, a.err)
	}))
}

// ScoreDataset is as [Score], for a dataset. The labels are in gold, row for row, or if that is nil
// beside the predictions.
func ScoreDataset(ctx context.Context, predictions, gold *Dataset, options ScoreOptions) (Evaluation, error) {
	c := call{Uses: uses(predictions.handle()), Options: options, Context: ctx}
	if gold != nil {
		c.Uses = uses(predictions.handle(), gold.handle())
	}
	return abi.Decode[Evaluation](c.string(func(a arguments, out *C.textmill_string) status {
		return C.textmill_score_dataset(predictions.c(), gold.c(), a.options, a.monitor, out, a.err)
	}))
}

func (t Tensor[T]) c(pinner *runtime.Pinner) *C.textmill_tensor {
	data, shape := unsafe.SliceData(t.Values), unsafe.SliceData(t.Shape)
	pinner.Pin(data)
	pinner.Pin(shape)
	tensor := &C.textmill_tensor{
		data: unsafe.Pointer(data), size: C.size_t(len(t.Values)),
		shape: (*C.int64_t)(shape), rank: C.size_t(len(t.Shape)),
	}
	tensor.dtype = C.textmill_dtype(slices.Index(elementTypes[:], elementTypeOf[T]()))
	return tensor
}

type modelRun struct {
	answer   func(*Batch, *C.textmill_logits, *C.textmill_error) status
	panicked any
}

//export textmillGoModel
func textmillGoModel(self unsafe.Pointer, given *C.textmill_batch, logits *C.textmill_logits,
	message *C.textmill_error) (result C.textmill_status) {
	run := (*cgo.Handle)(self).Value().(*modelRun)
	// A panic would skip the library's destructors, so it waits until the call has ended.
	defer func() {
		if run.panicked = recover(); run.panicked != nil {
			result = C.TEXTMILL_CANCELLED
		}
	}()
	batch := newBatch(given)
	defer batch.Close()
	return run.answer(batch, logits, message)
}
