// Package pieces cuts text into the pieces that a pretrained encoder reads: by
// WordPiece, byte-level BPE or Unigram. Their numbers and offsets are those that
// Hugging Face's tokenizers library gives, but text that spells a special token,
// such as [SEP], stays text.
package pieces

import (
	"slices"

	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/wire"
)

// A Piece is an entry of the vocabulary, and the bytes of the text that it stands for.
// Pieces that divide one character each span all of it, and a piece of spaces may span nothing.
type Piece struct {
	ID int32
	layer.Span
}

// A Tokenizer is immutable and safe to share.
type Tokenizer struct {
	Size int // every ID is below it
	// First and Last are the pieces that an encoder expects around a text.
	First, Last int32
	// Unknown stands for text that the vocabulary lacks. It is -1 where all can be spelt.
	Unknown int32
	// Chinese says that most of the pieces are. It is known only to Read.
	Chinese bool

	method method
}

// A method is one of the three ways to cut text.
type method interface {
	appendPieces(dst []Piece, text string, t *Tokenizer, m *Memory) []Piece
	store(w *wire.Writer)
}

// The numbers of the methods in a model file.
const (
	wordPieceMethod = iota
	bytePairMethod
	unigramMethod
	methodCount
)

// A character is one of the normalised text, with the bytes of the original that it came from.
type character struct {
	rune
	layer.Span
}

func spanOf(characters []character) layer.Span {
	return layer.Span{Start: characters[0].Start, End: characters[len(characters)-1].End}
}

// Memory serves one goroutine, for any Tokenizer. The zero value is ready.
type Memory struct {
	text, word []character
	edits      []edit
	steps      []step
	symbols    []symbol
	merges     queue
}

// Append appends the pieces of a text, without First and Last.
func (t *Tokenizer) Append(dst []Piece, text string, m *Memory) []Piece {
	return t.method.appendPieces(dst, text, t, m)
}

// knows reports whether the vocabulary can spell a text without Unknown.
func (t *Tokenizer) knows(text string) bool {
	return !slices.ContainsFunc(t.Append(nil, text, new(Memory)), func(p Piece) bool { return p.ID == t.Unknown })
}

// CoveringCapitals returns a tokenizer that lowers the case, if the vocabulary has no
// capitals and t leaves them unknown, as that of bert-base-chinese does. Otherwise it returns t.
func (t *Tokenizer) CoveringCapitals() *Tokenizer {
	method, ok := t.method.(*wordPiece)
	if !ok || t.knows("A") || !t.knows("a") {
		return t
	}
	method = new(*method)
	method.lowers = true
	t = new(*t)
	t.method = method
	return t
}

// Store writes what Load reads.
func (t *Tokenizer) Store(w *wire.Writer) {
	w.Int(t.Size)
	w.Int(int(t.First))
	w.Int(int(t.Last))
	w.Int(int(t.Unknown + 1))
	t.method.store(w)
}

// Load reads a tokenizer, which is used where it lies.
func Load(r *wire.Reader) *Tokenizer {
	t := &Tokenizer{Size: r.Index(maxSize + 1)}
	t.First = int32(r.Index(t.Size))
	t.Last = int32(r.Index(t.Size))
	t.Unknown = int32(r.Index(t.Size+1) - 1)
	switch r.Index(methodCount) {
	case wordPieceMethod:
		t.method = loadWordPiece(r, t.Size)
	case bytePairMethod:
		t.method = loadBytePair(r, t.Size)
	case unigramMethod:
		t.method = loadUnigram(r, t.Size)
	}
	_, spellsAll := t.method.(*bytePair)
	r.Require(t.Unknown >= 0 || spellsAll)
	return t
}
