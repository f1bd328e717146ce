package features

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/features/lexicon"
)

type argumentKind string

const (
	noArgument         argumentKind = ""
	lengthArgument     argumentKind = "a number of characters"
	expressionArgument argumentKind = "a regular expression in double quotes"
)

// A macro computes a value for each token from those of another view. Stored
// models hold these values, so what a macro gives must never change.
type macro struct {
	name     string
	argument argumentKind
	fill     func(s *Sheet, v *view, in, out []value)

	reads  *macro                                // the survey that comes between it and its parent, if any
	survey func(s *Sheet, v *view, out []uint64) // in place of fill, for a root view
}

var macros = [...]macro{
	{name: "x"},
	{name: "lower", fill: fillLower},
	{name: "fold", fill: fillFold},
	{name: "prefix", argument: lengthArgument, fill: fillPrefix},
	{name: "suffix", argument: lengthArgument, fill: fillSuffix},
	{name: "shape", fill: fillShape},
	{name: "class", fill: fillClass},
	{name: "len", fill: fillLen},
	{name: "match", argument: expressionArgument, fill: fillMatch},
	{name: "tags", fill: fillTags},
	{name: "lextag", fill: fillLexTag},
	lexMacro("lexstart", &coverSurvey, startLen, asNumber),
	lexMacro("lexstarttag", &coverSurvey, startTag, asTag),
	lexMacro("lexend", &coverSurvey, endLen, asNumber),
	lexMacro("lexendtag", &coverSurvey, endTag, asTag),
	lexMacro("lexinside", &coverSurvey, insideLen, asNumber),
	lexMacro("lexinsidetag", &coverSurvey, insideTag, asTag),
	lexMacro("lexsplit", &splitSurvey, splitPlace, asPlace),
	lexMacro("lexsplittag", &splitSurvey, splitTag, asTag),
	lexMacro("lexsplitrarity", &splitSurvey, splitRarity, asNumber),
	lexMacro("lexpair", &splitSurvey, pairRarity, asNumber),
}

func macroNames() string {
	var names []string
	for _, m := range macros {
		names = append(names, m.name)
	}
	return strings.Join(names, ", ")
}

// constants are the values that macros choose among.
type constants struct {
	unknown value
	numbers []value // 0 to maxLen
	classes []value
	places  []value
	lexTags []value
}

const maxLen = 32

func newConstants(l *lexicon.Lexicon) constants {
	c := constants{unknown: valueOf("?"), classes: valuesOf(classNames[:]), places: placeValues()}
	for n := range maxLen + 1 {
		c.numbers = append(c.numbers, valueOf(strconv.Itoa(n)))
	}
	if l != nil {
		c.lexTags = valuesOf(l.Tags())
	}
	return c
}

func fillLower(s *Sheet, _ *view, in, out []value) {
	for t := range in {
		out[t] = s.mapped(&in[t], unicode.ToLower)
	}
}

func fillFold(s *Sheet, _ *view, in, out []value) {
	for t := range in {
		out[t] = s.mapped(&in[t], s.foldRune)
	}
}

func (s *Sheet) foldRune(r rune) rune {
	if r = s.Lexicon.Fold(r); '0' <= r && r <= '9' {
		return '0'
	}
	return r
}

// mapped applies change to each character.
func (s *Sheet) mapped(v *value, change func(rune) rune) value {
	for i, r := range v.text {
		if change(r) == r {
			continue
		}
		start := len(*s.arena)
		*s.arena = append(*s.arena, v.text[:i]...)
		for _, r := range v.text[i:] {
			*s.arena = utf8.AppendRune(*s.arena, change(r))
		}
		return s.built(start)
	}
	return *v
}

func fillPrefix(_ *Sheet, v *view, in, out []value) {
	for t := range in {
		text, end := in[t].text, 0
		for n := 0; n < v.length && end < len(text); n++ {
			for end++; end < len(text) && !utf8.RuneStart(text[end]); {
				end++
			}
		}
		out[t] = valueOf(text[:end])
	}
}

func fillSuffix(_ *Sheet, v *view, in, out []value) {
	for t := range in {
		text, start := in[t].text, len(in[t].text)
		for n := 0; n < v.length && start > 0; n++ {
			for start--; start > 0 && !utf8.RuneStart(text[start]); {
				start--
			}
		}
		out[t] = valueOf(text[start:])
	}
}

func fillLen(s *Sheet, _ *view, in, out []value) {
	for t := range in {
		out[t] = s.numbers[min(utf8.RuneCountInString(in[t].text), maxLen)]
	}
}

func fillMatch(s *Sheet, v *view, in, out []value) {
	for t := range in {
		if out[t] = s.numbers[0]; v.expression.MatchString(in[t].text) {
			out[t] = s.numbers[1]
		}
	}
}

func fillTags(s *Sheet, v *view, in, out []value) {
	tags := s.WordTags[v.tags]
	for t := range in {
		if set := tags.find(in[t].Key); set != nil {
			out[t] = *set
		} else {
			out[t] = s.unknown
		}
	}
}
