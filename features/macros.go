package features

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/internal/fold"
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
	fill     filler
}

type filler func(s *Sheet, v *view, in, out []value)

var macros = [...]macro{
	{name: "x"},
	{name: "lower", fill: fillLower},
	{name: "fold", fill: fillFold},
	{"prefix", lengthArgument, fillPrefix},
	{"suffix", lengthArgument, fillSuffix},
	{name: "shape", fill: fillShape},
	{name: "class", fill: fillClass},
	{name: "len", fill: fillLen},
	{"match", expressionArgument, fillMatch},
	{name: "tags", fill: fillTags},
	{name: "lextag", fill: fillLexTag},
	{name: "lexstart", fill: coverMacro(starting, (*Sheet).lengthOf)},
	{name: "lexend", fill: coverMacro(ending, (*Sheet).lengthOf)},
	{name: "lexinside", fill: coverMacro(passing, (*Sheet).lengthOf)},
	{name: "lexstarttag", fill: coverMacro(starting, (*Sheet).tagOf)},
	{name: "lexendtag", fill: coverMacro(ending, (*Sheet).tagOf)},
	{name: "lexinsidetag", fill: coverMacro(passing, (*Sheet).tagOf)},
	{name: "lexpair", fill: fillPair},
	{name: "lexsplit", fill: fillSplit},
	{name: "lexsplittag", fill: fillSplitTag},
	{name: "lexsplitrarity", fill: fillSplitRarity},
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
	splits  []value
	lexTags []value
}

const maxLen = 32

func newConstants(l *lexicon.Lexicon) constants {
	c := constants{unknown: valueOf("?"), classes: valuesOf(classNames[:]), splits: splitValues()}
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
		if r, ok := soleHan(in[t].text); ok && s.Lexicon.Fold(r) == r {
			out[t] = in[t]
		} else {
			out[t] = s.mapped(&in[t], s.foldRune)
		}
	}
}

func (s *Sheet) foldRune(r rune) rune {
	if r = s.Lexicon.Fold(r); '0' <= r && r <= '9' {
		return '0'
	}
	return r
}

// soleHan decodes a text that is one common Han character.
func soleHan(text string) (rune, bool) {
	if len(text) != 3 || text[0]&0xf0 != 0xe0 || text[1]&0xc0 != 0x80 || text[2]&0xc0 != 0x80 {
		return 0, false
	}
	r := rune(text[0]&0xf)<<12 | rune(text[1]&0x3f)<<6 | rune(text[2]&0x3f)
	return r, fold.FirstHan <= r && r <= fold.LastHan
}

// mapped applies change to each character.
func (s *Sheet) mapped(v *value, change func(rune) rune) value {
	for i, r := range v.text {
		if change(r) == r {
			continue
		}
		start := len(s.arena)
		s.arena = append(s.arena, v.text[:i]...)
		for _, r := range v.text[i:] {
			s.arena = utf8.AppendRune(s.arena, change(r))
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

func fillTags(s *Sheet, _ *view, in, out []value) {
	tags := s.WordTags[s.nextTags]
	s.nextTags++
	for t := range in {
		if set := tags.find(in[t].Key); set != nil {
			out[t] = *set
		} else {
			out[t] = s.unknown
		}
	}
}
