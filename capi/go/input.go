package textmill

// #include <stdlib.h>
// #include <textmill/textmill.h>
import "C"

import (
	"context"
	"runtime"
	"sync"
	"unsafe"
)

// input is Rows in C's terms.
type input struct {
	texts, pairs *C.textmill_texts
	details      *C.textmill_row_details
}

// inputStructs are what an input points to. They lie in C's memory: from Go's, cgo would refuse a
// slice of any array that shares a struct with pointers.
type inputStructs struct {
	texts, pairs C.textmill_texts
	details      C.textmill_row_details
}

var inputPool = sync.Pool{New: func() any {
	const size = unsafe.Sizeof(inputStructs{})
	memory := C.malloc(C.size_t(size))
	clear(unsafe.Slice((*byte)(memory), size))
	structs := (*inputStructs)(memory)
	runtime.AddCleanup(&structs, func(memory unsafe.Pointer) { C.free(memory) }, memory)
	return &structs
}}

func (l *loan) input(rows Rows) input {
	owner := inputPool.Get().(**inputStructs)
	structs := *owner
	l.undo = append(l.undo, func() {
		*structs = inputStructs{}
		inputPool.Put(owner)
	})
	structs.details = C.textmill_row_details{
		word_splits:      l.int64s(rows.WordSplits),
		pair_word_splits: l.int64s(rows.PairWordSplits),
		row_numbers:      l.int64s(rows.RowNumbers),
		epoch:            C.int64_t(rows.Epoch),
	}
	texts, pairs := l.texts(rows.Texts, &structs.texts), l.texts(rows.Pairs, &structs.pairs)
	return input{texts, pairs, &structs.details}
}

type batchFunction func(arguments, input, **C.textmill_batch) status

// computeBatch runs a function of h that makes a batch from rows in memory.
func computeBatch(ctx context.Context, h *handle, rows Rows, function batchFunction) (*Batch, error) {
	if !runsUserCode(ctx, rows) {
		if err := enterGate(ctx); err != nil {
			return nil, err
		}
		defer leaveGate()
	}
	var l loan
	defer l.end()
	in := l.input(rows)
	return call{Uses: uses(h), Context: ctx}.batch(func(a arguments, out **C.textmill_batch) status {
		return function(a, in, out)
	})
}
