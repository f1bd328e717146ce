package vectors

import (
	"unicode/utf8"
	"unsafe"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/fold"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/tagger/internal/pieces"
)

// A Reading says how tokens are spelt out for an encoder, and which pieces give a token its vector.
// Model files hold its number.
type Reading int

const (
	// Words are read with a space between them, unless one is of a script that has none. So
	// raw text and a corpus that has lost its spacing read alike. Each has the mean of its pieces.
	Words Reading = iota
	// Characters, or other parts of words, are read as they were written. Each has the mean
	// of the pieces that it overlaps, so several may share one.
	Characters
	// FineTuned tokens are each read apart and have their first piece's vector, as
	// when transformers trains a classifier of tokens.
	FineTuned
	readingCount
)

// A Source gives tokens their vectors.
type Source struct {
	*Encoder
	Reading Reading
	Memo    *Memo // nil but in training
}

// A Sentence is some tokens to encode.
type Sentence struct {
	Tokens layer.Column
	// Given, unless nil, is the caller's sentence of these tokens, which knows where its spaces were.
	Given *corpus.Sentence
}

func (s *Sentence) followsGap(t int) bool {
	if s.Given == nil {
		return s.Tokens.Values[t-1].End < s.Tokens.Values[t].Start
	}
	places := s.Given.Offsets
	return len(places) == s.Tokens.Len() && places[t-1].End < places[t].Start
}

func (s *Sentence) followsSpace(t int, r Reading) bool {
	switch {
	case t == 0 || r == FineTuned:
		return true
	case r == Characters:
		return s.followsGap(t)
	}
	before, _ := utf8.DecodeLastRuneInString(s.Tokens.At(t - 1))
	after, _ := utf8.DecodeRuneInString(s.Tokens.At(t))
	return !fold.IsUnspaced(before) && !fold.IsUnspaced(after)
}

// A cut is a sentence in pieces.
type cut struct {
	ids    []int32
	tokens []layer.Span // the ids that give each its vector
}

// A cutter is the memory that cutting needs.
type cutter struct {
	text   []byte
	ends   []int // of each token in text. It starts, with its space, where the one before ends
	pieces []pieces.Piece
	memory pieces.Memory
}

// cut fills in c. A token that the tokenizer drops, as BERT's does a lone accent, reads as unknown.
func (k *cutter) cut(c *cut, src Source, s *Sentence) {
	k.spell(s, src.Reading)
	k.pieces = src.Tokenizer.Append(k.pieces[:0], unsafe.String(unsafe.SliceData(k.text), len(k.text)), &k.memory)
	c.ids, c.tokens = c.ids[:0], c.tokens[:0]
	rest, start, reached := k.pieces, 0, 0
	for _, end := range k.ends {
		first := len(c.ids)
		if reached > start { // the last piece goes on into this token
			first--
		}
		for ; len(rest) > 0 && rest[0].Start < end; rest = rest[1:] {
			c.ids = append(c.ids, rest[0].ID)
			reached = rest[0].End
		}
		if first == len(c.ids) && src.Tokenizer.Unknown >= 0 {
			c.ids = append(c.ids, src.Tokenizer.Unknown)
		}
		own := layer.Span{Start: first, End: len(c.ids)}
		if src.Reading == FineTuned {
			own.End = min(own.End, first+1)
		}
		c.tokens = append(c.tokens, own)
		start = end
	}
}

// maxTokenBytes is as much of a token as is read, so that a blob in a text costs little.
const maxTokenBytes = 512

func (k *cutter) spell(s *Sentence, r Reading) {
	k.text, k.ends = k.text[:0], k.ends[:0]
	for t := range s.Tokens.Len() {
		if s.followsSpace(t, r) {
			k.text = append(k.text, ' ')
		}
		token := s.Tokens.At(t)
		k.text = append(k.text, token[:min(len(token), maxTokenBytes)]...)
		k.ends = append(k.ends, len(k.text))
	}
}

// pool writes each token's vector, given those of the pieces.
func (c *cut) pool(dst, ofPieces []float32, width int) {
	for t, own := range c.tokens {
		vector, share := dst[t*width:][:width], 1/float32(own.End-own.Start)
		clear(vector)
		for p := own.Start; p < own.End; p++ {
			for i, x := range ofPieces[p*width:][:width] {
				vector[i] += float32(share * x) // unfused, so that every processor agrees
			}
		}
	}
}
