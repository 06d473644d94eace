package textmill_test

import (
	"testing"

	tm "textmill"
)

var kataba = tm.Strings{"\u0643\u064E\u062A\u064E\u0628\u064E"}

func TestDiacriticsAreEncodedRestoredAndScored(t *testing.T) {
	options := tm.DiacriticsOptions{MaxWords: 1, MaxLetters: 3, Narrow: true}
	encoder := must(tm.NewDiacriticsEncoder(loadTokenizer(), options))
	batch := kept(t)(encoder.EncodeBatch(t.Context(), kataba))
	equal(t, must(tm.Values[int16](batch, "char_ids")), []int16{32, 13, 11})
	equal(t, must(batch.Field("decoder_input")).Shape, []int64{1, 1, 3, 8})

	bare := tm.Strings(must(kept(t)(tm.StripDiacritics(kataba)).Texts("text")))
	restore := func(predictions tm.DiacriticsPredictions) tm.Strings {
		restored := kept(t)(encoder.Restore(t.Context(), bare, predictions, tm.DiacriticsRestoreOptions{}))
		return must(restored.Texts("text"))
	}
	labels := tm.Tensor[int8]{Values: must(tm.Values[int8](batch, "labels")), Shape: []int64{1, 1, 3}}
	equal(t, restore(tm.DiacriticsPredictions{Values: labels}), kataba)
	mask := tm.Tensor[uint8]{Values: []uint8{1, 1, 0}, Shape: labels.Shape}
	partial := restore(tm.DiacriticsPredictions{Values: labels, Mask: mask})
	scores := must(tm.ScoreDiacritics(t.Context(), kataba, partial, tm.DiacriticsScoreOptions{}))
	equal(t, scores.DER, [4]float64{33.33, 0, 33.33, 0})
	equal(t, scores.Counts.DER[0], [2]int64{1, 3})

	words := kept(t)(tm.SplitArabicWords(tm.Strings{"a: (b"}, tm.DiacriticsWordsOptions{}))
	equal(t, must(words.Texts("text")), []string{"a", ":(", "b"})
}

func TestADiacriticsLoaderServesWindows(t *testing.T) {
	first := must(tm.NewDiacriticsEncoder(nil, tm.DiacriticsOptions{MaxWords: 2}))
	encoder := must(tm.NewDiacriticsEncoder(nil, must(first.Options())))
	corpus := must(tm.DatasetFromBytes([]byte("a b c\n\nd\n"), "corpus.txt"))
	loader := must(tm.NewDiacriticsLoader(t.Context(), corpus, encoder, tm.DiacriticsLoaderOptions{}))
	batch := kept(t)(must(loader.Start(0)).Next(t.Context()))
	equal(t, values(batch, "source_rows"), []int64{0, 0, 2})
}
