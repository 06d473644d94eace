package textmill

// #include <textmill/charlm_c.h>
import "C"

import (
	"context"
	"fmt"
	"unsafe"

	"textmill/internal/abi"
)

// Vocabulary is a tagger's characters, words and tags.
type Vocabulary abi.Handle

// LoadVocabulary opens a saved vocabulary, a .pt file of Stanza's or text vectors. It executes
// nothing.
func LoadVocabulary(path string, options NerVocabularyOptions) (*Vocabulary, error) {
	return call{Options: options}.vocabulary(func(a arguments, out **C.textmill_vocabulary) status {
		return C.textmill_vocabulary_load(text(path), a.options, out, a.err)
	})
}

// VocabularyFromBytes is [LoadVocabulary] for a file's content.
func VocabularyFromBytes(content []byte, options NerVocabularyOptions) (*Vocabulary, error) {
	return call{Options: options}.vocabulary(func(a arguments, out **C.textmill_vocabulary) status {
		return C.textmill_vocabulary_from_bytes(textOfBytes(content), a.options, out, a.err)
	})
}

func (c call) vocabulary(create func(arguments, **C.textmill_vocabulary) status) (*Vocabulary, error) {
	var out *C.textmill_vocabulary
	err := c.do(func(a arguments) status { return create(a, &out) })
	return (*Vocabulary)(abi.OwnCollectable(unsafe.Pointer(out), func(object unsafe.Pointer) {
		C.textmill_vocabulary_free((*C.textmill_vocabulary)(object))
	})), err
}

func (v *Vocabulary) handle() *handle { return (*handle)(v) }

func (v *Vocabulary) c() *C.textmill_vocabulary { return (*C.textmill_vocabulary)(v.handle().Object()) }

// Close frees the vocabulary.
func (v *Vocabulary) Close() error { return v.handle().Close() }

// JSON gives each table's entries in the order of their ids.
func (v *Vocabulary) JSON() (string, error) {
	return call{Uses: uses(v.handle())}.string(func(a arguments, out *C.textmill_string) status {
		return C.textmill_vocabulary_to_json(v.c(), out, a.err)
	})
}

// Save writes [Vocabulary.JSON]. A file of another kind is left alone, with [ErrAlreadyExists].
func (v *Vocabulary) Save(path string) error {
	return call{Uses: uses(v.handle())}.do(func(a arguments) status {
		return C.textmill_vocabulary_save(v.c(), text(path), a.err)
	})
}

// Batcher serves a corpus to a tagger.
type Batcher abi.Handle

// BatcherInputs is what a batcher takes its ids from. Each may be nil.
type BatcherInputs struct {
	Vocabulary *Vocabulary // A model's. Without it, one is built from the corpus,
	Charlm     *Vocabulary // with the characters of this,
	Pretrain   *Vocabulary // and the words of this.
	Tokenizer  *Tokenizer
}

// BatcherInfo is what a batcher found in setting up.
type BatcherInfo struct {
	Labels        []string `json:"labels"`         // The tags that the field "labels" numbers.
	LongSentences []int64  `json:"long_sentences"` // Those that MaxLength left out.
	Warnings      []string `json:"warnings"`
}

// NewBatcher checks and converts the tags, and builds a vocabulary unless it is given one.
func NewBatcher(ctx context.Context, corpus *Corpus, in BatcherInputs, options NerBatcherOptions) (*Batcher, error) {
	for _, h := range []*handle{in.Vocabulary.handle(), in.Charlm.handle(), in.Pretrain.handle(), in.Tokenizer.handle()} {
		if h == nil {
			continue
		}
		if err := h.Acquire(); err != nil {
			return nil, err
		}
		defer h.Release()
	}
	var out *C.textmill_batcher
	err := call{Uses: uses(corpus.handle()), Options: options, Context: ctx}.do(func(a arguments) status {
		return C.textmill_batcher_create(corpus.c(), in.Vocabulary.c(), in.Charlm.c(), in.Pretrain.c(),
			in.Tokenizer.c(), a.options, a.monitor, &out, a.err)
	})
	return (*Batcher)(abi.OwnCollectable(unsafe.Pointer(out), func(object unsafe.Pointer) {
		C.textmill_batcher_free((*C.textmill_batcher)(object))
	})), err
}

func (b *Batcher) handle() *handle { return (*handle)(b) }

func (b *Batcher) c() *C.textmill_batcher { return (*C.textmill_batcher)(b.handle().Object()) }

// Close frees the batcher.
func (b *Batcher) Close() error { return b.handle().Close() }

// Loader gives the loader that serves its epochs.
func (b *Batcher) Loader() (*Loader, error) {
	var out *C.textmill_loader
	err := call{Uses: uses(b.handle())}.do(func(a arguments) status {
		return C.textmill_batcher_loader(b.c(), &out, a.err)
	})
	return (*Loader)(abi.OwnCollectable(unsafe.Pointer(out), freeLoader)), err
}

// Vocabulary gives the vocabulary that it was given or built.
func (b *Batcher) Vocabulary() (*Vocabulary, error) {
	return call{Uses: uses(b.handle())}.vocabulary(func(a arguments, out **C.textmill_vocabulary) status {
		return C.textmill_batcher_vocabulary(b.c(), out, a.err)
	})
}

// Info gives its labels, the sentences that it left out and its warnings.
func (b *Batcher) Info() (BatcherInfo, error) {
	loader, err := b.Loader()
	if err != nil {
		return BatcherInfo{}, err
	}
	defer loader.Close()
	return abi.Decode[BatcherInfo](call{}.string(func(a arguments, out *C.textmill_string) status {
		return C.textmill_loader_info(loader.c(), out, a.err)
	}))
}

// Predictions gathers a model's output for batches in any order.
type Predictions abi.Handle

// TaggerOutput is what a model gave for a batch, row-major: IDs, or Logits and Classes.
type TaggerOutput struct {
	IDs     []int64
	Logits  []float32
	Classes int // The logits of each position.
}

// NewPredictions is for the batches of the batcher.
func NewPredictions(batcher *Batcher, options NerPredictionsOptions) (*Predictions, error) {
	var out *C.textmill_predictions
	err := call{Uses: uses(batcher.handle()), Options: options}.do(func(a arguments) status {
		return C.textmill_predictions_create(batcher.c(), a.options, &out, a.err)
	})
	return (*Predictions)(abi.OwnCollectable(unsafe.Pointer(out), func(object unsafe.Pointer) {
		C.textmill_predictions_free((*C.textmill_predictions)(object))
	})), err
}

func (p *Predictions) handle() *handle { return (*handle)(p) }

func (p *Predictions) c() *C.textmill_predictions {
	return (*C.textmill_predictions)(p.handle().Object())
}

// Close frees the predictions.
func (p *Predictions) Close() error { return p.handle().Close() }

// Add takes a tag of the vocabulary for each word, padded or end to end.
func (p *Predictions) Add(batch *Batch, output TaggerOutput) error { return p.add(batch, nil, output) }

// AddSubwords takes a label for each of the batch's "input_ids".
func (p *Predictions) AddSubwords(batch *Batch, output TaggerOutput) error {
	pieces, err := Values[int64](batch, "first_pieces")
	if err != nil {
		return err
	}
	return p.add(batch, pieces, output)
}

func (p *Predictions) add(batch *Batch, pieces []int64, output TaggerOutput) error {
	rows, err := Values[int64](batch, "source_rows")
	if err != nil {
		return err
	}
	var l loan
	defer l.end()
	return call{Uses: uses(p.handle(), batch.handle)}.do(func(a arguments) status {
		if output.Logits == nil {
			return C.textmill_predictions_add_ids(p.c(), int64s(rows), int64s(pieces), l.int64s(output.IDs), a.err)
		}
		logits := (*C.float)(unsafe.SliceData(output.Logits))
		return C.textmill_predictions_add_logits(p.c(), int64s(rows), int64s(pieces), logits,
			C.size_t(len(output.Logits)), C.int64_t(output.Classes), a.err)
	})
}

// Corpus gives the batcher's corpus with the predicted tags. A sentence that got none is all O.
func (p *Predictions) Corpus() (*Corpus, error) {
	return call{Uses: uses(p.handle())}.corpus(func(a arguments, out **C.textmill_corpus) status {
		return C.textmill_predictions_corpus(p.c(), out, a.err)
	})
}

// Unsort gives the items as they were before the sort that gave order, such as a batch's "orig_idx".
func Unsort[T any](items []T, order []int64) ([]T, error) {
	if len(items) != len(order) {
		return nil, fmt.Errorf("%w: the items and their order differ in length", ErrInvalidArgument)
	}
	inverse, err := invertOrder(order)
	if err != nil {
		return nil, err
	}
	defer inverse.Close()
	places, err := Values[int64](inverse, "places")
	unsorted := make([]T, len(places))
	for i, place := range places {
		unsorted[i] = items[place]
	}
	return unsorted, err
}

func invertOrder(order []int64) (*Batch, error) {
	return call{}.batch(func(a arguments, out **C.textmill_batch) status {
		return C.textmill_invert_order(int64s(order), out, a.err)
	})
}
