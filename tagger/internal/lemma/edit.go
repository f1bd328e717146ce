package lemma

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A casing is what an edit does first to a form. Model files hold these values.
type casing byte

const (
	asWritten casing = 'w'
	lowered   casing = 'l'
	titled    casing = 't'
	raised    casing = 'u'
)

// An alphabet changes case. In a Turkic one, the small letter of I is ı, and the capital of i is İ.
type alphabet struct{ isTurkic bool }

func (a alphabet) recase(c casing, form string) string {
	lower, upper := strings.ToLower, strings.ToUpper
	if a.isTurkic {
		lower, upper = turkicLower, turkicUpper
	}
	switch c {
	case lowered:
		return lower(form)
	case titled:
		first := start(form, 1)
		return upper(first) + lower(form[len(first):])
	case raised:
		return upper(form)
	}
	return form
}

func turkicLower(s string) string {
	if !strings.Contains(s, "I") {
		return strings.ToLower(s)
	}
	return strings.ToLowerSpecial(unicode.TurkishCase, s)
}

func turkicUpper(s string) string { return strings.ToUpperSpecial(unicode.TurkishCase, s) }

// alphabetOf returns the one under which the forms keep more of their lemmas.
func alphabetOf(readings []reading) alphabet {
	lead := 0
	for _, r := range readings {
		lead += commonPrefix(turkicLower(r.Form), r.Lemma) - commonPrefix(strings.ToLower(r.Form), r.Lemma)
	}
	return alphabet{lead > 0}
}

// A swap replaces one end of a word.
type swap struct{ cut, add string }

// An edit turns a form into its lemma.
type edit struct {
	casing     casing
	head, tail swap
}

// editOf returns the edit that keeps most of a form.
func (a alphabet) editOf(form, lemma string) (best edit) {
	const shortestStem = 3 // less may be shared by chance
	casings := []casing{asWritten, lowered, titled, raised}
	if lemma == strings.ToLower(lemma) && form != strings.ToLower(form) {
		casings = []casing{lowered}
	}
	most := -1
	for _, c := range casings {
		cased := a.recase(c, form)
		for i := range cased {
			for j := range lemma {
				if len(cased)-i <= most || len(lemma)-j <= most {
					break
				}
				n := commonPrefix(cased[i:], lemma[j:])
				if n > most && (i+j == 0 || utf8.RuneCountInString(cased[i:i+n]) >= shortestStem) {
					best, most = edit{c, swap{cased[:i], lemma[:j]}, swap{cased[i+n:], lemma[j+n:]}}, n
				}
			}
		}
	}
	return best
}

// tailOf returns the swap that alone makes a lemma of a form.
func tailOf(form, lemma string) swap {
	n := commonPrefix(form, lemma)
	return swap{form[n:], lemma[n:]}
}

// commonPrefix returns the bytes of the whole characters that two strings begin with.
func commonPrefix(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	for n > 0 && n < len(a) && !utf8.RuneStart(a[n]) {
		n--
	}
	return n
}

// start returns the first n characters of s.
func start(s string, n int) string {
	for i := range s {
		if n == 0 {
			return s[:i]
		}
		n--
	}
	return s
}
