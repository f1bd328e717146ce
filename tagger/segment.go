package tagger

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/fold"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// A long text is segmented a window of characters at a time, so that the
// lattice stays in the cache. Words near a window's end are decided again in
// the next, where the text after them can be seen.
const (
	window  = 1024
	overlap = 64
)

// Segment splits raw text into words. They have no labels.
func (t *Tagger) Segment(text string) ([]Token, error) { return t.AppendWords(nil, text) }

// AppendWords is like Segment, but appends to dst. When dst has room it allocates nothing.
func (t *Tagger) AppendWords(dst []Token, text string) ([]Token, error) {
	all, err := t.appendTokens(dst, text, true)
	if t.dict != nil {
		for i := len(dst); i < len(all); i++ {
			all[i].Label = ""
		}
	}
	return all, err
}

// appendTokens splits text; a token that the dictionary tags has that label. A
// model that labels characters with B, M, E and S gives words if they are wanted.
func (t *Tagger) appendTokens(dst []Token, text string, words bool) ([]Token, error) {
	switch m := t.splitter; {
	case t.tokenizer != nil:
	case m.split == SplitSegmenter:
		return m.segment(m.segmenter, dst, text, t.dict)
	case m.split == SplitCharacters && words && m.tags.marksWords():
		return m.segment(m.tags, dst, text, t.dict)
	case t.rules == nil:
		return dst, ErrNoSegmenter
	}
	return t.rules.AppendTokens(dst, text), nil
}

// marksWords reports whether the labels give a character's place in its word.
func (p *Part) marksWords() bool {
	return len(p.Labels) <= 6 && slices.Contains(p.Labels, "B") && len(p.Labels) > 1 &&
		!slices.ContainsFunc(p.Labels, func(label string) bool { return !beginsWord(label) && !continuesWord(label) })
}

func beginsWord(label string) bool { return label == "B" || label == "S" }

func continuesWord(label string) bool {
	return slices.Contains([]string{"M", "E", "I", "B2", "B3"}, label)
}

func (m *model) segment(l *labeler, dst []Token, text string, dict *tokenize.Dictionary) ([]Token, error) {
	b, sc := m.borrow(), l.scratches.Get().(*scratch)
	defer m.buffers.Put(b)
	defer l.scratches.Put(sc)
	b.units = tokenize.AppendUnits(b.units[:0], text)
	if dict != nil {
		m.bindMatches(b, text, dict)
	}
	var begins uint // a bit for each label
	for id, label := range l.Labels {
		if beginsWord(label) {
			begins |= 1 << id
		}
	}

	all, start := dst, 0 // the unit that begins the word in progress
	for from := 0; from < len(b.units); {
		units := b.units[from:min(from+window, len(b.units))]
		if err := l.labelUnits(b, sc, text, units, begins); err != nil {
			return dst, err
		}
		done := len(units)
		if from+done < len(b.units) {
			done = restart(sc.path, begins)
		}
		// Listing the cuts first saves a branch that no processor could predict.
		cuts, n := sc.path, 0
		for i := 1; i < len(units) && i <= done; i++ {
			isCut := int(begins >> (cuts[i] & 7) & 1)
			cuts[n], n = i, n+isCut
		}
		for _, i := range cuts[:n] {
			all, start = appendWord(all, text, b.units[start].Start, units[i-1].End), from+i
		}
		from += done
	}
	if len(b.units) > 0 {
		all = appendWord(all, text, b.units[start].Start, b.units[len(b.units)-1].End)
	}
	if dict != nil {
		labelMatches(all[len(dst):], b.matches)
		labelMatches(all[len(dst):], b.covered)
	}
	return all, nil
}

func appendWord(dst []Token, text string, start, end int) []Token {
	return append(dst, Token{Text: text[start:end], Start: start, End: end})
}

// restart returns where the next window begins: at a word, unless one word
// fills the latter half of this window.
func restart(path []int, begins uint) int {
	for i := len(path) - overlap; i > len(path)/2; i-- {
		if begins>>path[i]&1 != 0 {
			return i
		}
	}
	return len(path) - overlap
}

// labelUnits leaves in sc.path the best labels that respect the units' bonds.
func (l *labeler) labelUnits(b *buffers, sc *scratch, text string, units []tokenize.Unit, begins uint) error {
	vec.Resize(&b.sentence.Words, len(units))
	for i, u := range units {
		b.sentence.Words[i] = text[u.Start:u.End]
	}
	if l.Folded {
		foldAll(b.sentence.Words)
	}
	d, err := l.fill(sc, &b.sentence, nil)
	if err != nil {
		return err
	}
	for i := 1; i < len(units); i++ {
		if bond := units[i].Bond; bond != tokenize.Free {
			scores := d.State(i)
			for id := range scores {
				if (begins>>id&1 != 0) != (bond == tokenize.Cut) {
					scores[id] = math.Inf(-1)
				}
			}
		}
	}
	_, err = d.Viterbi(sc.path)
	return explainFailure(&b.sentence, err)
}

// foldAll folds width, case and digits, for an HMM, which has no templates to do it.
func foldAll(characters []string) {
	for i, c := range characters {
		if r, size := utf8.DecodeRuneInString(c); size == len(c) && foldRune(r) < utf8.RuneSelf {
			characters[i] = string([]byte{byte(foldRune(r))}) // a string of one byte is not allocated
		} else {
			characters[i] = strings.Map(foldRune, c)
		}
	}
}

func foldRune(r rune) rune {
	if r = fold.Rune(r); '0' <= r && r <= '9' {
		return '0'
	}
	return r
}
