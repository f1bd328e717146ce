package corpus

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/fold"
)

const (
	sampleBytes = 32 << 10
	sampleRows  = 1000
	manyRows    = 100 // among which labels are sure to repeat
)

// sample is the start of a file.
type sample struct {
	rows   []string // the lines that are not blank
	starts []bool   // which rows come first, or after a blank line
	blocks int      // how many do
}

func newSample(text string) (s sample) {
	size, afterBlank := 0, true
	for line := range strings.Lines(text) {
		blank := isBlank(line)
		if !blank {
			s.rows = append(s.rows, line[:min(len(strings.TrimRight(line, "\r\n")), sampleBytes)])
			s.starts = append(s.starts, afterBlank)
		}
		if afterBlank && !blank {
			s.blocks++
		}
		afterBlank = blank
		size += len(line)
		if size >= sampleBytes && s.blocks > 0 || len(s.rows) == sampleRows {
			break
		}
	}
	return s
}

// hasSentences reports whether blank lines part the rows into groups.
func (s sample) hasSentences() bool { return s.blocks > 1 && 2*len(s.rows) >= 3*s.blocks }

// tokens splits the first rows as words and slash do. Bare punctuation shows neither, and is left out.
func (s sample) tokens() (tokens []string) {
	for i := 0; i < len(s.rows) && len(tokens) < sampleRows; i++ {
		tokens = appendTokens(tokens, s.rows[i])
	}
	return slices.DeleteFunc(tokens, isPunctuation)
}

// isTokenALine reports whether the rows are single words, in sentences. Verse is not.
func (s sample) isTokenALine() bool {
	const longestWord, longestUnspaced = 24, 4
	words := count(s.rows, func(row string) bool {
		length := utf8.RuneCountInString(trimBlanks(row))
		return isOneField(row) && (length <= longestUnspaced || length <= longestWord && !isUnspaced(row))
	})
	return s.hasSentences() && len(s.rows) > 3 && 10*words >= 9*len(s.rows)
}

// tagMarks are what corpora write between a word and its tag.
const tagMarks = "/_|,;:#\\^@=+~*&／｜，"

// tagMark returns the mark before the tags, or "". In columns, the first token would have none.
func (s sample) tagMark() string {
	tokens := s.tokens()
	if most(tokens, hasSlashTag) {
		return "/"
	}
	mark := tagMark(tokens, tagMarks)
	if !most(s.rows, func(row string) bool { return strings.Contains(appendFields(nil, row)[0], mark) }) {
		return ""
	}
	return mark
}

// tagMark returns the first of the marks that joins most of the tokens to a tag, or "".
func tagMark(tokens []string, marks string) string {
	isShortName := func(tag string) bool { return len(tag) <= len("PUNCT") && isASCIIWord(tag) }
	for mark := range strings.SplitSeq(marks, "") {
		words, tags := splitTags(tokens, mark)
		if 2*len(tags) > len(tokens) && (areTagsOf(tags, words) || areFarFewer(tags, words)) ||
			len(tokens) > 2 && count(tags, isShortName) == len(tokens) {
			return mark
		}
	}
	return ""
}

func splitTags(tokens []string, mark string) (words, tags []string) {
	for _, token := range tokens {
		if word, tag, ok := splitTag(token, mark); ok {
			words, tags = append(words, word), append(tags, strings.Trim(tag, `"`))
		}
	}
	return words, tags
}

func hasSlashTag(token string) bool {
	_, _, ok := splitTag(token, "/")
	return ok
}

// areTagsOf goes by looks: tags are in capitals, or in Latin letters beside words that are not.
func areTagsOf(tags, words []string) bool {
	return most(tags, isNamedTag) || most(tags, isASCIIWord) && 2*count(words, isASCII) < len(words)
}

// areFarFewer goes by variety, once there are rows enough to show it.
func areFarFewer(tags, words []string) bool {
	return len(tags) >= 20 && 3*distinct(tags) <= distinct(words) && 4*distinct(words) >= len(words)
}

func repeats(items []string) bool { return 2*distinct(items) <= len(items) }

// looksLikeTag accepts the likes of NOUN, PRP$, B-per and 3.
func looksLikeTag(s string) bool {
	head, _, _ := strings.Cut(s, "-")
	return isASCII(head) && head == strings.ToUpper(head) && !isPunctuation(head)
}

// isNamedTag is looksLikeTag without numbers.
func isNamedTag(s string) bool { return looksLikeTag(s) && s[0] >= 'A' && s[0] <= 'Z' }

func isTagOrMark(s string) bool { return looksLikeTag(s) || isPunctuation(s) }

func isSpanLabel(s string) bool {
	return len(s) > 2 && (s[1] == '-' || s[1] == '_') && strings.Contains("BIMES", s[:1])
}

// isKnownTag accepts span labels, and the commonest tags of UD and Penn.
func isKnownTag(s string) bool {
	return isSpanLabel(s) || isOneOf(s, "O ADJ ADP ADV AUX CCONJ DET NOUN NUM PART PRON PROPN PUNCT SCONJ VERB"+
		" CC CD DT IN JJ MD NN NNP NNS PRP RB TO VB VBD VBG VBN VBP VBZ")
}

func areKnownTags(column []string) bool { return most(column, isKnownTag) }

func isOneOf(s, words string) bool {
	for word := range strings.SplitSeq(words, " ") {
		if word == s {
			return true
		}
	}
	return false
}

func isOneField(row string) bool { return !strings.ContainsAny(trimBlanks(row), " \t\u3000") }

func isUnspaced(s string) bool { return strings.ContainsFunc(s, fold.IsUnspaced) }

func isASCIIWord(s string) bool { return isASCII(s) && strings.ContainsFunc(s, unicode.IsLetter) }

func isASCII(s string) bool { return utf8.RuneCountInString(s) == len(s) }

func isPunctuation(s string) bool {
	return !strings.ContainsFunc(s, func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) })
}

func count(items []string, pass func(string) bool) (passed int) {
	for _, item := range items {
		if pass(item) {
			passed++
		}
	}
	return passed
}

func most(items []string, pass func(string) bool) bool  { return 2*count(items, pass) > len(items) }
func every(items []string, pass func(string) bool) bool { return count(items, pass) == len(items) }

func distinct(items []string) int { return len(slices.Compact(slices.Sorted(slices.Values(items)))) }
