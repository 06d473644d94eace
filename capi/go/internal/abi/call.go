// Package abi is what every call into textmill's C ABI needs, for the packages of this module.
// Each of those has C types of its own, so pointers cross as unsafe.Pointer.
package abi

// #cgo pkg-config: textmill
// #cgo noescape textmill_string_free
// #cgo nocallback textmill_string_free
// #include <textmill/textmill.h>
import "C"

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"sync"
	"unsafe"
)

// ErrClosed is the error for a handle that is closed or nil.
var ErrClosed = errors.New("textmill: use of a closed or nil object")

// Error is a status of the library with its message.
type Error struct {
	status  C.textmill_status
	message string
}

// Class gives an error that matches every error of one status.
func Class(status uint32, name string) error { return &Error{C.textmill_status(status), name} }

func (e *Error) Error() string { return "textmill: " + e.message }

// Is reports whether the target has the same status.
func (e *Error) Is(target error) bool {
	other, ok := target.(*Error)
	return ok && other.status == e.status
}

// Call describes what a C function needs besides its own arguments. Any field may be left out.
type Call struct {
	Uses    Handles         // Kept alive while it runs.
	Options any             // Given to it as JSON.
	Context context.Context // Cancels it, and may carry a progress function.
}

// Handles are those of one call. A slice here would be allocated.
type Handles struct {
	list  [3]*Handle
	count int
}

// Uses lists the handles of one call.
func Uses(handles ...*Handle) (u Handles) {
	u.count = copy(u.list[:len(handles)], handles)
	return u
}

// Arguments are those that a Call provides.
type Arguments struct {
	Options string
	Monitor unsafe.Pointer // A *C.textmill_monitor, or nil.
	Error   unsafe.Pointer // A *C.textmill_error.
}

var errorBuffers = sync.Pool{New: func() any { return new(C.textmill_error) }}

var stringBuffers = sync.Pool{New: func() any { return new(C.textmill_string) }}

// Do runs function, which returns a textmill_status.
func (c Call) Do(function func(Arguments) uint32) error {
	held := c.Uses.list[:0]
	defer func() {
		for _, h := range held {
			h.Release()
		}
	}()
	for _, h := range c.Uses.list[:c.Uses.count] {
		if err := h.Acquire(); err != nil {
			return err
		}
		held = held[:len(held)+1]
	}

	var arguments Arguments
	if c.Options != nil && !reflect.ValueOf(c.Options).IsZero() {
		options, err := json.Marshal(c.Options)
		if err != nil {
			return &Error{C.TEXTMILL_INVALID_ARGUMENT, "options: " + err.Error()}
		}
		arguments.Options = string(options)
	}
	if c.Context != nil {
		if err := c.Context.Err(); err != nil {
			return err
		}
		if m := newMonitor(c.Context); m != nil {
			defer m.finish()
			arguments.Monitor = unsafe.Pointer(m.c)
		}
	}
	buffer := errorBuffers.Get().(*C.textmill_error)
	defer errorBuffers.Put(buffer)
	arguments.Error = unsafe.Pointer(buffer)

	switch status := C.textmill_status(function(arguments)); {
	case status == C.TEXTMILL_OK:
		return nil
	case status == C.TEXTMILL_CANCELLED && c.Context != nil && c.Context.Err() != nil:
		return c.Context.Err()
	default:
		return &Error{status, C.GoString(&buffer.message[0])}
	}
}

// String runs a function that fills in a textmill_string.
func (c Call) String(function func(a Arguments, out unsafe.Pointer) uint32) (string, error) {
	out := stringBuffers.Get().(*C.textmill_string)
	defer stringBuffers.Put(out)
	defer C.textmill_string_free(out)
	err := c.Do(func(a Arguments) uint32 { return function(a, unsafe.Pointer(out)) })
	return string(unsafe.Slice((*byte)(unsafe.Pointer(out.data)), out.size)), err
}

// Decode parses the JSON that String gave.
func Decode[T any](text string, err error) (value T, _ error) {
	if err == nil {
		err = json.Unmarshal([]byte(text), &value)
	}
	return value, err
}

// OwnTokenizer is here since two packages make tokenizers.
func OwnTokenizer(tokenizer unsafe.Pointer) *Handle {
	return OwnCollectable(tokenizer, func(object unsafe.Pointer) {
		C.textmill_tokenizer_free((*C.textmill_tokenizer)(object))
	})
}

// OwnDataset is here for the same reason.
func OwnDataset(dataset unsafe.Pointer) *Handle {
	return OwnCollectable(dataset, func(object unsafe.Pointer) {
		C.textmill_dataset_free((*C.textmill_dataset)(object))
	})
}
