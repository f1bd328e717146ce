package scan

import (
	"unicode/utf8"

	"github.com/seqtag/seqtag/tagger/internal/ascii"
)

// An atom is a stretch of text that neither a segmenter nor a dictionary may
// cut: a Latin word, a number, a URL, an e-mail address, or else one grapheme.
//
// atomEnd returns the end of the atom that starts at text[i], which is not
// white space, and whether the atom must also be a token by itself.
func atomEnd(text string, i int) (end int, alone bool) {
	if end := addressEnd(text, i); end > i {
		return end, true
	}
	if end := latinEnd(text, i); end > i {
		return end, false
	}
	end = graphemeEnd(text, i)
	return end, isEmoji(text[i:end]) || isInvisible(text[i:end])
}

// latinEnd returns the end of the Latin word, number or mix of the two that
// starts at i, or i if there is none.
func latinEnd(text string, i int) int {
	end := alnumEnd(text, groupedDigitsEnd(text, i))
	for end > i {
		start := end + linkLen(text, end)
		next := alnumEnd(text, start)
		if next == start {
			break
		}
		end = next
	}
	return end
}

// alnumEnd returns the end of the run of digits and alphabetic letters that
// starts at i, with their marks and any raised or lowered figures.
func alnumEnd(text string, i int) int {
	for i < len(text) {
		if ascii.IsAlnum(text[i]) && byteAt(text, i+1) < utf8.RuneSelf {
			i++
			continue
		}
		r, size := runeAt(text, i)
		if !isDigit(r) && !isAlphabetic(r) && !isSmallFigure(r) {
			break
		}
		end := graphemeEnd(text, i)
		if end > i+size && isEmoji(text[i:end]) {
			break
		}
		i = end
	}
	return i
}

// linkLen returns the size of the character at i if it links what is on either
// side: a decimal point, a soft hyphen, or the apostrophe of O'Neill and don't.
// That of a clitic does not, so a dictionary finds "New York" in "New York's".
func linkLen(text string, i int) int {
	r, size := runeAt(text, i)
	before := runeBefore(text, i)
	after, _ := runeAt(text, i+size)
	switch r {
	case '.', '．':
		if isDigit(before) && isDigit(after) {
			return size
		}
	case '\'', '’', '´':
		if isAlphabetic(before) && isAlphabetic(after) && cliticEnd(text, i) == i {
			return size
		}
	case '\u00AD':
		return size
	}
	return 0
}

// cliticEnd returns the end of the 's, 'm, 'd, 'll, 're or 've at i, or i.
func cliticEnd(text string, i int) int {
	start := i + apostropheLen(text, i)
	if start == i {
		return i
	}
	end := alnumEnd(text, start)
	var l lowered
	switch string(l.of(text[start:end])) {
	case "s", "m", "d", "ll", "re", "ve":
		return end
	}
	return i
}
