package textmill

// #include <textmill/textmill.h>
import "C"

import (
	"iter"
	"sync"
	"unsafe"

	"textmill/internal/abi"
)

// Dataset is where rows come from.
type Dataset abi.Handle

// OpenDataset takes files, glob patterns or prepared folders; "-" is standard input.
func OpenDataset(paths ...string) (*Dataset, error) {
	var l loan
	defer l.end()
	refs := Strings(paths).pinned(&l)
	return newDataset(func(a arguments, out **C.textmill_dataset) status {
		return C.textmill_dataset_from_paths(refs, C.size_t(len(paths)), out, a.err)
	})
}

// DatasetFromBytes copies a file's content. The name stands for the file in messages and gives its
// format.
func DatasetFromBytes(content []byte, name string) (*Dataset, error) {
	return newDataset(func(a arguments, out **C.textmill_dataset) status {
		return C.textmill_dataset_from_bytes(textOfBytes(content), text(name), out, a.err)
	})
}

// DatasetFromArrow takes over a stream of record batches, which can be read once.
func DatasetFromArrow(stream ArrowStream) (*Dataset, error) {
	return newDataset(func(a arguments, out **C.textmill_dataset) status {
		return C.textmill_dataset_from_arrow((*C.struct_ArrowArrayStream)(stream.Stream), out, a.err)
	})
}

func newDataset(create func(arguments, **C.textmill_dataset) status) (*Dataset, error) {
	var out *C.textmill_dataset
	err := call{}.do(func(a arguments) status { return create(a, &out) })
	return (*Dataset)(abi.OwnDataset(unsafe.Pointer(out))), err
}

func (d *Dataset) handle() *handle { return (*handle)(d) }

func (d *Dataset) c() *C.textmill_dataset { return (*C.textmill_dataset)(d.handle().Object()) }

// Close frees the dataset.
func (d *Dataset) Close() error { return d.handle().Close() }

// Columns gives the names of the columns. This uses up a pipe.
func (d *Dataset) Columns(options ReadOptions) ([]string, error) {
	c := call{Uses: uses(d.handle()), Options: options}
	return abi.Decode[[]string](c.string(func(a arguments, out *C.textmill_string) status {
		return C.textmill_dataset_columns(d.c(), a.options, out, a.err)
	}))
}

// Reader is one pass over the texts of a dataset, in constant memory.
type Reader struct {
	handle *handle
	turn   sync.Mutex
}

// NewReader starts a pass.
func NewReader(dataset *Dataset, options ReaderOptions) (*Reader, error) {
	var out *C.textmill_reader
	err := call{Uses: uses(dataset.handle()), Options: options}.do(func(a arguments) status {
		return C.textmill_reader_open(dataset.c(), a.options, &out, a.err)
	})
	if err != nil {
		return nil, err
	}
	return &Reader{handle: abi.OwnCollectable(unsafe.Pointer(out), freeReader)}, nil
}

func freeReader(object unsafe.Pointer) { C.textmill_reader_free((*C.textmill_reader)(object)) }

func (r *Reader) c() *C.textmill_reader { return (*C.textmill_reader)(r.handle.Object()) }

// Close frees the reader.
func (r *Reader) Close() error { return r.handle.Close() }

// Next gives the next rows as the fields "text" and "source_rows", and [io.EOF] at the end.
func (r *Reader) Next() (*Batch, error) {
	r.turn.Lock()
	defer r.turn.Unlock()
	return orEOF(call{Uses: uses(r.handle)}.batch(func(a arguments, out **C.textmill_batch) status {
		return C.textmill_reader_next(r.c(), out, a.err)
	}))
}

// Batches yields what [Reader.Next] gives, up to the end or the first error. Close each batch.
func (r *Reader) Batches() iter.Seq2[*Batch, error] { return batches(r.Next) }

// Progress says how much has been read.
func (r *Reader) Progress() (Progress, error) {
	r.turn.Lock()
	defer r.turn.Unlock()
	var out C.textmill_progress
	err := call{Uses: uses(r.handle)}.do(func(a arguments) status {
		return C.textmill_reader_progress(r.c(), &out, a.err)
	})
	return Progress{int64(out.rows), int64(out.bytes), int64(out.total_bytes)}, err
}
