package vectors

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/parallel"
)

// batchPieces is enough for the encoder's full speed, and little enough to wait for.
const batchPieces = 1024

// Corpus returns the vectors of the tokens of each sentence: the very numbers that tagging gives
// a Head. They must not be changed. Progress is told the share that is done, by one goroutine at a time.
func (src Source) Corpus(ctx context.Context, sentences []corpus.Sentence, threads int, progress func(done float64)) ([][]float32, error) {
	cuts, all := src.cutAll(sentences), make([][]float32, len(sentences))
	var batches [][]int // of the sentences that are not yet known
	pieces := 0
	for i := range cuts {
		if all[i] = src.recall(&cuts[i]); all[i] != nil {
			continue
		}
		if batches == nil || pieces >= batchPieces {
			batches, pieces = append(batches, nil), 0
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], i)
		pieces += len(cuts[i].ids)
	}

	workers := parallel.Workers(threads)
	buffers, errs := make([][]float32, workers), make([]error, workers)
	var counting sync.Mutex
	done := 0
	parallel.Do(workers, len(batches), func(worker, i int) {
		if errs[worker] = cmp.Or(errs[worker], ctx.Err()); errs[worker] != nil {
			return
		}
		errs[worker] = src.encodeBatch(all, cuts, batches[i], &buffers[worker])
		counting.Lock()
		defer counting.Unlock()
		done++
		progress(float64(done) / float64(len(batches)))
	})
	return all, cmp.Or(errs...)
}

func (src Source) encodeBatch(all [][]float32, cuts []cut, batch []int, buffer *[]float32) (err error) {
	var ids [][]int32
	for _, i := range batch {
		ids = append(ids, cuts[i].ids)
	}
	if *buffer, err = src.encode((*buffer)[:0], ids); err != nil {
		return err
	}
	ofPieces := *buffer
	for _, i := range batch {
		all[i] = src.keep(&cuts[i], ofPieces)
		ofPieces = ofPieces[len(cuts[i].ids)*src.Width():]
	}
	return nil
}

func (src Source) cutAll(sentences []corpus.Sentence) []cut {
	cuts := make([]cut, len(sentences))
	var k cutter
	var words layer.Builder
	for i := range sentences {
		words.Reset()
		k.cut(&cuts[i], src, &Sentence{words.Column(sentences[i].Words), &sentences[i]})
	}
	return cuts
}

// Coverage counts the tokens of some sentences, and those that the vocabulary lacks: they have
// an unknown piece, or are spelt in bytes and so have more pieces than characters.
func (src Source) Coverage(sentences []corpus.Sentence) (tokens, lacking int) {
	for i, c := range src.cutAll(sentences) {
		tokens += len(c.tokens)
		for t, own := range c.tokens {
			ids := c.ids[own.Start:own.End]
			if slices.Contains(ids, src.Tokenizer.Unknown) || len(ids) > utf8.RuneCountInString(sentences[i].Words[t]) {
				lacking++
			}
		}
	}
	return tokens, lacking
}
