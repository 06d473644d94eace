package textmill_test

import (
	"context"
	"io"
	"slices"
	"testing"

	tm "textmill"
)

func evaluateWith(model func(*tm.Batch) (tm.Tensor[float32], error)) (tm.Evaluation, error) {
	loader := must(tm.NewLoader(context.Background(), csvRows("text,y\nrain,a\nmoon,b\nplay,b\n"),
		loadTokenizer(), nil, tm.LoaderOptions{Label: "y", BatchSize: 2}))
	defer loader.Close()
	return tm.Evaluate(context.Background(), model, loader, tm.EvaluateOptions{})
}

func alwaysSecond(rows int) (tm.Tensor[float32], error) {
	return tm.Tensor[float32]{Values: slices.Repeat([]float32{0, 1}, rows), Shape: []int64{int64(rows), 2}}, nil
}

func TestAModelIsScored(t *testing.T) {
	result := must(evaluateWith(func(batch *tm.Batch) (tm.Tensor[float32], error) { return alwaysSecond(batch.Len()) }))
	equal(t, *result.F1, 0.8)
	equal(t, result.Confusion, [][]int64{{0, 1}, {0, 2}})
	equal(t, result.Classes[1].Name, "b")

	_, err := evaluateWith(func(*tm.Batch) (tm.Tensor[float32], error) { return alwaysSecond(2) })
	fails(t, err, tm.ErrInvalidArgument, "batch 1")
	_, err = evaluateWith(func(*tm.Batch) (none tm.Tensor[float32], _ error) { return none, nil })
	fails(t, err, tm.ErrInvalidArgument, "batch 0")
}

func TestTheModelsErrorOrPanicReachesTheCaller(t *testing.T) {
	_, err := evaluateWith(func(*tm.Batch) (none tm.Tensor[float32], _ error) { return none, io.ErrClosedPipe })
	equal(t, err, io.ErrClosedPipe)

	defer func() { equal(t, recover(), "no device") }()
	_, _ = evaluateWith(func(*tm.Batch) (tm.Tensor[float32], error) { panic("no device") })
}

func TestSlicesAndFilesScoreAlike(t *testing.T) {
	result := must(tm.Score([]int64{0, 1, 1}, tm.Tensor[int32]{Values: []int32{0, 1, 0}}, tm.EvaluateOptions{}))
	equal(t, *result.Accuracy, 2.0/3)
	gold, guesses := csvRows("label\n0\n1\n1\n"), csvRows("prediction\n0\n1\n0\n")
	equal(t, must(tm.ScoreDataset(context.Background(), guesses, gold, tm.ScoreOptions{})), result)
}
