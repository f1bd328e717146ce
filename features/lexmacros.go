package features

import (
	"strconv"
	"unicode/utf8"

	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/vec"
)

// longWord is the length from which lexicon words count as equally long.
const longWord = 6

func fillLexTag(s *Sheet, _ *view, in, out []value) {
	for t := range in {
		if tag, ok := s.Lexicon.Lookup(in[t].text); ok {
			out[t] = s.lexTags[tag]
		} else {
			out[t] = s.unknown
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

func fillCharacter(s *Sheet, _ *view, in, out []value) {
	for t := range in {
		r, size := utf8.DecodeRuneInString(in[t].text)
		if size < len(in[t].text) {
			r = utf8.RuneError
		}
		out[t] = value{Term: keys.Term{Key: uint64(s.Lexicon.Character(r))}}
	}
}

// survey reads a view of characters, once for all the macros that need it.
func (s *Sheet) survey(view int) *lexicon.Survey {
	if s.surveyed != view {
		text, values := vec.Resize(&s.characters, s.n), s.values[view]
		for t, id := range s.TypesAt(view, 0, len(text)) {
			text[t] = lexicon.Character(values[id].Key)
		}
		s.surveyed = view
		s.words.Read(s.Lexicon, text)
	}
	return &s.words
}

// surveySplit gives places such as 2of3. In a long word, the last character is the
// last of longWord, and those before it stop counting at the one before.
func surveySplit(s *Sheet, v *view, out []uint64) {
	words := s.survey(v.parent)
	for t, w := range words.Split {
		size, offset := w.Len(), int(words.Offset[t])
		if size > longWord {
			size, offset = longWord, min(offset, longWord-min(size-offset, 2))
		}
		out[t] = uint64((size-1)*longWord+offset)<<(8*splitPlace) | uint64(w.Tag())<<(8*splitTag) |
			uint64(w.Rarity())<<(8*splitRarity) | uint64(words.Pair(t).Rarity())<<(8*pairRarity)
	}
}

func surveyCovers(s *Sheet, v *view, out []uint64) {
	facts := func(w lexicon.Word) uint64 { return uint64(min(w.Len(), longWord)) | uint64(w.Tag())<<8 }
	s.covers = s.survey(v.parent).AppendCovers(s.covers[:0])
	for t, c := range s.covers {
		out[t] = facts(c.Start)<<(8*startLen) | facts(c.End)<<(8*endLen) | facts(c.Inside)<<(8*insideLen)
	}
}

// lexMacro gives one fact of a survey, as one of a list of values.
func lexMacro(name string, survey *macro, fact int, choices func(*Sheet) []value) macro {
	return macro{name: name, reads: survey, fill: func(s *Sheet, _ *view, in, out []value) {
		for t := range in {
			out[t] = choices(s)[uint8(in[t].Key>>(8*fact))]
		}
	}}
}

func asNumber(s *Sheet) []value { return s.numbers }
func asTag(s *Sheet) []value    { return s.lexTags }
func asPlace(s *Sheet) []value  { return s.places }

func placeValues() (values []value) {
	for length := 1; length <= longWord; length++ {
		for place := 1; place <= longWord; place++ {
			values = append(values, valueOf(strconv.Itoa(place)+"of"+strconv.Itoa(length)))
		}
	}
	return values
}
