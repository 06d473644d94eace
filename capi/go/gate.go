package textmill

import (
	"context"
	"runtime"

	"textmill/internal/abi"
)

// The gate bounds the long calls that compute at once. The runtime gives each goroutine that stays
// in C an OS thread, and the library gives each scratch memory, so a thousand callers would take a
// thousand of both and run no faster.
var gate = make(chan struct{}, runtime.GOMAXPROCS(0))

// A text up to this long takes microseconds, too little for such calls to pile up. It skips the
// gate, so that a query never waits for a batch.
const longestQuery = 4 << 10

// enterGate waits for a place, unless ctx ends first.
func enterGate(ctx context.Context) error {
	select {
	case gate <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func leaveGate() { <-gate }

// enterGateFor waits for a place if a text needs one, and gives the function that leaves it.
func enterGateFor(text string) (leave func()) {
	if len(text) <= longestQuery {
		return func() {}
	}
	gate <- struct{}{}
	return leaveGate
}

// runsUserCode reports whether a call may wait for its user's code, which may itself need the gate.
func runsUserCode(ctx context.Context, rows Rows) bool {
	return ctx.Value(abi.ProgressKey{}) != nil || isStream(rows.Texts) || isStream(rows.Pairs)
}

func isStream(texts Texts) bool {
	switch texts.(type) {
	case ArrowStream, *ArrowStream:
		return true
	}
	return false
}
