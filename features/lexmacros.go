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
func (s *Sheet) survey(v *view, in []value) *lexicon.Survey {
	if s.surveyed == v.parent {
		return &s.words
	}
	runes := resize(&s.runes, len(in))
	for t := range in {
		r, ok := soleHan(in[t].text)
		if !ok {
			var size int
			if r, size = utf8.DecodeRuneInString(in[t].text); size < len(in[t].text) {
				r = utf8.RuneError
			}
		}
		runes[t] = s.Lexicon.Fold(r)
	}
	s.surveyed, s.covers = v.parent, s.covers[:0]
	s.words.Read(s.Lexicon, runes)
	return &s.words
}

// coverMacro describes one of the longest words at each character.
func coverMacro(pick func(lexicon.Cover) lexicon.Word, describe func(*Sheet, lexicon.Word) value) filler {
	return func(s *Sheet, v *view, in, out []value) {
		if words := s.survey(v, in); len(s.covers) == 0 {
			s.covers = words.AppendCovers(s.covers)
		}
		for t, cover := range s.covers {
			out[t] = describe(s, pick(cover))
		}
	}
}

func starting(c lexicon.Cover) lexicon.Word { return c.Start }
func ending(c lexicon.Cover) lexicon.Word   { return c.End }
func passing(c lexicon.Cover) lexicon.Word  { return c.Inside }

func (s *Sheet) lengthOf(w lexicon.Word) value { return s.numbers[min(w.Len(), longWord)] }
func (s *Sheet) tagOf(w lexicon.Word) value    { return s.lexTags[w.Tag()] }

func fillPair(s *Sheet, v *view, in, out []value) {
	words, numbers := s.survey(v, in), s.numbers
	for t := range out {
		out[t] = numbers[words.Pair(t).Rarity()]
	}
}

func fillSplitTag(s *Sheet, v *view, in, out []value) {
	tags := s.lexTags
	for t, w := range s.survey(v, in).Split {
		out[t] = tags[w.Tag()]
	}
}

func fillSplitRarity(s *Sheet, v *view, in, out []value) {
	numbers := s.numbers
	for t, w := range s.survey(v, in).Split {
		out[t] = numbers[w.Rarity()]
	}
}

// fillSplit gives values such as 2of3. In a long word, the last character is the
// last of longWord, and those before it stop counting at the one before.
func fillSplit(s *Sheet, v *view, in, out []value) {
	words, splits := s.survey(v, in), s.splits
	for t, w := range words.Split {
		size, offset := w.Len(), int(words.Offset[t])
		if size > longWord {
			size, offset = longWord, min(offset, longWord-min(size-offset, 2))
		}
		out[t] = splits[(size-1)*longWord+offset]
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
