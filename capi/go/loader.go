package textmill

// #include <textmill/textmill.h>
import "C"

import (
	"context"
	"iter"
	"slices"
	"sync"
	"unsafe"

	"textmill/internal/abi"
)

// Loader serves padded batches from a dataset or a prepared folder.
type Loader abi.Handle

// LoaderInfo is what a loader knows before a pass.
type LoaderInfo struct {
	Rows      *int64    `json:"rows"`       // Of all ranks. Nil if not known before the pass.
	Batches   *int64    `json:"batches"`    // Of this rank in epoch 0. Likewise.
	Streams   bool      `json:"streams"`    // Whether rows are served as they are read.
	LabelType LabelType `json:"label_type"` // Empty if there are no labels.
	Classes   []string  `json:"classes"`    // In the order of their ids.
	// The classes that gave fewer test rows than asked for, to keep one in train.
	SmallClasses []string `json:"small_classes"`
	// The place and the cause of the first few skipped or flagged rows.
	FirstBadRows []string `json:"first_bad_rows"`
}

// NewLoader reads the dataset through if it must learn classes, shuffle, sample or split. The
// cleaner may be nil, and so may the tokenizer for a prepared folder.
func NewLoader(ctx context.Context, dataset *Dataset, tokenizer *Tokenizer, cleaner *Cleaner,
	options LoaderOptions) (*Loader, error) {
	var out *C.textmill_loader
	err := job(ctx, dataset, tokenizer, cleaner, options).do(func(a arguments) status {
		return C.textmill_loader_create(dataset.c(), tokenizer.c(), cleaner.c(),
			a.options, a.monitor, &out, a.err)
	})
	return (*Loader)(abi.OwnCollectable(unsafe.Pointer(out), freeLoader)), err
}

// job leaves it to the library to say which of the objects may be nil.
func job(ctx context.Context, dataset *Dataset, tokenizer *Tokenizer, cleaner *Cleaner, options any) call {
	handles := []*handle{dataset.handle(), tokenizer.handle(), cleaner.handle()}
	handles = slices.DeleteFunc(handles, func(h *handle) bool { return h == nil })
	return call{Uses: uses(handles...), Options: options, Context: ctx}
}

func freeLoader(object unsafe.Pointer) { C.textmill_loader_free((*C.textmill_loader)(object)) }

func (l *Loader) handle() *handle { return (*handle)(l) }

func (l *Loader) c() *C.textmill_loader { return (*C.textmill_loader)(l.handle().Object()) }

// Close frees the loader.
func (l *Loader) Close() error { return l.handle().Close() }

// Info gives the numbers of rows and batches, and the classes.
func (l *Loader) Info() (LoaderInfo, error) {
	c := call{Uses: uses(l.handle())}
	return abi.Decode[LoaderInfo](c.string(func(a arguments, out *C.textmill_string) status {
		return C.textmill_loader_info(l.c(), out, a.err)
	}))
}

// Batches makes one pass, up to the end or the first error. Close each batch.
func (l *Loader) Batches(ctx context.Context, epoch int64) iter.Seq2[*Batch, error] {
	return func(yield func(*Batch, error) bool) {
		pass, err := l.Start(epoch)
		if err != nil {
			yield(nil, err)
			return
		}
		defer pass.Close()
		batches(func() (*Batch, error) { return pass.Next(ctx) })(yield)
	}
}

// Epoch is one pass over a loader's rows.
type Epoch struct {
	handle *handle
	turn   sync.Mutex
}

// Start starts a pass, whose order depends on the seed and the epoch alone.
func (l *Loader) Start(epoch int64) (*Epoch, error) {
	return l.open(func(a arguments, out **C.textmill_epoch) status {
		return C.textmill_loader_start(l.c(), C.int64_t(epoch), out, a.err)
	})
}

// Resume starts the rest of the epoch that gave state, at any rank and world size.
func (l *Loader) Resume(state string) (*Epoch, error) {
	return l.open(func(a arguments, out **C.textmill_epoch) status {
		return C.textmill_loader_resume(l.c(), text(state), out, a.err)
	})
}

func (l *Loader) open(start func(arguments, **C.textmill_epoch) status) (*Epoch, error) {
	var out *C.textmill_epoch
	err := call{Uses: uses(l.handle())}.do(func(a arguments) status { return start(a, &out) })
	if err != nil {
		return nil, err
	}
	return &Epoch{handle: abi.OwnCollectable(unsafe.Pointer(out), freeEpoch)}, nil
}

func freeEpoch(object unsafe.Pointer) { C.textmill_epoch_free((*C.textmill_epoch)(object)) }

func (e *Epoch) c() *C.textmill_epoch { return (*C.textmill_epoch)(e.handle.Object()) }

// Close frees the epoch.
func (e *Epoch) Close() error { return e.handle.Close() }

// Next gives an encoder's fields, "source_rows" and perhaps "labels", and [io.EOF] at the end.
// After a cancellation the epoch can go on.
func (e *Epoch) Next(ctx context.Context) (*Batch, error) {
	e.turn.Lock()
	defer e.turn.Unlock()
	c := call{Uses: uses(e.handle), Context: ctx}
	return orEOF(c.batch(func(a arguments, out **C.textmill_batch) status {
		return C.textmill_epoch_next(e.c(), a.monitor, out, a.err)
	}))
}

// Steps gives the number of batches in this whole pass, or -1 if its rows are streamed.
func (e *Epoch) Steps() (int64, error) {
	e.turn.Lock()
	defer e.turn.Unlock()
	var out C.int64_t
	err := call{Uses: uses(e.handle)}.do(func(a arguments) status {
		return C.textmill_epoch_steps(e.c(), &out, a.err)
	})
	return int64(out), err
}

// SeekStep makes the batch numbered step in this pass, from 0, the next. A stream cannot go back.
func (e *Epoch) SeekStep(step int64) error {
	e.turn.Lock()
	defer e.turn.Unlock()
	return call{Uses: uses(e.handle)}.do(func(a arguments) status {
		return C.textmill_epoch_seek(e.c(), C.int64_t(step), a.err)
	})
}

// State gives a small JSON object from which [Loader.Resume] goes on with the next batch.
func (e *Epoch) State() (string, error) {
	e.turn.Lock()
	defer e.turn.Unlock()
	return call{Uses: uses(e.handle)}.string(func(a arguments, out *C.textmill_string) status {
		return C.textmill_epoch_state(e.c(), out, a.err)
	})
}
