// Package sentencepiece trains SentencePiece models, and loads the few that package textmill
// cannot: word models, char models and those with treat_whitespace_as_suffix.
//
// It links the sentencepiece library, which must not share a program with another C++ protobuf.
package sentencepiece

// #cgo pkg-config: textmill-sentencepiece
// #include <textmill/sentencepiece_c.h>
import "C"

import (
	"context"
	"unsafe"

	"textmill"
	"textmill/internal/abi"
)

// TrainSummary is what [Train] made, and from how much text.
type TrainSummary struct {
	VocabSize    int64 `json:"vocab_size"`
	Rows         int64 `json:"rows"`
	Bytes        int64 `json:"bytes"`
	RowsBad      int64 `json:"rows_bad"`
	RowsRepaired int64 `json:"rows_repaired"`
}

// Load is as [textmill.LoadTokenizer], for all that it reads and the models above.
func Load(path string, options textmill.TokenizerOptions) (*textmill.Tokenizer, error) {
	var out *C.textmill_tokenizer
	err := abi.Call{Options: options}.Do(func(a abi.Arguments) uint32 {
		return uint32(C.textmill_sentencepiece_load(text(path), text(a.Options), &out, failure(a)))
	})
	return (*textmill.Tokenizer)(abi.OwnTokenizer(unsafe.Pointer(out))), err
}

// FromBytes is likewise as [textmill.TokenizerFromBytes].
func FromBytes(content []byte, options textmill.TokenizerOptions) (*textmill.Tokenizer, error) {
	var out *C.textmill_tokenizer
	model := text(unsafe.String(unsafe.SliceData(content), len(content)))
	err := abi.Call{Options: options}.Do(func(a abi.Arguments) uint32 {
		return uint32(C.textmill_sentencepiece_from_bytes(model, text(a.Options), &out, failure(a)))
	})
	return (*textmill.Tokenizer)(abi.OwnTokenizer(unsafe.Pointer(out))), err
}

// Train trains a model in a forked process and writes it to path, whole or not at all.
func Train(ctx context.Context, dataset *textmill.Dataset, path string,
	options textmill.TrainOptions) (TrainSummary, error) {
	rows := (*abi.Handle)(dataset)
	call := abi.Call{Uses: abi.Uses(rows), Options: options, Context: ctx}
	return abi.Decode[TrainSummary](call.String(func(a abi.Arguments, out unsafe.Pointer) uint32 {
		return uint32(C.textmill_sentencepiece_train((*C.textmill_dataset)(rows.Object()), text(path),
			text(a.Options), (*C.textmill_monitor)(a.Monitor), (*C.textmill_string)(out), failure(a)))
	}))
}

func failure(a abi.Arguments) *C.textmill_error { return (*C.textmill_error)(a.Error) }

func text(s string) C.textmill_text {
	return C.textmill_text{(*C.char)(unsafe.Pointer(unsafe.StringData(s))), C.size_t(len(s))}
}
