// Package arrow reads Parquet and Arrow IPC files, and writes prepared rows as Parquet. It links
// Apache Arrow's C++ libraries.
package arrow

// #cgo pkg-config: textmill-arrow
// #include <textmill/arrow_c.h>
import "C"

import (
	"context"
	"runtime"
	"unsafe"

	"textmill"
	"textmill/internal/abi"
)

// OpenDataset is as [textmill.OpenDataset], for all that it reads and also for Parquet and Arrow
// IPC.
func OpenDataset(paths ...string) (*textmill.Dataset, error) {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	refs := make([]C.textmill_text, len(paths))
	for i, path := range paths {
		refs[i] = text(path)
		pinner.Pin(refs[i].data)
	}
	var out *C.textmill_dataset
	err := abi.Call{}.Do(func(a abi.Arguments) uint32 {
		return uint32(C.textmill_arrow_from_paths(unsafe.SliceData(refs), C.size_t(len(refs)), &out,
			failure(a)))
	})
	return (*textmill.Dataset)(abi.OwnDataset(unsafe.Pointer(out))), err
}

// DatasetFromBytes is likewise as [textmill.DatasetFromBytes].
func DatasetFromBytes(content []byte, name string) (*textmill.Dataset, error) {
	var out *C.textmill_dataset
	file := text(unsafe.String(unsafe.SliceData(content), len(content)))
	err := abi.Call{}.Do(func(a abi.Arguments) uint32 {
		return uint32(C.textmill_arrow_from_bytes(file, text(name), &out, failure(a)))
	})
	return (*textmill.Dataset)(abi.OwnDataset(unsafe.Pointer(out))), err
}

// WriteParquet writes the rows of the folder prepared to the folder out, whole or not at all, as
// one Parquet file for each split. An earlier result there is replaced; anything else is left
// alone, with an error.
func WriteParquet(ctx context.Context, prepared, out string) error {
	return abi.Call{Context: ctx}.Do(func(a abi.Arguments) uint32 {
		return uint32(C.textmill_arrow_write_parquet(text(prepared), text(out),
			(*C.textmill_monitor)(a.Monitor), failure(a)))
	})
}

func failure(a abi.Arguments) *C.textmill_error { return (*C.textmill_error)(a.Error) }

func text(s string) C.textmill_text {
	return C.textmill_text{(*C.char)(unsafe.Pointer(unsafe.StringData(s))), C.size_t(len(s))}
}
