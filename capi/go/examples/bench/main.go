// Bench runs the jobs of bench/run.sh through the module. bench/cases.py describes the settings and
// the output.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"textmill"
	"textmill/arrow"
)

var ctx = context.Background()

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func setting(name string) string { return os.Getenv("BENCH_" + name) }

func options[T any](name string) (parsed T) {
	decoder := json.NewDecoder(strings.NewReader(cmp.Or(setting(name), "{}")))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&parsed)
	return must(parsed, err)
}

// This and the next four give nil if their setting is missing.
func lines(name string) textmill.Strings {
	if setting(name) == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(must(os.ReadFile(setting(name)))), "\n"), "\n")
}

func batches(name string) []textmill.Strings {
	rows := must(strconv.Atoi(cmp.Or(setting("BATCH_ROWS"), "1024")))
	return slices.Collect(slices.Chunk(lines(name), rows))
}

func tokenizer(name string) *textmill.Tokenizer {
	if setting(name) == "" {
		return nil
	}
	return must(textmill.LoadTokenizer(setting(name), options[textmill.TokenizerOptions]("TOKENIZER_OPTIONS")))
}

func cleaner() *textmill.Cleaner {
	if setting("CLEAN") == "" {
		return nil
	}
	return must(textmill.NewCleaner(options[textmill.CleanOptions]("CLEAN")))
}

func dataset(name string) *textmill.Dataset {
	if setting(name) == "" {
		return nil
	}
	return must(arrow.OpenDataset(setting(name)))
}

func encoder(model *textmill.Tokenizer) *textmill.Encoder {
	return must(textmill.NewEncoder(model, options[textmill.EncodeOptions]("OPTIONS")))
}

func main() {
	log.SetFlags(0)
	if setting("JOB") == "Serve" {
		fmt.Printf("%s\n", must(json.Marshal(serve())))
		return
	}
	load, known := jobs[setting("JOB")]
	if !known {
		log.Fatal("set BENCH_JOB to a job, or use bench/run.sh")
	}
	began := time.Now()
	pass := load()
	loading := time.Since(began)
	runtime.GC() // Reading the input left work for it.
	start := time.Now()
	count := pass()
	fmt.Printf(`{"load_seconds": %g, "seconds": %g, "count": %d}`+"\n",
		loading.Seconds(), time.Since(start).Seconds(), count)
}
