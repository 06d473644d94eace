package textmill_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	tm "textmill"
)

func TestDescribesTheLibrary(t *testing.T) {
	equal(t, strings.Count(tm.Version(), "."), 2)
	equal(t, tm.ABIVersion(), 1)
	equal(t, json.Valid([]byte(must(tm.OptionSchemas()))), true)
}

func TestLooksUpTheVocabulary(t *testing.T) {
	tokenizer := loadTokenizer()
	info := must(tokenizer.Info())
	equal(t, []int{info.VocabSize, int(*info.PadID), int(*info.UnkID), info.PrefixTokens}, []int{248, 0, 1, 1})
	equal(t, must(tokenizer.TokenToID("rain")), 194)
	equal(t, must(tokenizer.IDToToken(194)), "rain")
	fails(t, errorOf(tokenizer.TokenToID("zebra")), tm.ErrNotFound, "zebra")
	fails(t, errorOf(tokenizer.IDToToken(248)), tm.ErrNotFound, "248")
}

func TestTokenizerTravelsAsBytes(t *testing.T) {
	tokenizer := loadTokenizer()
	twin := must(tm.TokenizerFromBytes(must(tokenizer.MarshalBinary()), tm.TokenizerOptions{}))
	equal(t, must(twin.Fingerprint()), must(tokenizer.Fingerprint()))
}

func TestDecodesAtOnceAndAsIDsCome(t *testing.T) {
	tokenizer, ids := loadTokenizer(), []int32{2, 194, 225, 83, 187, 3}
	equal(t, must(tokenizer.Decode(ids, tm.DecodeOptions{})), "rain stops play")
	keepAll := tm.DecodeOptions{SkipSpecialTokens: new(false)}
	equal(t, must(tokenizer.Decode(ids[:2], keepAll)), "[CLS] rain")

	decoder := must(tm.NewDecoder(tokenizer, tm.DecodeOptions{}))
	defer decoder.Close()
	text := ""
	for _, id := range ids {
		text += must(decoder.Push(id))
		fails(t, errorOf(decoder.Push(999)), tm.ErrInvalidArgument, "999")
	}
	equal(t, text+must(decoder.Finish()), "rain stops play")
}

func TestErrorsNameTheirCause(t *testing.T) {
	tokenizer := loadTokenizer()
	missing, err := tm.LoadTokenizer("absent.txt", tm.TokenizerOptions{})
	fails(t, err, tm.ErrNotFound, "absent.txt")
	equal(t, missing, nil)
	for part, options := range map[string]tm.EncodeOptions{
		"max_length": {MaxLength: -1},
		"sideways":   {Padding: "sideways"},
		"NaN":        {Sampling: math.NaN()},
	} {
		fails(t, errorOf(tm.NewEncoder(tokenizer, options)), tm.ErrInvalidArgument, part)
	}
}
