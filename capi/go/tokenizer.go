package textmill

// #cgo noescape textmill_tokenizer_decode
// #cgo nocallback textmill_tokenizer_decode
// #include <textmill/textmill.h>
import "C"

import (
	"strings"
	"unsafe"

	"textmill/internal/abi"
)

// Tokenizer is a model's vocabulary and rules.
type Tokenizer abi.Handle

// TokenizerInfo is what a model's files say of it. An id is nil if the model has no such token.
type TokenizerInfo struct {
	VocabSize    int    `json:"vocab_size"`
	PadID        *int32 `json:"pad_id"`
	UnkID        *int32 `json:"unk_id"`
	BOSID        *int32 `json:"bos_id"`
	EOSID        *int32 `json:"eos_id"`
	PrefixTokens int    `json:"prefix_tokens"`  // The special tokens before a text.
	SuffixTokens int    `json:"suffix_tokens"`  // The special tokens after a text.
	TokenTypeIDs bool   `json:"token_type_ids"` // Whether the model takes them.
}

// LoadTokenizer loads a vocab.txt, a tokenizer.json, a SentencePiece .model or a model's folder.
func LoadTokenizer(path string, options TokenizerOptions) (*Tokenizer, error) {
	var out *C.textmill_tokenizer
	err := call{Options: options}.do(func(a arguments) status {
		return C.textmill_tokenizer_load(text(path), a.options, &out, a.err)
	})
	return (*Tokenizer)(abi.OwnTokenizer(unsafe.Pointer(out))), err
}

// TokenizerFromBytes loads a file's content, or what [Tokenizer.MarshalBinary] gave.
func TokenizerFromBytes(content []byte, options TokenizerOptions) (*Tokenizer, error) {
	var out *C.textmill_tokenizer
	err := call{Options: options}.do(func(a arguments) status {
		return C.textmill_tokenizer_from_bytes(textOfBytes(content), a.options, &out, a.err)
	})
	return (*Tokenizer)(abi.OwnTokenizer(unsafe.Pointer(out))), err
}

func (t *Tokenizer) handle() *handle { return (*handle)(t) }

func (t *Tokenizer) c() *C.textmill_tokenizer { return (*C.textmill_tokenizer)(t.handle().Object()) }

// Close frees the tokenizer.
func (t *Tokenizer) Close() error { return t.handle().Close() }

// MarshalBinary gives bytes from which an equal tokenizer can be built, on a machine without the
// files.
func (t *Tokenizer) MarshalBinary() ([]byte, error) {
	content, err := call{Uses: uses(t.handle())}.string(func(a arguments, out *C.textmill_string) status {
		return C.textmill_tokenizer_serialize(t.c(), out, a.err)
	})
	return []byte(content), err
}

// Fingerprint gives 32 hex digits. Tokenizers with equal fingerprints give equal ids.
func (t *Tokenizer) Fingerprint() (string, error) {
	return call{Uses: uses(t.handle())}.string(func(a arguments, out *C.textmill_string) status {
		return C.textmill_tokenizer_fingerprint(t.c(), out, a.err)
	})
}

// Info gives the size of the vocabulary, and the special tokens.
func (t *Tokenizer) Info() (TokenizerInfo, error) {
	c := call{Uses: uses(t.handle())}
	return abi.Decode[TokenizerInfo](c.string(func(a arguments, out *C.textmill_string) status {
		return C.textmill_tokenizer_info(t.c(), out, a.err)
	}))
}

// TokenToID fails with [ErrNotFound] if the vocabulary lacks the token.
func (t *Tokenizer) TokenToID(token string) (int32, error) {
	var id C.int32_t
	err := call{Uses: uses(t.handle())}.do(func(a arguments) status {
		return C.textmill_tokenizer_token_to_id(t.c(), text(token), &id, a.err)
	})
	return int32(id), err
}

// IDToToken fails with [ErrNotFound] if the vocabulary lacks the id.
func (t *Tokenizer) IDToToken(id int32) (token string, err error) {
	err = call{Uses: uses(t.handle())}.do(func(a arguments) status {
		var out C.textmill_text
		found := C.textmill_tokenizer_id_to_token(t.c(), C.int64_t(id), &out, a.err)
		token = strings.Clone(unsafe.String((*byte)(unsafe.Pointer(out.data)), out.size))
		return found
	})
	return token, err
}

// Decode gives the text of some ids.
func (t *Tokenizer) Decode(ids []int32, options DecodeOptions) (string, error) {
	c := call{Uses: uses(t.handle()), Options: options}
	return c.string(func(a arguments, out *C.textmill_string) status {
		return C.textmill_tokenizer_decode(t.c(), int32s(ids), C.size_t(len(ids)), a.options, out, a.err)
	})
}
