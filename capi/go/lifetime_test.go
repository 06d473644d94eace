package textmill_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"testing"

	tm "textmill"
)

// Enough for the library to report progress.
var manyRows = slices.Repeat(sample, 200_000)

func TestSlicesSurviveTheGarbageCollector(t *testing.T) {
	ids := values(must(newEncoder(unpadded).EncodeBatch(t.Context(), sample[1:])), "input_ids")
	encoder := newEncoder(unpadded)
	for range 10 {
		runtime.GC()
		// This would reuse the memory of ids, were it freed.
		must(encoder.EncodeBatch(t.Context(), tm.Strings{"rain"})).Close()
	}
	equal(t, ids, sampleIDs[1])
}

func TestClosedObjectsGiveErrors(t *testing.T) {
	encoder := newEncoder(unpadded)
	batch := must(encoder.EncodeBatch(t.Context(), sample))
	for range 2 {
		equal(t, errors.Join(encoder.Close(), batch.Close()), nil)
	}
	for _, err := range []error{
		errorOf(encoder.Encode("moon")),
		errorOf(batch.Fields()),
		errorOf(batch.Counters()),
		errorOf(tm.Values[int64](batch, "input_ids")),
		errorOf(tm.NewEncoder(nil, unpadded)),
		errorOf(new(tm.Tokenizer).Info()),
	} {
		fails(t, err, tm.ErrClosed, "closed")
	}
}

func TestGoroutinesShareAnEncoderUntilItIsClosed(t *testing.T) {
	encoder := newEncoder(unpadded)
	var started, ended sync.WaitGroup
	for range 300 {
		started.Add(1)
		ended.Go(func() {
			start := sync.OnceFunc(started.Done)
			defer start()
			for {
				batch, err := encoder.EncodeBatch(t.Context(), manyRows[:4000])
				if err != nil {
					fails(t, err, tm.ErrClosed, "")
					return
				}
				equal(t, values(batch, "input_ids")[:6], sampleIDs[0])
				batch.Close()
				start()
			}
		})
	}
	started.Wait()
	encoder.Close()
	ended.Wait()
}

func TestAContextCancelsACall(t *testing.T) {
	encoder := newEncoder(unpadded)
	ctx, cancel := context.WithCancel(t.Context())
	var seen []tm.Progress
	ctx = tm.WithProgress(ctx, func(progress tm.Progress) {
		seen = append(seen, progress)
		kept(t)(encoder.EncodeBatch(t.Context(), sample))
		cancel()
	})
	for range 2 {
		equal(t, errorOf(encoder.EncodeBatch(ctx, manyRows)), context.Canceled)
	}
	equal(t, len(seen), 1)
	equal(t, seen[0].TotalBytes, 200_000*19)
}

func TestAPanicInTheProgressFunctionReachesTheCaller(t *testing.T) {
	defer func() { equal(t, recover(), any("stop")) }()
	ctx := tm.WithProgress(t.Context(), func(tm.Progress) { panic("stop") })
	must(newEncoder(unpadded).EncodeBatch(ctx, manyRows))
}

// cgo checks the whole object that a pointer lies in, and refuses one with unpinned pointers.
func TestInputMayShareAnObjectWithPointers(t *testing.T) {
	held := &struct {
		other   *int
		text    [4]byte
		offsets [2]int32
		ids     [8]int32
		numbers [2]int64
		logits  [4]float32
		shape   [2]int64
	}{
		other: new(int), text: [4]byte([]byte("moon")), offsets: [2]int32{0, 4},
		numbers: [2]int64{0, 1}, logits: [4]float32{1, 0, 0, 1}, shape: [2]int64{2, 2},
	}
	encoder := newEncoder(unpadded)
	packed := tm.Packed[int32]{Data: held.text[:], Offsets: held.offsets[:]}
	batch := kept(t)(encoder.EncodeRows(t.Context(), tm.Rows{Texts: packed, RowNumbers: held.numbers[:1]}))
	equal(t, values(batch, "input_ids"), sampleIDs[1])
	equal(t, must(encoder.AppendEncode(held.ids[:0], "moon")), []int32{2, 176, 3})
	dataset := must(tm.DatasetFromBytes(held.text[:], "rows.csv"))
	equal(t, must(dataset.Columns(tm.ReadOptions{})), []string{"moon"})
	logits := tm.Tensor[float32]{Values: held.logits[:], Shape: held.shape[:]}
	equal(t, *must(tm.Score(held.numbers[:], logits, tm.EvaluateOptions{})).Accuracy, 1)
	equal(t, must(tm.Unsort([]string{"a", "b"}, held.numbers[:])), []string{"a", "b"})
}
