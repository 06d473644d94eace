package textmill_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	tm "textmill"
)

// The ids in these tests are those that Hugging Face tokenizers gives for this vocabulary.
const (
	vocabulary = "../../examples/data/vocab.txt"
	news       = "../../examples/data/news.csv"
)

var (
	sample    = tm.Strings{"Rain stops play", "moon"}
	sampleIDs = [][]int64{{2, 194, 225, 83, 187, 3}, {2, 176, 3}}
	unpadded  = tm.EncodeOptions{Padding: tm.PaddingNone}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func fails(t *testing.T, err, class error, part string) {
	t.Helper()
	if !errors.Is(err, class) || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want %v with %q", err, class, part)
	}
}

func loadTokenizer() *tm.Tokenizer { return must(tm.LoadTokenizer(vocabulary, tm.TokenizerOptions{})) }

func newEncoder(options tm.EncodeOptions) *tm.Encoder {
	tokenizer := loadTokenizer()
	defer tokenizer.Close()
	return must(tm.NewEncoder(tokenizer, options))
}

// kept checks that a batch was made, and closes it when the test ends.
func kept(t *testing.T) func(*tm.Batch, error) *tm.Batch {
	return func(batch *tm.Batch, err error) *tm.Batch {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { batch.Close() })
		return batch
	}
}

func rows(batch *tm.Batch, name string) [][]int64 { return must(tm.RowsOf[int64](batch, name)) }

func values(batch *tm.Batch, name string) []int64 { return must(tm.Values[int64](batch, name)) }
