package segmenter

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/tagger/internal/numeral"
)

// A symbol is what the model sees of a piece of text: a folded character, or the class
// of a number, of a Latin word, or of a character that it does not know.
type symbol = uint16

const (
	symbolBits = 14
	maxSymbols = 1 << symbolBits
)

// The classes, which are the first symbols of every alphabet.
const (
	edge     symbol = iota // stands before and after the text
	oneDigit               // and so on, up to manyDigits
	_
	_
	_
	manyDigits
	number
	capitals
	latinWord
	link // a hyphen or an underscore after a Latin word or a number, and before another
	otherHan
	otherLetter
	otherMark
	otherSign
	classes
)

var classNames = [classes]string{"<edge>", "<1 digit>", "<2 digits>", "<3 digits>", "<4 digits>", "<digits>", "<number>",
	"<capitals>", "<word>", "<link>", "<Han>", "<letter>", "<mark>", "<sign>"}

// An alphabet turns pieces of text into symbols.
type alphabet struct {
	words *lexicon.Lexicon // folds characters; may be nil
	names []string         // of each symbol

	// byRune has the symbol of each character that names one, or is quick, with its flags.
	byRune [1 << 16]uint16
	byName func() map[string]symbol // the other graphemes, which few texts have
}

// The flags of byRune.
const (
	quick     = 2 << symbolBits // three bytes that are a piece, unless a combining mark follows
	separator = 1 << symbolBits // a quick character that is a word by itself, unless it is repeated
)

func newAlphabet(names []string, words *lexicon.Lexicon) *alphabet {
	a, named := &alphabet{words: words, names: names}, new([1 << 16]uint16)
	var others []symbol
	for s := classes; int(s) < len(names); s++ {
		if r, size := utf8.DecodeRuneInString(names[s]); size == len(names[s]) && int(r) < len(a.byRune) {
			a.byRune[r], named[r] = s, s
		} else {
			others = append(others, s)
		}
	}
	a.byName = sync.OnceValue(func() map[string]symbol {
		byName := make(map[string]symbol, len(others))
		for _, s := range others {
			byName[names[s]] = s
		}
		return byName
	})
	flag := func(r rune, flags uint16, class symbol) {
		if folded := words.Fold(r); uint(folded) < uint(len(named)) { // the few others are not quick
			a.byRune[r] = flags | cmp.Or(named[folded], class)
		}
	}
	for r := '\u4e00'; r <= '\u9fff'; r++ {
		flag(r, quick, otherHan)
	}
	for r := 'ぁ'; r <= 'ゖ'; r++ {
		flag(r, quick, otherLetter)
		flag(r+'ァ'-'ぁ', quick, otherLetter)
	}
	for _, r := range "，。、：；“”（）《》「」" {
		flag(r, quick|separator, otherMark)
	}
	for _, sign := range numeral.Signs {
		a.byRune[sign] &^= quick
	}
	return a
}

// symbolNamed returns the symbol that a folded character names, or 0.
func (a *alphabet) symbolNamed(r rune) symbol {
	if uint(r) < uint(len(a.byRune)) {
		return a.byRune[r] % maxSymbols
	}
	return a.byName()[string(r)]
}

// symbolOf takes a piece that is not empty.
func (a *alphabet) symbolOf(piece string) symbol {
	if class := classOfRun(piece); class != 0 {
		return class
	}
	r, size := utf8.DecodeRuneInString(piece)
	if size < len(piece) && a.byName()[piece] != 0 {
		return a.byName()[piece]
	}
	if s := a.symbolNamed(a.words.Fold(r)); s != 0 {
		return s
	}
	return classOfRune(r)
}

// classOfRun returns the class of a number or a Latin word, or 0 for a piece that is one grapheme of another kind.
func classOfRun(piece string) symbol {
	var digits, upper, lower, others int
	for _, r := range piece {
		switch {
		case '0' <= r && r <= '9', '０' <= r && r <= '９':
			digits++
		case 'a' <= r && r <= 'z', r >= utf8.RuneSelf && r < 0x2e80 && unicode.IsLower(r), 'ａ' <= r && r <= 'ｚ':
			lower++
		case 'A' <= r && r <= 'Z', r >= utf8.RuneSelf && r < 0x2e80 && unicode.IsUpper(r), 'Ａ' <= r && r <= 'Ｚ':
			upper++
		default:
			others++
		}
	}
	switch {
	case upper+lower+others == 0:
		return oneDigit + symbol(min(digits-1, int(manyDigits-oneDigit)))
	case digits > upper+lower:
		return number
	case digits+upper+lower < 2:
		return 0
	case lower == 0:
		return capitals
	}
	return latinWord
}

func classOfRune(r rune) symbol {
	switch {
	case unicode.Is(unicode.Han, r):
		return otherHan
	case unicode.IsLetter(r):
		return otherLetter
	case unicode.IsPunct(r):
		return otherMark
	}
	return otherSign
}

// kindOf returns the class whose weights a symbol shares, so that a rare one acts like its kind.
func (a *alphabet) kindOf(s symbol) symbol {
	r, _ := utf8.DecodeRuneInString(a.names[s])
	switch {
	case oneDigit <= s && s <= number:
		return number
	case s == capitals || s == latinWord:
		return otherLetter
	case s < classes:
		return s
	case strings.ContainsRune("零〇○一二三四五六七八九十百千万亿两", r):
		return oneDigit
	}
	return classOfRune(r)
}

// A census counts graphemes, to choose an alphabet.
type census struct {
	byRune [1 << 16]int
	byName map[string]int
}

func (c *census) add(piece string) {
	if r, size := utf8.DecodeRuneInString(piece); size == len(piece) && int(r) < len(c.byRune) {
		c.byRune[r]++
	} else if classOfRun(piece) == 0 {
		c.byName[piece]++
	}
}

// extend adds to the names of an alphabet those that it lacks, the most frequent first.
func (c *census) extend(names []string, words *lexicon.Lexicon) []string {
	counts := map[string]int{}
	add := func(name string, count int) {
		if r, size := utf8.DecodeRuneInString(name); size == len(name) {
			name = string(words.Fold(r))
		}
		if classOfRun(name) == 0 && utf8.ValidString(name) {
			counts[strings.Clone(name)] += count
		}
	}
	for r, count := range &c.byRune {
		if count > 0 {
			add(string(rune(r)), count)
		}
	}
	for name, count := range c.byName {
		add(name, count)
	}
	for _, name := range names {
		delete(counts, name)
	}
	added := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	return slices.Concat(names, added[:min(len(added), maxSymbols-len(names))])
}
