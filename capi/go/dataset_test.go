package textmill_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	tm "textmill"
	"textmill/internal/arrowtest"
)

func TestCleanerIsRebuiltFromItsOptions(t *testing.T) {
	cleaner := must(tm.NewCleaner(tm.CleanOptions{
		Stopwords: new(true), KeepWords: []string{"not"}, Replacements: [][2]string{{"shut", "open"}},
	}))
	twin := must(tm.NewCleaner(must(cleaner.Options())))
	equal(t, must(twin.Clean("The <b>Café</b> is not shut!")), "café not open")
	equal(t, must(kept(t)(twin.CleanBatch(t.Context(), tm.Strings{"The", "Café"})).Texts("text")), []string{"", "café"})
}

func TestReadsTexts(t *testing.T) {
	content := []byte("id,body\n1,rain\n2,moon\n")
	dataset := must(tm.DatasetFromBytes(content, "rows.csv"))
	equal(t, must(dataset.Columns(tm.ReadOptions{})), []string{"id", "body"})
	reader := must(tm.NewReader(dataset, tm.ReaderOptions{Text: []string{"body"}}))
	defer reader.Close()
	var texts []string
	for batch, err := range reader.Batches() {
		texts = append(texts, must(kept(t)(batch, err).Texts("text"))...)
	}
	equal(t, texts, []string{"rain", "moon"})
	equal(t, must(reader.Progress()).Bytes, int64(len(content)))
	equal(t, errorOf(reader.Next()), io.EOF)
}

func TestReadsAnArrowTable(t *testing.T) {
	source := arrowtest.New()
	defer source.Free()
	cleaned := kept(t)(must(tm.NewCleaner(tm.CleanOptions{})).CleanBatch(t.Context(), sample))
	equal(t, cleaned.ExportArrow("text", tm.ArrowArray{Schema: source.Schema(), Array: source.Array()}), nil)
	dataset := must(tm.DatasetFromArrow(tm.ArrowStream{Stream: source.Table()}))
	reader := must(tm.NewReader(dataset, tm.ReaderOptions{Text: []string{"text"}}))
	equal(t, must(kept(t)(reader.Next()).Texts("text")), []string{"rain stops play", "moon"})
	dataset.Close()
	reader.Close()
	equal(t, source.Released(), 1)
}

func TestAPassEndsAtItsFirstError(t *testing.T) {
	dataset := must(tm.DatasetFromBytes([]byte("body\nrain\n\"moon\n"), "rows.csv"))
	loader := must(tm.NewLoader(t.Context(), dataset, loadTokenizer(), nil, tm.LoaderOptions{Text: []string{"body"}}))
	var failures []error
	for batch, err := range loader.Batches(t.Context(), 0) {
		batch.Close()
		if err != nil {
			failures = append(failures, err)
		}
	}
	equal(t, len(failures), 1)
	fails(t, failures[0], tm.ErrInvalidArgument, "rows.csv")
}

func TestResumesAnEpochAsOneOfTwoRanks(t *testing.T) {
	dataset := must(tm.DatasetFromBytes([]byte("a\nb\nc\nd\ne\n"), "rows.txt"))
	options := tm.LoaderOptions{BatchSize: 1, Prefetch: 2}
	epoch := must(must(tm.NewLoader(t.Context(), dataset, loadTokenizer(), nil, options)).Start(0))
	kept(t)(epoch.Next(t.Context()))
	equal(t, must(epoch.Steps()), -1)
	options.Rank, options.WorldSize = 1, 2
	rest := must(must(tm.NewLoader(t.Context(), dataset, loadTokenizer(), nil, options)).Resume(must(epoch.State())))
	equal(t, must(rest.Steps()), 2)
	equal(t, rest.SeekStep(1), nil)
	equal(t, must(tm.Values[int64](kept(t)(rest.Next(t.Context())), "source_rows")), []int64{4})
}

func TestServesWeightedPairs(t *testing.T) {
	dataset := must(tm.DatasetFromBytes([]byte("win\tthe\t1\t0.5\n"), "pairs"))
	options := tm.LoaderOptions{Preset: tm.PreparePresetBicleaner, PairLayout: tm.PairLayoutTuple, MaxLength: 4}
	epoch := must(must(tm.NewLoader(t.Context(), dataset, loadTokenizer(), nil, options)).Start(0))
	batch := kept(t)(epoch.Next(t.Context()))
	equal(t, must(tm.Values[int32](batch, "pair_input_ids")), []int32{2, 231, 3, 0})
	equal(t, must(tm.Values[float64](batch, "weights")), []float64{0.5})
}

func TestPreparesAFolderAndLoadsIt(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "prepared")
	dataset, tokenizer := must(tm.OpenDataset(news)), loadTokenizer()
	options := tm.PrepareOptions{Text: []string{"title"}, Label: "topic", TestSize: new(0.25)}
	summary := must(tm.Prepare(t.Context(), dataset, tokenizer, nil, folder, options))
	equal(t, summary.RowsByClass, map[string]int64{"business": 8, "science": 8, "sport": 8})
	equal(t, []int64{summary.Rows, summary.Splits["test"].Rows}, []int64{24, 6})

	prepared := must(tm.OpenDataset(folder))
	loader := must(tm.NewLoader(t.Context(), prepared, nil, nil, tm.LoaderOptions{Split: tm.SplitTest, BatchSize: 4}))
	info := must(loader.Info())
	equal(t, info.Classes, summary.Classes)
	equal(t, *info.Batches, 2)
	var sizes []int
	for batch, err := range loader.Batches(t.Context(), 0) {
		sizes = append(sizes, kept(t)(batch, err).Len())
	}
	equal(t, sizes, []int{4, 2})

	fails(t, errorOf(tm.Prepare(t.Context(), dataset, tokenizer, nil, filepath.Dir(folder), options)), tm.ErrAlreadyExists, "")
}

func TestAClosedCleanerIsNotTakenForNone(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "prepared")
	cleaner := must(tm.NewCleaner(tm.CleanOptions{}))
	cleaner.Close()
	options := tm.PrepareOptions{Text: []string{"title"}}
	fails(t, errorOf(tm.Prepare(t.Context(), must(tm.OpenDataset(news)), loadTokenizer(), cleaner, folder, options)), tm.ErrClosed, "")
	equal(t, os.IsNotExist(errorOf(os.Stat(folder))), true)
}

func TestSplitsAsScikitLearn(t *testing.T) {
	options := tm.SplitOptions{TestSize: new(0.25), Seed: new(int64(7))}
	split := kept(t)(tm.StratifiedSplit([]int64{0, 0, 0, 0, 1, 1, 1, 1}, options))
	equal(t, values(split, "train"), []int64{1, 0, 3, 5, 4, 7})
	equal(t, values(split, "test"), []int64{2, 6})
}
