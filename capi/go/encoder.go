package textmill

// #cgo noescape textmill_encode_into
// #cgo nocallback textmill_encode_into
// #include <textmill/textmill.h>
import "C"

import (
	"context"
	"slices"
	"unsafe"

	"textmill/internal/abi"
)

// Encoder is a tokenizer with options. It is cheap to make, and is meant to be kept.
type Encoder abi.Handle

// Rows are texts to encode, with what else may be said of them.
type Rows struct {
	Texts Texts
	Pairs Texts // The second text of each row, or nil.

	// For input that is split into words: the texts are the words, and row i has those from
	// WordSplits[i] up to WordSplits[i+1].
	WordSplits, PairWordSplits []int64

	// With the seed, these alone decide what sampling draws. By default rows count from 0.
	RowNumbers []int64
	Epoch      int64
}

// NewEncoder checks the options against the tokenizer.
func NewEncoder(tokenizer *Tokenizer, options EncodeOptions) (*Encoder, error) {
	var out *C.textmill_encoder
	err := call{Uses: uses(tokenizer.handle()), Options: options}.do(func(a arguments) status {
		return C.textmill_encoder_create(tokenizer.c(), a.options, &out, a.err)
	})
	return ownEncoder(out), err
}

func ownEncoder(encoder *C.textmill_encoder) *Encoder {
	return (*Encoder)(abi.OwnCollectable(unsafe.Pointer(encoder), func(object unsafe.Pointer) {
		C.textmill_encoder_free((*C.textmill_encoder)(object))
	}))
}

func (e *Encoder) handle() *handle { return (*handle)(e) }

func (e *Encoder) c() *C.textmill_encoder { return (*C.textmill_encoder)(e.handle().Object()) }

// Close frees the encoder.
func (e *Encoder) Close() error { return e.handle().Close() }

// WithCleaner gives a second encoder that cleans each text first. Its offsets point into the raw
// text.
func (e *Encoder) WithCleaner(cleaner *Cleaner) (*Encoder, error) {
	var out *C.textmill_encoder
	err := call{Uses: uses(e.handle(), cleaner.handle())}.do(func(a arguments) status {
		return C.textmill_encoder_with_cleaner(e.c(), cleaner.c(), &out, a.err)
	})
	return ownEncoder(out), err
}

// Encode gives the ids of one text, never padded.
func (e *Encoder) Encode(s string) ([]int32, error) {
	// Few texts have more ids than bytes, so this saves encoding twice.
	ids, err := e.AppendEncode(make([]int32, 0, len(s)+8), s)
	if err != nil {
		return nil, err
	}
	return slices.Clone(ids), nil
}

// AppendEncode appends the ids of one text. It allocates only if ids lacks the capacity.
func (e *Encoder) AppendEncode(ids []int32, s string) ([]int32, error) {
	defer enterGateFor(s)()
	err := call{Uses: uses(e.handle())}.do(func(a arguments) status {
		for {
			var count C.size_t
			room := ids[len(ids):cap(ids)]
			done := C.textmill_encode_into(e.c(), text(s), int32s(room), C.size_t(len(room)), &count, a.err)
			if done != C.TEXTMILL_BUFFER_TOO_SMALL {
				ids = ids[:len(ids)+int(count)]
				return done
			}
			ids = slices.Grow(ids, int(count))
		}
	})
	return ids, err
}

// EncodeBatch gives "input_ids", "attention_mask" and perhaps "token_type_ids", or with no padding
// the ragged "input_ids". Offsets add "offset_mapping", "word_ids" and "sequence_ids", and a stride
// adds "source_rows".
func (e *Encoder) EncodeBatch(ctx context.Context, texts Texts) (*Batch, error) {
	return e.EncodeRows(ctx, Rows{Texts: texts})
}

// EncodeRows is as [Encoder.EncodeBatch], for pairs, words and sampling.
func (e *Encoder) EncodeRows(ctx context.Context, rows Rows) (*Batch, error) {
	return computeBatch(ctx, e.handle(), rows, func(a arguments, in input, out **C.textmill_batch) status {
		return C.textmill_encode_batch(e.c(), in.texts, in.pairs, in.details, a.monitor, out, a.err)
	})
}

// CountTokens gives only "lengths": each row's tokens before it is cut, special tokens included.
func (e *Encoder) CountTokens(ctx context.Context, rows Rows) (*Batch, error) {
	return computeBatch(ctx, e.handle(), rows, func(a arguments, in input, out **C.textmill_batch) status {
		return C.textmill_count_tokens(e.c(), in.texts, in.pairs, in.details, a.monitor, out, a.err)
	})
}
