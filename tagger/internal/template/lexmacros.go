package template

import (
	"strconv"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/trie"
	"github.com/seqtag/seqtag/internal/vec"
)

// longWord is the length from which lexicon words count as equally long.
const longWord = 6

func fillLexTag(e *Encoder, _ *view, in, out []value) {
	for t := range in {
		if tag, ok := e.words.Lookup(in[t].text); ok {
			out[t] = e.lexTags[tag]
		} else {
			out[t] = e.unknown
		}
	}
}

// These views have no name and no text. A survey matches the lexicon against
// tokens of one character each, and packs what it finds at each into a key, a
// byte for each fact. The lex macros pick a byte.
var (
	characterMacro = macro{fill: fillCharacter}
	splitSurvey    = macro{survey: surveySplit}
	coverSurvey    = macro{survey: surveyCovers}
)

// The facts of splitSurvey, and those of coverSurvey.
const (
	splitPlace, splitTag, splitRarity, pairRarity            = 0, 1, 2, 3
	startLen, startTag, endLen, endTag, insideLen, insideTag = 0, 1, 2, 3, 4, 5
)

func fillCharacter(e *Encoder, _ *view, in, out []value) {
	for t := range in {
		r, size := utf8.DecodeRuneInString(in[t].text)
		if size < len(in[t].text) {
			r = utf8.RuneError
		}
		out[t] = value{Term: keys.Term{Key: uint64(e.words.Character(r))}}
	}
}

// findWords reads a view of characters, once for all the macros that need it.
func (e *Encoder) findWords(view int) *trie.Survey {
	if e.surveyed != view {
		text := vec.Resize(&e.characters, e.n)
		values, stride := e.valuesOf(view)
		for t, id := range e.typesAt(view, 0, len(text)) {
			text[t] = trie.Character(values[int(id)*stride].Key)
		}
		e.surveyed = view
		e.survey.Read(e.words, text)
	}
	return &e.survey
}

// surveySplit gives places such as 2of3. In a long word, the last character is the
// last of longWord, and those before it stop counting at the one before.
func surveySplit(e *Encoder, v *view, out []uint64) {
	words := e.findWords(v.parent)
	t := 0
	for _, w := range words.Split {
		size := w.Len()
		firstPlace := (min(size, longWord) - 1) * longWord
		facts := uint64(firstPlace)<<(8*splitPlace) | uint64(w.Tag())<<(8*splitTag) | uint64(w.Rarity())<<(8*splitRarity)
		for offset := range size {
			out[t] = facts + uint64(min(offset, longWord-2))<<(8*splitPlace) + uint64(words.PairRarity(t))<<(8*pairRarity)
			t++
		}
		if size >= longWord {
			out[t-1] += 1 << (8 * splitPlace)
		}
	}
}

func surveyCovers(e *Encoder, v *view, out []uint64) {
	facts := func(w trie.Word) uint64 { return uint64(min(w.Len(), longWord)) | uint64(w.Tag())<<8 }
	e.covers = e.findWords(v.parent).AppendCovers(e.covers[:0])
	for t, c := range e.covers {
		out[t] = facts(c.Start)<<(8*startLen) | facts(c.End)<<(8*endLen) | facts(c.Inside)<<(8*insideLen)
	}
}

// lexMacro gives one fact of a survey, as one of a list of values.
func lexMacro(name string, survey *macro, fact int, choices func(*Encoder) []value) macro {
	fill := func(e *Encoder, _ *view, in, out []value) {
		for t := range in {
			out[t] = choices(e)[uint8(in[t].Key>>(8*fact))]
		}
	}
	return macro{name: name, needs: LexiconResource, reads: []*macro{&characterMacro, survey}, fill: fill}
}

func asNumber(e *Encoder) []value { return e.numbers }
func asTag(e *Encoder) []value    { return e.lexTags }
func asPlace(e *Encoder) []value  { return e.places }

func placeValues() (values []value) {
	for length := 1; length <= longWord; length++ {
		for place := 1; place <= longWord; place++ {
			values = append(values, valueOf(strconv.Itoa(place)+"of"+strconv.Itoa(length)))
		}
	}
	return values
}
