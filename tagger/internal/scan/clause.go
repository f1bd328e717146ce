package scan

import (
	"encoding/binary"
	"strings"
	"unsafe"

	"github.com/seqtag/seqtag/tagger/internal/ascii"
)

// A Clause is a stretch of a text that is in one language: text[Start:End].
type Clause struct {
	Start, End int
	Chinese    bool // or else English
}

// maxQuotedHan is the length of a Chinese word that an English sentence keeps, since its place there tells most about it.
const maxQuotedHan = 2

// AppendClauses is tokenize.AppendClauses.
func AppendClauses(dst []Clause, text string) []Clause {
	if isCommonHanAt(text, 0) && !mayHoldLatin(text) {
		return append(dst, Clause{0, len(text), true})
	}
	return appendAnyClauses(dst, text)
}

// mayHoldLatin looks, eight bytes at a time, for any ASCII but digits, spaces and the commonest marks.
func mayHoldLatin(text string) bool {
	if len(text) < 8 {
		return true
	}
	bytes := unsafe.Slice(unsafe.StringData(text), len(text))
	others := func(x uint64) uint64 { return (x<<1 | ^x<<2) &^ x }
	found := others(binary.LittleEndian.Uint64(bytes[len(bytes)-8:]))
	for ; len(bytes) >= 8; bytes = bytes[8:] {
		found |= others(binary.LittleEndian.Uint64(bytes))
	}
	return found&0x8080808080808080 != 0
}

func appendAnyClauses(dst []Clause, text string) []Clause {
	c := clauses{list: dst, first: len(dst)}
	start := 0
	for line := range strings.Lines(text) {
		c.addLine(line, start)
		start += len(line)
	}
	if len(c.list) == c.first {
		return append(dst, Clause{0, len(text), false})
	}
	c.list[len(c.list)-1].End = len(text)
	return c.list
}

// clauses collects the places where the language changes.
type clauses struct {
	list  []Clause
	first int
}

func (c *clauses) begin(start int, chinese bool) {
	last := len(c.list) - 1
	switch {
	case last < c.first:
		c.list = append(c.list, Clause{Chinese: chinese})
	case c.list[last].Chinese != chinese:
		c.list[last].End = start
		c.list = append(c.list, Clause{Start: start, Chinese: chinese})
	}
}

// addLine adds the clauses of a line that starts at offset in the text.
func (c *clauses) addLine(line string, offset int) {
	if skipSpace(line, 0) == len(line) {
		return
	}
	if ascii.IsAll(line) {
		c.begin(offset, false)
		return
	}
	chinese := IsChinese(line)
	if chinese && !strings.Contains(line, " ") || !HasHan(line) {
		c.begin(offset, chinese)
		return
	}
	opening := latinStretchEnd(line, 0)
	opensInChinese := opening == 0 && !isQuotedWord(line[:foreignEnd(line, 0)])
	inEnglish := !chinese && !opensInChinese || isEnglishClause(line[:opening], true)
	for i := 0; i < len(line); {
		start, end := nextEnglish(line, i, inEnglish)
		if isStop(runeBefore(line, start)) {
			start = afterClosers(line[:end], start)
		}
		if skipSpace(line, i) < start {
			c.begin(offset+i, !inEnglish || !isQuotedWord(line[i:start]))
		}
		if start < end {
			c.begin(offset+start, false)
		}
		i = end
	}
}

// afterClosers skips the quotes and brackets that close a sentence at i.
func afterClosers(text string, i int) int {
	for {
		r, _ := runeAt(text, i)
		if !isCloser(r) || isASCIILetter(byteAt(text, i+1)) {
			return i
		}
		i = graphemeEnd(text, i)
	}
}

// nextEnglish finds the first stretch of English from i on; both results are len(line) if there is none.
// In an English sentence, all counts that is not a name or a number within Chinese.
func nextEnglish(line string, i int, inEnglish bool) (start, end int) {
	for ; i < len(line); i = max(end, graphemeEnd(line, i)) {
		end = latinStretchEnd(line, i)
		stretch := line[i:end]
		atEdge := i == 0 || end == len(line)
		if skipSpace(stretch, 0) == len(stretch) {
			continue
		}
		if !inEnglish && (isEnglishClause(stretch, atEdge) || isOwnSentence(line, i, end)) {
			return i, end
		}
		if inEnglish && (atEdge || countWords(stretch).grammatical > 0 || isEnglishClause(stretch, false)) {
			if start, end := withoutTouchingNames(line, i, end); skipSpace(line, start) < end {
				return start, end
			}
		}
	}
	return len(line), len(line)
}

// isOwnSentence reports whether line[start:end] is Latin words that stand between stops, however few.
func isOwnSentence(line string, start, end int) bool {
	before := strings.TrimRightFunc(line[:start], isCloser)
	if start > 0 && !isStop(runeBefore(before, len(before))) {
		return false
	}
	stretch := strings.TrimRight(line[start:end], " \t\r\n\"'”’")
	hasStop := isOneOf(byteAt(stretch, len(stretch)-1), ".!?")
	n := countWords(stretch)
	return n.words >= 2 && (hasStop || end == len(line) && n.small > 0)
}

// withoutTouchingNames leaves to Chinese the name or number that touches it, as in "He said 3个人用iPhone to me".
func withoutTouchingNames(line string, start, end int) (int, int) {
	isName := func(word string) bool { return !isFunctionWord(word) && skip(word, 0, isASCIILower) < len(word) }
	if first := latinEnd(line, start); IsHan(runeBefore(line, start)) && isName(line[start:first]) {
		start = first
	}
	last := start + strings.LastIndexByte(line[start:end], ' ') + 1
	if next, _ := runeAt(line, end); IsHan(next) && latinEnd(line, last) == end && isName(line[last:end]) {
		end = last
	}
	return start, end
}

// latinStretchEnd returns where the next Han character or Chinese punctuation mark is.
func latinStretchEnd(line string, i int) int {
	for i < len(line) {
		if r, _ := runeAt(line, i); IsHan(r) || r >= '、' && isSeparator(r) {
			break
		}
		i = graphemeEnd(line, i)
	}
	return i
}

// isQuotedWord reports whether a stretch is too little to be a Chinese clause.
func isQuotedWord(stretch string) bool {
	han := 0
	for _, r := range stretch {
		if IsHan(r) {
			han++
		}
	}
	return han <= maxQuotedHan && (han == 0 || !strings.ContainsFunc(stretch, isChineseClauseMark))
}

// isEnglishClause tells a clause from a name, a title or a command. Between
// stretches of Chinese it takes three words, since "check in" is only borrowed.
func isEnglishClause(stretch string, atEdge bool) bool {
	n := countWords(stretch)
	switch {
	case n.words < 2, n.words == 2 && !(atEdge && (strings.HasPrefix(stretch, " ") || strings.HasSuffix(stretch, " "))):
		return false
	case n.capitalised >= 2 && n.small == n.linking: // The Lord of the Rings
		return false
	case n.grammatical > 0:
		return n.small > 0
	}
	trimmed := strings.TrimRight(stretch, " \t\r\n\"'”’")
	return n.words >= 3 && 2*n.small > n.words && isOneOf(byteAt(trimmed, len(trimmed)-1), ".!?")
}

// wordCounts describes the Latin words of a stretch.
type wordCounts struct {
	words       int
	capitalised int
	small       int // those that start with a small letter
	linking     int // the small ones that a title has too
	grammatical int // those that hold a sentence together
}

func countWords(stretch string) (n wordCounts) {
	for i := 0; i < len(stretch); {
		if !isASCIILetter(stretch[i]) {
			i++
			continue
		}
		if end := max(addressEnd(stretch, i), fileNameEnd(stretch, i)); end > i {
			i = end
			continue
		}
		end := max(i+1, latinEnd(stretch, i))
		if !isOneOf(byteAt(stretch, i-1), "-_/=") { // an option or part of a name
			n.add(stretch[i:end])
		}
		i = cliticEnd(stretch, end)
	}
	return n
}

func (n *wordCounts) add(word string) {
	n.words++
	if isASCIIUpper(word[0]) {
		n.capitalised++
	} else {
		n.small++
	}
	switch word {
	case "a", "an", "the", "of", "and", "or", "in", "on", "at", "to", "for", "with", "from", "by":
		n.linking++
		n.grammatical++
	case "me", "him", "us", "them", "am", "be", "been", "can", "will", "should", "said", "says", "asked", "wrote", "means":
		n.grammatical++
	default:
		isAcronym := len(word) > 1 && isASCIIUpper(word[1])
		if isFunctionWord(word) && !isAcronym || strings.HasSuffix(word, "n't") || strings.HasSuffix(word, "n’t") {
			n.grammatical++
		}
	}
}
