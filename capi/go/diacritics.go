package textmill

// #include <textmill/diacritics_c.h>
import "C"

import (
	"context"
	"unsafe"

	"textmill/internal/abi"
)

// DiacriticsEncoder turns Arabic lines into a diacritizer's arrays, and its predictions into text.
type DiacriticsEncoder abi.Handle

// DiacriticsPredictions is what a model said of the rows of one [DiacriticsEncoder.EncodeBatch].
type DiacriticsPredictions struct {
	// Classes in the shape of "labels", heads in that of "head_labels", or logits. A negative class
	// casts no vote.
	Values AnyTensor
	// May be left out. In the shape of the classes; a position with 0 casts no vote.
	Mask AnyTensor
}

// DiacriticsMeasures has each measure for all letters, without case endings, for the letters that
// the gold marks, and for those without case endings.
type DiacriticsMeasures[T any] struct {
	DER [4]T `json:"der"`
	WER [4]T `json:"wer"`
	SER [4]T `json:"ser"`
}

// DiacriticsScores is the error rates in per cent, and what lies behind them.
type DiacriticsScores struct {
	DiacriticsMeasures[float64]
	Counts        DiacriticsMeasures[[2]int64] `json:"counts"`         // Wrong, and of how many.
	Classes       []string                     `json:"classes"`        // The columns of Confusion.
	Confusion     [][]int64                    `json:"confusion"`      // [gold][predicted]
	MalformedGold int64                        `json:"malformed_gold"` // Letters whose marks clash.
}

func (l *loan) tensor(t AnyTensor) *C.textmill_tensor {
	if t == nil {
		return nil
	}
	return t.c(&l.pinner)
}

// onLines runs a function that makes a batch from lines.
func (c call) onLines(lines Texts, function func(arguments, *loan, input, **C.textmill_batch) status) (*Batch, error) {
	var l loan
	defer l.end()
	in := l.input(Rows{Texts: lines})
	return c.batch(func(a arguments, out **C.textmill_batch) status { return function(a, &l, in, out) })
}

// StripDiacritics gives the field "text": the lines without their marks.
func StripDiacritics(lines Texts) (*Batch, error) {
	return call{}.onLines(lines, func(a arguments, _ *loan, in input, out **C.textmill_batch) status {
		return C.textmill_diacritics_strip(in.texts, out, a.err)
	})
}

// SplitArabicWords gives a row for each word: "text", "letters" (as a tokenizer gets it), "ranges"
// and "source_rows".
func SplitArabicWords(lines Texts, options DiacriticsWordsOptions) (*Batch, error) {
	c := call{Options: options}
	return c.onLines(lines, func(a arguments, _ *loan, in input, out **C.textmill_batch) status {
		return C.textmill_diacritics_split_words(in.texts, a.options, out, a.err)
	})
}

// ScoreDiacritics compares line by line. It fails, naming the place, if the letters differ.
func ScoreDiacritics(ctx context.Context, gold, predicted Texts,
	options DiacriticsScoreOptions) (DiacriticsScores, error) {
	var l loan
	defer l.end()
	in := l.input(Rows{Texts: gold, Pairs: predicted})
	score := func(a arguments, out *C.textmill_string) status {
		return C.textmill_diacritics_score(in.texts, in.pairs, a.options, a.monitor, out, a.err)
	}
	return abi.Decode[DiacriticsScores](call{Options: options, Context: ctx}.string(score))
}

// NewDiacriticsEncoder makes an encoder. With a nil tokenizer there are no subword arrays.
func NewDiacriticsEncoder(tokenizer *Tokenizer, options DiacriticsOptions) (*DiacriticsEncoder, error) {
	c := call{Options: options}
	if tokenizer != nil {
		c.Uses = uses(tokenizer.handle())
	}
	var out *C.textmill_diacritics_encoder
	err := c.do(func(a arguments) status {
		return C.textmill_diacritics_encoder_create(tokenizer.c(), a.options, &out, a.err)
	})
	return (*DiacriticsEncoder)(abi.OwnCollectable(unsafe.Pointer(out), freeDiacriticsEncoder)), err
}

func freeDiacriticsEncoder(object unsafe.Pointer) {
	C.textmill_diacritics_encoder_free((*C.textmill_diacritics_encoder)(object))
}

func (e *DiacriticsEncoder) handle() *handle { return (*handle)(e) }

func (e *DiacriticsEncoder) c() *C.textmill_diacritics_encoder {
	return (*C.textmill_diacritics_encoder)(e.handle().Object())
}

// Close frees the encoder.
func (e *DiacriticsEncoder) Close() error { return e.handle().Close() }

// Options gives the options with the preset's values and the tables filled in.
func (e *DiacriticsEncoder) Options() (DiacriticsOptions, error) {
	options := func(a arguments, out *C.textmill_string) status {
		return C.textmill_diacritics_encoder_options(e.c(), out, a.err)
	}
	return abi.Decode[DiacriticsOptions](call{Uses: uses(e.handle())}.string(options))
}

// EncodeBatch gives a row for each window: the arrays of Outputs, "source_rows" and "first_words".
func (e *DiacriticsEncoder) EncodeBatch(ctx context.Context, lines Texts) (*Batch, error) {
	encode := func(a arguments, in input, out **C.textmill_batch) status {
		return C.textmill_diacritics_encode(e.c(), in.texts, a.monitor, out, a.err)
	}
	return computeBatch(ctx, e.handle(), Rows{Texts: lines}, encode)
}

// Restore gives the field "text": the lines that were encoded, with the marks that win the vote.
func (e *DiacriticsEncoder) Restore(ctx context.Context, lines Texts,
	predictions DiacriticsPredictions, options DiacriticsRestoreOptions) (*Batch, error) {
	c := call{Uses: uses(e.handle()), Options: options, Context: ctx}
	return c.onLines(lines, func(a arguments, l *loan, in input, out **C.textmill_batch) status {
		return C.textmill_diacritics_restore(e.c(), in.texts, l.tensor(predictions.Values),
			l.tensor(predictions.Mask), a.options, a.monitor, out, a.err)
	})
}

// NewDiacriticsLoader reads a corpus through, and serves its windows as the encoder's batches.
func NewDiacriticsLoader(ctx context.Context, corpus *Dataset, encoder *DiacriticsEncoder,
	options DiacriticsLoaderOptions) (*Loader, error) {
	var out *C.textmill_loader
	c := call{Uses: uses(corpus.handle(), encoder.handle()), Options: options, Context: ctx}
	err := c.do(func(a arguments) status {
		return C.textmill_diacritics_loader_create(corpus.c(), encoder.c(), a.options, a.monitor, &out, a.err)
	})
	return (*Loader)(abi.OwnCollectable(unsafe.Pointer(out), freeLoader)), err
}
