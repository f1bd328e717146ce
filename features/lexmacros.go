package features

import (
	"strconv"
	"unicode/utf8"

	"github.com/seqtag/seqtag/features/lexicon"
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

// survey matches the lexicon against tokens of one character each, once for all
// the macros that read the same view.
func (s *Sheet) survey(v *view, in []value) []lexicon.Place {
	if s.surveyed == v.parent {
		return s.places
	}
	s.runes = s.runes[:0]
	for t := range in {
		r, ok := soleHan(in[t].text)
		if !ok {
			var size int
			if r, size = utf8.DecodeRuneInString(in[t].text); size < len(in[t].text) {
				r = utf8.RuneError
			}
		}
		s.runes = append(s.runes, s.Lexicon.Fold(r))
	}
	s.surveyed, s.places = v.parent, s.Lexicon.Survey(s.places, s.runes)
	return s.places
}

func fillStart(s *Sheet, v *view, in, out []value) {
	for t, p := range s.survey(v, in) {
		out[t] = s.numbers[min(p.Start.Len, longWord)]
	}
}

func fillEnd(s *Sheet, v *view, in, out []value) {
	for t, p := range s.survey(v, in) {
		out[t] = s.numbers[min(p.End.Len, longWord)]
	}
}

func fillInside(s *Sheet, v *view, in, out []value) {
	for t, p := range s.survey(v, in) {
		out[t] = s.numbers[min(p.Inside.Len, longWord)]
	}
}

func fillStartTag(s *Sheet, v *view, in, out []value) {
	for t, p := range s.survey(v, in) {
		out[t] = s.lexTags[p.Start.Tag]
	}
}

func fillEndTag(s *Sheet, v *view, in, out []value) {
	for t, p := range s.survey(v, in) {
		out[t] = s.lexTags[p.End.Tag]
	}
}

func fillInsideTag(s *Sheet, v *view, in, out []value) {
	for t, p := range s.survey(v, in) {
		out[t] = s.lexTags[p.Inside.Tag]
	}
}

func fillSplitTag(s *Sheet, v *view, in, out []value) {
	for t, p := range s.survey(v, in) {
		out[t] = s.lexTags[p.Split.Tag]
	}
}

// fillSplit gives values such as 2of3. In a long word, the last character is the
// last of longWord, and those before it stop counting at the one before.
func fillSplit(s *Sheet, v *view, in, out []value) {
	for t, p := range s.survey(v, in) {
		length := min(p.Split.Len, longWord)
		offset := min(p.Offset, length-min(p.Split.Len-p.Offset, 2))
		out[t] = s.splits[(length-1)*longWord+offset]
	}
}

func splitValues() (values []value) {
	for length := 1; length <= longWord; length++ {
		for place := 1; place <= longWord; place++ {
			values = append(values, valueOf(strconv.Itoa(place)+"of"+strconv.Itoa(length)))
		}
	}
	return values
}
