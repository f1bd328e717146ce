// Package value finds dates, amounts, phone numbers and other things of a fixed form
// in Chinese and English. forms.go lists the forms; the longest that passes its check holds.
package value

import (
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/plaintext"
	"github.com/seqtag/seqtag/tagger/internal/scan"
)

// The types of value.
const (
	Date    = "DATE"
	Time    = "TIME"
	Money   = "MONEY"
	Percent = "PERCENT"
	Phone   = "PHONE"
	Email   = "EMAIL"
	URL     = "URL"
	ID      = "ID"
	Card    = "CARD"
)

// Types lists them.
var Types = []string{Date, Time, Money, Percent, Phone, Email, URL, ID, Card}

// A Certainty says how sure a form is to be a value.
type Certainty int

const (
	Firm       Certainty = iota
	PartOfName           // unless a longer name holds it, as in 三元桥 or USA Today
	WholeName            // unless a name holds it or is it, as with April
	Suspect              // no value, but it may be a mistyped one, which a mask must hide
)

// A Value is a span of a text.
type Value struct {
	layer.Span
	Type      string
	Certainty Certainty
}

// Find returns the values of a text, in order and apart.
func Find(text string) []Value {
	var origin plaintext.Origin
	narrow := origin.Narrow(text)
	var values []Value
	add := func(v Value) {
		v.Span = origin.InSource(v.Span)
		for v.End < len(text) && !utf8.RuneStart(text[v.End]) {
			v.End++
		}
		values = append(values, v)
	}
	free := 0
	for _, v := range append(usual().find(narrow, 0, len(narrow)), Value{Span: layer.Span{Start: len(narrow)}}) {
		if strings.ContainsAny(narrow[free:v.Start], "0123456789") {
			for _, suspect := range leftOver().find(narrow[:v.Start], free, v.Start) {
				add(suspect)
			}
		}
		if v.Type != "" {
			add(v)
		}
		free = v.End
	}
	return values
}

// A finder looks for some forms.
type finder struct {
	forms   []form
	longest int // match, in bytes, which keeps a run of numerals linear
	*automaton
}

var (
	usual    = sync.OnceValue(func() finder { return newFinder(slices.Concat(numbers, chinese, english), 256) })
	leftOver = sync.OnceValue(func() finder { return newFinder(longNumbers, math.MaxInt) })
)

func newFinder(forms []form, longest int) finder {
	var expressions []string
	for _, f := range forms {
		expressions = append(expressions, f.expression)
	}
	return finder{forms, longest, newAutomaton(expressions, []rune(traditional))}
}

// find returns the values that start in text[from:to].
func (f finder) find(text string, from, to int) (values []Value) {
	matches := make([]match, 0, 32)
	for i := from; i < to; {
		if text[i] == ' ' {
			i++
			continue
		}
		v := addressAt(text, i)
		matches = f.appendMatches(matches[:0], text[:i+min(len(text)-i, f.longest)], i)
		for _, m := range slices.Backward(matches) {
			form := &f.forms[m.expression]
			if m.end > v.End && form.fits(context{text[:i], text[i:m.end], text[m.end:]}) {
				v = Value{layer.Span{Start: i, End: m.end}, form.kind, form.certainty}
				break
			}
		}
		if v.Type != "" {
			values = append(values, v)
		}
		i = max(v.End, nextStart(text, i))
	}
	return values
}

// nextStart passes over a run of letters, a run of digits, or else one character.
func nextStart(text string, i int) int {
	first, size := utf8.DecodeRuneInString(text[i:])
	for i += size; i < len(text); i++ {
		if next := rune(text[i]); !(isLetter(first) && isLetter(next) || isDigit(first) && isDigit(next)) {
			break
		}
	}
	return i
}

func addressAt(text string, i int) Value {
	if first := rune(text[i]); !isLetter(first) && !isDigit(first) {
		return Value{}
	}
	s := layer.Span{Start: i, End: scan.AddressEnd(text, i)}
	switch address := s.In(text); {
	case address == "":
		return Value{}
	case strings.Contains(address, "/"):
		return Value{s, URL, Firm}
	case strings.Contains(address, "@") && !strings.Contains(address[strings.Index(address, "@"):], "."): // Anna Berg@Sales
		return Value{s, Email, WholeName}
	case strings.Contains(address, "@"):
		return Value{s, Email, Firm}
	case 'A' <= address[0] && address[0] <= 'Z' && strings.Count(address, ".") == 1: // Amazon.com
		return Value{s, URL, WholeName}
	}
	return Value{s, URL, Firm}
}
