package textmill_test

import (
	"os"
	"path/filepath"
	"testing"

	tm "textmill"
)

func firstBatch(t *testing.T, batcher *tm.Batcher) *tm.Batch {
	return kept(t)(must(must(batcher.Loader()).Start(0)).Next(t.Context()))
}

func TestTaggerBatchesLeadBackToTheGoldEntities(t *testing.T) {
	path, saved := filepath.Join(t.TempDir(), "a.bio"), filepath.Join(t.TempDir(), "vocab.json")
	equal(t, os.WriteFile(path, []byte("ab B-X\nc I-X\n\nabcdef O\n\nc O\na B-Y\n"), 0o600), nil)
	gold := must(tm.LoadCorpus(t.Context(), []string{path}, tm.NerCorpusOptions{}))
	built := must(tm.NewBatcher(t.Context(), gold, tm.BatcherInputs{}, tm.NerBatcherOptions{}))
	equal(t, must(built.Vocabulary()).Save(saved), nil)
	json := must(must(tm.LoadVocabulary(saved, tm.NerVocabularyOptions{})).JSON())
	inputs := tm.BatcherInputs{Vocabulary: must(tm.VocabularyFromBytes([]byte(json), tm.NerVocabularyOptions{}))}
	batcher := must(tm.NewBatcher(t.Context(), gold, inputs, tm.NerBatcherOptions{}))

	batch := firstBatch(t, batcher)
	equal(t, values(batch, "word_orig_idx"), []int64{4, 2, 3, 1, 0})
	equal(t, must(tm.Unsort(must(batch.Texts("words")), values(batch, "orig_idx"))), []string{"ab c", "abcdef", "c a"})
	predictions := must(tm.NewPredictions(batcher, tm.NerPredictionsOptions{}))
	equal(t, predictions.Add(batch, tm.TaggerOutput{IDs: values(batch, "tags")}), nil)
	scores := must(tm.ScoreTags(gold, must(predictions.Corpus()), tm.NerScoreOptions{}))
	equal(t, scores.F1, 1.0)
	equal(t, scores.Types["Y"].Right, 1)
}

func TestLogitsBecomeSpansOfRawText(t *testing.T) {
	raw := must(tm.CorpusFromTexts(tm.Strings{"é, win"}, tm.NerWordsOptions{}))
	options := tm.NerBatcherOptions{Labels: []string{"O", "B-X"}}
	batcher := must(tm.NewBatcher(t.Context(), raw, tm.BatcherInputs{Tokenizer: loadTokenizer()}, options))
	equal(t, must(batcher.Info()).Labels, options.Labels)
	batch := firstBatch(t, batcher)
	logits := make([]float32, 2*len(values(batch, "input_ids")))
	logits[2*values(batch, "first_pieces")[2]+1] = 1
	predictions := must(tm.NewPredictions(batcher, tm.NerPredictionsOptions{}))
	equal(t, predictions.AddSubwords(batch, tm.TaggerOutput{Logits: logits, Classes: 2}), nil)
	spans := kept(t)(must(predictions.Corpus()).Spans(tm.NerEntitiesOptions{}))
	equal(t, values(spans, "ranges"), []int64{4, 7})
}

func TestTagsAreCheckedConvertedAndMerged(t *testing.T) {
	flawed := must(tm.CorpusFromBytes([]byte("a B-X\nb O\nc I-X\n"), "a.bio", tm.NerCorpusOptions{}))
	equal(t, must(flawed.Validate(tm.NerValidateOptions{})).Problems[0].Place, "a.bio:3")
	fails(t, errorOf(flawed.Convert(tm.NerTagsOptions{})), tm.ErrInvalidArgument, "a.bio:3")
	mended := must(flawed.Convert(tm.NerTagsOptions{Repair: true}))
	equal(t, must(mended.Info()).Counters["entities_repaired"], 1)

	other := must(tm.CorpusFromSentences(tm.Sentences{Tags: tm.Strings{"O", "B-Y", "O"}, Splits: []int64{0, 3}}))
	merged := must(tm.MergeCorpora([]*tm.Corpus{mended, other}, tm.NerTagsOptions{Scheme: tm.SchemeBilou}))
	equal(t, must(merged.Text(tm.NerWriteOptions{})), "a\tU-X\nb\tU-Y\nc\tU-X\n\n")
	equal(t, kept(t)(merged.Tokens(0, 1)).Len(), 3)
}
