// Package textmill turns text datasets into model-ready tensors. It links the installed C library,
// which it finds through pkg-config.
//
// Goroutines may share every object; calls on a [Decoder], [Reader] or [Epoch] take turns. Each
// object keeps alive what it was made from, so they may be closed in any order, more than once,
// and while calls are running.
//
// A [Batch] must be closed, since slices point into it. The garbage collector frees any other
// object that was not.
package textmill

// #cgo pkg-config: textmill
// #include <textmill/textmill.h>
import "C"

import (
	"context"

	"textmill/internal/abi"
)

// The classes of errors, for [errors.Is]. A cancelled call gives its context's error.
var (
	// ErrInvalidArgument is a bad option, or bad input such as invalid UTF-8 or a malformed row.
	ErrInvalidArgument = abi.Class(C.TEXTMILL_INVALID_ARGUMENT, "invalid argument")
	// ErrNotFound is a missing file, field, counter or token.
	ErrNotFound = abi.Class(C.TEXTMILL_NOT_FOUND, "not found")
	// ErrAlreadyExists is an output whose place is taken.
	ErrAlreadyExists = abi.Class(C.TEXTMILL_ALREADY_EXISTS, "already exists")
	// ErrPermissionDenied is a file that may not be read or written.
	ErrPermissionDenied = abi.Class(C.TEXTMILL_PERMISSION_DENIED, "permission denied")
	// ErrIO is a failure to read or write, as on a full disk.
	ErrIO = abi.Class(C.TEXTMILL_IO_ERROR, "input or output failed")
	// ErrDataLoss is a file that is damaged or cut short.
	ErrDataLoss = abi.Class(C.TEXTMILL_DATA_LOSS, "data loss")
	// ErrUnimplemented is input that needs something that textmill lacks.
	ErrUnimplemented = abi.Class(C.TEXTMILL_UNIMPLEMENTED, "unimplemented")
	// ErrOutOfMemory is a failed allocation in the library.
	ErrOutOfMemory = abi.Class(C.TEXTMILL_OUT_OF_MEMORY, "out of memory")
	// ErrInternal is a fault in textmill.
	ErrInternal = abi.Class(C.TEXTMILL_INTERNAL, "internal error")
	// ErrClosed is the use of an object that is closed or nil.
	ErrClosed = abi.ErrClosed
)

// Version is "major.minor.patch" of the library that is running.
func Version() string { return C.GoString(C.textmill_version()) }

// ABIVersion is the version of the running library's C ABI.
func ABIVersion() int { return int(C.textmill_abi_version()) }

// OptionSchemas gives every option of the running library, with its type, default and help, as
// JSON.
func OptionSchemas() (string, error) {
	return call{}.string(func(a arguments, out *C.textmill_string) status {
		return C.textmill_option_schemas(out, a.err)
	})
}

// Progress is how far a long call has come.
type Progress struct {
	Rows       int64
	Bytes      int64 // Of input.
	TotalBytes int64 // -1 if not known.
}

// WithProgress gives a context whose long calls run report now and then, on their own goroutine.
func WithProgress(ctx context.Context, report func(Progress)) context.Context {
	return context.WithValue(ctx, abi.ProgressKey{}, abi.ProgressFunc(func(rows, bytes, total int64) {
		report(Progress{rows, bytes, total})
	}))
}
