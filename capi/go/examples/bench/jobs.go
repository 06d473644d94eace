package main

import (
	"context"
	"iter"

	"textmill"
)

// A pass is what is timed. It returns a count of what it made, on which the interfaces must agree.
type pass func() (count int)

func countTokens(encoder *textmill.Encoder, rows textmill.Rows) int {
	batch := must(encoder.EncodeRows(ctx, rows))
	defer batch.Close()
	return int(must(batch.Counter("tokens")))
}

func countRows(batches iter.Seq2[*textmill.Batch, error]) (rows int) {
	for batch, err := range batches {
		rows += must(batch, err).Len()
		batch.Close()
	}
	return rows
}

func byBatch(run func(context.Context, textmill.Texts) (*textmill.Batch, error)) pass {
	inputs := batches("ROWS")
	return func() int {
		return countRows(func(yield func(*textmill.Batch, error) bool) {
			for _, texts := range inputs {
				yield(run(ctx, texts))
			}
		})
	}
}

// whole is the count of a job that gives one result.
func whole[T any](result T, err error) int {
	must(result, err)
	return 0
}

func tagged(name string) *textmill.Corpus {
	return must(textmill.LoadCorpus(ctx, []string{setting(name)}, textmill.NerCorpusOptions{}))
}

func batcher() (*textmill.Loader, error) {
	chosen := options[textmill.NerBatcherOptions]("OPTIONS")
	return must(textmill.NewBatcher(ctx, tagged("FILE"), textmill.BatcherInputs{}, chosen)).Loader()
}

// Each job loads what it needs, and returns its pass.
var jobs = map[string]func() pass{
	"Encode": func() pass {
		inputs, pairs, encoder := batches("ROWS"), batches("SECOND"), encoder(tokenizer("TOKENIZER"))
		return func() (tokens int) {
			for at, texts := range inputs {
				rows := textmill.Rows{Texts: texts}
				if pairs != nil {
					rows.Pairs = pairs[at]
				}
				tokens += countTokens(encoder, rows)
			}
			return tokens
		}
	},
	"Query": func() pass {
		texts, encoder, ids := lines("ROWS"), encoder(tokenizer("TOKENIZER")), make([]int32, 0, 512)
		return func() (tokens int) {
			for _, text := range texts {
				tokens += len(must(encoder.AppendEncode(ids, text)))
			}
			return tokens
		}
	},
	"Decode": func() pass {
		model := tokenizer("TOKENIZER")
		rows := must(textmill.RowsOf[int32](must(encoder(model).EncodeBatch(ctx, lines("ROWS"))), "input_ids"))
		return func() (bytes int) {
			for _, ids := range rows {
				bytes += len(must(model.Decode(ids, textmill.DecodeOptions{})))
			}
			return bytes
		}
	},
	"Chunk": func() pass {
		chosen := options[textmill.ChunkOptions]("OPTIONS")
		return byBatch(must(textmill.NewChunker(tokenizer("TOKENIZER"), chosen)).ChunkBatch)
	},
	"Clean": func() pass { return byBatch(cleaner().CleanBatch) },
	"Reader": func() pass {
		chosen := options[textmill.ReaderOptions]("OPTIONS")
		return func() int { return countRows(must(textmill.NewReader(dataset("FILE"), chosen)).Batches()) }
	},
	"FileToBatches": func() pass {
		model, steps, chosen := tokenizer("TOKENIZER"), cleaner(), options[textmill.LoaderOptions]("OPTIONS")
		return func() int {
			return countRows(must(textmill.NewLoader(ctx, dataset("FILE"), model, steps, chosen)).Batches(ctx, 0))
		}
	},
	"Prepare": func() pass {
		model, steps, chosen := tokenizer("TOKENIZER"), cleaner(), options[textmill.PrepareOptions]("OPTIONS")
		return func() int {
			return whole(textmill.Prepare(ctx, dataset("FILE"), model, steps, setting("OUT"), chosen))
		}
	},
	"Profile": func() pass {
		extras := textmill.ProfileExtras{Against: dataset("AGAINST"), Tokenizer: tokenizer("TOKENIZER")}
		chosen := options[textmill.ProfileOptions]("OPTIONS")
		return func() int {
			profile := must(textmill.NewProfile(ctx, dataset("FILE"), extras, chosen))
			return len(must(profile.Report(textmill.ReportOptions{})))
		}
	},
	"Score": func() pass {
		chosen := options[textmill.ScoreOptions]("OPTIONS")
		return func() int { return whole(textmill.ScoreDataset(ctx, dataset("FILE"), nil, chosen)) }
	},
	"Diacritics": func() pass {
		chosen := options[textmill.DiacriticsOptions]("OPTIONS")
		return byBatch(must(textmill.NewDiacriticsEncoder(tokenizer("TOKENIZER"), chosen)).EncodeBatch)
	},
	"DiacriticsScore": func() pass {
		gold, predicted := lines("ROWS"), lines("PREDICTED")
		return func() int {
			return whole(textmill.ScoreDiacritics(ctx, gold, predicted, textmill.DiacriticsScoreOptions{}))
		}
	},
	"NerLoad": func() pass { return func() int { return whole(batcher()) } },
	"NerEpoch": func() pass {
		loader := must(batcher())
		return func() int { return countRows(loader.Batches(ctx, 1)) }
	},
	"NerScore": func() pass {
		gold, predicted := tagged("FILE"), tagged("PREDICTED")
		return func() int { return whole(textmill.ScoreTags(gold, predicted, textmill.NerScoreOptions{})) }
	},
}
