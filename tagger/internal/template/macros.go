package template

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/trie"
	"github.com/seqtag/seqtag/internal/wordlist"
)

type argumentKind string

const (
	noArgument         argumentKind = ""
	lengthArgument     argumentKind = "a number of characters"
	expressionArgument argumentKind = "a regular expression in double quotes"
)

// A macro computes a value for each token from those of another field. Stored
// models hold these values, so what a macro gives must never change.
type macro struct {
	name     string
	argument argumentKind
	needs    Resource
	apply    func(e *Expander, f *field, in value) value

	// A macro that consults a word list has these in place of apply, so that look-ups can overlap.
	probe func(e *Expander, f *field, in value) keys.Probe
	found func(e *Expander, f *field, in value, number uint32) value

	reads []*macro                                  // the hidden fields that come between its parent and it
	scan  func(e *Expander, f *field, out []uint64) // in place of apply, for a base field
}

var macros = [...]macro{
	{name: "x"},
	{name: "lower", apply: applyLower},
	{name: "fold", apply: applyFold},
	{name: "prefix", argument: lengthArgument, apply: applyPrefix},
	{name: "suffix", argument: lengthArgument, apply: applySuffix},
	{name: "trigram", argument: lengthArgument, apply: applyTrigram},
	{name: "shape", apply: applyShape},
	{name: "class", apply: applyClass},
	{name: "len", apply: applyLen},
	{name: "match", argument: expressionArgument, apply: applyMatch},
	{name: "tags", probe: probeTags, found: foundTags},
	{name: "cluster", needs: ClustersResource, probe: probeCluster, found: foundCluster},
	{name: "gazetteer", needs: GazetteerResource, reads: []*macro{&phraseMacro, &phraseScan}, apply: applyGazetteer},
	stemMacro("stem", giveStem),
	stemMacro("ending", giveEnding),
	stemMacro("stemtags", giveStemTags),
	stemMacro("stemfit", giveStemFit),
	{name: "lextag", needs: LexiconResource, probe: probeLexTag, found: foundLexTag},
	lexMacro("lexstart", &coverScan, startLen, asNumber),
	lexMacro("lexstarttag", &coverScan, startTag, asTag),
	lexMacro("lexend", &coverScan, endLen, asNumber),
	lexMacro("lexendtag", &coverScan, endTag, asTag),
	lexMacro("lexinside", &coverScan, insideLen, asNumber),
	lexMacro("lexinsidetag", &coverScan, insideTag, asTag),
	lexMacro("lexsplit", &splitScan, splitPlace, asPlace),
	lexMacro("lexsplittag", &splitScan, splitTag, asTag),
	lexMacro("lexsplitrarity", &splitScan, splitRarity, asNumber),
	lexMacro("lexpair", &splitScan, pairRarity, asNumber),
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
	unknown  value
	outside  []value // the tokens before the sentence, and then those after it
	integers []value // 0 to maxLen
	classes  []value
	places   []value
	lexTags  []value
	tagSets  [][]value // for each tags macro, by the number that its first layer gives
}

const maxLen = 32

func newConstants(ts *Templates, r Resources, tags WordTags) constants {
	words, reach := (*trie.Trie)(r.Lexicon), ts.reach
	c := constants{unknown: valueOf("?"), classes: valuesOf(classNames[:]), places: placeValues()}
	for i := range reach {
		c.outside = append(c.outside, valueOf("_B-"+strconv.Itoa(reach-i)))
	}
	for i := range reach {
		c.outside = append(c.outside, valueOf("_B+"+strconv.Itoa(i+1)))
	}
	for n := range maxLen + 1 {
		c.integers = append(c.integers, valueOf(strconv.Itoa(n)))
	}
	if words != nil {
		c.lexTags = make([]value, trie.MaxTags+1) // a forged file may hold any tag
		copy(c.lexTags, valuesOf(words.Tags()))
	}
	for macro := range ts.TagMacros() {
		c.tagSets = append(c.tagSets, append([]value{c.unknown}, valuesOf(tags.firstLayer(macro).Values)...))
	}
	return c
}

func applyLower(e *Expander, _ *field, in value) value { return e.mapped(in, unicode.ToLower) }

func applyFold(e *Expander, _ *field, in value) value { return e.mapped(in, e.foldRune) }

func (e *Expander) foldRune(r rune) rune {
	r = e.words.Fold(r)
	if '0' <= r && r <= '9' {
		return '0'
	}
	return r
}

// mapped applies change to each character, and drops those for which it gives -1.
func (e *Expander) mapped(v value, change func(rune) rune) value {
	for i, r := range v.text {
		if change(r) == r {
			continue
		}
		start := len(e.text)
		e.text = append(e.text, v.text[:i]...)
		for _, r := range v.text[i:] {
			if changed := change(r); changed >= 0 {
				e.text = utf8.AppendRune(e.text, changed)
			}
		}
		return e.built(start)
	}
	return v
}

func applyTrigram(_ *Expander, f *field, in value) value {
	text := in.text[:startOfLast(in.text, f.length)]
	return valueOf(text[startOfLast(text, 3):])
}

// startOfLast returns where the last characters of a text begin.
func startOfLast(text string, characters int) int {
	start := len(text)
	for n := 0; n < characters && start > 0; n++ {
		start--
		for start > 0 && !utf8.RuneStart(text[start]) {
			start--
		}
	}
	return start
}

func applyLen(e *Expander, _ *field, in value) value {
	return e.integers[min(utf8.RuneCountInString(in.text), maxLen)]
}

func applyMatch(e *Expander, f *field, in value) value {
	if f.expression.MatchString(in.text) {
		return e.integers[1]
	}
	return e.integers[0]
}

func probeCluster(e *Expander, _ *field, in value) keys.Probe {
	return keys.Probe{Index: &e.resources.classes().Index, Key: in.Key}
}

func foundCluster(e *Expander, _ *field, in value, number uint32) value {
	classes := e.resources.classes()
	if number == 0 {
		number = e.findOtherForm(&classes.Index, in)
	}
	if number == 0 {
		return e.unknown
	}
	return valueOf(classes.Values[number-1])
}

// findOtherForm tries the folded form of a word, and then its other spellings.
func (e *Expander) findOtherForm(index *keys.Index, word value) uint32 {
	folded := func(word value) uint32 {
		if other := e.mapped(word, e.words.Fold); other.Key != word.Key {
			return index.Get(other.Key)
		}
		return 0
	}
	if number := folded(word); number > 0 {
		return number
	}
	for other := range wordlist.OtherSpellings(word.text) {
		if number := cmp.Or(index.Get(keys.KeyOf(other)), folded(valueOf(other))); number > 0 {
			return number
		}
	}
	return 0
}
