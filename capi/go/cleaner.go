package textmill

// #include <textmill/textmill.h>
import "C"

import (
	"context"
	"unsafe"

	"textmill/internal/abi"
)

// Cleaner cleans text by a preset, or by steps of your choice.
type Cleaner abi.Handle

// NewCleaner fails if a pattern is bad.
func NewCleaner(options CleanOptions) (*Cleaner, error) {
	var out *C.textmill_cleaner
	err := call{Options: options}.do(func(a arguments) status {
		return C.textmill_cleaner_create(a.options, &out, a.err)
	})
	return (*Cleaner)(abi.OwnCollectable(unsafe.Pointer(out), freeCleaner)), err
}

func freeCleaner(object unsafe.Pointer) { C.textmill_cleaner_free((*C.textmill_cleaner)(object)) }

func (c *Cleaner) handle() *handle { return (*handle)(c) }

func (c *Cleaner) c() *C.textmill_cleaner { return (*C.textmill_cleaner)(c.handle().Object()) }

// Close frees the cleaner.
func (c *Cleaner) Close() error { return c.handle().Close() }

// Options gives the options with every step set, from which an equal cleaner can be built anywhere.
func (c *Cleaner) Options() (CleanOptions, error) {
	options := func(a arguments, out *C.textmill_string) status {
		return C.textmill_cleaner_options(c.c(), out, a.err)
	}
	return abi.Decode[CleanOptions](call{Uses: uses(c.handle())}.string(options))
}

// Clean cleans one text.
func (c *Cleaner) Clean(s string) (string, error) {
	defer enterGateFor(s)()
	return call{Uses: uses(c.handle())}.string(func(a arguments, out *C.textmill_string) status {
		return C.textmill_clean(c.c(), text(s), out, a.err)
	})
}

// CleanBatch gives the field "text".
func (c *Cleaner) CleanBatch(ctx context.Context, texts Texts) (*Batch, error) {
	clean := func(a arguments, in input, out **C.textmill_batch) status {
		return C.textmill_clean_batch(c.c(), in.texts, a.monitor, out, a.err)
	}
	return computeBatch(ctx, c.handle(), Rows{Texts: texts}, clean)
}
