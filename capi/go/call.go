package textmill

// #include <textmill/textmill.h>
import "C"

import (
	"unsafe"

	"textmill/internal/abi"
)

type (
	handle = abi.Handle
	status = C.textmill_status
)

// call is abi.Call in this package's C types.
type call abi.Call

type arguments struct {
	options C.textmill_text
	monitor *C.textmill_monitor
	err     *C.textmill_error
}

func typed(a abi.Arguments) arguments {
	return arguments{text(a.Options), (*C.textmill_monitor)(a.Monitor), (*C.textmill_error)(a.Error)}
}

func uses(handles ...*handle) abi.Handles { return abi.Uses(handles...) }

func (c call) do(function func(arguments) status) error {
	return abi.Call(c).Do(func(a abi.Arguments) uint32 { return uint32(function(typed(a))) })
}

func (c call) string(function func(arguments, *C.textmill_string) status) (string, error) {
	return abi.Call(c).String(func(a abi.Arguments, out unsafe.Pointer) uint32 {
		return uint32(function(typed(a), (*C.textmill_string)(out)))
	})
}

// batch gives nil and no error at the end of the input.
func (c call) batch(function func(arguments, **C.textmill_batch) status) (*Batch, error) {
	var out *C.textmill_batch
	err := c.do(func(a arguments) status { return function(a, &out) })
	if out == nil {
		return nil, err
	}
	return newBatch(out), nil
}

func text(s string) C.textmill_text {
	return C.textmill_text{(*C.char)(unsafe.Pointer(unsafe.StringData(s))), C.size_t(len(s))}
}

func textOfBytes(b []byte) C.textmill_text { return text(unsafe.String(unsafe.SliceData(b), len(b))) }

func int32s(ids []int32) *C.int32_t { return (*C.int32_t)(unsafe.SliceData(ids)) }

func int64s(values []int64) C.textmill_int64s {
	return C.textmill_int64s{(*C.int64_t)(unsafe.SliceData(values)), C.size_t(len(values))}
}
