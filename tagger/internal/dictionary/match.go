package dictionary

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/tagger/internal/ascii"
)

// A Lexicon returns the probability of a word that the model knows, or 1 if it cannot
// tell, and 0 for any other. It may be nil.
type Lexicon func(word string) float64

// Fixed is the Lexicon for words that come already split: no entry breaks one.
func Fixed(string) float64 { return 1 }

// LexiconOf returns the words that a tokenizer knows by its method IsWord, or nil.
func LexiconOf(tokenizer any) Lexicon {
	known, ok := tokenizer.(interface{ IsWord(string) bool })
	if !ok {
		return nil
	}
	return func(word string) float64 { return float64(bit(known.IsWord(word))) }
}

// holds is the rule. It reports whether an entry at s is a word there, given the
// words from the one in which it starts.
func (m *Matcher) holds(s layer.Span, words []layer.Span) bool {
	first, last := around(s, words)
	breaksFirst, breaksLast := first.Start < s.Start, last.End > s.End
	if !breaksFirst && !breaksLast {
		return true
	}
	size := utf8.RuneCountInString(s.In(m.text))
	isInside, isLong := first == last, size > 2
	switch {
	case size == 1:
		return false
	case m.known == nil:
		return isInside || isLong
	case breaksFirst && m.knows(first), breaksLast && m.knows(last):
		// A long word is seldom an accident, be it an entry that the model could not weigh or the word that it breaks.
		return isLong && !isInside && !(breaksFirst && m.isLongTerm(first)) && !(breaksLast && m.isLongTerm(last)) && !m.knows(s)
	case breaksFirst && endsInNumeral(m.text[:s.Start]): // as 万元 does in 35万元
		return !m.knows(s)
	case isInside && !isLong: // names are unknown too, and full of rare words, as 张立平 has 张立
		const rare = 3e-6
		p := m.known(s.In(m.text))
		return p == 0 || p > rare
	}
	return true
}

// knows reads no huge word, which may hold many entries.
func (m *Matcher) knows(s layer.Span) bool {
	return s.End-s.Start <= maxWordLen && m.known(s.In(m.text)) > 0
}

// isLongTerm reports whether a word is known, Chinese and three characters or more.
func (m *Matcher) isLongTerm(s layer.Span) bool {
	return s.End-s.Start >= tripleLen && opensWithTriple(ascii.EightBytes(s.In(m.text))) && m.knows(s)
}

func endsInNumeral(text string) bool {
	r, _ := utf8.DecodeLastRuneInString(text)
	return unicode.IsDigit(r) || strings.ContainsRune("〇零一二两三四五六七八九十百千万亿", r)
}

// around returns the first and last of the words that s overlaps, or s if there is none.
func around(s layer.Span, words []layer.Span) (first, last layer.Span) {
	n := 0
	for n < len(words) && words[n].Start < s.End {
		n++
	}
	if n == 0 {
		return s, s
	}
	return words[0], words[n-1]
}

// from drops the words that end by i.
func from(words []layer.Span, i int) []layer.Span {
	for len(words) > 0 && words[0].End <= i {
		words = words[1:]
	}
	return words
}

// Resplit takes the words that were found in text without the dictionary, and
// returns them with each entry that holds as one word, and each removed word in
// pieces. Of entries that overlap, the leftmost wins, and then the longest.
// The result is words itself, unchanged, or else is valid until the next Resplit.
func (m *Matcher) Resplit(d *Dictionary, text string, words []layer.Span, known Lexicon) []layer.Span {
	if d == nil {
		return words
	}
	m.begin(d, text, known)
	m.markStarts(words)
	m.words = m.words[:0]
	done, pending, ahead := 0, words, words
	for start := m.nextStart(0); start < len(text); start = m.nextStart(max(start+1, done)) {
		ahead = from(ahead, start)
		if end := m.longestAt(start, done, ahead); end > start {
			m.addBetween(done, start, pending)
			m.words = append(m.words, layer.Span{Start: start, End: end})
			done, pending = end, from(ahead, end)
		}
	}
	if done > 0 || d.mayRemove {
		m.addBetween(done, len(text), pending)
		words = m.words
	}
	m.finish()
	return words
}

// longestAt returns the end of the longest entry that holds at start and changes
// the split, or start. The text is settled up to done.
func (m *Matcher) longestAt(start, done int, words []layer.Span) int {
	ends := m.endsFrom(start)
	for k := len(ends) - 1; k >= 0; k-- {
		s := layer.Span{Start: start, End: ends[k]}
		if len(words) > 0 && s == words[0] && (k == 0 || m.occurs(s)) {
			break
		}
		if !m.holds(s, words) || !m.occurs(s) {
			continue
		}
		if len(words) > 0 && done <= words[0].Start && words[0].Start < start && m.occurs(words[0]) {
			break // the word is an entry too, and further left
		}
		return s.End
	}
	return start
}

// addBetween adds the words, or the parts of them, that lie from start to end.
func (m *Matcher) addBetween(start, end int, words []layer.Span) {
	for _, word := range words {
		if word.Start >= end {
			return
		}
		if word.Start < start || word.End > end {
			part := strings.TrimRightFunc(m.text[max(word.Start, start):min(word.End, end)], unicode.IsSpace)
			word.End = max(word.Start, start) + len(part)
			word.Start = word.End - len(strings.TrimLeftFunc(part, unicode.IsSpace))
		}
		switch {
		case word.Start == word.End:
		case m.d.mayRemove && m.d.Removes(word.In(m.text)):
			m.addPieces(word)
		default:
			m.words = append(m.words, word)
		}
	}
}

// addPieces splits a removed word. From the left, each piece is the longest known
// word that is not removed itself, or else one atom.
func (m *Matcher) addPieces(word layer.Span) {
	text := m.text[:word.End]
	for start := word.Start; start < len(text); {
		end := m.d.atomEnd(text, start)
		for longer := end; m.known != nil && longer < len(text); {
			longer = m.d.atomEnd(text, longer)
			if piece := text[start:longer]; !m.d.Removes(piece) && m.known(piece) > 0 {
				end = longer
			}
		}
		m.words = append(m.words, layer.Span{Start: start, End: end})
		start = len(text) - len(strings.TrimLeftFunc(text[end:], unicode.IsSpace))
	}
}

// A Match is a word that is an entry with labels.
type Match struct {
	layer.Span
	Word   int      // its place among the words
	Labels []string // later ones first; not to be changed
}

// AppendMatches appends those of the words, as Resplit left them, that the dictionary labels.
func (m *Matcher) AppendMatches(dst []Match, d *Dictionary, text string, words []layer.Span) []Match {
	m.begin(d, text, nil)
	for i, word := range words {
		if labels, _ := d.Lookup(word.In(text)); len(labels) > 0 && m.cutsNoAtom(word) {
			dst = append(dst, Match{word, i, labels})
		}
	}
	m.finish()
	return dst
}

// AppendTerms appends the entries that a search should find in text, by start and
// then by end: each that lies in one of the words, or would hold if no other
// overlapped it. The 和服 of 产品和服务 is neither.
func (m *Matcher) AppendTerms(dst []layer.Span, d *Dictionary, text string, words []layer.Span, known Lexicon) []layer.Span {
	if d == nil {
		return dst
	}
	m.begin(d, text, known)
	for start := range text {
		words = from(words, start)
		for _, end := range m.endsFrom(start) {
			s := layer.Span{Start: start, End: end}
			if first, last := around(s, words); (first == last || m.holds(s, words)) && m.occurs(s) {
				dst = append(dst, s)
			}
		}
	}
	m.finish()
	return dst
}
