package pieces

import (
	"slices"
	"unicode"

	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/internal/wire"
)

// spaceMark is how a Unigram vocabulary writes the space before a word.
const spaceMark = '▁'

// unigram is SentencePiece's method, which XLM-R has. Text is normalised and cut before
// each space, and each word gets the pieces whose scores have the highest sum.
type unigram struct {
	characterMap characterMap
	trimsEnd     bool
	collapsesTo  rune // what several spaces become, or 0
	dropsSpaces  bool // each word gets one spaceMark, whatever white space lay before it

	vocabulary   vocabulary
	scores       []float64
	unknownScore float64
}

func (p *unigram) store(w *wire.Writer) {
	w.Int(unigramMethod)
	wire.Put(w, p.characterMap.trie)
	wire.Put(w, p.characterMap.replacements)
	w.Bool(p.trimsEnd)
	w.Int(int(p.collapsesTo))
	w.Bool(p.dropsSpaces)
	p.vocabulary.Store(w)
	wire.Put(w, p.scores)
	w.Float64(p.unknownScore)
}

func loadUnigram(r *wire.Reader, size int) *unigram {
	p := &unigram{
		characterMap{wire.View[uint32](r), wire.View[byte](r)}, r.Bool(), rune(r.Int()), r.Bool(),
		loadVocabulary(r, size), wire.View[float64](r), r.Float64(),
	}
	r.Require(len(p.scores) == size)
	return p
}

func (p *unigram) appendPieces(dst []Piece, text string, t *Tokenizer, m *Memory) []Piece {
	m.word = m.word[:0]
	for _, c := range p.normalize(text, m) {
		isDropped := p.dropsSpaces && unicode.IsSpace(c.rune)
		if c.rune == ' ' {
			c.rune = spaceMark
		}
		if isDropped || c.rune == spaceMark {
			dst = p.appendWord(dst, t.Unknown, m)
			m.word = m.word[:0]
		}
		if isDropped {
			continue
		}
		if len(m.word) == 0 && c.rune != spaceMark {
			m.word = append(m.word, character{spaceMark, c.Span})
		}
		m.word = append(m.word, c)
	}
	return p.appendWord(dst, t.Unknown, m)
}

func (p *unigram) normalize(text string, m *Memory) []character {
	all := p.characterMap.apply(text, m)
	for p.trimsEnd && len(all) > 0 && unicode.IsSpace(all[len(all)-1].rune) {
		all = all[:len(all)-1]
	}
	if p.collapsesTo == 0 {
		return all
	}
	kept, followsSpace := all[:0], false
	for _, c := range all {
		if c.rune == ' ' && followsSpace {
			kept[len(kept)-1] = character{p.collapsesTo, c.Span}
		} else {
			kept = append(kept, c)
		}
		followsSpace = c.rune == ' '
	}
	return kept
}

// A step is the last piece of the best way to spell the beginning of a word.
type step struct {
	score  float64
	id     int32
	length int32 // 0 until a way is found
}

// appendWord appends the pieces of m.word.
func (p *unigram) appendWord(dst []Piece, unknown int32, m *Memory) []Piece {
	word, steps := m.word, vec.Resize(&m.steps, len(m.word)+1)
	clear(steps)
	for start := range word {
		try := func(id int32, length int, score float64) {
			score += steps[start].score
			if best := &steps[start+length]; best.length == 0 || score > best.score {
				*best = step{score, id, int32(length)}
			}
		}
		isKnown := false
		p.vocabulary.eachPrefix(0, word[start:], func(id int32, length int) {
			isKnown = isKnown || length == 1
			try(id, length, p.scores[id])
		})
		if !isKnown {
			try(unknown, 1, p.unknownScore)
		}
	}
	first := len(dst)
	for end := len(word); end > 0; end -= int(steps[end].length) {
		piece := Piece{steps[end].id, spanOf(word[end-int(steps[end].length) : end])}
		if last := len(dst) - 1; last >= first && piece.ID == unknown && dst[last].ID == unknown {
			dst[last].Start = piece.Start
		} else {
			dst = append(dst, piece)
		}
	}
	slices.Reverse(dst[first:])
	return dst
}
