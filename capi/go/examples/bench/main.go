// Bench times one pass of a freshly loaded tokenizer over the lines of a file, and prints one JSON
// object. It reads the variables BENCH_ROWS, BENCH_TOKENIZER and BENCH_OPTIONS. With -goroutines it
// measures a busy server instead.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"time"

	"textmill"
)

const batchRows = 1024

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func setting(name string) string {
	value, ok := os.LookupEnv(name)
	if !ok {
		log.Fatalf("set %s, or use bench/run.sh", name)
	}
	return value
}

func loadEncoder(path string) *textmill.Encoder {
	var options textmill.EncodeOptions
	decoder := json.NewDecoder(strings.NewReader(cmp.Or(os.Getenv("BENCH_OPTIONS"), "{}")))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&options); err != nil {
		log.Fatal("BENCH_OPTIONS: ", err)
	}
	tokenizer := must(textmill.LoadTokenizer(path, textmill.TokenizerOptions{}))
	defer tokenizer.Close()
	return must(textmill.NewEncoder(tokenizer, options))
}

func countTokens(encoder *textmill.Encoder, rows []string) int64 {
	batch := must(encoder.EncodeBatch(context.Background(), textmill.Strings(rows)))
	defer batch.Close()
	return must(batch.Counter("tokens"))
}

func onePass(rows []string) map[string]any {
	encoder := loadEncoder(setting("BENCH_TOKENIZER"))
	defer encoder.Close()
	var tokens int64
	start := time.Now()
	for batch := range slices.Chunk(rows, batchRows) {
		tokens += countTokens(encoder, batch)
	}
	return map[string]any{"seconds": time.Since(start).Seconds(), "tokens": tokens}
}

func main() {
	log.SetFlags(0)
	goroutines := flag.Int("goroutines", 0, "callers that share BENCH_TOKENIZER and BENCH_TOKENIZER_2")
	requestRows := flag.Int("rows", 1, "the rows in each of their calls")
	duration := flag.Duration("for", 5*time.Second, "how long they run")
	flag.Parse()

	text := string(must(os.ReadFile(setting("BENCH_ROWS"))))
	rows := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	var result map[string]any
	if *goroutines == 0 {
		result = onePass(rows)
	} else {
		result = serve(slices.Collect(slices.Chunk(rows, *requestRows)), *goroutines, *duration)
	}
	fmt.Printf("%s\n", must(json.Marshal(result)))
}
