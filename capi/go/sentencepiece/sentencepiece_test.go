package sentencepiece_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"textmill"
	"textmill/sentencepiece"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTrainsAndLoadsACharModel(t *testing.T) {
	path := filepath.Join(t.TempDir(), "char.model")
	dataset := must(textmill.DatasetFromBytes([]byte("rain\nmoon\n"), "rows.txt"))
	options := textmill.TrainOptions{ModelType: textmill.ModelTypeChar}
	if summary := must(sentencepiece.Train(t.Context(), dataset, path, options)); summary.Rows != 2 {
		t.Errorf("trained on %d rows, want 2", summary.Rows)
	}
	if _, err := textmill.LoadTokenizer(path, textmill.TokenizerOptions{}); !errors.Is(err, textmill.ErrUnimplemented) {
		t.Errorf("package textmill gave %v", err)
	}
	for _, tokenizer := range []*textmill.Tokenizer{
		must(sentencepiece.Load(path, textmill.TokenizerOptions{})),
		must(sentencepiece.FromBytes(must(os.ReadFile(path)), textmill.TokenizerOptions{})),
	} {
		ids := must(must(textmill.NewEncoder(tokenizer, textmill.EncodeOptions{})).Encode("roam"))
		if text := must(tokenizer.Decode(ids, textmill.DecodeOptions{})); text != "roam" {
			t.Errorf("%v decodes to %q", ids, text)
		}
	}
}
