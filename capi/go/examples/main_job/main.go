// Main_job reads a labelled dataset, cleans it and serves padded batches. It prints a line for each
// row: the class id, the cleaned text and the token ids, with tabs between them.
//
//	go run ./examples/main_job ../../examples/data/vocab.txt ../../examples/data/news.csv
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"textmill"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func printRows(batch *textmill.Batch) {
	labels := must(textmill.Values[int64](batch, "labels"))
	ids := must(textmill.RowsOf[int64](batch, "input_ids"))
	masks := must(textmill.RowsOf[int64](batch, "attention_mask"))
	for row, text := range must(batch.Texts("text")) {
		var unpadded []string
		for i, id := range ids[row] {
			if masks[row][i] == 1 {
				unpadded = append(unpadded, fmt.Sprint(id))
			}
		}
		must(fmt.Printf("%d\t%s\t%s\n", labels[row], text, strings.Join(unpadded, " ")))
	}
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: main_job TOKENIZER DATASET")
	}
	ctx := context.Background()
	tokenizer := must(textmill.LoadTokenizer(os.Args[1], textmill.TokenizerOptions{}))
	defer tokenizer.Close()
	cleaner := must(textmill.NewCleaner(textmill.CleanOptions{Preset: textmill.PresetASCII}))
	defer cleaner.Close()
	dataset := must(textmill.OpenDataset(os.Args[2]))
	defer dataset.Close()
	loader := must(textmill.NewLoader(ctx, dataset, tokenizer, cleaner, textmill.LoaderOptions{
		Text: []string{"title", "body"}, Label: "topic", KeepText: true,
	}))
	defer loader.Close()

	for batch, err := range loader.Batches(ctx, 0) {
		printRows(must(batch, err))
		batch.Close()
	}
}
