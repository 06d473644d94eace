package textmill_test

import (
	"slices"
	"strings"
	"testing"

	tm "textmill"
	"textmill/internal/arrowtest"
)

func TestEncodesOneText(t *testing.T) {
	encoder := newEncoder(tm.EncodeOptions{})
	equal(t, must(encoder.Encode("moon")), []int32{2, 176, 3})
	equal(t, must(encoder.Encode("")), []int32{2, 3})
	equal(t, must(encoder.AppendEncode([]int32{7}, "moon")), []int32{7, 2, 176, 3})
	ids, err := encoder.AppendEncode([]int32{7}, "\xff")
	fails(t, err, tm.ErrInvalidArgument, "UTF-8")
	equal(t, ids, []int32{7})

	room := make([]int32, 0, 8)
	equal(t, testing.AllocsPerRun(100, func() { must(encoder.AppendEncode(room, "moon")) }), 0)
}

func TestPadsABatch(t *testing.T) {
	batch := kept(t)(newEncoder(tm.EncodeOptions{DType: tm.DTypeInt32}).EncodeBatch(t.Context(), sample))
	equal(t, batch.Len(), 2)
	equal(t, must(tm.RowsOf[int32](batch, "input_ids"))[1], []int32{2, 176, 3, 0, 0, 0})
	equal(t, must(batch.Field("input_ids")), tm.Field{Name: "input_ids", Type: tm.Int32, Shape: []int64{2, 6}})
	equal(t, len(must(batch.Fields())), 3)
	equal(t, must(batch.Counter("tokens")), 9)
	equal(t, must(batch.Counters())["tokens"], 9)
	fails(t, errorOf(batch.Field("labels")), tm.ErrNotFound, "attention_mask")
	fails(t, errorOf(tm.Values[int64](batch, "input_ids")), tm.ErrInvalidArgument, "holds int32, not int64")
	fails(t, errorOf(batch.Texts("input_ids")), tm.ErrInvalidArgument, "not text")
}

func TestTakesEveryFormOfTexts(t *testing.T) {
	source := arrowtest.New()
	defer source.Free()
	array := tm.ArrowArray{Schema: source.Schema(), Array: source.Array()}
	cleaned := must(must(tm.NewCleaner(tm.CleanOptions{})).CleanBatch(t.Context(), sample))
	equal(t, cleaned.ExportArrow("text", array), nil)
	cleaned.Close()

	mixed := &struct {
		data    [19]byte
		offsets [3]int64
		pointer *int
	}{[19]byte([]byte("Rain stops playmoon")), [3]int64{0, 15, 19}, new(int)}
	long := tm.Strings{sample[0] + strings.Repeat(" ", 9000), "moon", strings.Clone("never pinned")}
	encoder := newEncoder(unpadded)
	for name, texts := range map[string]tm.Texts{
		"short strings":          sample,
		"long strings":           long[:2],
		"32-bit offsets":         tm.Packed[int32]{Data: mixed.data[:], Offsets: []int32{0, 15, 19}},
		"arrays beside pointers": tm.Packed[int64]{Data: mixed.data[:], Offsets: mixed.offsets[:]},
		"Arrow array":            array,
		"Arrow stream":           tm.ArrowStream{Stream: source.Stream()},
	} {
		t.Run(name, func(t *testing.T) {
			equal(t, rows(kept(t)(encoder.EncodeBatch(t.Context(), texts)), "input_ids"), sampleIDs)
		})
	}
	equal(t, source.Released(), 1)

	encoder.Close()
	fails(t, errorOf(encoder.EncodeBatch(t.Context(), tm.ArrowStream{Stream: source.Stream()})), tm.ErrClosed, "")
	equal(t, source.Released(), 2)
}

func TestTakesEmptyInputAndRefusesBad(t *testing.T) {
	encoder := newEncoder(unpadded)
	for _, none := range []tm.Texts{tm.Strings(nil), tm.Strings{}, tm.Packed[int32]{}} {
		equal(t, rows(kept(t)(encoder.EncodeBatch(t.Context(), none)), "input_ids"), [][]int64{})
	}
	equal(t, rows(kept(t)(encoder.EncodeBatch(t.Context(), tm.Strings{""})), "input_ids"), [][]int64{{2, 3}})
	for part, texts := range map[string]tm.Texts{
		"texts":      nil,
		"UTF-8":      tm.Strings{"moon", "\xff"},
		"offsets[1]": tm.Packed[int32]{Data: []byte("moon"), Offsets: []int32{0, 5}},
	} {
		fails(t, errorOf(encoder.EncodeBatch(t.Context(), texts)), tm.ErrInvalidArgument, part)
	}
}

func TestEncodesPairsAndWords(t *testing.T) {
	encoder := newEncoder(tm.EncodeOptions{Offsets: true})
	pair := tm.Rows{Texts: tm.Strings{"rain"}, Pairs: tm.Strings{"cold moon"}}
	batch := kept(t)(encoder.EncodeRows(t.Context(), pair))
	equal(t, values(batch, "input_ids"), []int64{2, 194, 3, 121, 176, 3})
	equal(t, values(batch, "token_type_ids"), []int64{0, 0, 0, 1, 1, 1})
	equal(t, values(kept(t)(encoder.CountTokens(t.Context(), pair)), "lengths"), []int64{6})

	batch = kept(t)(encoder.EncodeRows(t.Context(), tm.Rows{
		Texts: tm.Strings{"rain", "stops"}, WordSplits: []int64{0, 2},
		Pairs: tm.Strings{"moon"}, PairWordSplits: []int64{0, 1},
	}))
	equal(t, values(batch, "word_ids"), []int64{-1, 0, 1, 1, -1, 0, -1})
}

func TestGivesWindowsWithAStride(t *testing.T) {
	encoder := newEncoder(tm.EncodeOptions{MaxLength: 4, Stride: new(int64(1))})
	batch := kept(t)(encoder.EncodeBatch(t.Context(), tm.Strings{"cold rain play"}))
	equal(t, rows(batch, "input_ids"), [][]int64{{2, 121, 194, 3}, {2, 194, 187, 3}})
	equal(t, values(batch, "source_rows"), []int64{0, 0})
}

func TestOffsetsPointThroughACleanerIntoTheRawText(t *testing.T) {
	plain := newEncoder(tm.EncodeOptions{Offsets: true, Padding: tm.PaddingNone})
	encoder := must(plain.WithCleaner(must(tm.NewCleaner(tm.CleanOptions{}))))
	batch := kept(t)(encoder.EncodeBatch(t.Context(), tm.Strings{"moon", "<b>Rain</b>"}))
	equal(t, rows(batch, "offset_mapping"), [][]int64{{0, 0, 0, 4, 0, 0}, {0, 0, 3, 7, 0, 0}})
}

func TestSamplingDependsOnEpochAndRowNumber(t *testing.T) {
	model := `{"model": {"type": "BPE", "vocab": {"a": 0, "b": 1, "ab": 2}, "merges": ["a b"]}}`
	tokenizer := must(tm.TokenizerFromBytes([]byte(model), tm.TokenizerOptions{}))
	encoder := must(tm.NewEncoder(tokenizer, tm.EncodeOptions{Sampling: 0.5, Padding: tm.PaddingNone}))
	draw := func(epoch int64, numbers ...int64) [][]int64 {
		texts := slices.Repeat(tm.Strings{strings.Repeat("ab", 64)}, len(numbers))
		input := tm.Rows{Texts: texts, RowNumbers: numbers, Epoch: epoch}
		return rows(kept(t)(encoder.EncodeRows(t.Context(), input)), "input_ids")
	}
	equal(t, draw(0, 4, 9)[1], draw(0, 9)[0])
	equal(t, slices.Equal(draw(0, 9)[0], draw(1, 9)[0]), false)
}

func TestChunksDocuments(t *testing.T) {
	chunker := must(tm.NewChunker(loadTokenizer(), tm.ChunkOptions{MaxLength: 4}))
	defer chunker.Close()
	batch := kept(t)(chunker.ChunkBatch(t.Context(), tm.Strings{"cold rain\n\nmoon play"}))
	equal(t, must(batch.Texts("text")), []string{"cold rain", "moon play"})
	equal(t, rows(batch, "ranges"), [][]int64{{0, 9}, {11, 20}})
}

func TestDLPackOutlivesItsBatch(t *testing.T) {
	batch := must(newEncoder(tm.EncodeOptions{}).EncodeBatch(t.Context(), sample[1:]))
	tensor := must(batch.DLPack("input_ids"))
	equal(t, *(*[2]uint32)(must(batch.DLPackVersioned("input_ids"))), [2]uint32{1, 0})
	batch.Close()
	shape, ids := arrowtest.TakeTensor(tensor)
	equal(t, [][]int64{shape, ids}, [][]int64{{1, 3}, sampleIDs[1]})
}
