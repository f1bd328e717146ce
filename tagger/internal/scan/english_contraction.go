package scan

import (
	"strings"

	"github.com/seqtag/seqtag/tagger/internal/ascii"
)

// appendWord appends the word text[start:end], as two tokens if it is a
// contraction. Clitics such as 's never get here: they begin a token anyway.
func appendWord(dst []Span, text string, start, end int) []Span {
	if n := contractionStemLen(text, start, end); n > 0 {
		dst = append(dst, Span{Start: start, End: start + n})
		start += n
	}
	return append(dst, Span{Start: start, End: end})
}

// contractionStemLen returns the length of the first of the two words that
// text[start:end] contracts, or 0 if it is one word.
func contractionStemLen(text string, start, end int) int {
	word := text[start:end]
	if word[len(word)-1]|0x20 == 't' {
		for _, apostrophe := range [...]string{"'", "’", "´"} {
			stem, ok := strings.CutSuffix(word[:len(word)-1], apostrophe)
			if n := len(stem) - 1; ok && n > 0 && stem[n]|0x20 == 'n' && isASCIILetter(stem[n-1]) {
				return n
			}
		}
	}
	if !mayBeBareContraction(word) {
		return 0
	}
	var l lowered
	n := bareContractions[string(l.of(word))]
	if n > 0 && mayBeOneWord(word, previousWord(text, start), nextWord(text, end)) {
		return 0
	}
	return n
}

// bareContractions gives the length of the stem of each contraction that is written without an apostrophe.
var bareContractions = func() map[string]int {
	stems := map[string]int{}
	for spelling := range strings.FieldsSeq(`
		ai|nt are|nt ca|nt could|nt did|nt does|nt do|nt had|nt has|nt have|nt is|nt should|nt was|nt were|nt wo|nt would|nt
		i|ve you|ve we|ve they|ve could|ve should|ve would|ve you|re they|re you|ll they|ll it|ll you|d they|d i|m
		it|s that|s what|s there|s here|s he|s she|s who|s gon|na wan|na got|ta out|ta lem|me gim|me can|not a|lot`) {
		stem, clitic, _ := strings.Cut(spelling, "|")
		stems[stem+clitic] = len(stem)
	}
	return stems
}()

// bareEndings has, for each length and middle letter, and each first letter, of those, a bit for each last letter.
var bareEndings = func() (endings [32][32]uint32) {
	for word := range bareContractions {
		endings[(len(word)+int(word[len(word)/2]))%32][word[0]%32] |= 1 << (word[len(word)-1] % 32)
	}
	return endings
}()

// mayBeBareContraction rules out nearly every word without reading it.
func mayBeBareContraction(word string) bool {
	return bareEndings[(len(word)+int(word[len(word)/2]))%32][word[0]%32]>>(word[len(word)-1]%32)&1 != 0
}

// mayBeOneWord reports whether what looks like a contraction without its
// apostrophe could be correct English between these words.
func mayBeOneWord(word, previous, next string) bool {
	var l lowered
	switch string(l.of(word)) {
	case "its":
		return !isDeterminer(next)
	case "cant", "wont":
		return next == "to" || !isSubject(previous) && !isBareVerb(next)
	case "gimme":
		return previous == "a" || next == ""
	case "cannot", "gonna", "wanna", "gotta":
		return false
	}
	isAcronym := len(word) <= 3 && skip(word, 0, isASCIIUpper) == len(word)
	isSurname := isCapitalised(word) && isCapitalised(strings.TrimSuffix(previous, ".")) &&
		(!strings.HasSuffix(previous, ".") || abbreviationKind(previous[:len(previous)-1], "") == leadingAbbreviation)
	return isAcronym || isSurname && !isFunctionWord(previous)
}

// previousWord returns the letters, and any period, before the space that precedes start.
func previousWord(text string, start int) string {
	if byteAt(text, start-1) != ' ' {
		return ""
	}
	first := start - 1
	if byteAt(text, first-1) == '.' {
		first--
	}
	for isASCIILetter(byteAt(text, first-1)) {
		first--
	}
	return text[first : start-1]
}

// nextWord returns the word after the white space at end. A compound such as
// all-time is one word, and so is a borrowed phrase such as "a priori".
func nextWord(text string, end int) string {
	inWord := func(c byte) bool { return ascii.IsAlnum(c) || c == '-' || c == '/' }
	start := skipSpace(text, end)
	end = skip(text, start, inWord)
	if text[start:end] == "a" {
		second := skipSpace(text, end)
		switch last := skip(text, second, isASCIILetter); text[second:last] {
		case "priori", "posteriori", "fortiori", "cappella", "capella", "la", "and", "or":
			return text[start:last]
		}
	}
	return text[start:end]
}

// isDeterminer knows the words that cannot follow a possessive, which is a determiner itself.
func isDeterminer(word string) bool {
	switch word {
	case "a", "an", "the", "my", "your", "his", "her", "our", "their":
		return true
	}
	return false
}

func isSubject(word string) bool {
	var l lowered
	switch string(l.of(word)) {
	case "i", "you", "u", "he", "she", "it", "we", "they", "who":
		return true
	}
	return false
}

// isBareVerb knows common verbs that are seldom anything else.
func isBareVerb(word string) bool {
	switch word {
	case "be", "have", "do", "get", "go", "let", "make", "take", "find", "see", "say", "tell", "believe", "wait", "come", "eat":
		return true
	}
	return false
}
