package scan

import (
	"strings"

	"github.com/seqtag/seqtag/tagger/internal/ascii"
)

// An abbreviation says what the period after a word means.
type abbreviation uint8

const (
	notAbbreviation     abbreviation = iota
	leadingAbbreviation              // Mr., e.g.: more of the sentence must follow
	freeAbbreviation                 // etc., U.S.: the sentence may end here too
)

// abbreviationKind classifies a word that is followed by a period, then by rest.
func abbreviationKind(word, rest string) abbreviation {
	if word == "" {
		return notAbbreviation
	}
	next := byteAt(rest, skipSpace(rest, 0))
	capital := isASCIIUpper(word[0])
	var l lowered
	switch string(l.of(word)) {
	case "mr", "mrs", "ms", "messrs", "dr", "drs", "prof", "capt", "lt", "sgt", "cpl", "maj", "adm", "cmdr",
		"gov", "sen", "mt", "vs", "cf", "viz", "e.g", "i.e", "eg", "p.s", "ps", "attn", "approx", "esp":
		return leadingAbbreviation
	case "etc", "inc", "corp", "ltd", "co", "pvt", "bros", "jr", "sr", "esq", "ph.d", "dept", "univ", "assn",
		"st", "ft", "ave", "blvd", "rd", "hwy", "apt", "ext", "tel", "misc", "incl", "govt", "et", "al",
		"jan", "feb", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec",
		"tue", "tues", "thu", "thur", "thurs", "fri", "lb", "oz", "yrs", "sq":
		return freeAbbreviation
	// The rest are ordinary words too, so they need a capital or a number.
	case "gen", "col", "rev", "rep", "reps", "hon", "pres", "mar", "mon", "wed", "sat",
		"calif", "fla", "va", "conn", "feat", "prod", "dir", "amb", "atty", "fr", "pt", "rt", "wm",
		"assoc", "asst", "supt", "brig", "insp", "mme", "mlle", "ste":
		return freeIf(capital)
	case "no", "nos", "vol", "fig", "figs", "sec", "sect", "ch", "chap", "para", "art", "pp", "p", "c", "ca", "eq", "sun":
		if isASCIIDigit(next) {
			return leadingAbbreviation
		}
	case "v":
		return freeAbbreviation
	}
	if goesOnAfter(word, rest) {
		return leadingAbbreviation
	}
	if len(word) == 1 {
		return freeIf(capital && word != "I")
	}
	return freeIf(dottedLettersEnd(word, 0) == len(word) || len(word) > 2 && isCapitalised(word) && lacksVowels(word))
}

// goesOnAfter reports whether a word is spelt as an abbreviation may be, and what
// follows its period is unlike the start of a sentence, as in "Joseph I. took" and "Thm. 4 for".
func goesOnAfter(word, rest string) bool {
	const longest = 5
	rest, spaced := strings.CutPrefix(rest, " ")
	if !spaced || len(word) > longest || !isASCIILetter(word[0]) || word != "I" && isFunctionWord(word) {
		return false
	}
	capital := isASCIIUpper(word[0])
	isNoWord := lacksVowels(word) && isASCIILower(word[len(word)-1])
	number := strings.TrimPrefix(rest, "(")
	digits := skip(number, 0, func(c byte) bool { return isASCIIDigit(c) || c == 'I' || c == 'V' || c == 'X' })
	if isASCIIDigit(byteAt(number, 0)) || digits > 1 && !isASCIILetter(byteAt(number, digits)) {
		// A number that begins a sentence counts what follows it: "I met Bob. 4 people came."
		next := nextWord(number, digits)
		return isNoWord || capital && len(word) < longest && (next == "" || isASCIILower(byteAt(next, 0)) && isFunctionWord(next))
	}
	switch next := rest[:skip(rest, 0, ascii.IsAlnum)]; next {
	case "of", "and", "or", "to", "for", "in", "per", "from", "with", "at", "by", "on", "later", "ago", "was", "were":
		const longestUnit = len("min")
		return capital || isNoWord || len(word) <= longestUnit
	default: // people who type no capitals begin with these too, and iPhone has its own
		return (capital || isNoWord) && next != "" && skip(next, 0, isASCIILower) == len(next) && !isSubject(next) && !isDeterminer(next)
	}
}

// lacksVowels knows Mfg and fmt, which are no English words, from Hmm and Shh.
func lacksVowels(word string) bool {
	return !strings.ContainsAny(word, "aeiouyAEIOUY") && byteAt(word, len(word)-1) != byteAt(word, len(word)-2)
}

func freeIf(abbreviated bool) abbreviation {
	if abbreviated {
		return freeAbbreviation
	}
	return notAbbreviation
}

// dottedLettersEnd returns the end of U.S, a.k.a or Ph.D at i, without any final
// period, or i if there is none.
func dottedLettersEnd(text string, i int) int {
	at := i + 1
	if strings.HasPrefix(text[i:], "Ph.") {
		at++
	}
	end := i
	for byteAt(text, at) == '.' && isASCIILetter(text[i]) && isASCIILetter(byteAt(text, at+1)) && alnumEnd(text, at+1) == at+2 {
		at += 2
		end = at
	}
	return end
}
