package textmill

import (
	"context"
	"runtime"

	"textmill/internal/abi"
)

// A gate bounds the calls that compute at once. The runtime gives each goroutine that is in C an OS
// thread, and the library gives each scratch memory, so a thousand callers would take a thousand of
// both and run no faster.
type gate chan struct{}

// Queries have a gate of their own, so that they never wait for a batch or a long document.
var batchGate, queryGate = make(gate, runtime.GOMAXPROCS(0)), make(gate, runtime.GOMAXPROCS(0))

const longestQuery = 64 << 10

// enterFor waits for a place to work on one text.
func enterFor(text string) gate {
	g := queryGate
	if len(text) > longestQuery {
		g = batchGate
	}
	g <- struct{}{}
	return g
}

// enter waits for a place, unless ctx ends first.
func (g gate) enter(ctx context.Context) error {
	select {
	case g <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g gate) leave() { <-g }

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
