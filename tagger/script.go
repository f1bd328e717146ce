package tagger

import (
	"iter"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// writing is what the tokens of a corpus show of how its text is written.
type writing struct {
	han        bool // mostly Chinese characters
	unspaced   bool // mostly in a script without spaces between words
	characters bool // a token is a character, not a word
}

func surveyWriting(words iter.Seq[string]) writing {
	const sample = 50000
	var letters, han, unspaced, long, unspacedLong int
	var graphemes []Token
	for word := range words {
		r, _ := utf8.DecodeRuneInString(word)
		if !unicode.IsLetter(r) {
			continue
		}
		graphemes = tokenize.Characters{}.AppendTokens(graphemes[:0], word)
		isLong := min(len(graphemes)-1, 1)
		letters, long = letters+1, long+isLong
		if r >= 0x0e00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar) {
			unspaced, unspacedLong = unspaced+1, unspacedLong+isLong
			if unicode.Is(unicode.Han, r) {
				han++
			}
		}
		if letters == sample {
			break
		}
	}
	w := writing{han: han*2 > letters, unspaced: unspaced*2 > letters}
	// Character corpora often keep Latin words whole, so those do not count there.
	w.characters = w.unspaced && unspacedLong*50 < unspaced || letters > 0 && long == 0
	return w
}

// split returns how a model without a segmenter divides text.
func (w writing) split() Split {
	switch {
	case w.characters:
		return SplitCharacters
	case w.unspaced:
		return SplitElsewhere
	}
	return SplitEnglish
}

func wordsOf(sentences []corpus.Sentence) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range sentences {
			for _, word := range sentences[i].Words {
				if !yield(word) {
					return
				}
			}
		}
	}
}
