package textmill

// #include <textmill/textmill.h>
import "C"

import (
	"sync"
	"unsafe"

	"textmill/internal/abi"
)

// Decoder decodes ids as they come.
type Decoder struct {
	handle *handle
	turn   sync.Mutex
}

// NewDecoder gives a decoder for one stream of ids at a time.
func NewDecoder(tokenizer *Tokenizer, options DecodeOptions) (*Decoder, error) {
	var out *C.textmill_decoder
	err := call{Uses: uses(tokenizer.handle()), Options: options}.do(func(a arguments) status {
		return C.textmill_decoder_create(tokenizer.c(), a.options, &out, a.err)
	})
	if err != nil {
		return nil, err
	}
	return &Decoder{handle: abi.OwnCollectable(unsafe.Pointer(out), freeDecoder)}, nil
}

func freeDecoder(object unsafe.Pointer) { C.textmill_decoder_free((*C.textmill_decoder)(object)) }

func (d *Decoder) c() *C.textmill_decoder { return (*C.textmill_decoder)(d.handle.Object()) }

// Close frees the decoder.
func (d *Decoder) Close() error { return d.handle.Close() }

// Push gives the text that these ids add. Bytes are held back until their character is whole. After
// an error the decoder is as it was.
func (d *Decoder) Push(ids ...int32) (string, error) {
	d.turn.Lock()
	defer d.turn.Unlock()
	return call{Uses: uses(d.handle)}.string(func(a arguments, out *C.textmill_string) status {
		return C.textmill_decoder_push(d.c(), int32s(ids), C.size_t(len(ids)), out, a.err)
	})
}

// Finish gives what was still held back, as U+FFFD. The decoder then starts anew.
func (d *Decoder) Finish() (string, error) {
	d.turn.Lock()
	defer d.turn.Unlock()
	return call{Uses: uses(d.handle)}.string(func(a arguments, out *C.textmill_string) status {
		return C.textmill_decoder_finish(d.c(), out, a.err)
	})
}
