package textmill

// #include <textmill/charlm_c.h>
import "C"

import (
	"context"
	"unsafe"

	"textmill/internal/abi"
)

// Corpus is sentences of tokens, each with a tag in every layer.
type Corpus abi.Handle

// Sentences are tagged sentences in memory.
type Sentences struct {
	Words Texts // Tags alone are enough to convert and to score.
	Tags  Texts // For each token, its tag in each layer. Nil for untagged sentences.
	// Sentence i has the tokens from Splits[i] up to Splits[i+1].
	Splits         []int64
	DocumentStarts []int64 // If known, the first sentence of each document.
	Ranges         []int64 // If known, each token's start and end in its raw text.
}

// CorpusInfo is the size of a corpus.
type CorpusInfo struct {
	Sentences      int64            `json:"sentences"`
	Tokens         int64            `json:"tokens"`
	Layers         int              `json:"layers"`
	DocumentStarts []int64          `json:"document_starts"`
	Counters       map[string]int64 `json:"counters"` // What was repaired or lost in making it.
}

// TagValidation is what [Corpus.Validate] found.
type TagValidation struct {
	Layers []struct {
		Scheme   Scheme           `json:"scheme"`
		Entities map[string]int64 `json:"entities"` // By type.
	} `json:"layers"`
	ProblemCount int64        `json:"problem_count"`
	Problems     []TagProblem `json:"problems"` // The first ones.
}

// TagProblem is a tag that is unknown or out of place.
type TagProblem struct {
	Place    string `json:"place"` // The file and the line.
	Sentence int64  `json:"sentence"`
	Token    int64  `json:"token"`
	Layer    int    `json:"layer"`
	Cause    string `json:"cause"`
}

// TagTally is shares from 0 to 1, and the counts behind them.
type TagTally struct {
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	Right     int64   `json:"right"`
	Gold      int64   `json:"gold"`
	Predicted int64   `json:"predicted"`
}

// TagTallies are scores over all types and for each.
type TagTallies struct {
	TagTally
	Types map[string]TagTally `json:"types"`
}

// TagScores are the scores of entities, and those of tokens.
type TagScores struct {
	TagTallies
	Tokens           TagTallies `json:"tokens"`
	UnlabelledTokens int64      `json:"unlabelled_tokens"` // Blank in the gold, and so not scored.
}

// LoadCorpus reads files or glob patterns, compressed or not.
func LoadCorpus(ctx context.Context, paths []string, options NerCorpusOptions) (*Corpus, error) {
	var l loan
	defer l.end()
	refs := Strings(paths).pinned(&l)
	return call{Options: options, Context: ctx}.corpus(func(a arguments, out **C.textmill_corpus) status {
		return C.textmill_corpus_load(refs, C.size_t(len(paths)), a.options, a.monitor, out, a.err)
	})
}

// CorpusFromBytes reads the content of a file. The name stands for the file in messages.
func CorpusFromBytes(content []byte, name string, options NerCorpusOptions) (*Corpus, error) {
	return call{Options: options}.corpus(func(a arguments, out **C.textmill_corpus) status {
		return C.textmill_corpus_from_bytes(textOfBytes(content), text(name), a.options, out, a.err)
	})
}

// CorpusFromSentences copies sentences that are in memory.
func CorpusFromSentences(s Sentences) (*Corpus, error) {
	var l loan
	defer l.end()
	in := l.input(Rows{Texts: s.Words, Pairs: s.Tags})
	return call{}.corpus(func(a arguments, out **C.textmill_corpus) status {
		return C.textmill_corpus_from_sentences(in.texts, in.pairs, l.int64s(s.Splits),
			l.int64s(s.DocumentStarts), l.int64s(s.Ranges), out, a.err)
	})
}

// CorpusFromTexts makes an untagged sentence of each text. Its entities will know their places in
// that text.
func CorpusFromTexts(texts Texts, options NerWordsOptions) (*Corpus, error) {
	var l loan
	defer l.end()
	in := l.input(Rows{Texts: texts})
	return call{Options: options}.corpus(func(a arguments, out **C.textmill_corpus) status {
		return C.textmill_corpus_from_texts(in.texts, a.options, out, a.err)
	})
}

// MergeCorpora gives the entities of the first corpus, and each of a later one that overlaps none.
func MergeCorpora(corpora []*Corpus, options NerTagsOptions) (*Corpus, error) {
	objects := make([]*C.textmill_corpus, len(corpora))
	for i, corpus := range corpora {
		if err := corpus.handle().Acquire(); err != nil {
			return nil, err
		}
		defer corpus.handle().Release()
		objects[i] = corpus.c()
	}
	return call{Options: options}.corpus(func(a arguments, out **C.textmill_corpus) status {
		return C.textmill_corpus_merge(unsafe.SliceData(objects), C.size_t(len(objects)), a.options, out, a.err)
	})
}

// ScoreTags compares two corpora of the same sentences.
func ScoreTags(gold, predicted *Corpus, options NerScoreOptions) (TagScores, error) {
	c := call{Uses: uses(gold.handle(), predicted.handle()), Options: options}
	return abi.Decode[TagScores](c.string(func(a arguments, out *C.textmill_string) status {
		return C.textmill_corpus_score(gold.c(), predicted.c(), a.options, out, a.err)
	}))
}

func (c call) corpus(create func(arguments, **C.textmill_corpus) status) (*Corpus, error) {
	var out *C.textmill_corpus
	err := c.do(func(a arguments) status { return create(a, &out) })
	return (*Corpus)(abi.OwnCollectable(unsafe.Pointer(out), freeCorpus)), err
}

func freeCorpus(object unsafe.Pointer) { C.textmill_corpus_free((*C.textmill_corpus)(object)) }

func (c *Corpus) handle() *handle { return (*handle)(c) }

func (c *Corpus) c() *C.textmill_corpus { return (*C.textmill_corpus)(c.handle().Object()) }

func (c *Corpus) with(options any) call { return call{Uses: uses(c.handle()), Options: options} }

// Close frees the corpus.
func (c *Corpus) Close() error { return c.handle().Close() }

// Info gives its size, its documents and its counters.
func (c *Corpus) Info() (CorpusInfo, error) {
	return abi.Decode[CorpusInfo](c.with(nil).string(func(a arguments, out *C.textmill_string) status {
		return C.textmill_corpus_info(c.c(), out, a.err)
	}))
}

// Tokens gives a row for each token of sentences [begin, end): the texts "words", "tags_0" and so on.
func (c *Corpus) Tokens(begin, end int64) (*Batch, error) {
	return c.with(nil).batch(func(a arguments, out **C.textmill_batch) status {
		return C.textmill_corpus_tokens(c.c(), C.int64_t(begin), C.int64_t(end), out, a.err)
	})
}

// Text gives the content of a file.
func (c *Corpus) Text(options NerWriteOptions) (string, error) {
	return c.with(options).string(func(a arguments, out *C.textmill_string) status {
		return C.textmill_corpus_write(c.c(), a.options, out, a.err)
	})
}

// Validate finds the tags that are unknown or out of place.
func (c *Corpus) Validate(options NerValidateOptions) (TagValidation, error) {
	return abi.Decode[TagValidation](c.with(options).string(func(a arguments, out *C.textmill_string) status {
		return C.textmill_corpus_validate(c.c(), a.options, out, a.err)
	}))
}

// Convert gives the same sentences with their tags in another scheme, or repaired.
func (c *Corpus) Convert(options NerTagsOptions) (*Corpus, error) {
	return c.with(options).corpus(func(a arguments, out **C.textmill_corpus) status {
		return C.textmill_corpus_convert(c.c(), a.options, out, a.err)
	})
}

// Spans gives a row for each entity: "source_rows", "first", "last", "types", "text" and perhaps
// "ranges".
func (c *Corpus) Spans(options NerEntitiesOptions) (*Batch, error) {
	return c.with(options).batch(func(a arguments, out **C.textmill_batch) status {
		return C.textmill_corpus_spans(c.c(), a.options, out, a.err)
	})
}
