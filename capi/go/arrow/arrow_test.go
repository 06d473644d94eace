package arrow_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"textmill"
	"textmill/arrow"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestWritesParquetAndReadsIt(t *testing.T) {
	prepared, out := filepath.Join(t.TempDir(), "prepared"), t.TempDir()
	rows := must(textmill.DatasetFromBytes([]byte("rain\nmoon\n"), "rows.txt"))
	tokenizer := must(textmill.LoadTokenizer("../../../examples/data/vocab.txt", textmill.TokenizerOptions{}))
	must(textmill.Prepare(t.Context(), rows, tokenizer, nil, prepared, textmill.PrepareOptions{}))
	if err := arrow.WriteParquet(t.Context(), prepared, out); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(out, "all.parquet")
	for _, dataset := range []*textmill.Dataset{
		must(arrow.OpenDataset(path)),
		must(arrow.DatasetFromBytes(must(os.ReadFile(path)), "a.parquet")),
	} {
		names := must(dataset.Columns(textmill.ReadOptions{}))
		if !slices.Equal(names, []string{"input_ids", "source_rows"}) {
			t.Errorf("the columns are %q", names)
		}
	}
	_, err := must(textmill.OpenDataset(path)).Columns(textmill.ReadOptions{})
	if !errors.Is(err, textmill.ErrUnimplemented) {
		t.Errorf("package textmill gave %v", err)
	}
}
