package scan

import (
	"strings"
	"unicode/utf8"

	"github.com/seqtag/seqtag/tagger/internal/ascii"
)

// punctuationEnd returns the end of the token at i, which starts with neither a
// letter nor a digit.
func punctuationEnd(text string, i int) int {
	end := graphemeEnd(text, i)
	if r, size := runeAt(text, i); end > i+size || r == utf8.RuneError {
		return end
	}
	if end := emoticonEnd(text, i); end > i {
		return end
	}
	if end := elisionEnd(text, i); end > i {
		return end
	}
	switch c := text[i]; c {
	case '.', '!', '?':
		return skip(text, i, func(c byte) bool { return isOneOf(c, ".!?") })
	case '-', '=':
		end = skip(text, i, func(c byte) bool { return c == '-' || c == '=' })
		if byteAt(text, end) == '>' {
			end++
		} else if end > i+1 && signLen(text, end-1) > 0 {
			end-- // x=-2
		}
	case '<', '>':
		if byteAt(text, end) == '=' || c == '<' && byteAt(text, end) == '-' {
			return end + 1
		}
		fallthrough
	case '*', '+', '_', '~', '#', '$', '/', '\\', '^', ',', '`', '@':
		if isOneOf(c, "@#") && afterSpace(text, i) && isASCIILetter(byteAt(text, end)) {
			return skip(text, end, func(c byte) bool { return ascii.IsAlnum(c) || c == '_' }) // a handle or hashtag
		}
		return skip(text, i, func(next byte) bool { return next == c })
	case '\'':
		if byteAt(text, end) == c {
			return end + 1 // a typewriter's double quote
		}
	default:
		switch mark := text[i:end]; mark {
		case "…", "—":
			for strings.HasPrefix(text[end:], mark) {
				end = graphemeEnd(text, end)
			}
		case "‘", "’":
			if strings.HasPrefix(text[end:], "’") {
				return graphemeEnd(text, end) // the same, curled by a word processor
			}
		}
	}
	return end
}

// elisionEnd returns the end of a token that opens with an apostrophe, such as
// 's, 'em or '90s, or i if the apostrophe is a quote.
func elisionEnd(text string, i int) int {
	start := i + apostropheLen(text, i)
	if start == i {
		return i
	}
	end := alnumEnd(text, start)
	if afterSpace(text, i) && apostropheLen(text, end) > 0 {
		return i // the letter 's'
	}
	if cliticEnd(text, i) > i {
		return end
	}
	word := text[start:end]
	digits := skip(word, 0, isASCIIDigit)
	isYear := digits == 2 && (word[2:] == "" || word[2:] == "s")
	if afterSpace(text, i) && (isYear || word == "em" || word == "til" || word == "tis") {
		return end
	}
	return i
}

// emoticonEnd returns the end of the emoticon at i, or i if there is none.
func emoticonEnd(text string, i int) int {
	end := i
	switch text[i] {
	case ':', ';', '=':
		mouth := i + 1
		if isOneOf(byteAt(text, mouth), "-'") {
			mouth++
		}
		if c := byteAt(text, mouth); c == ')' || c == '(' {
			end = skip(text, mouth, func(next byte) bool { return next == c })
		} else if isOneOf(c, "DPpO/|]") && byteAt(text, mouth+1) != '/' {
			end = mouth + 1
		}
	case '^', '-', '<', '(':
		for _, face := range [...]string{"^_^", "-_-", "<3", "(:"} {
			if strings.HasPrefix(text[i:], face) && atSpace(text, i+len(face)) {
				end = i + len(face)
			}
		}
	}
	if ascii.IsAlnum(byteAt(text, end)) {
		return i
	}
	return end
}
