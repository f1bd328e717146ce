package scan

import "github.com/seqtag/seqtag/tagger/internal/ascii"

// The evidence that IsChinese weighs. Chinese text borrows English names and
// terms freely, but not the words that hold an English sentence together.
const (
	hanWeight          = 2 // a Han character or clause mark; twice for a function word
	latinWordWeight    = 1
	functionWordWeight = 5
	decisiveLead       = 40
)

// IsChinese is tokenize.IsChinese.
func IsChinese(text string) bool {
	return opensWithHan(text) || !ascii.IsAll(text) && weighsChinese(text)
}

// opensWithHan spots most Chinese lines without decoding them: they reach a decisive lead, or end, before any Latin letter.
func opensWithHan(text string) bool {
	if !isCommonHanAt(text, 0) {
		return false
	}
	han := 0
	for i := 0; i < len(text) && han*hanWeight < decisiveLead; {
		switch {
		case isCommonHanAt(text, i):
			han++
			i += hanLen
		case isASCIILetter(text[i]):
			return false
		default:
			i++
		}
	}
	return true
}

func weighsChinese(text string) bool {
	var lead, latinWords, functionWords, hanRuns int
	var hasChineseGrammar, inHan bool
	for i := 0; i < len(text) && lead < decisiveLead; {
		r, size := runeAt(text, i)
		end := i + size
		han := IsHan(r)
		switch {
		case han:
			lead += hanWeight
			if !inHan {
				hanRuns++
			}
			if isChineseFunctionWord(r) {
				lead += hanWeight
				hasChineseGrammar = true
			}
			hasChineseGrammar = hasChineseGrammar || latinWords == 0
		case isChineseClauseMark(r):
			lead += hanWeight
			hasChineseGrammar = true
		case isASCIILetter(text[i]):
			if lead <= -decisiveLead && hanRuns == 0 {
				return false
			}
			end = addressEnd(text, i)
			if end > i {
				break
			}
			end = skip(text, i, ascii.IsAlnum)
			// In mid-line a capital marks a title, as in 我爱听The Sound Of Silence.
			if (latinWords+hanRuns == 0 || isASCIILower(text[i])) && isFunctionWord(text[i:end]) {
				lead -= functionWordWeight
				functionWords++
			} else {
				lead -= latinWordWeight
			}
			latinWords++
		}
		i = end
		inHan = han
	}
	if hanRuns == 1 && functionWords > 0 && !hasChineseGrammar && lead < decisiveLead {
		return false // one quoted name, however long
	}
	return lead > 0
}

func isChineseFunctionWord(r rune) bool {
	switch r {
	case '的', '了', '是', '在', '不', '很', '这', '這', '吗', '嗎':
		return true
	}
	return false
}

func isChineseClauseMark(r rune) bool {
	switch r {
	case '，', '。', '、', '！', '？', '；', '：':
		return true
	}
	return false
}

// isFunctionWord knows the pronouns, determiners, auxiliaries, prepositions and
// conjunctions that mark English prose and open many of its sentences.
func isFunctionWord(word string) bool {
	var l lowered
	switch string(l.of(word)) {
	case "i", "you", "he", "she", "it", "we", "they", "my", "your", "his", "her", "its", "our", "their",
		"a", "an", "the", "this", "that", "these", "those", "there", "what", "who", "how", "why", "when", "which",
		"is", "are", "was", "were", "do", "does", "did", "has", "have", "had", "would", "could", "not",
		"of", "to", "in", "on", "at", "for", "with", "from", "by", "as",
		"and", "but", "or", "if", "so", "then", "however", "please":
		return true
	}
	return false
}
