package textmill

// #include <textmill/textmill.h>
import "C"

import (
	"context"
	"unsafe"

	"textmill/internal/abi"
)

// Chunker cuts documents into chunks that each fit a token budget when they are encoded again.
type Chunker abi.Handle

// NewChunker fails if the special tokens and the overlap leave no room for new text.
func NewChunker(tokenizer *Tokenizer, options ChunkOptions) (*Chunker, error) {
	var out *C.textmill_chunker
	err := call{Uses: uses(tokenizer.handle()), Options: options}.do(func(a arguments) status {
		return C.textmill_chunker_create(tokenizer.c(), a.options, &out, a.err)
	})
	return (*Chunker)(abi.OwnCollectable(unsafe.Pointer(out), freeChunker)), err
}

func freeChunker(object unsafe.Pointer) { C.textmill_chunker_free((*C.textmill_chunker)(object)) }

func (c *Chunker) handle() *handle { return (*handle)(c) }

func (c *Chunker) c() *C.textmill_chunker { return (*C.textmill_chunker)(c.handle().Object()) }

// Close frees the chunker.
func (c *Chunker) Close() error { return c.handle().Close() }

// ChunkBatch gives a row for each chunk: "text", "ranges" (its start and end in its document),
// "source_rows" and "lengths" (its tokens).
func (c *Chunker) ChunkBatch(ctx context.Context, texts Texts) (*Batch, error) {
	chunk := func(a arguments, in input, out **C.textmill_batch) status {
		return C.textmill_chunk_batch(c.c(), in.texts, a.monitor, out, a.err)
	}
	return computeBatch(ctx, c.handle(), Rows{Texts: texts}, chunk)
}
