package scan

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/tagger/internal/ascii"
)

const (
	// maxSentenceLen bounds the lattice that unpunctuated text can ask for.
	maxSentenceLen = 4096
	// quoteLookBack is how many bytes are searched for a quote that is still open.
	quoteLookBack = 1024
	// maxAsideLen is how many bytes are searched, each way, for brackets around a stop.
	maxAsideLen = 120
)

const (
	stops   = ".!?…。！？｡"
	closers = `"')]}”’»）］｝」』】》〉〕〗＂`
)

// SentenceLen is tokenize.SentenceLen for offsets alone. Its answer is final if it is less than
// the number of tokens, since it looks at no token after the next sentence's first.
func SentenceLen(text string, tokens []Span) int {
	stop, limit := -1, min(len(tokens), maxSentenceLen)
	for n := 1; n < limit; n++ {
		if (stop >= 0 || mayEndBetween(text, tokens[n-1].End, tokens[n].Start)) && endsBetween(text, tokens[0].Start, &stop, tokens[n-1], tokens[n]) {
			return n
		}
	}
	return limit
}

// mayEndBetween rules out, with no branch on the text, most places between tokens that
// neither follow a stop nor hold a line break.
func mayEndBetween(text string, end, next int) bool {
	return end < 2 || end >= len(text) ||
		stopEndings[text[end-1]]&stopEndings[256+int(text[end-2])]|uint(next-end)>>1|uint(text[end]-' ')>>7&uint(next-end) != 0
}

// stopEndings has a bit for each stop and closer: at its last byte, and 256 past any byte that can precede that.
var stopEndings = func() (table [512]uint) {
	for i, r := range []rune(stops + closers) {
		encoded, bit := string(r), uint(1)<<(i%32)
		table[encoded[len(encoded)-1]] |= bit
		for before := range 256 {
			if len(encoded) == 1 || byte(before) == encoded[len(encoded)-2] {
				table[256+before] |= bit
			}
		}
	}
	return table
}()

// endsBetween reports whether the sentence that begins at start ends between two tokens.
// It keeps in stop the end of the latest stop, while only closers have followed that.
func endsBetween(text string, start int, stop *int, last, next Span) bool {
	if gap := text[last.End:max(last.End, next.Start)]; gap != " " && strings.ContainsFunc(gap, isLineBreak) {
		return true
	}
	rest := strings.TrimRightFunc(last.In(text), isCloser)
	if isStop(runeBefore(rest, len(rest))) {
		*stop = last.Start + len(rest)
	} else if *stop >= 0 && rest != "" && !isSmiley(last.In(text)) {
		*stop = -1
	}
	if *stop < 0 || trails(text, last, next) {
		return false
	}
	ends := endsSentence(text, start, *stop, last.End, next.Start)
	*stop = -1
	return ends
}

func isStop(r rune) bool { return r == '.' || strings.ContainsRune(stops, r) }

func isCloser(r rune) bool { return r != '.' && strings.ContainsRune(closers, r) }

func isSmiley(token string) bool {
	return token != "" && (emoticonEnd(token, 0) == len(token) || isEmoji(token))
}

// trails reports whether next, coming after a stop, is still part of the ending.
func trails(text string, last, next Span) bool {
	if ascii.IsAlnum(byteAt(text, next.Start)) && byteAt(text, next.Start+1) < utf8.RuneSelf || isCommonHanAt(text, next.Start) {
		return false
	}
	token := next.In(text)
	r, size := runeAt(token, 0)
	touches := last.End == next.Start
	if r != '"' && r != '\'' && r != '＂' {
		return isCloser(r) || isStop(r) && (touches || size == len(token)) || isSmiley(token)
	}
	// A straight quote shows its direction by the spaces around it. Chinese has
	// none, so there it closes if an odd number came before it on the line.
	if atSpace(text, next.End) || !touches || text[last.End-1] < utf8.RuneSelf {
		return touches || atSpace(text, next.End) && size == len(token)
	}
	before := text[max(0, next.Start-quoteLookBack):next.Start]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	return strings.Count(before, token[:size])%2 == 1
}

// endsSentence decides on a sentence that begins at start, has a stop ending at
// stop and closers up to end, and would be followed by the text at next.
func endsSentence(text string, start, stop, end, next int) bool {
	mark, size := utf8.DecodeLastRuneInString(text[:stop])
	before := runeBefore(text, stop-size)
	after, _ := runeAt(text, next)
	switch {
	case strings.ContainsRune(",;，、；", after) || strings.HasSuffix(text[stop:end], "》"):
		return false // the stop was part of a quotation or a title
	case mark == '…' || mark == '.' && before == '.':
		return end < next && unicode.IsUpper(after)
	case mark >= utf8.RuneSelf:
		return end == stop || after != '的'
	case end == stop && inAside(text, start, stop):
		return false
	case IsHan(before):
		return mark != '.' || IsHan(after) || end < next || opensSentence(text, next)
	case IsHan(after) && (mark != '.' || !isDigit(before) && !isAlphabetic(before)):
		return true
	case end == next && !IsHan(after) && !opensSentence(text, next):
		return false
	case unicode.IsLower(after) && strings.ContainsFunc(text[stop:end], isCloser):
		return false // "Really?" she asked.
	case mark != '.':
		return true
	}
	return periodEndsSentence(text, start, stop-1, next)
}

// inAside reports whether i lies between brackets that opened within the sentence that begins at start.
func inAside(text string, start, i int) bool {
	ahead := text[i:min(len(text), i+maxAsideLen)]
	behind := text[max(start, i-maxAsideLen):i]
	for _, pair := range [...]string{"()", "[]"} {
		closer := strings.IndexByte(ahead, pair[1])
		if closer < 0 || strings.ContainsAny(ahead[:closer], pair[:1]+"\n") {
			continue
		}
		opener := strings.LastIndexAny(behind, pair)
		if opener > 0 && behind[opener] == pair[0] && !isOneOf(behind[opener-1], ":;-") { // :( is a face
			return true
		}
	}
	return false
}

// opensSentence reports whether the text at i, which touches a stop, looks like
// the first word of a sentence rather than the rest of a name in a program.
func opensSentence(text string, i int) bool {
	end := skip(text, i, ascii.IsAlnum)
	word := text[i:end]
	if word == "I" || word == "A" {
		return byteAt(text, end) == ' ' || apostropheLen(text, end) > 0
	}
	return isCapitalised(word) && !isOneOf(byteAt(text, end), "(_=@`/") && (byteAt(text, end) != '.' || atSpace(text, end+1))
}

// periodEndsSentence tells a full stop from the period of an abbreviation, of a
// list number or of a name in a program.
func periodEndsSentence(text string, start, period, next int) bool {
	wordStart := period
	for wordStart > start && (ascii.IsAlnum(text[wordStart-1]) || text[wordStart-1] == '.') {
		wordStart--
	}
	word := text[wordStart:period]
	following := text[next:skip(text, next, isASCIILetter)]
	beforeFunctionWord := isASCIIUpper(text[next]) && isFunctionWord(following) && byteAt(text, next+len(following)) != '.'
	touches := next == period+1
	switch before := runeBefore(text[start:], wordStart-start); {
	case isListNumber(word) && wordStart == start:
		return false
	case touches && !beforeFunctionWord && (isListNumber(word) || isCode(word) && following != ""):
		return false
	case word == "feat" && isCapitalised(previousWord(text, wordStart)):
		return false // after a title it names a guest, whereas the noun follows an article or an adjective
	case before == '\'' || before == '’' || isAlphabetic(before):
		return true // only the tail of a word, such as IT'S
	}
	switch abbreviationKind(word, text[period+1:]) {
	case notAbbreviation:
		return true
	case leadingAbbreviation:
		return false
	}
	return beforeFunctionWord
}

// isCode reports whether a word is spelt as only names in programs are: fmt, myList or java.util.
func isCode(word string) bool {
	if word == "" || !isASCIILower(word[0]) {
		return false
	}
	return lacksVowels(word) || skip(word, 0, isASCIILower) < len(word)
}
