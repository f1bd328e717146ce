package scan

import (
	"strings"
	"unicode/utf8"

	"github.com/seqtag/seqtag/tagger/internal/ascii"
)

// The standards' limits also bound the look-ahead from each word, which keeps
// the search for addresses linear.
const (
	maxMailboxLen = 64
	maxHostLen    = 253
)

// AddressEnd returns the end of the URL or e-mail address that starts at text[i], or i if there is none.
func AddressEnd(text string, i int) int {
	if i < 0 || i >= len(text) {
		return i
	}
	return addressEnd(text, i)
}

// addressEnd returns the end of the URL or e-mail address that starts at i, or
// i if there is none.
func addressEnd(text string, i int) int {
	if !ascii.IsAlnum(text[i]) {
		return i
	}
	first := skip(text, i, ascii.IsAlnum)
	if !isOneOf(byteAt(text, first), ":@.-_+%'") {
		return i
	}
	if strings.HasPrefix(text[first:], "://") {
		if end := pathEnd(text, first+len("://")); end > first+len("://") {
			return end
		}
		return i
	}
	mailbox := i
	if text[first] == ':' && strings.EqualFold(text[i:first], "mailto") {
		mailbox = first + 1
	} else if isOneOf(byteAt(text, i-1), ".-_") && ascii.IsAlnum(byteAt(text, i-2)) {
		return i // the word before has already looked this way
	}
	if end := emailEnd(text, mailbox); end > mailbox {
		return end
	}
	return bareURLEnd(text, i)
}

func emailEnd(text string, i int) int {
	at := skip(text[:min(len(text), i+maxMailboxLen)], i, func(c byte) bool {
		return ascii.IsAlnum(c) || isOneOf(c, ".-_+%'")
	})
	if at == i || byteAt(text, at) != '@' {
		return i
	}
	// A host that ends in digits is more likely a price, as in 100@2.5.
	end, lastLabel := hostEnd(text, at+1)
	if end == at+1 || !isASCIILetter(text[lastLabel]) {
		return i
	}
	return withMarks(text, end)
}

// bareURLEnd finds a URL with no scheme, by its www or its top-level domain.
func bareURLEnd(text string, i int) int {
	end, lastLabel := hostEnd(text, i)
	if lastLabel == i {
		return i
	}
	www := lastLabel > i+len("www.") && strings.EqualFold(text[i:i+len("www.")], "www.")
	domain := text[lastLabel:end]
	if !www && domain != "Com" && !(isTopLevelDomain(domain) && isSuffixOf(text[i:lastLabel-1], domain)) {
		return i
	}
	if byteAt(text, end) == ':' && isASCIIDigit(byteAt(text, end+1)) {
		end = skip(text, end+1, isASCIIDigit)
	}
	if byteAt(text, end) == '/' || isOneOf(byteAt(text, end), "?#") && isASCIILower(byteAt(text, end+1)) {
		return pathEnd(text, end)
	}
	return withMarks(text, end)
}

// hostEnd returns the end of the host name at i and the start of its last label.
func hostEnd(text string, i int) (end, lastLabel int) {
	text = text[:min(len(text), i+maxHostLen)]
	end, lastLabel = skip(text, i, ascii.IsAlnum), i
	for end > i && isOneOf(byteAt(text, end), ".-") && ascii.IsAlnum(byteAt(text, end+1)) {
		next := skip(text, end+1, ascii.IsAlnum)
		if text[end] == '.' {
			if (isCapitalised(text[end+1:next]) || text[end+1:next] == "I") && lastLabel > i && isTopLevelDomain(text[lastLabel:end]) {
				break // example.com.Then
			}
			lastLabel = end + 1
		}
		end = next
	}
	return end, lastLabel
}

// isTopLevelDomain knows the common domains that are not English words too:
// "done.it works" lacks a space, and is no address.
func isTopLevelDomain(label string) bool {
	var l lowered
	switch string(l.of(label)) {
	case "com", "org", "net", "edu", "gov", "mil", "info", "biz", "io", "ai", "dev", "app", "xyz", "tv", "cc",
		"co", "cn", "tw", "hk", "sg", "jp", "kr", "uk", "eu", "de", "fr", "nl", "ru", "ca", "au", "nz", "br", "ly":
		return true
	}
	return false
}

// pathEnd returns the end of the rest of a URL. Punctuation at its end belongs
// to the sentence, as does a bracket that the URL did not open. Chinese puts no
// space after a URL, so a Han character ends it.
func pathEnd(text string, i int) int {
	end, depth := i, 0
	for i < len(text) {
		c := text[i]
		switch {
		case c >= utf8.RuneSelf:
			if r, _ := runeAt(text, i); !isAlphabetic(r) {
				return end
			}
		case c <= ' ' || c == 0x7F || isOneOf(c, "<>\"`"):
			return end
		case isOneOf(c, "([{"):
			depth++
		case isOneOf(c, ")]}"):
			if depth == 0 {
				return end
			}
			depth--
		}
		i = graphemeEnd(text, i)
		if !isOneOf(c, ".,;:!?'*([{") {
			end = i
		}
	}
	return end
}
