package scan

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// AppendEnglish appends the tokens that tokenize.English describes.
func AppendEnglish(dst []Span, text string) []Span {
	for i := 0; i < len(text); {
		end := lettersEnd(text, i)
		if end > i && byteAt(text, end) == ' ' && !mayBeBareContraction(text[i:end]) { // three tokens in four
			dst = append(dst, Span{Start: i, End: end})
			i = end + 1
			continue
		}
		if end = plainTokenEnd(text, i, end); end > i {
			dst = append(dst, Span{Start: i, End: end})
		} else {
			dst, end = appendEnglishToken(dst, text, i)
		}
		if i = end; byteAt(text, i) == ' ' {
			i++
		}
	}
	return dst
}

// plainTokenEnd returns the end of the letters, the digits or the mark at i, if no rule
// can split them or tie them to what follows, or else i. Letters go on to end.
func plainTokenEnd(text string, i, end int) int {
	switch c, next := text[i], byteAt(text, i+1); {
	case end > i && !mayBeBareContraction(text[i:end]):
	case isASCIIDigit(c):
		end = skip(text, i, isASCIIDigit)
	case end > i || c <= ' ' || c|next >= utf8.RuneSelf:
		return i
	case next == ' ', next == '"' && c != '\'', i+1 == len(text), c == '"', c == ')', (c == '(' || c == '-') && isASCIILetter(next):
		return i + 1
	case strings.HasPrefix(text[i:], "'s "):
		return i + len("'s")
	default:
		return i
	}
	next := byteAt(text, end+1)
	endsChunk := next == ' ' || next == '"' || end+1 == len(text)
	switch c := byteAt(text, end); {
	case end == len(text), c == ' ', c == ')', c == '"', c == ';', c == '?', c == '!', (c == ',' || c == ':') && endsChunk,
		c == '.' && endsChunk && !keepsPeriod(text[i:end], text[end+1:]):
		return end
	case isASCIIDigit(text[i]):
	case strings.HasPrefix(text[end:], "'s "), c == '-' && byteAt(text, lettersEnd(text, end+1)) == ' ' && !isPrefix(text[i:end]):
		return end
	}
	return i
}

// appendEnglishToken is the general path: it appends what starts at i, or skips
// the white space there, and returns where to go on.
func appendEnglishToken(dst []Span, text string, i int) ([]Span, int) {
	if end := skipSpace(text, i); end > i {
		return dst, end
	}
	end, isWord := englishTokenEnd(text, i)
	if isWord {
		return appendWord(dst, text, i, end), end
	}
	return append(dst, Span{Start: i, End: end}), end
}

// englishTokenEnd returns the end of the token at i, and whether it is a word,
// which may yet be a contraction of several.
func englishTokenEnd(text string, i int) (end int, isWord bool) {
	if end := addressEnd(text, i); end > i {
		return end, false
	}
	if end := fileNameEnd(text, i); end > i {
		return end, false
	}
	if end := numericEnd(text, i); end > i {
		return withMarks(text, end), false
	}
	if end := wordEnd(text, i); end > i {
		return withMarks(text, end), true
	}
	if end := foreignEnd(text, i); end > i {
		return end, false
	}
	return withMarks(text, punctuationEnd(text, i)), false
}

// wordEnd returns the end of the word at i, or i if there is none.
func wordEnd(text string, i int) int {
	end := dottedLettersEnd(text, i)
	if end == i {
		end = latinEnd(text, i)
		if end == i {
			return i
		}
		for part := i; ; {
			start := end + wordLinkLen(text, part, end)
			next := latinEnd(text, start)
			if start == end || next == start {
				break
			}
			part, end = start, next
		}
	}
	word := text[i:end]
	switch byteAt(text, end) {
	case '.':
		if keepsPeriod(word, text[end+1:]) {
			return end + 1
		}
	case '/':
		if word == "w" && atSpace(text, end+1) {
			return end + 1
		}
	case '$':
		if len(word) <= 2 && isASCIIUpper(word[0]) && isASCIIUpper(word[len(word)-1]) {
			return end + 1 // US$, HK$
		}
	case '+', '#':
		return end + languageSuffixLen(word, text[end:])
	}
	return end
}

// wordLinkLen returns the size of the punctuation at end if it ties the letters
// text[start:end] to those after it, or else 0.
func wordLinkLen(text string, start, end int) int {
	part := text[start:end]
	switch byteAt(text, end) {
	case '_':
		return 1
	case '-':
		if isPrefix(part) {
			return 1
		}
	case '&': // AT&T, p&l
		if n := alnumEnd(text, end+1) - (end + 1); len(part) <= 3 && n <= 2 {
			return 1
		}
	case '/': // b/c, w/out
		if after := text[end+1 : alnumEnd(text, end+1)]; len(part) == 1 && len(after) == 1 || part == "w" && after == "out" {
			return 1
		}
	case '*': // a masked letter
		if len(part) <= 2 && isASCIILower(byteAt(text, end+1)) {
			return 1
		}
	}
	return 0
}

// isPrefix knows the prefixes that are no words by themselves, and so keep
// their hyphen.
func isPrefix(part string) bool {
	var l lowered
	switch string(l.of(part)) {
	case "e", "x", "anti", "arch", "bi", "bio", "co", "counter", "cross", "cyber", "de", "eco", "ex", "extra",
		"hyper", "inter", "intra", "macro", "mega", "micro", "mid", "mini", "mis", "multi", "neo", "non",
		"over", "pan", "para", "post", "pre", "pro", "pseudo", "psycho", "quasi", "re", "semi", "socio",
		"sub", "super", "trans", "tri", "ultra", "un", "uni", "vice":
		return true
	}
	return false
}

// languageSuffixLen finds the symbols of C++, C# and F# at the start of rest.
func languageSuffixLen(word, rest string) int {
	switch {
	case strings.EqualFold(word, "c") && strings.HasPrefix(rest, "++"):
		return 2
	case (word == "C" || word == "F") && rest[0] == '#':
		return 1
	}
	return 0
}

// keepsPeriod reports whether the period between word and rest is part of the
// word. At the end of a line it is the full stop, even after an abbreviation.
func keepsPeriod(word, rest string) bool {
	if abbreviationKind(word, rest) == notAbbreviation || strings.HasPrefix(rest, "..") {
		return false
	}
	for _, r := range rest {
		if isLineBreak(r) {
			break
		}
		if !unicode.IsSpace(r) && !isCloser(r) {
			return true
		}
	}
	return false
}

// foreignEnd returns the end of a run of letters from scripts that use no
// spaces. English text quotes such a run as one word or name.
func foreignEnd(text string, i int) int {
	for byteAt(text, i) >= utf8.RuneSelf {
		if r, _ := runeAt(text, i); !unicode.IsLetter(r) && !IsHan(r) || isAlphabetic(r) {
			break
		}
		i = graphemeEnd(text, i)
	}
	return i
}
