package template

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/trie"
	"github.com/seqtag/seqtag/internal/wordlist"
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
	needs    Resource
	fill     func(e *Encoder, v *view, in, out []value)

	reads  []*macro                                // the hidden views that come between its parent and it
	survey func(e *Encoder, v *view, out []uint64) // in place of fill, for a root view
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
	{name: "cluster", needs: ClustersResource, fill: fillCluster},
	{name: "gazetteer", needs: GazetteerResource, reads: []*macro{&phraseMacro, &phraseSurvey}, fill: fillGazetteer},
	{name: "lextag", needs: LexiconResource, fill: fillLexTag},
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
	outside []value // the tokens before the sentence, and then those after it
	numbers []value // 0 to maxLen
	classes []value
	places  []value
	lexTags []value
}

const maxLen = 32

func newConstants(words *trie.Trie, reach int) constants {
	c := constants{unknown: valueOf("?"), classes: valuesOf(classNames[:]), places: placeValues()}
	for i := range reach {
		c.outside = append(c.outside, valueOf("_B-"+strconv.Itoa(reach-i)))
	}
	for i := range reach {
		c.outside = append(c.outside, valueOf("_B+"+strconv.Itoa(i+1)))
	}
	for n := range maxLen + 1 {
		c.numbers = append(c.numbers, valueOf(strconv.Itoa(n)))
	}
	if words != nil {
		c.lexTags = make([]value, trie.MaxTags+1) // a forged file may hold any tag
		copy(c.lexTags, valuesOf(words.Tags()))
	}
	return c
}

func fillLower(e *Encoder, _ *view, in, out []value) {
	for t := range in {
		out[t] = e.mapped(&in[t], unicode.ToLower)
	}
}

func fillFold(e *Encoder, _ *view, in, out []value) {
	for t := range in {
		out[t] = e.mapped(&in[t], e.foldRune)
	}
}

func (e *Encoder) foldRune(r rune) rune {
	r = e.words.Fold(r)
	if '0' <= r && r <= '9' {
		return '0'
	}
	return r
}

// mapped applies change to each character, and drops those for which it gives -1.
func (e *Encoder) mapped(v *value, change func(rune) rune) value {
	for i, r := range v.text {
		if change(r) == r {
			continue
		}
		start := len(*e.arena)
		*e.arena = append(*e.arena, v.text[:i]...)
		for _, r := range v.text[i:] {
			if changed := change(r); changed >= 0 {
				*e.arena = utf8.AppendRune(*e.arena, changed)
			}
		}
		return e.built(start)
	}
	return *v
}

func fillPrefix(_ *Encoder, v *view, in, out []value) {
	for t := range in {
		text, end := in[t].text, 0
		for n := 0; n < v.length && end < len(text); n++ {
			end++
			for end < len(text) && !utf8.RuneStart(text[end]) {
				end++
			}
		}
		out[t] = valueOf(text[:end])
	}
}

func fillSuffix(_ *Encoder, v *view, in, out []value) {
	for t := range in {
		text, start := in[t].text, len(in[t].text)
		for n := 0; n < v.length && start > 0; n++ {
			start--
			for start > 0 && !utf8.RuneStart(text[start]) {
				start--
			}
		}
		out[t] = valueOf(text[start:])
	}
}

func fillLen(e *Encoder, _ *view, in, out []value) {
	for t := range in {
		out[t] = e.numbers[min(utf8.RuneCountInString(in[t].text), maxLen)]
	}
}

func fillMatch(e *Encoder, v *view, in, out []value) {
	for t := range in {
		out[t] = e.numbers[0]
		if v.expression.MatchString(in[t].text) {
			out[t] = e.numbers[1]
		}
	}
}

func fillCluster(e *Encoder, _ *view, in, out []value) {
	classes := (*wordlist.Clusters)(e.resources.Clusters).Classes()
	for t := range in {
		class, found := e.classOf(classes, &in[t])
		if !found {
			for other := range wordlist.OtherSpellings(in[t].text) {
				if class, found = e.classOf(classes, new(valueOf(other))); found {
					break
				}
			}
		}
		out[t] = e.unknown
		if found {
			out[t] = valueOf(class)
		}
	}
}

func (e *Encoder) classOf(classes *wordlist.Map, word *value) (class string, found bool) {
	if class, found = classes.Find(word.Key); found {
		return class, true
	}
	return classes.Find(e.mapped(word, e.words.Fold).Key)
}
