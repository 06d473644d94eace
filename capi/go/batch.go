package textmill

// #include <textmill/textmill.h>
import "C"

import (
	"fmt"
	"io"
	"iter"
	"reflect"
	"slices"
	"unsafe"

	"textmill/internal/abi"
)

// Batch is named fields over the same rows, and counters. The slices that [Values] and [RowsOf]
// give point into it, so only Close frees it, never the garbage collector.
type Batch struct {
	handle   *handle
	rows     int
	fields   []C.textmill_field
	counters []C.textmill_counter
}

// ElementType is the type of a field's elements.
type ElementType string

// The values of [ElementType]. UTF8 is bytes that spell text.
const (
	UTF8    ElementType = "utf8"
	Uint8   ElementType = "uint8"
	Int8    ElementType = "int8"
	Int16   ElementType = "int16"
	Int32   ElementType = "int32"
	Int64   ElementType = "int64"
	Float32 ElementType = "float32"
	Float64 ElementType = "float64"
)

var elementTypes = [...]ElementType{
	C.TEXTMILL_UTF8: UTF8, C.TEXTMILL_UINT8: Uint8, C.TEXTMILL_INT32: Int32,
	C.TEXTMILL_INT64: Int64, C.TEXTMILL_FLOAT32: Float32, C.TEXTMILL_FLOAT64: Float64,
	C.TEXTMILL_INT8: Int8, C.TEXTMILL_INT16: Int16,
}

// Element is a number that a field can hold.
type Element interface {
	uint8 | int8 | int16 | int32 | int64 | float32 | float64
}

// Field describes a contiguous, row-major tensor in a batch. It is a copy, and outlives the batch.
type Field struct {
	Name  string
	Type  ElementType
	Shape []int64
	// For a ragged field, the field that says where each row starts on the first axis and where
	// the last one ends. Else empty.
	SplitsName string
}

func newBatch(batch *C.textmill_batch) *Batch {
	view := C.textmill_batch_view(batch)
	return &Batch{
		handle:   abi.Own(unsafe.Pointer(batch), freeBatch),
		rows:     int(view.rows),
		fields:   unsafe.Slice(view.fields, view.field_count),
		counters: unsafe.Slice(view.counters, view.counter_count),
	}
}

func freeBatch(object unsafe.Pointer) { C.textmill_batch_free((*C.textmill_batch)(object)) }

func (b *Batch) c() *C.textmill_batch { return (*C.textmill_batch)(b.handle.Object()) }

// Close frees the batch. No slice that points into it may be used afterwards.
func (b *Batch) Close() error {
	if b == nil {
		return nil
	}
	return b.handle.Close()
}

// Len is the number of rows.
func (b *Batch) Len() int { return b.rows }

// Fields describes every field.
func (b *Batch) Fields() ([]Field, error) {
	if err := b.handle.Acquire(); err != nil {
		return nil, err
	}
	defer b.handle.Release()
	fields := make([]Field, len(b.fields))
	for i := range fields {
		fields[i] = describe(&b.fields[i])
	}
	return fields, nil
}

// Field describes one field. The error for a missing one lists those that there are.
func (b *Batch) Field(name string) (Field, error) {
	return readField(b, name, func(f *C.textmill_field) (Field, error) { return describe(f), nil })
}

// Counters says how often things happened while the batch was made, such as "rows_cut".
func (b *Batch) Counters() (map[string]int64, error) {
	if err := b.handle.Acquire(); err != nil {
		return nil, err
	}
	defer b.handle.Release()
	counters := make(map[string]int64, len(b.counters))
	for _, counter := range b.counters {
		counters[C.GoString(counter.name)] = int64(counter.value)
	}
	return counters, nil
}

// Counter gives one of [Batch.Counters].
func (b *Batch) Counter(name string) (int64, error) {
	var value C.int64_t
	err := call{Uses: uses(b.handle)}.do(func(a arguments) status {
		return C.textmill_batch_counter(b.c(), text(name), &value, a.err)
	})
	return int64(value), err
}

// Values gives all the elements of a field, with no copy. They are valid until the batch is closed.
func Values[T Element](b *Batch, name string) ([]T, error) { return readField(b, name, values[T]) }

// RowsOf is as [Values], with a slice for each row, whether padded or ragged.
func RowsOf[T Element](b *Batch, name string) ([][]T, error) {
	return readField(b, name, func(f *C.textmill_field) ([][]T, error) {
		all, err := values[T](f)
		if err != nil {
			return nil, err
		}
		return cutRows(b, f, func(start, end int64) []T { return all[start:end:end] }), nil
	})
}

// Texts gives the rows of a text field. They are a copy, and outlive the batch.
func (b *Batch) Texts(name string) ([]string, error) {
	return readField(b, name, func(f *C.textmill_field) ([]string, error) {
		if f.dtype != C.TEXTMILL_UTF8 {
			return nil, wrongType(f, "text")
		}
		all := string(unsafe.Slice((*byte)(f.data), f.size))
		return cutRows(b, f, func(start, end int64) string { return all[start:end] }), nil
	})
}

// DLPackVersioned gives a field as a DLManagedTensorVersioned that shares its memory and may outlive
// the batch. Its own deleter releases it.
func (b *Batch) DLPackVersioned(name string) (unsafe.Pointer, error) {
	var tensor *C.struct_DLManagedTensorVersioned
	err := call{Uses: uses(b.handle)}.do(func(a arguments) status {
		return C.textmill_batch_to_dlpack_versioned(b.c(), text(name), &tensor, a.err)
	})
	return unsafe.Pointer(tensor), err
}

// DLPack gives the same as a DLManagedTensor, the struct that DLPack had before 1.0.
func (b *Batch) DLPack(name string) (unsafe.Pointer, error) {
	var tensor *C.struct_DLManagedTensor
	err := call{Uses: uses(b.handle)}.do(func(a arguments) status {
		return C.textmill_batch_to_dlpack(b.c(), text(name), &tensor, a.err)
	})
	return unsafe.Pointer(tensor), err
}

// ExportArrow fills in out's structs with a text field, as a large_utf8 array that shares its
// memory and may outlive the batch. Their own callbacks release them.
func (b *Batch) ExportArrow(name string, out ArrowArray) error {
	return call{Uses: uses(b.handle)}.do(func(a arguments) status {
		schema, array := (*C.struct_ArrowSchema)(out.Schema), (*C.struct_ArrowArray)(out.Array)
		return C.textmill_batch_to_arrow(b.c(), text(name), schema, array, a.err)
	})
}

func readField[T any](b *Batch, name string, read func(*C.textmill_field) (T, error)) (result T, err error) {
	lookupErr := call{Uses: uses(b.handle)}.do(func(a arguments) status {
		var field *C.textmill_field
		found := C.textmill_batch_field(b.c(), text(name), &field, a.err)
		if found == C.TEXTMILL_OK {
			result, err = read(field)
		}
		return found
	})
	if lookupErr != nil {
		return result, lookupErr
	}
	return result, err
}

func shape(f *C.textmill_field) []int64 { return unsafe.Slice((*int64)(f.shape), f.rank) }

func describe(f *C.textmill_field) Field {
	return Field{C.GoString(f.name), elementTypes[f.dtype], slices.Clone(shape(f)), C.GoString(f.splits_name)}
}

// elementTypeOf relies on the types being named as Go's own.
func elementTypeOf[T Element]() ElementType { return ElementType(reflect.TypeFor[T]().Name()) }

func values[T Element](f *C.textmill_field) ([]T, error) {
	held, wanted := elementTypes[f.dtype], elementTypeOf[T]()
	if held != wanted && (held != UTF8 || wanted != Uint8) {
		return nil, wrongType(f, string(wanted))
	}
	return unsafe.Slice((*T)(f.data), f.size), nil
}

func wrongType(f *C.textmill_field, wanted string) error {
	return fmt.Errorf("%w: the field %q holds %s, not %s",
		ErrInvalidArgument, C.GoString(f.name), elementTypes[f.dtype], wanted)
}

// cutRows calls cut with where each row lies among the elements.
func cutRows[Row any](b *Batch, f *C.textmill_field, cut func(start, end int64) Row) []Row {
	width := int64(1)
	for _, size := range shape(f)[1:] {
		width *= size
	}
	count, start := int(shape(f)[0]), func(row int) int64 { return width * int64(row) }
	if f.splits != nil {
		splits := unsafe.Slice((*int64)(f.splits), b.rows+1)
		count, start = b.rows, func(row int) int64 { return width * splits[row] }
	}
	rows := make([]Row, count)
	for i := range rows {
		rows[i] = cut(start(i), start(i+1))
	}
	return rows
}

// orEOF turns the end of a pass into io.EOF.
func orEOF(batch *Batch, err error) (*Batch, error) {
	if batch == nil && err == nil {
		return nil, io.EOF
	}
	return batch, err
}

// batches yields what next gives, up to the end or the first error.
func batches(next func() (*Batch, error)) iter.Seq2[*Batch, error] {
	return func(yield func(*Batch, error) bool) {
		for {
			batch, err := next()
			if err == io.EOF || !yield(batch, err) || err != nil {
				return
			}
		}
	}
}
