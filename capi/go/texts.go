package textmill

// #include <textmill/textmill.h>
// static void release_stream(struct ArrowArrayStream* stream) {
//   if (stream && stream->release) stream->release(stream);
// }
import "C"

import (
	"runtime"
	"slices"
	"sync"
	"unsafe"
)

// Texts are many texts: [Strings], [Packed], an [ArrowArray] or an [ArrowStream].
type Texts interface {
	lend(*loan) C.textmill_texts
}

// Strings are texts as Go holds them. Long rows are read in place, and short ones from a reused
// buffer; neither costs an allocation or a cgo call for each row.
type Strings []string

// Packed are texts end to end, as in Arrow: row i is Data[Offsets[i]:Offsets[i+1]]. They are
// read in place.
type Packed[Offset int32 | int64] struct {
	Data    []byte
	Offsets []Offset
}

// ArrowArray points to the structs of Arrow's C data interface, for an array of strings, string
// views or a dictionary of them. A null is an empty text. They remain yours to release.
type ArrowArray struct{ Schema, Array unsafe.Pointer }

// ArrowStream points to the struct of Arrow's C stream interface. The call that takes it releases
// it, whether or not it succeeds.
type ArrowStream struct{ Stream unsafe.Pointer }

// A loan keeps memory where C can read it for the length of a call.
type loan struct {
	pinner runtime.Pinner
	undo   []func()
}

func pin[T any](l *loan, pointer *T) *T {
	if pointer != nil {
		l.pinner.Pin(pointer)
	}
	return pointer
}

func (l *loan) int64s(values []int64) C.textmill_int64s {
	numbers := int64s(values)
	pin(l, numbers.data)
	return numbers
}

func (l *loan) text(t C.textmill_text) C.textmill_text {
	if t.size == 0 {
		return C.textmill_text{}
	}
	pin(l, t.data)
	return t
}

// texts fills in out and returns it, or nil for no texts.
func (l *loan) texts(texts Texts, out *C.textmill_texts) *C.textmill_texts {
	if texts == nil {
		return nil
	}
	*out = texts.lend(l)
	return out
}

func (l *loan) end() {
	for _, undo := range l.undo {
		undo()
	}
	l.pinner.Unpin()
}

// C may read a string only if it is pinned. Below this average length, pinning each row takes longer
// than gathering them all in one reused buffer, and for short rows half as long as encoding them.
const shortestPinned = 2048

var gatherBuffers = sync.Pool{New: func() any { return new(Packed[int64]) }}

func (s Strings) lend(l *loan) C.textmill_texts {
	size := 0
	for _, row := range s {
		size += len(row)
	}
	if size >= shortestPinned*len(s) {
		return C.textmill_texts{rows: C.size_t(len(s)), refs: s.pinned(l)}
	}
	buffer := gatherBuffers.Get().(*Packed[int64])
	l.undo = append(l.undo, func() { gatherBuffers.Put(buffer) })
	if cap(buffer.Data) < size {
		buffer.Data = make([]byte, 0, size+size/2)
	}
	data, offsets := buffer.Data[:size], slices.Grow(buffer.Offsets[:0], len(s)+1)[:len(s)+1]
	end := 0
	for i, row := range s {
		end += copy(data[end:], row)
		offsets[i+1] = int64(end)
	}
	buffer.Data, buffer.Offsets = data, offsets
	return buffer.lend(l)
}

func (s Strings) pinned(l *loan) *C.textmill_text {
	refs := make([]C.textmill_text, len(s))
	for i, row := range s {
		refs[i] = l.text(text(row))
	}
	return pin(l, unsafe.SliceData(refs))
}

func (p Packed[Offset]) lend(l *loan) C.textmill_texts {
	if len(p.Offsets) == 0 {
		return C.textmill_texts{}
	}
	texts := C.textmill_texts{rows: C.size_t(len(p.Offsets) - 1), data: l.text(textOfBytes(p.Data))}
	switch offsets := any(pin(l, &p.Offsets[0])).(type) {
	case *int32:
		texts.offsets32 = (*C.int32_t)(offsets)
	case *int64:
		texts.offsets64 = (*C.int64_t)(offsets)
	}
	return texts
}

func (a ArrowArray) lend(l *loan) C.textmill_texts {
	return C.textmill_texts{
		schema: pin(l, (*C.struct_ArrowSchema)(a.Schema)),
		array:  pin(l, (*C.struct_ArrowArray)(a.Array)),
	}
}

func (a ArrowStream) lend(l *loan) C.textmill_texts {
	stream := pin(l, (*C.struct_ArrowArrayStream)(a.Stream))
	// The library releases it, unless the call is refused before it gets there.
	l.undo = append(l.undo, func() { C.release_stream(stream) })
	return C.textmill_texts{stream: stream}
}
