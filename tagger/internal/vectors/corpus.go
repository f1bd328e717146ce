package vectors

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/parallel"
)

// batchPieces is enough for the encoder's full speed, and little enough to wait for.
const batchPieces = 1024

// Corpus returns the vectors of every token of some sentences, end to end: the very
// numbers that tagging gives a Head. Progress, unless nil, is told how many of the
// pieces are done, by one goroutine at a time.
func (src Source) Corpus(ctx context.Context, sentences []corpus.Sentence, threads int, progress func(done, total int)) ([]float32, error) {
	type batch struct {
		cuts               []cut
		firstToken, pieces int
	}
	var batches []batch
	tokens, total := 0, 0
	for _, c := range src.cutAll(sentences) {
		if len(batches) == 0 || batches[len(batches)-1].pieces >= batchPieces {
			batches = append(batches, batch{firstToken: tokens})
		}
		b := &batches[len(batches)-1]
		b.cuts = append(b.cuts, c)
		b.pieces += len(c.ids)
		tokens += len(c.tokens)
		total += len(c.ids)
	}

	workers := parallel.Workers(threads)
	all, buffers, errs := make([]float32, tokens*src.Width()), make([][]float32, workers), make([]error, workers)
	var counting sync.Mutex
	done := 0
	parallel.Do(workers, len(batches), func(worker, i int) {
		if errs[worker] = cmp.Or(errs[worker], ctx.Err()); errs[worker] != nil {
			return
		}
		errs[worker] = src.encodeCuts(all[batches[i].firstToken*src.Width():], batches[i].cuts, &buffers[worker])
		counting.Lock()
		defer counting.Unlock()
		if done += batches[i].pieces; progress != nil {
			progress(done, total)
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return all, nil
}

func (src Source) encodeCuts(dst []float32, cuts []cut, buffer *[]float32) (err error) {
	ids := make([][]int32, len(cuts))
	for i, c := range cuts {
		ids[i] = c.ids
	}
	if *buffer, err = src.encode((*buffer)[:0], ids); err != nil {
		return err
	}
	ofPieces, width := *buffer, src.Width()
	for _, c := range cuts {
		c.pool(dst, ofPieces, width)
		dst, ofPieces = dst[len(c.tokens)*width:], ofPieces[len(c.ids)*width:]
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

// Coverage counts the tokens of some sentences, their pieces, and the tokens that have an
// unknown piece. It needs only the encoder's Tokenizer.
func (src Source) Coverage(sentences []corpus.Sentence) (tokens, pieces, unknown int) {
	for _, c := range src.cutAll(sentences) {
		tokens += len(c.tokens)
		pieces += len(c.ids)
		for _, own := range c.tokens {
			if slices.Contains(c.ids[own.Start:own.End], src.Tokenizer.Unknown) {
				unknown++
			}
		}
	}
	return tokens, pieces, unknown
}
